"""Which boxers the names in a mail mean, seen from the manager who sent it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import filterfalse, pairwise

from pbem.games.boxing.orders import words
from pbem.games.boxing.orders.model import Order
from pbem.games.boxing.orders.tokens import Token, typed
from pbem.games.boxing.state import Boxer, State
from pbem.games.contract import PlayerId, Round
from pbem.parsing.names import Fit, Names, parts
from pbem.text import Text, _, one_of

MOST_NAMES_LISTED = 6


@dataclass(frozen=True)
class Mention:
    """Words in a mail that are a boxer's name, or nearly so."""

    tokens: tuple[Token, ...]
    fit: Fit
    own: tuple[Boxer, ...]  # the sender's boxers whom it fits
    rivals: tuple[str, ...]  # other managers' boxers, but only if it fits none of his own


@lru_cache(maxsize=8)
def _index(names: tuple[str, ...]) -> Names:
    return Names(names)


class Sender:
    """The manager whose mail is being read, and the boxers whom he may be naming."""

    def __init__(
        self, round_: Round[State, Order], player: PlayerId, talent_names: Sequence[str]
    ) -> None:
        """`talent_names` are names that he has ordered for his new talent, and may already use."""
        self.round, self.player, state = round_, player, round_.state
        manager = state.managers[player]
        self.own = {boxer.name: boxer for boxer in manager.boxers}
        if talent := manager.unnamed_talent:
            self.own |= dict.fromkeys(talent_names, talent)
        everyone = [boxer.name for one in state.managers.values() for boxer in one.boxers]
        self._names = _index((*everyone, *(talent_names if talent else ())))
        self._longest = self._names.most_parts + 1  # he may type one word of a name as two
        self._pairs = {pair for name in self.own for pair in pairwise(parts(name))}
        self._himself = {*parts(manager.name), *parts(manager.stable or "")}

    @property
    def fighters(self) -> list[Boxer]:
        """The boxers whom an order with no name can be for."""
        state = self.round.state
        return state.fighting(self.player) or state.orderable(self.player)

    def meant(self, names: Sequence[Mention], *, shared: bool) -> list[Boxer] | Text:
        """The boxers for whom an order is, or else the question to ask. `shared` allows several."""
        if rivals := [name for mention in names for name in mention.rivals]:
            return _("{boxer} is another manager's boxer.", boxer=rivals[0])
        fitting = {boxer.id: boxer for mention in names for boxer in mention.own}
        common = [b for b in fitting.values() if all(b in mention.own for mention in names)]
        if shared and not common and all(len(mention.own) == 1 for mention in names):
            boxers = list(fitting.values()) or self.fighters
        else:
            boxers = common or list(fitting.values()) or self.fighters
            if len(boxers) > 1:
                choice = one_of(boxer.name for boxer in boxers[:MOST_NAMES_LISTED])
                return _("Which boxer do you mean: {boxers}?", boxers=choice)
        if retired := [boxer for boxer in boxers if boxer.career == "retired"]:
            return _("{boxer} has retired.", boxer=retired[0].name)
        return boxers or _("You have no boxer who could fight.")

    def is_himself(self, tokens: Sequence[Token]) -> bool:
        """Whether these words are from his own name, or from his stable's."""
        return all(part in self._himself for token in tokens for part in parts(token.raw))

    def runs_on(self, first: Token, second: Token) -> bool:
        """Whether the two words on a line are from one boxer's name, as in "Prof. Punch"."""
        return first.line is second.line and parts(first.raw) + parts(second.raw) in self._pairs

    def mentions(self, tokens: Sequence[Token]) -> list[Mention]:
        found: list[Mention] = []
        at = 0
        while at < len(tokens):
            if not any(token.word for token in tokens[at : at + 2]):
                at += 1
                continue
            ends = range(at + 1, min(at + self._longest, len(tokens)) + 1)
            stretches = (tokens[at:end] for end in ends)
            fitting = [mention for stretch in stretches if (mention := self._mention(stretch))]
            best = min(filterfalse(self._overreaches, fitting), key=_rank, default=None)
            found += [best] if best else []
            at += len(best.tokens) if best else 1
        return found

    def _overreaches(self, mention: Mention) -> bool:
        """Whether a short word before a name has been mistaken for a typo in that name."""
        if mention.fit < Fit.TYPO or len(mention.tokens) == 1:
            return False
        rest = self._mention(mention.tokens[1:])
        same = Fit.PART if mention.fit is Fit.PART_TYPO else Fit.SPELLING
        return rest is not None and rest.fit <= same

    def _mention(self, stretch: Sequence[Token]) -> Mention | None:
        match = self._names.match(typed(stretch))
        if not match:
            return None
        own = {self.own[name].id: self.own[name] for name in match.names if name in self.own}
        ordinary = all(token.word in words.ORDERING or token.small for token in stretch)
        if own:
            if ordinary and match.fit > Fit.SPELLING:
                return None
            # A retired namesake does not make a first name unclear.
            active = [boxer for boxer in own.values() if boxer.career != "retired"]
            return Mention(tuple(stretch), match.fit, tuple(active or own.values()), ())
        if ordinary or match.fit is Fit.PART_TYPO or self.is_himself(stretch):
            return None
        return Mention(tuple(stretch), match.fit, (), match.names)


def _rank(mention: Mention) -> tuple[bool, bool, int]:
    """A whole name beats a part, a correct one beats a typo, and then the longer wins."""
    partial = mention.fit in (Fit.PART, Fit.PART_TYPO)
    typo = mention.fit >= Fit.TYPO
    if typo and len(mention.tokens) == 1:
        partial = True
    return partial, typo, -len(mention.tokens)
