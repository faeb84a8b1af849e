"""What the reporter remembers between issues. No result depends on it, so no record holds it."""

from typing import NamedTuple

from pydantic import BaseModel

MOST_DUELS = 2016  # every pair in a field of 64
LONGEST_TRAIL = 20


# These are tuples, which are stored without keys, to keep the often rewritten state small.
class Form(NamedTuple):
    """A boxer's career in figures."""

    tournaments: int = 0
    victories: int = 0  # tournaments won
    victory_run: int = 0
    best: int = 0  # place
    won: int = 0
    lost: int = 0
    knockouts: int = 0  # technical ones included
    run: int = 0  # fights won in a row, or lost if negative
    rank: int = 0  # as last printed this season; 0 for none
    trail: tuple[int, ...] = ()  # his points after each of this season's latest tournaments
    imported: bool = False  # he has fought elsewhere, so no win may be called his first


class Duel(NamedTuple):
    """The tally between two boxers. It starts anew if the chronicle has had to drop the pair."""

    a: int  # the lower ID
    b: int
    a_wins: int = 0
    b_wins: int = 0
    run: int = 0  # a's wins in a row, or b's if negative


class Chronicle(BaseModel, frozen=True):
    forms: dict[int, Form] = {}  # by the boxer's ID
    duels: list[Duel] = []  # beyond `MOST_DUELS`, the first are dropped
    printed: dict[int, int] = {}  # by a phrase's checksum, the issue that last used it
