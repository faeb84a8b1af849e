"""The demo's boxing: what the managers send, and what is told of the results."""

from collections.abc import Iterator
from itertools import count
from random import Random
from typing import Any

from pbem.demo import cast
from pbem.demo.cast import ABSENT, CAST
from pbem.demo.stage import BOXING, Stage
from pbem.games.boxing.turn import fighters
from pbem.office.views.status import status


class Ringside:
    def __init__(self, stage: Stage, chance: Random) -> None:
        self._stage, self._chance = stage, chance
        self._press = count()
        self.enrol(*CAST)

    def enrol(self, *roles: cast.Role) -> None:
        rows = (f"{role.address},{role.manager},{role.stable},{role.boxer}\n" for role in roles)
        self._stage.enrol(BOXING, "email,manager,stable,boxer\n" + "".join(rows))

    def manager(self, role: cast.Role) -> Any:
        facts: Any = status(self._stage.zine.read())
        return next(m for m in facts["games"][BOXING]["managers"] if m["email"] == role.address)

    def orders(self, issue: int) -> dict[str, list[str]]:
        """The paragraphs of each manager's mail, by his name."""
        chance, state = self._chance, self._stage.zine.read().games[BOXING].state
        writing = [role for role in CAST if role != ABSENT or issue == 1]
        managers = {manager.name: manager for manager in state.managers.values()}
        fighting = fighters(state)
        mails = {
            role.manager: [
                cast.order(chance, boxer.name, cast.lineup(chance, boxer.strength))
                for boxer in managers[role.manager].boxers
                if boxer in fighting
            ]
            for role in writing
        }
        for role in chance.sample(writing, 3):
            mails[role.manager].append(cast.press(chance, role, next(self._press)))
        return mails


def review(record: Any) -> Iterator[str]:
    yield f"{record['table'][0]['boxer']} wins the boxing tournament."
    night = record["title_night"]
    if night and night["fights"]:
        yield f"{night['fights'][-1]['winner']} wins the challengers' tournament."
    if night and (fight := night["title_fight"]):
        yield f"Title fight, {fight['a']} against {fight['b']}: {fight['winner']} is champion."
