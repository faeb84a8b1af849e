"""Gives each line of a body or an attachment its origin: new, old, quoted and so on."""

import re
from dataclasses import replace

from pbem.lines import Origin
from pbem.marks import SIGNET
from pbem.reading.mail import RawLine
from pbem.reading.quoting.marks import read_marks
from pbem.reading.quoting.notices import mark_notices
from pbem.reading.quoting.openings import (
    LOOK_AHEAD,
    Opening,
    divider_start,
    may_hold_order,
    opening_at,
)
from pbem.reading.quoting.own_print import mark_print
from pbem.reading.quoting.signatures import mark_signatures

_MAY_OPEN = re.compile(r"[:：@]|\d[.h]\d\d |[-‐_=—─]{2}|message|nachricht|mail", re.IGNORECASE)
_WRAPPED_QUOTE = 70  # the least width at which programs wrap a quoted line
_MOST_SEARCHED = 20_000  # lines that may open an earlier mail, as each is slow to check


def mark_origins(lines: list[RawLine], *, is_reply: bool) -> list[RawLine]:
    """Lines begin as new. Each step marks one kind of other text, and sees the earlier marks."""
    lines = [piece for line in read_marks(lines) for piece in _split_at_divider(line)]
    unattributed = lines[: _mark_earlier_mail(lines)]
    _mark_wrapped_quotes(lines)
    _mark_indents(unattributed, is_reply=is_reply)
    mark_signatures(lines)
    mark_notices(lines)
    mark_print(lines)
    return lines


def make_old(lines: list[RawLine]) -> None:
    for line in lines:
        if line.origin is Origin.NEW:
            line.origin = Origin.OLD


def _split_at_divider(line: RawLine) -> list[RawLine]:
    if start := divider_start(line.text):
        return [replace(line, text=line.text[:start]), replace(line, text=line.text[start:])]
    return [line]


def _mark_earlier_mail(lines: list[RawLine]) -> int:
    """An opening above a marked quote is part of it. Below any other, all the text is old.

    The result is the number of lines above the first opening.
    """
    first = len(lines)
    likely = (index for index, line in enumerate(lines) if _may_open(line))
    for searched, index in enumerate(likely):
        if searched == _MOST_SEARCHED:
            make_old(lines[index:])
            break
        opening = _opening(lines, index)
        if not opening:
            continue
        first, end = min(first, index), index + opening.length
        below = next((lines[n] for n in range(end, len(lines)) if not lines[n].is_blank), None)
        # A quote below a forward's headers is part of the forwarded mail, which goes on below it.
        forwards = opening.is_forward and opening.length > 1
        if forwards or not below or below.origin is not Origin.QUOTED:
            make_old(lines[index:])
            break
        for line in lines[index:end]:
            line.origin = Origin.OLD if may_hold_order(line.text) else Origin.QUOTED
    return first


def _may_open(line: RawLine) -> bool:
    is_new = line.origin is Origin.NEW and not line.is_blank
    return is_new and bool(line.opens_old or _MAY_OPEN.search(line.text))


def _opening(lines: list[RawLine], index: int) -> Opening | None:
    texts = []
    for following in lines[index : index + LOOK_AHEAD]:
        if following.origin is not Origin.NEW:
            break
        texts.append(following.text.strip())
    return opening_at(texts) or (Opening(1, is_forward=False) if lines[index].opens_old else None)


def _mark_indents(lines: list[RawLine], *, is_reply: bool) -> None:
    """A quote without an attribution may be the sender's own text, so he is asked about it.

    That holds for a bare <blockquote>, and for quoted numbers in a mail that answers none.
    """
    quoted = [line for line in lines if line.origin is Origin.QUOTED and not line.is_blank]
    texts = [line.text.strip() for line in quoted[:LOOK_AHEAD]]
    if not quoted or opening_at(texts) or any(SIGNET in line.text for line in quoted):
        return
    misplaced = not is_reply and may_hold_order(" ".join(line.text for line in quoted))
    for line in quoted:
        if line.indented or misplaced:
            line.origin = Origin.OLD


def _mark_wrapped_quotes(lines: list[RawLine]) -> None:
    """Some programs wrap a quoted line after marking it, which leaves its end unmarked."""
    for above, line, below in zip(lines, lines[1:], lines[2:], strict=False):
        if line.origin is not Origin.NEW or line.is_blank:
            continue
        if above.origin is below.origin is Origin.QUOTED:
            start = above.text.rstrip()
            full = len(start) + len(line.text.split(maxsplit=1)[0]) >= _WRAPPED_QUOTE
            if full and len(start) <= 80 and not start.endswith((".", "!", "?")):
                line.origin = Origin.OLD
