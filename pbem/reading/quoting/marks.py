"""Marks within the text itself: quote marks, struck-out letters and the frame of PGP."""

import re
from collections import Counter

from pbem.lines import Origin
from pbem.reading.mail import RawLine

_MARKS = re.compile(r"[ \t]*+(?:>|&gt;)(?: ?(?:>|&gt;))*+ ?")
_INITIALS = re.compile(r" ?[A-Z]{1,3}>++ ?")  # as The Bat! quotes
_GROUPWISE = re.compile(r">>> [^>].{0,200}\d:\d\d.{0,9} >>>\s*$")  # an attribution, not a quote
_CLOSING = re.compile(r">[^>]{0,80}:\s*|>\s*")
_BAR = re.compile(r" ?[|│][^|│]*$")  # with a second bar, it is a table's row
_MOST_COMPARED = 500  # lines, as each takes a search through the whole text
_STRUCK = re.compile(r"(?:[^\u0335\u0336][\u0335\u0336])++")


def read_marks(lines: list[RawLine]) -> list[RawLine]:
    """Sets the origin of marked lines and removes the marks. Struck-out text goes to the end."""
    _unwrap_pgp(lines)
    initials = Counter(found[0].strip() for x in lines if (found := _INITIALS.match(x.text)))
    barred = [line for line in lines if line.origin is Origin.NEW and _BAR.match(line.text)]
    if len(barred) > 1:  # bars may be quote marks or ornaments, so the sender is asked
        for line in barred:
            line.origin = Origin.OLD
    struck = []
    for index, line in enumerate(lines):
        found = _INITIALS.match(line.text)
        if not found or initials[found[0].strip()] < 2:
            found = _MARKS.match(line.text)
        if found and _GROUPWISE.match(line.text):
            line.opens_old = True
        elif found and line.origin is Origin.NEW and not _closes_address(lines, index):
            line.text, line.origin = line.text[found.end() :], Origin.QUOTED
        if runs := _STRUCK.findall(line.text):
            struck.append(RawLine(" ".join(run[::2] for run in runs), Origin.HIDDEN))
            line.text = _STRUCK.sub(" ", line.text)
    return lines + struck


def _closes_address(lines: list[RawLine], index: int) -> bool:
    """Whether this is the "> wrote:" of an attribution that was wrapped inside its address."""
    if not _CLOSING.fullmatch(lines[index].text):
        return False
    above = "".join(x.text for x in lines[max(index - 3, 0) : index] if x.origin is Origin.NEW)
    return "@" in above and above.count("<") > above.count(">")


def quote_like(lines: list[RawLine], plain: list[RawLine]) -> None:
    """Marks HTML lines as quoted if the same mail's plain text has them only behind ">"."""
    marked = [line for line in plain if _MARKS.match(line.text)]
    quoted = {_letters(_MARKS.sub("", line.text, count=1)) for line in marked}
    # The lines are joined because the HTML and the plain text are wrapped differently.
    own = "".join(_letters(line.text) for line in plain if not _MARKS.match(line.text))
    for line in lines[:_MOST_COMPARED]:
        letters = _letters(line.text)
        if line.origin is Origin.NEW and letters and letters in quoted and letters not in own:
            line.origin = Origin.QUOTED


def _letters(text: str) -> str:
    return "".join(text.split()).replace("*", "")


def _unwrap_pgp(lines: list[RawLine]) -> None:
    """Marks the frame of clear-signed text as a signature, and undoes its escaping of dashes."""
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
