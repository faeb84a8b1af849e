"""What makes a line-up legal, how to mend one, and how the dice make one (see `docs/dice.md`)."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TypeAlias

from pbem.games.dice import Dice

Lineup: TypeAlias = tuple[int, ...]

ROUNDS = 12
LOWEST = 1
HIGHEST = 10
VALUES = range(LOWEST, HIGHEST + 1)
MOST_COPIES = 3
BASE_STRENGTH = 70
DEAREST = MOST_COPIES * (10 + 9 + 8 + 7)  # no legal line-up spends more


@dataclass(frozen=True)
class WrongCount:
    count: int


@dataclass(frozen=True)
class OutOfRange:
    round: int  # from 1
    value: int


@dataclass(frozen=True)
class TooOften:
    value: int
    rounds: tuple[int, ...]


@dataclass(frozen=True)
class TooDear:
    total: int
    allowed: int


Fault: TypeAlias = WrongCount | OutOfRange | TooOften | TooDear


def faults(values: Sequence[int], strength: float) -> list[Fault]:
    """Everything that is wrong with these numbers. A legal line-up has no fault."""
    found: list[Fault] = []
    if len(values) != ROUNDS:
        found.append(WrongCount(len(values)))
    numbered = list(enumerate(values, 1))
    found += [OutOfRange(n, value) for n, value in numbered if value not in VALUES]
    for value in VALUES:
        if values.count(value) > MOST_COPIES:
            found.append(TooOften(value, tuple(n for n, other in numbered if other == value)))
    if sum(values) > int(strength):
        found.append(TooDear(sum(values), int(strength)))
    return found


def unspent(lineup: Lineup, strength: float) -> int:
    """The points that the boxer could still have used."""
    return min(int(strength), DEAREST) - sum(lineup)


def written(values: Sequence[int]) -> str:
    return " ".join(map(str, values))


def movable(values: Sequence[int], step: int) -> list[int]:
    """The indexes of the rounds that stay legal when `step` is added to them."""
    return [
        index
        for index, value in enumerate(values)
        if value + step in VALUES and values.count(value + step) < MOST_COPIES
    ]


def trimmed(lineup: Lineup, strength: float) -> Lineup:
    """Takes points from the highest rounds, the latest first, until a weaker boxer can pay."""
    values = list(lineup)
    while sum(values) > int(strength):
        values[max(movable(values, -1), key=lambda index: (values[index], index))] -= 1
    return tuple(values)


def nearest_legal(values: Sequence[int], strength: float) -> Lineup:
    """Moves the fewest points, in the fewest rounds, and spends as much as it then can.

    Missing rounds are added at the end, and surplus ones dropped there, unless leaving out a
    single number mends everything.
    """
    if len(values) == ROUNDS + 1:
        for index in reversed(range(len(values))):
            shorter = (*values[:index], *values[index + 1 :])
            if not faults(shorter, strength):
                return shorter
    given = list(values[:ROUNDS])
    pool = Counter(_nearest_values(given, int(strength)))
    mended: dict[int, int] = {}
    for index, value in enumerate(given):
        if pool[value]:
            pool[value] -= 1
            mended[index] = value
    # The lowest changed round gets the lowest new value, and so on. That moves the fewest points.
    changed = sorted(set(range(len(given))) - set(mended), key=given.__getitem__)
    mended |= zip(changed, sorted(pool.elements()), strict=True)
    lineup = [mended[index] for index in range(len(given))]
    while len(lineup) < ROUNDS:
        lineup.append(_filler(lineup, int(strength)))
    return tuple(lineup)


def _cheapest_rest(values: Sequence[int]) -> int:
    """The least that the missing rounds can cost."""
    left = [value for value in VALUES for _ in range(MOST_COPIES - values.count(value))]
    return sum(left[: ROUNDS - len(values)])


def _filler(values: list[int], allowed: int) -> int:
    """An even share of the points left, or the closest value that leaves the rest payable."""
    share = (allowed - sum(values)) / (ROUNDS - len(values))
    possible = [
        value
        for value in VALUES
        if values.count(value) < MOST_COPIES
        and sum(values) + value + _cheapest_rest([*values, value]) <= allowed
    ]
    return min(possible, key=lambda value: abs(value - share))


def _nearest_values(given: list[int], allowed: int) -> Lineup:
    """The best values for the given rounds, in rising order, by dynamic programming."""
    wanted = sorted(min(max(value, LOWEST), HIGHEST) for value in given)
    missing = ROUNDS - len(given)
    # (rounds placed, rounds left open, points spent) -> (points moved, -rounds kept, values)
    best: dict[tuple[int, int, int], tuple[int, int, Lineup]] = {(0, 0, 0): (0, 0, ())}
    for value in VALUES:
        had = given.count(value)
        for (placed, opened, spent), (moved, kept, chosen) in list(best.items()):
            for copies in range(min(MOST_COPIES, len(given) - placed) + 1):
                # Missing rounds reserve the cheapest values that are free.
                spare = min(MOST_COPIES - copies, missing - opened)
                key = (placed + copies, opened + spare, spent + (copies + spare) * value)
                way = (
                    moved + sum(abs(value - old) for old in wanted[placed : placed + copies]),
                    kept - min(copies, had),
                    chosen + (value,) * copies,
                )
                if key[2] <= allowed and (key not in best or way < best[key]):
                    best[key] = way
    complete = (way for key, way in best.items() if key[:2] == (len(given), missing))
    return min(complete, key=lambda way: (way[0], way[1], -sum(way[2])))[2]


def d10s(dice: Dice) -> Iterator[int]:
    return (dice.roll(HIGHEST, "value", n) for n in count(1))


def gm_lineup(rolls: Iterator[int]) -> Lineup:
    """Round 12 takes what is left of 70 points, even as a fourth copy."""
    while True:
        values = _rolled_values(rolls, ROUNDS - 1)
        rest = BASE_STRENGTH - sum(values)
        if rest in VALUES:
            return (*values, rest)


def fallback_lineup(strength: float, dice: Dice) -> Lineup:
    """Rolls twelve values, then adjusts them to his strength, which rolls alone may never hit."""
    values = _rolled_values(d10s(dice), ROUNDS)
    gap = min(int(strength), DEAREST) - sum(values)
    step = 1 if gap > 0 else -1
    for n in range(1, abs(gap) + 1):
        rounds = movable(values, step)
        values[rounds[dice.roll(len(rounds), "step", n) - 1]] += step
    return tuple(values)


def _rolled_values(rolls: Iterator[int], how_many: int) -> list[int]:
    values: list[int] = []
    while len(values) < how_many:
        value = next(rolls)
        if values.count(value) < MOST_COPIES:
            values.append(value)
    return values
