"""Cuts a line into known words, names and numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby

from pbem.games.sang.orders import words
from pbem.games.sang.orders.words import Kind, Role
from pbem.marks import CODE
from pbem.parsing.names import Fit, Names, near, squeezed
from pbem.parsing.numbers import value_of

_PIECE = re.compile(
    r"(?P<skip>\d\d?\.\d\d?\.\d{2,4}|\d\d?/\d\d?/\d{2,4}|\d{4}-\d\d-\d\d"
    r"|\(\s*[\d.,]{1,6}\s*%\s*\)|(?<=\d)\s?x\b|\bx(?=\s?\d))"
    r"|(?P<number>(?:(?<=[\s:=])[-−])?\d+(?:[.,]\d{1,2}(?!\d)|\s?½|\s1/2(?!\d))?|½)"
    r"|(?P<word>[^\W\d_]+)|(?P<nothing>(?<=[:=])\s*[-–—/]\s*$)|(?P<sign>[:=,;.!+/|?%~<>])"
)
_PLAUSIBLE = re.compile(r"\d{0,3}(?:[.,]\d+|\s?½| 1/2)?")  # no minus, and less than 1,000
_HINT = re.compile(r"\([^()\d]*,[^()\d]*\)(?=\s*[:=])")  # the choices that a form offers
_BRACKETS = re.compile(r"\(([^()]{1,30})\)")
_NOT_APPLICABLE = re.compile(r"(?i)(?<=[:=])\s*n/a\s*$")
_BULLET = re.compile(r"^\s*(?:[-–•*]\s*|\d{1,2}[.)]\s+(?=\D))")
_SIGNS = dict.fromkeys(":=", Kind.COLON) | dict.fromkeys(",;.!+", Kind.BREAK)
_SIGNS |= dict.fromkeys("/|", Kind.SLASH)
_LONGEST_LINE = 2000
_LONG_WORD = 6  # letters; from this length on, a word is recognised despite a typo
_NOUNS = (Kind.WINNER, Kind.LOSSES, Kind.DRAW, Kind.KEYWORD)
_NOUN_WORDS = [*words.FIELDS, *(word for word, kind in words.KINDS.items() if kind in _NOUNS)]
_SPELLINGS = [word for word in _NOUN_WORDS if len(word) >= _LONG_WORD]


@dataclass(frozen=True)
class Token:
    kind: Kind
    text: str = ""
    number: float = 0
    field: str = ""
    mine: bool = False  # for a side: it is the writer's, and not his opponent's
    role: Role = Role.NAME
    pronoun: bool = False
    held: bool = False  # for a built-up area: its line says that it is held


class Cast:
    """The names of the two sides, with their armies, and of the other players."""

    def __init__(self, mine: Sequence[str], his: Sequence[str], others: Sequence[str]) -> None:
        self._sides: dict[str, bool | None] = dict.fromkeys(others)
        self._sides |= {name: True for name in mine if name not in his}
        self._sides |= {name: False for name in his if name not in mine}
        self._pair, self._all = Names([*mine, *his]), Names(self._sides)
        self.whole: dict[str, Token] = {}
        for name in self._sides:
            known = name in (*mine[1:], *his[1:]) and _known(squeezed(name), name)
            if not known:  # an army may well be called "Allies"
                self.whole[squeezed(name)] = self._token([name], name)
        self.longest = max([words.LONGEST_PHRASE, *(len(_PIECE.findall(n)) for n in self._sides)])

    def find(self, word: str) -> Token:
        """Looks a word up as a name. A first name or a typo will do if it fits only one side."""
        for names, worst in ((self._pair, Fit.PART), (self._all, Fit.PART_TYPO)):
            for typed in (word, word.removesuffix("s")):  # as in "Annes Verluste"
                if (match := names.match(typed)) and match.fit <= worst:
                    return self._token(match.names, word)
        return Token(Kind.UNKNOWN, word)

    def _token(self, names: Sequence[str], text: str) -> Token:
        sides = {self._sides.get(name, "both") for name in names}
        if sides == {None}:
            return Token(Kind.STRANGER, names[0] if len(names) == 1 else text)
        if sides in ({True}, {False}):
            return Token(Kind.SIDE, text, mine=sides == {True})
        return Token(Kind.UNKNOWN, text)


def tokenise(line: str, cast: Cast) -> list[Token]:
    text = _BULLET.sub("", _HINT.sub("", CODE.sub("", line[:_LONGEST_LINE])))
    text = _BRACKETS.sub(
        lambda aside: " " if squeezed(aside[1]) in words.ASIDES else aside[0], text
    )
    text = _NOT_APPLICABLE.sub(" -", text)
    pieces = [piece for piece in _PIECE.finditer(text) if not piece["skip"]]
    tokens: list[Token] = []
    index = 0
    while index < len(pieces):
        length, token = _longest(pieces[index : index + cast.longest], cast)
        index += length
        if token.text.lower() == "to" and any(one.kind is Kind.LOST for one in tokens):
            token = Token(Kind.AGAINST, token.text)
        if token.field == "buas":
            token = replace(token, held=bool(words.HELD.search(text)))
        if token.kind is not Kind.FILLER:
            tokens.append(token)
    return tokens + [Token(Kind.UNKNOWN)] * (len(line) > _LONGEST_LINE)


def _longest(pieces: Sequence[re.Match[str]], cast: Cast) -> tuple[int, Token]:
    first = pieces[0]
    if first["nothing"]:
        return 1, Token(Kind.NUMBER)
    if first["sign"]:
        return 1, Token(_SIGNS.get(first["sign"], Kind.UNKNOWN), first["sign"])
    found, joined, wordy = None, "", True
    for length, piece in enumerate(pieces, 1):
        joined += squeezed(piece[0])
        wordy = wordy and bool(piece["word"])  # only names hold signs and numbers
        token = cast.whole.get(joined) or (wordy and _known(joined, first[0]))
        if token and (piece["word"] or piece["number"]):
            found = length, token
    if found:
        return found
    if first["number"]:
        if not _PLAUSIBLE.fullmatch(first[0]):
            return 1, Token(Kind.UNKNOWN, first[0])
        return 1, Token(Kind.NUMBER, first[0], number=value_of(first[0]))
    name = cast.find(first[0])
    return 1, (name.kind is Kind.UNKNOWN and _misspelt(first[0])) or name


def _known(word: str, text: str) -> Token | None:
    if word in words.OPPONENT:
        return Token(Kind.SIDE, text, role=words.OPPONENT[word])
    if word in words.PRONOUNS:
        mine, role = words.PRONOUNS[word]
        return Token(Kind.SIDE, text, mine=mine, role=role, pronoun=True)
    if word in words.FIELDS:
        return Token(Kind.FIELD, text, field=words.FIELDS[word])
    if word in words.NUMBERS:
        return Token(Kind.NUMBER, text, number=words.NUMBERS[word])
    return Token(words.KINDS[word], text) if word in words.KINDS else None


@lru_cache(maxsize=4096)
def _misspelt(text: str) -> Token | None:
    meanings = {_known(word, text) for word in near(squeezed(text), _SPELLINGS)}
    return meanings.pop() if len(meanings) == 1 else None


def of_kind(tokens: Sequence[Token], *kinds: Kind) -> list[Token]:
    return [token for token in tokens if token.kind in kinds]


def clauses_of(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    runs = groupby(tokens, lambda token: token.kind is Kind.BREAK)
    return (list(run) for is_break, run in runs if not is_break)
