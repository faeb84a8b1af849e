"""Splits the words around an order into sentences, and tells which of them are understood."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from pbem.games.boxing.lineup import ROUNDS
from pbem.games.boxing.orders import words
from pbem.games.boxing.orders.boxer_names import Mention, Sender
from pbem.games.boxing.orders.notation.candidate import Candidate
from pbem.games.boxing.orders.notation.search import gaps
from pbem.games.boxing.orders.tokens import BLANK, Token, typed
from pbem.parsing.greetings import is_greeting, is_sign_off
from pbem.parsing.names import Fit
from pbem.parsing.unwrapping import is_long

FULL_STOP = re.compile(r"[.!?]\W{0,20}\s")
CLAUSE = re.compile(r"[,;:(.!?]|\s[-–—]\s")
_COLON = re.compile(r":(?!-?\))")  # a colon that is not part of a smiley
_ABBREVIATION = 2  # letters; a full stop after so few ends no sentence
# "Volle Attacke" and "Secret Weapon" are written like "Rocky Balboa", but are nobody's name.
_SLOGAN = re.compile(
    r"(?:\w{4,}(?<![aeiou])e[mnrs]?|ohne|aufs?|no|sans) .*"
    r"|.*(?:ung|tion|ive|plan|taktik|attacke?|attaque|angriff|weapon)\b.*"
)


@dataclass(eq=False)
class Sentence:
    """A sentence, a part of one, or a line that stands by itself."""

    tokens: Sequence[Token]
    ending: str  # the punctuation and line breaks after it
    sender: Sender

    @cached_property
    def is_courtesy(self) -> bool:
        text = typed(self.tokens)
        calls = len(self.tokens) == 1 and self.ending.startswith(",\n")  # as "Gerd," does
        if calls and not self.sender.mentions(self.tokens):
            return True
        return not self.announces and (is_greeting(text) or is_sign_off(text))

    @cached_property
    def found(self) -> list[Mention]:
        """Everything in it that looks like a boxer's name."""
        return [] if self.is_courtesy else self.sender.mentions(self.tokens)

    @cached_property
    def rest(self) -> list[str]:
        """Its words without the names."""
        named = {token for mention in self.found for token in mention.tokens}
        return [token.word for token in self.tokens if token.word and token not in named]

    @cached_property
    def is_notation(self) -> bool:
        """Whether it is part of how the numbers are written: "Round", "Points", "1st half"."""
        said = {token.word for token in self.tokens}
        return said <= words.NOTATION - words.UP_TO and ("" not in said or self.says(words.STRETCH))

    @cached_property
    def unknown(self) -> list[Token]:
        """What is neither an ordering word, nor his own or his boxer's name."""
        if self.is_courtesy or self.is_notation:
            return []
        named = {token for mention in self.names if mention.own for token in mention.tokens}
        pairs = pairwise([*self.tokens[:1], *self.tokens])
        named |= {
            a for a, b in pairwise(self.tokens) if b in named and len(a.word) == 1
        }  # initials
        return [b for a, b in pairs if b not in named and not self._knows(b, a)]

    def _knows(self, token: Token, before: Token) -> bool:
        """A small number may be a correction, and "for issue 9" may mean another round."""
        if token.value is None:
            return token.word in words.ORDERING or self.sender.is_himself([token])
        if before.word in words.EDITION:
            return token.value in (self.sender.round.issue, self.sender.round.state.held + 1)
        counts = before.word in words.NUMBERED or ("\n" in token.gap and token is before)
        return counts or not token.small or token.value in (1, ROUNDS)

    @property
    def is_label(self) -> bool:
        """Whether it holds only ordering words and names, be they of his own boxers or not."""
        return words.ORDERING.issuperset(self.rest)

    @property
    def announces(self) -> bool:
        """Whether it ends with a colon."""
        return bool(_COLON.search(self.ending.partition("\n")[0]))

    def says(self, vocabulary: frozenset[str]) -> bool:
        return any(token.word in vocabulary for token in self.tokens)

    @cached_property
    def names(self) -> list[Mention]:
        """The names in it. Amid talk, a word that only resembles a name is none."""
        return [
            mention
            for mention in self.found
            if mention.fit < Fit.TYPO
            or len(mention.tokens) > 1
            or self.is_label
            or self._follows_for(mention)
        ]

    @property
    def dedicated(self) -> list[Mention]:
        """The names after "for"."""
        return list(filter(self._follows_for, self.names))

    def _follows_for(self, mention: Mention) -> bool:
        at = self.tokens.index(mention.tokens[0])
        return at > 0 and self.tokens[at - 1].word in words.FOR

    @cached_property
    def clauses(self) -> list["Sentence"]:
        return self.split(lambda _before, token: bool(CLAUSE.search(token.gap)))

    def split(self, between: Callable[[Token, Token], bool]) -> list["Sentence"]:
        cuts = [n for n, pair in enumerate(pairwise(self.tokens), 1) if between(*pair)]
        endings = [*(self.tokens[n].gap for n in cuts), self.ending]
        return [
            Sentence(self.tokens[start:end], gap, self.sender)
            for start, end, gap in zip([0, *cuts], [*cuts, None], endings, strict=True)
        ]

    @property
    def names_stranger(self) -> bool:
        """Whether it looks like a full name that no boxer has."""
        name = [t for t in self.tokens if t.word and t.word not in words.FOR]
        slogan = _SLOGAN.fullmatch(" ".join(token.word for token in name))
        return (
            len(name) in (2, 3)
            and all(token.raw.istitle() and token.word not in words.ORDERING for token in name)
            and all(token.gap == " " for token in name[1:])
            and bool(self.rest and self.unknown)
            and all(mention.fit in (Fit.PART, Fit.PART_TYPO) for mention in self.found)
            and (bool(self.found) or not (self.sender.is_himself(name[:1]) or slogan))
        )

    @property
    def asks_for_sparring(self) -> bool:
        if not self.says(words.SPARRING) or self.says(words.THANKS):
            return False
        clause = self.clauses[-1]
        opens = self.tokens[0].word in words.SPARRING and (
            self.announces or clause.tokens == self.tokens
        )
        return opens or self.is_label


def sentences(tokens: Sequence[Token], ending: str, sender: Sender) -> list[Sentence]:
    """A greeting before a comma is a sentence of its own."""
    if not tokens:
        return []
    comma = next((n for n, token in enumerate(tokens) if "," in token.gap), 0)
    after_greeting = tokens[comma] if is_greeting(typed(tokens[:comma])) else None
    return Sentence(tokens, ending, sender).split(
        lambda a, b: b is after_greeting or (ends(a, b) and not sender.runs_on(a, b))
    )


def between(
    tokens: list[Token], found: Sequence[Candidate], sender: Sender
) -> dict[range, list[Sentence]]:
    """The sentences before, between and after the candidates, by the range of their tokens."""
    return {
        span: sentences(tokens[span.start : span.stop], tokens[span.stop].gap, sender)
        for span in gaps(tokens, found)
    }


def ends(token: Token, following: Token) -> bool:
    """Whether a sentence ends between the two. None ends in "Dr. Punch" or "3. Runde"."""
    gap = following.gap
    if "\n" in gap and (BLANK in gap or ":" in gap or not is_long(token.line)):
        return True
    counted = following.word in words.ROUND | words.STRETCH or not following.raw.istitle()
    short = len(token.raw) <= _ABBREVIATION if token.word else counted
    stops = FULL_STOP.search(gap) or (gap == "." and following.raw.istitle())
    return bool(stops) and not (short and gap.startswith(".") and "\n" not in gap)
