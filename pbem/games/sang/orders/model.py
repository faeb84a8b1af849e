"""What a player can say about his battle."""

from typing import Any, Self

from pydantic import (
    AwareDatetime,
    BaseModel,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

from pbem.games.sang.battle import Battle, Seat

REPORT, CHALLENGE = "report", "challenge"  # the names of the two order slots


class Report(BaseModel, frozen=True, extra="forbid"):
    """Seats are those of the pairing, so the two players' reports can be compared."""

    battle: Battle | None = None
    absent: Seat | None = None

    @model_validator(mode="after")
    def _one_of_both(self) -> Self:
        if (self.battle is None) == (self.absent is None):
            raise ValueError("a report holds either a battle or who was absent")
        return self


class Order(BaseModel, frozen=True, extra="forbid"):
    report: Report  # his own, or the one that he challenges
    challenges: bool = False
    reason: str = ""  # for the opponent and the GM; never published
    in_dispute: bool = False  # it adds to a dispute that was raised in time
    since: AwareDatetime | None = None  # when he first sent a report that he now repeats

    @model_serializer(mode="wrap")
    def _dumped(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Leaves `since` out when it is not set, so that records from before it still verify."""
        return {key: value for key, value in dump(self).items() if value is not None}

    @property
    def slot(self) -> str:
        return CHALLENGE if self.challenges else REPORT
