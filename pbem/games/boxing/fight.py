"""One fight. Only K.O. rolls and the lot are left to chance: all else follows from the line-ups."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Literal, TypeAlias

from pbem.games.boxing.lineup import Lineup
from pbem.games.dice import Dice

Corner: TypeAlias = Literal["a", "b"]

HIT_MARGIN = 4
LAST_HIT = 5
HIGH_VALUES = (10, 9, 8, 7)
WEAKENING = {1: 1, 2: 1, 3: 2, 4: 2}  # by the number of the hit
KO_PERCENT = {  # by margin, for the first to the fourth hit
    5: (1, 2, 4, 8),
    6: (2, 4, 8, 16),
    7: (4, 8, 16, 32),
    8: (8, 16, 32, 64),
    9: (16, 32, 64, 96),
    10: (32, 64, 96, 100),
}


class Ending(StrEnum):
    KO = "ko"
    TKO = "tko"
    ROUNDS = "rounds"
    HITS = "hits"
    HIGH_ROUNDS = "high-rounds"
    LOT = "lot"


@dataclass(frozen=True, slots=True)
class FightRound:
    a: int  # after weakening
    b: int
    hit: int = 0  # which of the loser's hits this is, from 1; 0 for none
    ko_percent: int = 0
    roll: int | None = None

    @property
    def winner(self) -> Corner | None:
        return _ahead(self.a - self.b)


@dataclass(frozen=True, slots=True)
class Fight:
    rounds: tuple[FightRound, ...]
    ending: Ending
    winner: Corner | None  # None only for a lot that is not yet drawn
    lot: int | None = None

    def rounds_won(self, corner: Corner) -> int:
        return sum(round_.winner == corner for round_ in self.rounds)

    def hits_landed(self, corner: Corner) -> int:
        return sum(round_.winner == corner for round_ in self.rounds if round_.hit)


def course(a: Lineup, b: Lineup) -> Fight:
    """The fight as it goes if no K.O. roll succeeds, unless its chance is 100%."""
    rounds: list[FightRound] = []
    landed = {"a": 0, "b": 0}
    weak_a = weak_b = 0
    for planned_a, planned_b in zip(a, b, strict=True):
        value_a, value_b = max(planned_a - weak_a, 0), max(planned_b - weak_b, 0)
        weak_a = weak_b = 0
        margin = abs(value_a - value_b)
        if margin < HIT_MARGIN:
            rounds.append(FightRound(value_a, value_b))
            continue
        hitter: Corner = "a" if value_a > value_b else "b"
        landed[hitter] += 1
        hit = landed[hitter]
        percent = KO_PERCENT[margin][hit - 1] if margin in KO_PERCENT and hit < LAST_HIT else 0
        rounds.append(FightRound(value_a, value_b, hit, percent))
        if hit == LAST_HIT or percent == 100:
            return Fight(tuple(rounds), Ending.KO if percent else Ending.TKO, hitter)
        weak_a, weak_b = (0, WEAKENING[hit]) if hitter == "a" else (WEAKENING[hit], 0)
    leads = [
        (Ending.ROUNDS, sum((r.a > r.b) - (r.a < r.b) for r in rounds)),
        (Ending.HITS, landed["a"] - landed["b"]),
        *((Ending.HIGH_ROUNDS, a.count(value) - b.count(value)) for value in HIGH_VALUES),
    ]
    ending, lead = next((pair for pair in leads if pair[1]), (Ending.LOT, 0))
    return Fight(tuple(rounds), ending, _ahead(lead))


def fight(a: Lineup, b: Lineup, dice: Dice) -> Fight:
    """`dice` must be for this fight alone, as `Dice.within` makes them, or rolls would repeat."""
    planned = course(a, b)
    rounds: list[FightRound] = []
    for number, round_ in enumerate(planned.rounds, 1):
        roll = dice.roll(100, "ko", number) if round_.ko_percent else None
        rounds.append(round_ if roll is None else replace(round_, roll=roll))
        if roll is not None and roll <= round_.ko_percent:
            return Fight(tuple(rounds), Ending.KO, round_.winner)
    if planned.winner is None:
        lot = dice.roll(2, "lot")
        return Fight(tuple(rounds), Ending.LOT, "a" if lot == 1 else "b", lot)
    return replace(planned, rounds=tuple(rounds))


def _ahead(lead: int) -> Corner | None:
    if lead == 0:
        return None
    return "a" if lead > 0 else "b"
