"""Numbers that may be a line-up. Whose it is, and whether it is legal, is decided later."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from pbem.games.boxing.lineup import ROUNDS
from pbem.games.boxing.orders.model import Edit
from pbem.games.boxing.orders.tokens import Token

LEAST_SUM = 40  # from here on, a number beside a line-up is its sum or the boxer's strength
ALL_ROUNDS = frozenset(range(1, ROUNDS + 1))


class Flaw(Enum):
    UNCLEAR = auto()  # it is not clear which number is for which round
    SMUDGED = auto()  # letters for digits, or digits run together: the values are a guess
    LABELS = auto()  # rounds are missing or doubled
    LOOSE = auto()  # it asks in other words than a command's, so its edits are a guess


@dataclass(frozen=True)
class Candidate:
    start: int  # the range of its tokens
    end: int
    values: tuple[float, ...] = ()
    flaw: Flaw | None = None
    missing: tuple[int, ...] = ()
    surplus: tuple[int, ...] = ()  # rounds given twice, or that do not exist
    stated_sum: int | None = None  # the sum that he wrote, if the values add up to another
    column: tuple[int, int] | None = None  # in a table: its index, and the number of columns
    faint: bool = False  # it is so unlike a line-up that it may well be chat
    edits: tuple[Edit, ...] | None = None  # if it starts from the standing line-up


def in_order(start: int, end: int, numbers: Sequence[Token]) -> Candidate:
    flaw = Flaw.SMUDGED if any(number.smudged for number in numbers) else None
    return Candidate(start, end, tuple(number.value or 0 for number in numbers), flaw)


def by_round(start: int, end: int, pairs: Sequence[tuple[Token, Token]]) -> Candidate:
    """Makes a candidate from each round's label and its points, in any order."""
    given = Counter(int(label.value or 0) for label, _ in pairs)
    missing = tuple(sorted(ALL_ROUNDS - set(given)))
    surplus = tuple(sorted(n for n, times in given.items() if times > 1 or n not in ALL_ROUNDS))
    if missing or surplus:
        return Candidate(start, end, flaw=Flaw.LABELS, missing=missing, surplus=surplus)
    ordered = sorted(pairs, key=lambda pair: pair[0].value or 0)
    return in_order(start, end, [points for _, points in ordered])
