"""The draw, and a bracket that decides every place."""

from collections.abc import Sequence
from dataclasses import dataclass

from pbem.games.boxing.fight import Fight, fight
from pbem.games.boxing.lineup import Lineup, d10s, gm_lineup
from pbem.games.boxing.state import Placed
from pbem.games.dice import Dice

SMALLEST_FIELD = 8


@dataclass(frozen=True, slots=True)
class Entrant:
    name: str
    lineup: Lineup
    gm_boxer: bool = False


@dataclass(frozen=True, slots=True)
class Bout:
    a: Entrant
    b: Entrant
    fight: Fight

    @property
    def winner(self) -> Entrant:
        return self.a if self.fight.winner == "a" else self.b

    @property
    def loser(self) -> Entrant:
        return self.b if self.fight.winner == "a" else self.a


@dataclass(frozen=True)
class Stage:
    """The fights of all who can still reach the places from `first` to `last`."""

    first: int
    last: int
    bouts: Sequence[Bout]


@dataclass(frozen=True)
class Tournament:
    draw: Sequence[Entrant]
    stages: Sequence[Stage]  # the main bracket first
    table: Sequence[Placed]


def bracket_size(boxers: int) -> int:
    return 1 << (boxers - 1).bit_length()


def fight_stage(entrants: Sequence[Entrant], first: int, last: int, dice: Dice) -> Stage:
    """The first entrant fights the second, the third the fourth, and so on."""
    pairs = zip(entrants[::2], entrants[1::2], strict=True)
    bouts = [
        Bout(a, b, fight(a.lineup, b.lineup, dice.within(f"{first}-{last}", n)))
        for n, (a, b) in enumerate(pairs, 1)
    ]
    return Stage(first, last, bouts)


def fight_out(draw: Sequence[Entrant], dice: Dice) -> Tournament:
    stages: list[Stage] = []

    def in_order(group: Sequence[Entrant], first: int) -> Sequence[Entrant]:
        if len(group) == 1:
            return group
        stage = fight_stage(group, first, first + len(group) - 1, dice.within("fight"))
        stages.append(stage)
        winners = in_order([bout.winner for bout in stage.bouts], first)
        return [*winners, *in_order([bout.loser for bout in stage.bouts], first + len(winners))]

    table = [
        Placed(place=place, boxer=one.name, gm_boxer=one.gm_boxer, lineup=one.lineup)
        for place, one in enumerate(in_order(draw, 1), 1)
    ]
    return Tournament(draw, stages, table)


def hold_tournament(amateurs: Sequence[Entrant], dice: Dice) -> Tournament:
    gaps = max(SMALLEST_FIELD, bracket_size(len(amateurs))) - len(amateurs)
    fillers = [
        Entrant(f"GM-Boxer {n}", gm_lineup(d10s(dice.within("gm-boxer", n))), gm_boxer=True)
        for n in range(1, gaps + 1)
    ]
    return fight_out(dice.shuffled([*amateurs, *fillers], "draw"), dice)
