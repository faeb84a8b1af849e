"""Matching a table's headings to the columns that are asked for."""

import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches

from pbem.errors import PbemError
from pbem.parsing.names import fold

Table = list[tuple[int, list[str]]]  # each row's line number and cells
HEADER_WITHIN = 50  # filled rows; those above the header are titles

# The headings of columns that a GM keeps for his own use.
_GMS_OWN = re.compile(
    r"#.*|(?:lfd)?nr|no|id|notes?|notiz(?:en)?|comments?|commentaires?|kommentare?|remarks?"
    r"|remarques?|(?:be|an)merkung(?:en)?|tel|(?:tele)?phone|telefon|handy"
)


class Columns:
    def __init__(self, spellings: Mapping[str, Collection[str]], required: Collection[str]) -> None:
        self._all = list(spellings)
        self._required = required
        self._keys = {_plain(name): key for key in spellings for name in (key, *spellings[key])}

    def suffice(self, headings: list[str]) -> bool:
        """Whether every required column is among these headings."""
        return {self._keys.get(_plain(heading)) for heading in headings} >= set(self._required)

    def count(self, headings: list[str]) -> int:
        """How many of these headings are known."""
        return sum(_plain(heading) in self._keys for heading in headings)

    def keys_of(self, headings: list[str], filled: set[int], line: int) -> list[str | None]:
        """Each column's key, or None if it can be left out. `filled` lists those with data."""
        keys = [None if text[:1] == "#" else self._keys.get(_plain(text)) for text in headings]
        for key in self._all:
            if keys.count(key) > 1:
                raise PbemError(f"Line {line}: there are two columns for {key!r}.")
        absent = [key for key in self._all if key not in keys]
        unknown = {
            index: text
            for index, text in enumerate(headings)
            if text and not keys[index] and not _is_gms_own(text)
        }
        for text in unknown.values():
            if near := self._nearest(text, absent):
                raise PbemError(f"Line {line}: unknown column {text!r}. Did you mean {near!r}?")
        if missing := [key for key in absent if key in self._required]:
            raise PbemError(
                f"Line {line}: the header has no column {_listed(missing)}. "
                f"The table must begin with a header that names {_listed(self._required)}."
            )
        # It may be one of the absent columns under a name that we do not know.
        if absent and (lost := [text for index, text in unknown.items() if index in filled]):
            raise PbemError(
                f"Line {line}: unknown column {lost[0]!r}. Name it one of {_listed(absent)}, "
                f"or put a # before its heading to have it left out."
            )
        return keys

    def _nearest(self, heading: str, keys: list[str]) -> str | None:
        names = [name for name, key in self._keys.items() if key in keys]
        near = get_close_matches(_plain(heading), names, n=1, cutoff=0.75)
        return self._keys[near[0]] if near else None


def _plain(heading: str) -> str:
    """A form in which "Stärke", "STAERKE" and "starke:" are equal."""
    return re.sub(r"[\W_]|(?<=[aou])e", "", fold(heading[:100]))


def _is_gms_own(heading: str) -> bool:
    return bool(_GMS_OWN.fullmatch(re.sub(r"[^\w#]", "", fold(heading))))


def _listed(keys: Collection[str]) -> str:
    return ", ".join(map(repr, keys))
