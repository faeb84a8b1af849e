"""What a manager can order. A slot holds one order, the latest."""

from datetime import date
from typing import Literal, Self

from pydantic import BaseModel

from pbem.games.boxing.lineup import Lineup
from pbem.games.boxing.state import Boxer

AWAY_SLOT = "away"
TALENT_SLOT = "talent"


def lineup_slot(boxer_id: int | None) -> str:
    return f"lineup:{boxer_id}"


class Order(BaseModel, frozen=True):
    kind: Literal["lineup", "same", "away", "talent"]
    boxer: int | None = None  # the boxer's ID
    lineup: Lineup | None = None
    until: date | None = None  # the last day away
    name: str = ""  # the talent's name

    @classmethod
    def line_up(cls, boxer: Boxer, lineup: Lineup) -> Self:
        """The line-up must be legal."""
        return cls(kind="lineup", boxer=boxer.id, lineup=lineup)

    @classmethod
    def same_again(cls, boxer: Boxer, lineup: Lineup | None = None) -> Self:
        """Keeps the line-up that stands; without values, the one that he last fought with.

        It replaces what is in the slot, so a line-up ordered in this round must be passed on.
        """
        return cls(kind="same", boxer=boxer.id, lineup=lineup)

    @classmethod
    def away(cls, until: date) -> Self:
        return cls(kind="away", until=until)

    @classmethod
    def talent(cls, name: str) -> Self:
        """The name goes to his unnamed talent, or else is kept for his next one."""
        return cls(kind="talent", name=name)

    @property
    def slot(self) -> str:
        return {"away": AWAY_SLOT, "talent": TALENT_SLOT}.get(self.kind, lineup_slot(self.boxer))
