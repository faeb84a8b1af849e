"""Plain text as lines: format=flowed, quote marks and the wrapping of clear-signed PGP."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from pbem.lines import Origin
from pbem.reading.charsets import clean
from pbem.reading.raw_line import RawLine

_MARKS = re.compile(r"[ \t]*+(?:>|&gt;)(?: ?(?:>|&gt;))*+ ?")
_INITIALS = re.compile(r" ?[A-Z]{1,3}>++ ?")  # as The Bat! quotes
_GROUPWISE = re.compile(r">>> [^>].{0,200}\d:\d\d.{0,9} >>>\s*$")  # heads unmarked old text
_BAR = re.compile(r" ?[|│][^|│]*$")  # with a second bar, it is a table's row
# What a phone has taken for a number or a date comes with its link.
_LINK = re.compile(r"<(?:tel|callto|x-apple-data-detectors):[^<>\n]{0,200}>")
_EMPTY_LINES = re.compile(r"\n{5,}")  # say no more than three do
_MOST_COMPARED = 500  # lines; each is a search through the whole text
_STRUCK = re.compile(r"(?:[^\u0335\u0336][\u0335\u0336])++")


def plain_lines(text: str, *, flowed: bool, delete_space: bool) -> list[RawLine]:
    text = _EMPTY_LINES.sub("\n" * 4, _LINK.sub("", clean(text)))
    texts: Iterable[str] = text.removesuffix("\n").split("\n")
    if flowed:
        texts = _unflowed(texts, delete_space)
    return [RawLine(text) for text in texts]


def read_marks(lines: list[RawLine]) -> list[RawLine]:
    """Honour the marks that stand in the text itself, as they may in HTML too."""
    _unwrap_pgp(lines)
    initials = Counter(found[0].strip() for x in lines if (found := _INITIALS.match(x.text)))
    barred = [line for line in lines if line.origin is Origin.NEW and _BAR.match(line.text)]
    if len(barred) > 1:  # a rare quote mark, or an ornament
        for line in barred:
            line.origin = Origin.OLD
    struck = []
    for line in lines:
        found = _INITIALS.match(line.text)
        if not found or initials[found[0].strip()] < 2:
            found = _MARKS.match(line.text)
        if found and _GROUPWISE.match(line.text):
            line.opens_old = True
        elif found and line.origin is Origin.NEW:
            line.text, line.origin = line.text[found.end() :], Origin.QUOTED
        if runs := _STRUCK.findall(line.text):
            struck.append(RawLine(" ".join(run[::2] for run in runs), Origin.HIDDEN))
            line.text = _STRUCK.sub(" ", line.text)
    return lines + struck


def quote_like(lines: list[RawLine], twin: list[RawLine]) -> None:
    """Quotes the lines that stand only behind quote marks in the same mail's plain text."""
    marked = [line for line in twin if _MARKS.match(line.text)]
    quoted = {_letters(_MARKS.sub("", line.text, count=1)) for line in marked}
    # As one text, since the two are wrapped differently.
    own = "".join(_letters(line.text) for line in twin if not _MARKS.match(line.text))
    for line in lines[:_MOST_COMPARED]:
        letters = _letters(line.text)
        if line.origin is Origin.NEW and letters and letters in quoted and letters not in own:
            line.origin = Origin.QUOTED


def _letters(text: str) -> str:
    return "".join(text.split()).replace("*", "")


def _unflowed(texts: Iterable[str], delete_space: bool) -> Iterator[str]:
    """RFC 3676: a line that ends in a space goes on in the next of the same quote depth."""
    pieces: list[str] = []
    open_marks = ""
    for text in texts:
        rest = text.lstrip(">")
        marks, rest = text[: len(text) - len(rest)], rest.removeprefix(" ")
        if pieces and (marks != open_marks or rest in ("", "-- ")):
            yield "".join(pieces)
            pieces = []
        if not pieces and marks:
            pieces.append(marks + " ")
        open_marks = marks
        flows = rest.endswith(" ") and rest != "-- " and not rest.isspace()
        pieces.append(rest[:-1] if flows and delete_space else rest)
        if not flows:
            yield "".join(pieces)
            pieces = []
    if pieces:
        yield "".join(pieces)


def _unwrap_pgp(lines: list[RawLine]) -> None:
    signed = in_head = in_armour = False
    for line in lines:
        text = line.text.strip()
        if text == "-----BEGIN PGP SIGNED MESSAGE-----":
            signed = in_head = True
        elif text.startswith("-----BEGIN PGP "):
            signed, in_armour = False, True
        elif not text.startswith(("Hash:", "Charset:")):
            in_head = False
        if (in_head or in_armour) and line.origin is Origin.NEW:
            line.origin = Origin.SIGNATURE
        elif signed:
            line.text = line.text.removeprefix("- ")
        in_armour &= not text.startswith("-----END PGP ")
