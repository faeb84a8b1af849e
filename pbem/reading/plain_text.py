"""Plain text as lines, with those of format=flowed joined again."""

import re
from collections.abc import Iterable, Iterator

from pbem.reading.charsets import clean
from pbem.reading.mail import RawLine
from pbem.reading.mime import Part

# Phones add such a link to whatever they take for a phone number or a date.
_LINK = re.compile(r"<(?:tel|callto|x-apple-data-detectors):[^<>\n]{0,200}>")
_EMPTY_LINES = re.compile(r"\n{5,}")  # more than three empty lines in a row add no meaning


def plain_lines(part: Part, text: str) -> list[RawLine]:
    text = _EMPTY_LINES.sub("\n" * 4, _LINK.sub("", clean(text)))
    texts: Iterable[str] = text.removesuffix("\n").split("\n") if text else []
    if part.parameter("format").lower() == "flowed":
        texts = _unflowed(texts, delete_space=part.parameter("delsp").lower() == "yes")
    return [RawLine(text) for text in texts]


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
