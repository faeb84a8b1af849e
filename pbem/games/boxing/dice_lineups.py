"""Line-ups that the dice make. `docs/dice.md` specifies both kinds."""

from collections.abc import Iterator
from itertools import count

from pbem.games.boxing.lineup import DEAREST, HIGHEST, MOST_COPIES, ROUNDS, VALUES, Lineup, movable
from pbem.games.boxing.state import BASE_STRENGTH
from pbem.games.dice import Dice


def d10s(dice: Dice) -> Iterator[int]:
    return (dice.roll(HIGHEST, "value", n) for n in count(1))


def gm_lineup(rolls: Iterator[int]) -> Lineup:
    """Round 12 takes what is left of 70 points, even as a fourth copy."""
    while True:
        values = _values(rolls, ROUNDS - 1)
        rest = BASE_STRENGTH - sum(values)
        if rest in VALUES:
            return (*values, rest)


def fallback_lineup(strength: float, dice: Dice) -> Lineup:
    """Rolls twelve values, then adjusts them to his strength, which rolls alone may never hit."""
    values = _values(d10s(dice), ROUNDS)
    gap = min(int(strength), DEAREST) - sum(values)
    step = 1 if gap > 0 else -1
    for n in range(1, abs(gap) + 1):
        rounds = movable(values, step)
        values[rounds[dice.roll(len(rounds), "step", n) - 1]] += step
    return tuple(values)


def _values(rolls: Iterator[int], how_many: int) -> list[int]:
    values: list[int] = []
    while len(values) < how_many:
        value = next(rolls)
        if values.count(value) < MOST_COPIES:
            values.append(value)
    return values
