"""Splits the words around a line-up into sentences, and tells what each says about it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, takewhile

from pbem.games.boxing.orders import words
from pbem.games.boxing.orders.boxer_names import Mention, Sender
from pbem.games.boxing.orders.tokens import BLANK, Token, tokenize
from pbem.lines import Line
from pbem.parsing.names import Fit
from pbem.parsing.numbers import ORDINALS
from pbem.parsing.unwrapping import is_long

_FULL_STOP = re.compile(r"[.!?]\W*\s")
_CLAUSE = re.compile(r"[,;:]|\s[-–—]\s")
_COLON = re.compile(r":(?!-?\))")  # a colon that is not part of a smiley
_ADJECTIVE = re.compile(r"\w{4,}(?<![aeiou])e[mnrs]?")
_ABBREVIATION = 2  # letters; a full stop after so few ends no sentence
_NAME_WORDS = (2, 3)
_NEAR = 3  # words


@dataclass(frozen=True, eq=False)
class Sentence:
    """A sentence, or a line that stands by itself."""

    tokens: Sequence[Token]
    ending: str  # the punctuation and line breaks after it
    found: Sequence[Mention]  # everything in it that looks like a boxer's name

    @cached_property
    def rest(self) -> list[str]:
        """Its words without the names."""
        named = {token for mention in self.found for token in mention.tokens}
        return [token.word for token in self.tokens if token.word and token not in named]

    @property
    def is_label(self) -> bool:
        """Whether it holds only names and the words that usually stand beside a line-up."""
        return words.PLAIN.issuperset(self.rest)

    @property
    def is_notation(self) -> bool:
        """Whether it is part of how the numbers are written: "Round", "Points", "1st half"."""
        if self.says(words.STRETCH):
            said = {word for word in self.rest if word not in ORDINALS}
        else:
            said = {token.word for token in self.tokens}
        return not self.found and said <= words.ROUND | words.UNIT | words.STRETCH

    @property
    def announces(self) -> bool:
        """Whether it ends with a colon."""
        return bool(_COLON.search(self.ending.partition("\n")[0]))

    def says(self, vocabulary: frozenset[str]) -> bool:
        return not vocabulary.isdisjoint(self.rest)

    def word_before(self, mention: Mention) -> str:
        at = self.tokens.index(mention.tokens[0])
        return self.tokens[at - 1].word if at else ""

    @cached_property
    def names(self) -> list[Mention]:
        """The names in it, less opponents, people greeted and words that only resemble a name."""
        names: list[Mention] = []
        skipped: Token | None = None
        for mention in self.found:
            at = self.tokens.index(mention.tokens[0])
            before = self.word_before(mention)
            greeted = before in words.GREETING and at == 1 and mention.fit > Fit.SPELLING
            guessed = mention.fit >= Fit.TYPO and len(mention.tokens) == 1
            if greeted or before in words.AGAINST or (at and self.tokens[at - 1] is skipped):
                skipped = mention.tokens[-1]
            elif (
                not guessed or before in words.FOR or (self.is_label and not self.says(words.MINE))
            ):
                names.append(mention)
        return names

    @property
    def dedicated(self) -> list[Mention]:
        """The names after "for"."""
        return [mention for mention in self.names if self.word_before(mention) in words.FOR]

    @property
    def last_clause(self) -> "Sentence":
        cuts = [n for n, token in enumerate(self.tokens) if _CLAUSE.search(token.gap)]
        tokens = self.tokens[max(cuts, default=0) :]
        return Sentence(tokens, self.ending, [m for m in self.found if m.tokens[0] in tokens])

    def names_stranger(self, sender: Sender) -> bool:
        """Whether it looks like a full name that no boxer has."""
        name = [t for t in self.tokens if t.word and t.word not in words.FOR]
        return (
            len(name) in _NAME_WORDS
            and all(token.raw.istitle() and token.word not in words.PLAIN for token in name)
            and all(token.gap == " " for token in name[1:])
            and bool(self.rest)
            and all(mention.fit in (Fit.PART, Fit.PART_TYPO) for mention in self.found)
            and not sender.is_himself(name)
            and (bool(self.found) or not (sender.is_himself(name[:1]) or _is_heading(name)))
        )

    @property
    def asks_for_sparring(self) -> bool:
        if not self.says(words.SPARRING) or self._thanks_for_it:
            return False
        opens = self.rest[0] in words.SPARRING and not self.says(words.MINE | words.NOW)
        opens &= words.AFTER_A_NOUN.isdisjoint(self.rest[1:2])
        return opens or (self.is_label and self.last_clause.says(words.SPARRING))

    @property
    def _thanks_for_it(self) -> bool:
        before = set(takewhile(lambda word: word not in words.SPARRING, self.last_clause.rest))
        return bool(before & words.THANKS and before & words.FOR)

    @property
    def only_talks(self) -> bool:
        """Whether the numbers after it are past, rejected or an example."""
        clause = self.last_clause
        said = clause.rest
        if self._disowns(clause):
            return True
        if clause.says(words.PLACINGS) and not clause.says(words.LINEUP | words.FOR):
            return True
        if clause.says(words.NOW | words.LIKE):
            return False
        if _is_past(said) and not clause.says(words.FOR | words.CHANGE | words.POLITE | words.TAKE):
            return True
        if self.announces:
            # "That was bad:" may well introduce the new line-up.
            recalls = bool(said) and said[-1] in words.TALK and clause.says(words.LINEUP)
        else:
            near = said[-_NEAR:]
            ordering = bool(near) and near[-1] in words.TAKE | words.BECAUSE
            recalls = not (ordering or words.TALK.isdisjoint(near)) or near[-2:] == ["a", "joue"]
        return recalls or clause.says(words.SPARRING)

    def _disowns(self, clause: "Sentence") -> bool:
        """Whether it says that the numbers are no order: "Draft:" does, "Why not" does not."""
        said = [word for word in clause.rest if word not in words.ARTICLE]
        if said and words.UNMEANT.issuperset(said):
            return True
        if not said or clause.says(words.WHY):
            return False
        if said[-1] in words.NOT:
            return not self.announces
        refused = words.ORDER if self.announces else words.TAKE
        return len(said) > 1 and said[-2] in words.NEGATION and said[-1] in refused

    @property
    def looks_back(self) -> bool:
        """Whether it ends a sentence about earlier numbers, as "… didn't work last time" does."""
        said = []
        for token in self.tokens:
            if token.gap.strip(" '’") or token.word in words.BECAUSE:
                break
            said.append(token.word)
        if not (words.NOW | words.LIKE | words.FOR | words.CHANGE | words.FUTURE).isdisjoint(said):
            return False
        return _is_past(said) or not words.DONE.isdisjoint(said)


def _is_past(said: Sequence[str]) -> bool:
    """Whether it says "last time". "The season's last tournament" may still lie ahead."""
    return words.SEASON.isdisjoint(said) and any(
        (a in words.LAST and b in words.OCCASION) or (a in words.OCCASION and b in words.LAST)
        for a, b in pairwise(said)
    )


def _is_heading(name: Sequence[Token]) -> bool:
    """German capitalises its nouns, so "Volle Attacke" is written like "Rocky Balboa"."""
    opens = _ADJECTIVE.fullmatch(name[0].word) or name[0].word in words.HEADING_STARTS
    return bool(opens) or any(token.word.endswith(words.HEADING_ENDS) for token in name)


def sentences(tokens: Sequence[Token], ending: str, sender: Sender) -> list[Sentence]:
    found = sender.mentions(tokens)
    inside = {token for mention in found for token in mention.tokens[1:] if "\n" not in token.gap}
    cuts = [
        n
        for n in range(1, len(tokens))
        if tokens[n] not in inside and ends(tokens[n - 1], tokens[n])
    ]
    result = []
    for start, end in pairwise([0, *cuts, len(tokens)] if tokens else []):
        part = tokens[start:end]
        gap = tokens[end].gap if end < len(tokens) else ending
        result.append(Sentence(part, gap, [m for m in found if m.tokens[0] in part]))
    return result


def sentence_of(text: str, sender: Sender) -> Sentence:
    tokens = tokenize([Line(0, text)], sender.own)[:-1]
    return Sentence(tokens, "", sender.mentions(tokens))


def ends(token: Token, following: Token) -> bool:
    """Whether a sentence ends between the two."""
    gap = following.gap
    if "\n" in gap and (BLANK in gap or ":" in gap or not is_long(token.line)):
        return True
    abbreviated = gap.startswith(".") and len(token.raw) <= _ABBREVIATION and "\n" not in gap
    return bool(_FULL_STOP.search(gap[:20])) and not abbreviated
