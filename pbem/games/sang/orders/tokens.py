"""Cuts a line into known words, names and numbers."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple
from unicodedata import normalize

from pbem.games.sang.orders import words
from pbem.games.sang.orders.words import Kind, Role
from pbem.marks import CODE
from pbem.parsing.names import Fit, Names, near, squeezed
from pbem.parsing.numbers import value_of
from pbem.parsing.tokens import words_in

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
_PHRASES = (*words.OPPONENT, *words.PRONOUNS, *words.FIELDS, *words.NUMBERS, *words.KINDS)
_BEGINNINGS = {phrase[:end] for phrase in _PHRASES for end in range(len(phrase) + 1)}
_KEYWORDS = [word for word, kind in words.KINDS.items() if kind is Kind.KEYWORD]
_STEMS = {word[:3] for word in (*words.FIELDS, *_KEYWORDS)}
_SMALL_WORDS = (Kind.SIDE, Kind.ARTICLE, Kind.BREAK, Kind.OF, Kind.AGAINST, Kind.HAVE)
_SENTENCE_END = re.compile(r"(?<=\w\w)\s?[,;.!]+\s")


class Token(NamedTuple):
    kind: Kind
    text: str = ""
    number: float = 0
    field: str = ""
    mine: bool = False  # for a side: it is the writer's, and not his opponent's
    role: Role = Role.NAME
    pronoun: bool = False
    held: bool = False  # for a built-up area: its line says that it is held
    laden: bool = False  # for a ship: one of the next words says that it carries something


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
        self.beginnings = {name[:end] for name in self.whole for end in range(len(name) + 1)}
        self.longest = max([words.LONGEST_PHRASE, *(len(_PIECE.findall(n)) for n in self._sides)])

    def find(self, word: str) -> Token:
        """Looks a word up as a name. A first name or a typo will do if it fits only one side."""
        if not self._sides:
            return Token(Kind.UNKNOWN, word)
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


NOBODY = Cast([], [], [])


def tokenise(line: str, cast: Cast) -> list[Token]:
    return list(each_token(line, cast))


def each_token(line: str, cast: Cast) -> Iterator[Token]:
    text = _BULLET.sub("", _HINT.sub("", CODE.sub("", line[:_LONGEST_LINE])))
    text = _BRACKETS.sub(
        lambda aside: " " if squeezed(aside[1]) in words.ASIDES else aside[0], text
    )
    text = _NOT_APPLICABLE.sub(" -", text)
    pieces = [piece for piece in _PIECE.finditer(text) if not piece["skip"]]
    index, lost = 0, False
    while index < len(pieces):
        length, token = _longest(pieces[index : index + cast.longest], cast)
        index += length
        lost = lost or token.kind is Kind.LOST
        if lost and token.text.lower() == "to":
            token = Token(Kind.AGAINST, token.text)
        if token.field == "buas":
            token = token._replace(held=bool(words.HELD.search(text)))
        if token.field == "ships":
            following = " ".join(piece[0] for piece in pieces[index : index + 2])
            token = token._replace(laden=bool(words.LADEN.search(following)))
        if token.kind is not Kind.FILLER:
            yield token
    if len(line) > _LONGEST_LINE:
        yield Token(Kind.UNKNOWN)


def may_have_noun(line: str) -> bool:
    """A quick first look for a word that begins as RESULT does, or as something that is counted."""
    unaccented = normalize("NFKD", line[:_LONGEST_LINE].lower()).encode("ascii", "ignore").decode()
    return any(word[:3] in _STEMS for word in words_in(unaccented))


def has_idle_words(line: str, cast: Cast) -> bool:
    """Whether the line says more than its tokens show.

    That may be a remark in brackets before a colon, which is skipped like the form's hints. Or it
    is a sentence of small words that are all known, as "Das war es für mich" is.
    """
    hinted = (token for hint in _HINT.findall(line) for token in tokenise(hint, cast))
    if any(t.kind is Kind.UNKNOWN and squeezed(t.text) not in words.IN_HINTS for t in hinted):
        return True
    for sentence in _SENTENCE_END.split(_HINT.sub("", CODE.sub("", line))):
        tokens = tokenise(sentence, cast)
        only_names = len(words_in(sentence)) <= 2 * len(of_kind(tokens, Kind.SIDE))
        if not only_names and all(token.kind in _SMALL_WORDS for token in tokens):
            return True
    return False


def _longest(pieces: Sequence[re.Match[str]], cast: Cast) -> tuple[int, Token]:
    first = pieces[0]
    if first["nothing"]:
        return 1, Token(Kind.NUMBER)
    if first["sign"]:
        return 1, Token(_SIGNS.get(first["sign"], Kind.UNKNOWN), first["sign"])
    found, joined, wordy = None, "", True
    for length, piece in enumerate(pieces, 1):
        joined += squeezed(piece[0])
        if joined not in _BEGINNINGS and joined not in cast.beginnings:
            break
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


@lru_cache(maxsize=4096)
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
