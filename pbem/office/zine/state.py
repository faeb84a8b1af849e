"""What the live file holds."""

from datetime import datetime
from typing import Any, Literal, NamedTuple, TypeAlias

from pydantic import BaseModel

from pbem.games.contract import PlayerId
from pbem.text import Language, Words

Phase: TypeAlias = Literal["open", "grace", "draft", "paused"]
# Why a manager without an order gets no NMR.
Excuse: TypeAlias = Literal["refused", "unreadable", "set-aside", "held", "unwarned", "ruling"]

# The game checks it against its own model. Checking it as JSON too would double every load.
GameData: TypeAlias = dict[str, Any]

NOWHERE = "erased.invalid"  # the domain of an erased member, who gets no mail
Excuses: TypeAlias = dict[str, dict[PlayerId, Excuse]]  # by game


class Stamp(NamedTuple):
    """Of two orders, the one with the greater stamp is the later."""

    arrived: datetime
    dated: datetime
    uid: int


class Member(BaseModel):
    number: int
    addresses: list[str]  # the zine writes to the first
    name: str
    joined: datetime
    language: Language | None = None
    attachments: bool = True
    code_series: int = 0  # raised to void all his codes
    bounced_in: int | None = None  # the issue being prepared when his mail last bounced

    @property
    def id(self) -> PlayerId:
        return f"m{self.number}"


class StoredOrder(BaseModel):
    stamp: Stamp
    order: GameData


class Press(BaseModel):
    number: int
    player: PlayerId
    text: str
    stamp: Stamp


class Book(BaseModel):
    """What managers sent for one round."""

    orders: dict[str, dict[PlayerId, dict[str, StoredOrder]]] = {}  # by game, player and slot
    press: list[Press] = []

    def file(self, game: str, player: PlayerId, slot: str, order: StoredOrder) -> bool:
        """False if a later order stands."""
        slots = self.orders.setdefault(game, {}).setdefault(player, {})
        if slot in slots and slots[slot].stamp > order.stamp:
            return False
        slots[slot] = order
        return True

    def players(self) -> list[PlayerId]:
        return list(dict.fromkeys(player for game in self.orders.values() for player in game))


class Grace(BaseModel):
    until: datetime
    first_batch: int  # where its notices begin in the outbox


class Draft(BaseModel):
    number: int
    first_batch: int  # where its mail begins in the outbox
    made: datetime
    recalled: datetime


class RoundState(BaseModel):
    issue: int
    opened: datetime
    deadline: datetime
    first_batch: int  # where its mail begins in the outbox
    secret: str
    next_secret: str | None = None  # set at the first closing
    published: datetime | None = None  # by when its issue had gone out, before a restore
    book: Book = Book()
    late: Book = Book()  # for the next round, unless the GM accepts it
    excuses: Excuses = {}
    late_excuses: Excuses = {}
    reminded: datetime | None = None
    graced: list[PlayerId] = []
    grace: Grace | None = None
    close_requested: bool = False
    draft: Draft | None = None
    editorial: str = ""
    rulings: list[Words] = []
    leaving: list[tuple[str, PlayerId]] = []  # game and player, once the draft is approved


class Question(BaseModel):
    """Something that happens only if one address answers yes."""

    number: int
    topic: Literal["held", "guest", "resign", "address"]
    address: str
    issue: int
    stamp: Stamp
    player: PlayerId | None = None
    mail: str = ""  # the identity of the held mail
    tried: list[str] = []  # the games in which the held mail tries to order
    excused: bool = False  # that try has been counted, and counts only once
    games: list[str] = []  # the games to resign from
    new_address: str = ""
    second_address: bool = False


class Application(BaseModel):
    game: str
    address: str
    name: str
    language: Language | None = None
    rows: list[dict[str, str]]
    admitted: bool = False


class Exchange(BaseModel):
    """The recent back and forth with one sender, kept to stop mail loops."""

    answers: list[datetime] = []
    idle: int = 0  # mails in a row with no command
    repeats: int = 0  # mails in a row with this text
    text: str = ""
    silenced: bool = False


class SetAside(BaseModel):
    mail: str
    sender: str
    stamp: Stamp
    reread: bool = False


class Restored(BaseModel):
    """The latest restore."""

    token: str  # tells a running daemon that it has another store before it
    made: datetime  # the backup
    issue: int
    paused: bool  # as the backup was
    rereading: bool = True  # until the first complete poll
    published: int = 0  # the last issue that seems to have gone out after the backup
    new_dice: int = 0  # the last issue whose dice were replaced
    withheld: list[tuple[str, datetime]] = []  # GMs' commands that were not obeyed again

    def concerns(self, issue: int) -> bool:
        return issue <= max(self.issue, self.published)


class ZineState(BaseModel):
    began: datetime
    first_deadline: datetime  # as the settings had it, to notice a correction
    key: str  # signs the codes
    round: RoundState
    first_issue: int = 1
    paused: bool = False
    members: dict[PlayerId, Member] = {}
    games: dict[str, GameData] = {}
    rules: dict[str, str] = {}
    running: list[str] = []  # the games in which someone plays
    applications: list[Application] = []
    questions: list[Question] = []
    exchanges: dict[str, Exchange] = {}
    set_aside: list[SetAside] = []
    positions: dict[str, tuple[int, int]] = {}  # UIDVALIDITY and last UID, by folder
    failures_cleared: datetime | None = None  # the GM has dealt with failed mail up to here
    alarms: list[str] = []  # troubles that the GMs have been told of
    restored: Restored | None = None
    held_batches: int = 0  # those up to this one came from a backup, and wait for the GM
    dropped_batches: int = 0  # those up to this one will never be sent
    erased: dict[str, datetime] = {}  # by a keyed hash of the address
    counters: dict[str, int] = {}

    def count(self, what: str) -> int:
        """The next number of its kind. None is ever given twice."""
        self.counters[what] = self.counters.get(what, 0) + 1
        return self.counters[what]

    @property
    def batches(self) -> int:
        return self.counters.get("batch", 0)

    @property
    def phase(self) -> Phase:
        if self.paused:
            return "paused"
        if self.round.draft:
            return "draft"
        return "grace" if self.round.grace else "open"
