"""Chooses among phrases, so that the paper does not repeat itself."""

from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Literal, TypeAlias
from zlib import crc32

from pbem.text import Text, Words, _

# Written as `condition and _("…")`, a phrase is on offer only when it is true.
Phrase: TypeAlias = Text | Literal[False]


class PhrasePicker:
    """Uses no dice. A choice depends only on the issue, the phrases and when each was printed."""

    def __init__(self, issue: int, printed: Mapping[int, int]) -> None:
        self._issue = issue
        self.printed = dict(printed)

    def pick(self, phrases: Iterable[Phrase], /, **facts: Words) -> Text:
        """The phrase on offer that has gone unused longest, with `facts` filled in."""
        offered = {crc32(phrase.id.encode()): phrase for phrase in phrases if phrase}
        shuffled = sorted(offered, key=lambda key: crc32(f"{key * self._issue}".encode()))
        key = min(shuffled, key=lambda key: self.printed.get(key, 0))
        self.printed[key] = self._issue
        return Text(id=offered[key].id, args=facts)


def paragraph(*sentences: Text | None) -> Text:
    return reduce(
        lambda so_far, sentence: _("{sentences} {another}", sentences=so_far, another=sentence),
        filter(None, sentences),
    )
