"""Comparing names and keywords as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

_PART = re.compile(r"\d+|[^\W\d_]+")
_SPELT_UMLAUT = re.compile(r"(?<=[aou])e")
_UNDECOMPOSED = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ı": "i"})
_SHORTEST_PART = 2
_ONE_SLIP, _TWO_SLIPS = 4, 9  # the letters that a name needs to be known despite them


@lru_cache(maxsize=8192)
def fold(name: str) -> str:
    """The name without case, accents or extra spaces. Two names that fold alike are one."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).split())


@lru_cache(maxsize=8192)
def parts(name: str) -> tuple[str, ...]:
    """The name's words and numbers, folded, with ü, ue and u all alike."""
    return tuple(_PART.findall(_SPELT_UMLAUT.sub("", fold(name).translate(_UNDECOMPOSED))))


class Fit(IntEnum):
    """How something typed fits a name, from best to worst."""

    EXACT = 0
    SPELLING = 1  # other umlauts, spaces or punctuation
    PART = 2  # a first or last name alone
    TYPO = 3
    PART_TYPO = 4


@dataclass(frozen=True)
class Match:
    fit: Fit
    names: tuple[str, ...]  # more than one is a reason to ask


class Names:
    """Finds out whom a person means."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact: dict[str, list[str]] = {}
        self._whole: dict[str, list[str]] = {}
        self._parts: dict[str, list[str]] = {}
        self.most_parts = 0
        for name in names:
            self.most_parts = max(self.most_parts, len(parts(name)))
            self._exact.setdefault(fold(name), []).append(name)
            self._whole.setdefault("".join(parts(name)), []).append(name)
            for part in dict.fromkeys(parts(name)):
                if len(part) >= _SHORTEST_PART and not part.isdigit():
                    self._parts.setdefault(part, []).append(name)
        self._spellings = {Fit.TYPO: list(self._whole), Fit.PART_TYPO: list(self._parts)}
        self.match = lru_cache(maxsize=1024)(self._match)  # most mails share their other words

    def _match(self, typed: str) -> Match | None:
        """All the names that fit in the best way in which any does."""
        key = "".join(parts(typed))
        if found := self._exact.get(fold(typed)):
            return Match(Fit.EXACT, tuple(found))
        for fit, index in ((Fit.SPELLING, self._whole), (Fit.PART, self._parts)):
            if key and key in index:
                return Match(fit, tuple(index[key]))
        for fit, index in ((Fit.TYPO, self._whole), (Fit.PART_TYPO, self._parts)):
            if near := _near(key, self._spellings[fit]):
                return Match(fit, tuple(dict.fromkeys(n for other in near for n in index[other])))
        return None


def _near(key: str, spellings: list[str]) -> list[str]:
    """Another number is never a slip: it is what tells "Kid 77" from "Kid 78"."""
    if len(key) < _ONE_SLIP:
        return []
    slips = 2 if len(key) >= _TWO_SLIPS else 1
    hits = process.extract(key, spellings, scorer=OSA.distance, score_cutoff=slips, limit=None)
    return [other for other, _, _ in hits if _digits(other) == _digits(key)]


def _digits(key: str) -> str:
    return "".join(filter(str.isdigit, key))
