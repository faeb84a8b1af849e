"""Names and figures as people type them in a roster, a joining form or a GM's command."""

import re
import unicodedata

from pbem.marks import GUTTER

LONGEST_NAME = 60

# Spreadsheets add decimals, but "1.000" may be a thousand and so is not read.
_WHOLE = re.compile(r"(\d{1,5})(?:[.,]0{1,2})?", re.ASCII)
_HALVES = re.compile(r"(?!\d[.,]\d{3}$)(\d{1,4})(?:[.,]0*|([.,]50*| ?½| 1[/⁄]2))?", re.ASCII)


def tidy(name: str) -> str:
    """The name as it is stored: with composed accents, single spaces and nothing invisible."""
    visible = "".join(c for c in name if unicodedata.category(c) != "Cf")
    return " ".join(unicodedata.normalize("NFC", visible).split())


def is_printable(name: str) -> bool:
    """Whether it is free of control characters and of the bar that marks the zine's own lines."""
    return GUTTER not in name and all(unicodedata.category(c) not in ("Cc", "Cs") for c in name)


def whole_number(text: str) -> int | None:
    match = _WHOLE.fullmatch(text.strip())
    return int(match[1]) if match else None


def whole_or_half(text: str) -> float | None:
    """The value of "72", "72.5", "72,5", "72½" or "72 1/2", and None for any other fraction."""
    match = _HALVES.fullmatch(" ".join(text.split()))
    return int(match[1]) + (0.5 if match[2] else 0.0) if match else None
