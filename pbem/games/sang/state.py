"""All that the game stores: the players, their orders, and the tournaments that are still open."""
# ruff: noqa: RUF012 - these are pydantic models, which copy their defaults

from collections.abc import Callable
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import AwareDatetime, BaseModel, Field, model_serializer, model_validator

from pbem.games.contract import PlayerId, Round
from pbem.games.sang.battle import SEATS, Army, Battle, Seat
from pbem.games.sang.settings import Terms
from pbem.games.seats import SeatedState, SeatHolder

REPORT, CHALLENGE = "report", "challenge"  # the names of the two order slots

Ending: TypeAlias = Literal["open", "fought", "bye", "walkover", "unreported", "disputed"]
Figure: TypeAlias = Annotated[float, Field(allow_inf_nan=False, multiple_of=0.5)]


class Player(SeatHolder, extra="forbid"):
    army_name: str
    army: Army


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
    def _dumped(self, dump: Callable[[Self], dict[str, Any]]) -> dict[str, Any]:
        """Leaves `since` out when it is not set, so that records from before it still verify."""
        return {key: value for key, value in dump(self).items() if value is not None}

    @property
    def slot(self) -> str:
        return CHALLENGE if self.challenges else REPORT


class Points(BaseModel, frozen=True, extra="forbid"):
    battle: Figure = 0
    blood: Figure = 0

    @property
    def total(self) -> float:
        return self.battle + self.blood


class Meeting(BaseModel, extra="forbid"):
    """A pairing and, after its deadline, what came of it. Without `b`, it is a bye."""

    round: int
    a: PlayerId
    b: PlayerId | None = None
    issue: int | None = None  # the one that first printed its result
    ending: Ending = "open"
    victor: PlayerId | None = None
    points: dict[PlayerId, Points] = {}
    versions: dict[PlayerId, Report] = {}  # kept while it is disputed
    ruling: Report | None = None  # the GM's, to be scored in the next issue

    @property
    def seats(self) -> dict[Seat, PlayerId]:
        return dict(zip(SEATS, filter(None, (self.a, self.b)), strict=False))

    def seat_of(self, player: PlayerId) -> Seat:
        return "a" if player == self.a else "b"

    def opponent(self, player: PlayerId) -> PlayerId | None:
        return self.b if player == self.a else self.a


class Tournament(BaseModel, extra="forbid"):
    number: int = 1
    terms: Terms | None = None  # fixed by its first deadline
    played: int = Field(default=0, ge=0)
    meetings: list[Meeting] = []
    lot: list[PlayerId] = []  # the players as the latest issue shuffled them, to break ties

    @property
    def pairings(self) -> list[Meeting]:
        return [meeting for meeting in self.meetings if meeting.ending == "open"]

    @property
    def disputes(self) -> list[Meeting]:
        return [meeting for meeting in self.meetings if meeting.ending == "disputed"]


class Draw(BaseModel, frozen=True, extra="forbid"):
    """A draw for a first round, made when players join and before any issue has paired them."""

    secret: str = Field(pattern="^([0-9a-f]{2})+$")
    hat: list[PlayerId]


class State(SeatedState[Player], extra="forbid"):
    players: dict[PlayerId, Player] = {}
    current: Tournament = Tournament()
    unsettled: list[Tournament] = []  # finished tournaments that still have a disputed battle
    draws: list[Draw] = []
    champion: str | None = None

    @property
    def seats(self) -> dict[PlayerId, Player]:
        return self.players

    @property
    def period(self) -> int:
        return self.current.number

    def pairing_of(self, player: PlayerId) -> Meeting | None:
        return next((m for m in self.current.pairings if player in (m.a, m.b)), None)

    def opponent_of(self, player: PlayerId) -> PlayerId | None:
        meeting = self.pairing_of(player)
        return meeting.opponent(player) if meeting else None

    def names(self, meeting: Meeting) -> dict[Seat, str]:
        return {seat: self.players[player].name for seat, player in meeting.seats.items()}

    def tournaments(self) -> list[Tournament]:
        return [*self.unsettled, self.current]


SangRound: TypeAlias = Round[State, Order]
