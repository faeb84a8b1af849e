"""The manager whose mail is being read, and which of his boxers a name means."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pbem.document import Block
from pbem.games.boxing.orders.mentions import Mention, Roster
from pbem.games.boxing.orders.model import Order
from pbem.games.boxing.state import Boxer, State
from pbem.games.contract import Finding, PlayerId, Round
from pbem.text import Text, _, one_of

MOST_NAMES_LISTED = 6
STRANGER = _("None of your boxers has that name.")


@dataclass(frozen=True)
class Corner:
    round: Round[State, Order]
    player: PlayerId
    roster: Roster

    @property
    def fighters(self) -> list[Boxer]:
        """Whom an order with no name can be for."""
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


def question(
    lines: Iterable[int],
    label: Text,
    problem: Text,
    details: Sequence[Block] = (),
    *,
    named: bool = False,
) -> Finding[Order]:
    """A try at an order that does not count, but spares him the NMR."""
    return Finding(frozenset(lines), label, {}, problem, details, tried=True, named=named)
