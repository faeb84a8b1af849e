"""Boxers' names in the words around a line-up."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import filterfalse

from pbem.games.boxing.orders import words
from pbem.games.boxing.orders.tokens import Token
from pbem.games.boxing.state import Boxer, State
from pbem.games.contract import PlayerId
from pbem.parsing.names import Fit, Names, parts


@dataclass(frozen=True)
class Mention:
    tokens: tuple[Token, ...]
    fit: Fit
    own: tuple[Boxer, ...]  # several, if the name fits several
    rivals: tuple[str, ...]  # only if it fits none of his own


@lru_cache(maxsize=8)
def _index(names: tuple[str, ...]) -> Names:
    return Names(names)


class Roster:
    """The game's boxers, as one manager sees them."""

    def __init__(self, state: State, player: PlayerId, talent_names: Sequence[str]) -> None:
        """His new talent also answers to the names that have been ordered for him."""
        manager = state.managers[player]
        self.own = {boxer.name: boxer for boxer in manager.boxers}
        if talent := manager.unnamed_talent:
            self.own |= dict.fromkeys(talent_names, talent)
        everyone = [boxer.name for one in state.managers.values() for boxer in one.boxers]
        self._names = _index((*everyone, *(talent_names if talent else ())))
        self._longest = self._names.most_parts + 1  # one to spare for a name that is typed apart
        self._himself = {*parts(manager.name), *parts(manager.stable or "")}

    def is_himself(self, tokens: Sequence[Token]) -> bool:
        """Whether these words are from his own name, or from his stable's."""
        return all(part in self._himself for token in tokens for part in parts(token.raw))

    def mentions(self, tokens: Sequence[Token]) -> list[Mention]:
        found: list[Mention] = []
        at = 0
        while at < len(tokens):
            ends = range(at + 1, min(at + self._longest, len(tokens)) + 1)
            phrases = (tokens[at:end] for end in ends)
            fitting = [mention for phrase in phrases if (mention := self._mention(phrase))]
            best = min(filterfalse(self._overreaches, fitting), key=_rank, default=None)
            found += [best] if best else []
            at += len(best.tokens) if best else 1
        return found

    def _overreaches(self, mention: Mention) -> bool:
        """A short word before a name is no slip in that name."""
        if mention.fit < Fit.TYPO or len(mention.tokens) == 1:
            return False
        rest = self._mention(mention.tokens[1:])
        same = Fit.PART if mention.fit is Fit.PART_TYPO else Fit.SPELLING
        return rest is not None and rest.fit <= same

    def _mention(self, phrase: Sequence[Token]) -> Mention | None:
        typed = "".join(token.gap + token.raw for token in phrase)[len(phrase[0].gap) :]
        match = self._names.match(typed)
        if not match:
            return None
        own = {self.own[name].id: self.own[name] for name in match.names if name in self.own}
        ordinary = all(token.word in words.PLAIN or token.small for token in phrase)
        if own:
            if ordinary and match.fit > Fit.SPELLING:
                return None
            # A retired namesake does not make a first name unclear.
            active = [boxer for boxer in own.values() if boxer.career != "retired"]
            return Mention(tuple(phrase), match.fit, tuple(active or own.values()), ())
        if ordinary or match.fit is Fit.PART_TYPO or self.is_himself(phrase):
            return None
        return Mention(tuple(phrase), match.fit, (), match.names)


def _rank(mention: Mention) -> tuple[bool, bool, int]:
    """A whole name beats a part, a correct one beats a slip, and then the longer wins."""
    partial = mention.fit in (Fit.PART, Fit.PART_TYPO)
    slip = mention.fit >= Fit.TYPO
    if slip and len(mention.tokens) == 1:
        partial = True
    return partial, slip, -len(mention.tokens)
