"""Reads a player's answer to his opponent's report: he challenges it, or agrees."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pbem.games.sang.orders import words
from pbem.lines import Line
from pbem.marks import CODE
from pbem.parsing.keywords import Keywords
from pbem.parsing.names import squeezed
from pbem.parsing.tokens import numbers_in, words_in
from pbem.parsing.unwrapping import adjacent

_KEYWORDS = Keywords({"challenge": words.CHALLENGE})
_FIRST_CLAUSE = re.compile(r"([^:,.!–?]{1,60})(?:[:,.!–]+(.*))?")
_LONGEST_REASON, _LONGEST_LINE = 300, 2000


def challenge_in(text: str) -> str | None:
    """The reason given in a challenge, or None. A sentence may begin with the word and be none."""
    if not words.CHALLENGE_STEM.search(text, 0, _LONGEST_LINE):
        return None
    text = CODE.sub("", text[:_LONGEST_LINE]).strip()
    clause = _FIRST_CLAUSE.fullmatch(text)
    if clause and text[0].isupper() and squeezed(clause[1]) in words.CHALLENGING:
        return (clause[2] or "").strip()
    keyword = _KEYWORDS.leading(text.lstrip(' \t"„“«*_'))
    if keyword is None:
        return None
    rest = keyword.rest.lstrip(' \t"“”»*_.!')
    return rest.lstrip(":,-– ") if not rest or keyword.emphatic or rest[0] in ":,-–" else None


class Reason(NamedTuple):
    text: str
    lines: frozenset[int]  # those of the challenge and its reason
    cut: frozenset[int]  # those of them that did not fit into `text`


def reason_in(lines: Sequence[Line]) -> Reason:
    """The reason for a challenge, which runs to the end of its paragraph."""
    said, cut = "", set()
    taken: list[Line] = []
    for line in lines:
        text = challenge_in(line.text)
        if text is None:
            text = CODE.sub("", line.text).strip()
            if not (taken and adjacent(taken[-1], line) and _is_prose(text)):
                continue
        said = f"{said} {text}".strip()
        taken.append(line)
        if len(said) > _LONGEST_REASON or len(line.text) > _LONGEST_LINE:
            cut.add(line.number)
    return Reason(said[:_LONGEST_REASON], frozenset(line.number for line in taken), frozenset(cut))


def _is_prose(text: str) -> bool:
    """A row of numbers may be another game's order, which the opponent must not see."""
    return sum(len(word) > 1 for word in words_in(text)) >= max(len(numbers_in(text)), 1)


def agrees(text: str) -> bool:
    return len(text) < 80 and "?" not in text and squeezed(CODE.sub("", text)) in words.AGREED
