"""Reads a player's answer to his opponent's report: he challenges it, or agrees."""

import re
from collections.abc import Sequence

from pbem.games.sang.orders import words
from pbem.lines import Line
from pbem.marks import CODE
from pbem.parsing.keywords import Keywords
from pbem.parsing.names import squeezed
from pbem.parsing.tokens import numbers_in, words_in
from pbem.parsing.unwrapping import adjacent

_KEYWORDS = Keywords({"challenge": words.CHALLENGE})
_FIRST_CLAUSE = re.compile(r"([^:,.!–?]{1,60})(?:[:,.!–]+(.*))?")
_LONGEST_REASON = 300


def challenge_in(text: str) -> str | None:
    """The reason given in a challenge, or None. A sentence may begin with the word and be none."""
    text = CODE.sub("", text[:2000]).strip()
    clause = _FIRST_CLAUSE.fullmatch(text)
    if clause and text[0].isupper() and squeezed(clause[1]) in words.CHALLENGING:
        return (clause[2] or "").strip()
    keyword = _KEYWORDS.leading(text.lstrip(' \t"„“«*_'))
    if keyword is None:
        return None
    rest = keyword.rest.lstrip(' \t"“”»*_.!')
    return rest.lstrip(":,-– ") if not rest or keyword.emphatic or rest[0] in ":,-–" else None


def reason_in(lines: Sequence[Line]) -> str:
    """The reason for a challenge, which runs to the end of its paragraph."""
    said: list[str] = []
    last: Line | None = None
    for line in lines:
        text = challenge_in(line.text)
        if text is None:
            text = CODE.sub("", line.text[:_LONGEST_REASON]).strip()
            if not (last and adjacent(last, line) and _is_prose(text)):
                continue
        said.append(text)
        last = line
    return " ".join(filter(None, said))[:_LONGEST_REASON]


def _is_prose(text: str) -> bool:
    """A row of numbers may be another game's order, which the opponent must not see."""
    return sum(len(word) > 1 for word in words_in(text)) >= max(len(numbers_in(text)), 1)


def agrees(text: str) -> bool:
    return len(text) < 80 and "?" not in text and squeezed(CODE.sub("", text)) in words.AGREED
