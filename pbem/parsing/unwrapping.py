"""Tells the line breaks that a mail program made at its margin from those that were typed."""

import re

from pbem.lines import Line

_LONG = 60  # characters; a shorter line was most likely ended by its writer
_NARROWEST, _WIDEST = 56, 100  # the margins that mail programs use
_BREAK_IN_PROSE = re.compile(rf"(?m)(?<=^.{{{_LONG}}})(.{{0,20}})\n(?=[^\n•*-])")


def adjacent(above: Line, below: Line) -> bool:
    """Whether the two stood right below each other in the mail."""
    return (above.number + 1, above.part) == (below.number, below.part)


def is_long(line: Line) -> bool:
    """Whether the line is so long that it has probably been wrapped."""
    return len(line.text) >= _LONG and not line.in_subject


def may_be_wrapped(above: Line, below: Line) -> bool:
    """Whether, at some usual margin, the first word of `below` would not have fitted `above`."""
    if not adjacent(above, below) or "\t" in above.text:
        return False
    word = below.text.partition(" ")[0]
    is_word = word[:1].isalnum() or word == ":"  # it is no bullet, and is not indented
    return is_word and len(above.text) <= _WIDEST and len(f"{above.text} {word}") > _NARROWEST


def unwrapped(text: str) -> str:
    """Joins each long line to the next. Verses and lists keep their breaks."""
    return _BREAK_IN_PROSE.sub(r"\1 ", text)
