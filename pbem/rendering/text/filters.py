"""The filters of the text templates, which set wording in lines and add the gutter sign."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from pbem.marks import GUTTER
from pbem.rendering.order_lookalikes import NUMBERS, could_be_order
from pbem.rendering.text import layout
from pbem.rendering.text.layout import WIDTH, pad, printable, width, wrap
from pbem.rendering.view_model import Say

MARGIN = f"{GUTTER} "
_ROOM = WIDTH - len(MARGIN)


def filters(say: Say) -> dict[str, Callable[..., Any]]:
    return {
        "wrapped": lambda words: _wrapped(say(words)),
        "marked": lambda words: _marked(say(words)),
        "framed": lambda words, **how: _framed(say(words), **how),
        "quoted": _quoted,
        "hang": _hang,
        "wrap": wrap,
        "pad": pad,
        "clip": layout.clip,
        "width": width,
        "columns": layout.columns,
        "beside": lambda left, right: zip_longest(left, right, fillvalue=""),
        "tree": layout.tree,
        "has_numbers": NUMBERS.search,
        "could_be_order": could_be_order,
    }


def mark_restyled(text: str, default: str) -> str:
    """Puts the sign before each line with a word or number, unless our macro prints it alike."""
    ours = set(default.split("\n"))

    def marked(line: str) -> str:
        if line in ours or not any(map(str.isalnum, line)):
            return line
        # A sign far to the right is lost to the line's start when a reply wraps the line.
        if width(line) <= WIDTH and GUTTER in line[: WIDTH // 2]:
            return line
        return _marked(line.removeprefix(MARGIN))

    return "\n".join(map(marked, text.split("\n")))


def _hang(text: str, first: str = MARGIN, others: str | None = None) -> str:
    """Wraps text, with one prefix for the first line and an equally wide one for the others."""
    lines, others = wrap(text, WIDTH - len(first)), first if others is None else others
    return "\n".join(((others if n else first) + line).rstrip() for n, line in enumerate(lines))


def _wrapped(text: str) -> str:
    """Prose has the sign only if one of its lines could be read as an order."""
    lines = wrap(text)
    return _hang(text) if any(map(could_be_order, lines)) else "\n".join(lines)


def _marked(text: str) -> str:
    """A text that fits on one line keeps its own spacing."""
    return MARGIN + text if width(text) <= _ROOM else _hang(text)


def _quoted(text: str) -> str:
    """What a person wrote keeps its line breaks."""
    return "\n".join(map(_hang, printable(text).split("\n")))


def _framed(text: str, *, capitals: bool = False) -> str:
    """Centres the text between two gutter signs."""
    text, room = text.upper() if capitals else text, _ROOM - len(MARGIN)
    centred = (pad(" " * ((room - width(line)) // 2) + line, room) for line in wrap(text, room))
    return "\n".join(f"{MARGIN}{line} {GUTTER}" for line in centred)
