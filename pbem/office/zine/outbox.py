"""The queue of outgoing letters: numbered batches, each with a log of what became of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypeAlias

from pydantic import BaseModel, TypeAdapter, ValidationError

from pbem.letter import Letter, LetterKind, Priority
from pbem.office.zine.state import ZineState
from pbem.store.live import Damaged
from pbem.store.log import Log
from pbem.store.store import Store, Unit
from pbem.text import Text

# Small enough that an answer never waits long behind a mailing.
BATCH_SIZE = 500

Result: TypeAlias = Literal["sent", "deferred", "failed"]

_LETTERS = TypeAdapter(list[Letter])


def _file(batch: int) -> str:
    return f"outbox/{batch:06}.json"


def enqueue(unit: Unit, state: ZineState, letters: Sequence[Letter]) -> None:
    for priority in Priority:
        alike = [letter for letter in letters if letter.priority == priority]
        for start in range(0, len(alike), BATCH_SIZE):
            content = _LETTERS.dump_json(alike[start : start + BATCH_SIZE], exclude_none=True)
            unit.put_file(_file(state.count("batch")), content)


def _with_kind(letter: Letter) -> Letter:
    """Store format 1 had no kinds. Of its letters, only a grace notice is ever looked for."""
    if letter.kind == LetterKind.UNKNOWN and letter.subject == Text(id="Last chance"):
        return letter.model_copy(update={"kind": LetterKind.GRACE})
    return letter


@dataclass
class Delivery:
    """What has become of a letter so far."""

    letter: Letter
    result: Result | None = None
    reason: str = ""
    attempts: int = 0
    first: datetime | None = None
    last: datetime | None = None

    @property
    def pending(self) -> bool:
        return self.result in (None, "deferred") and not self.erased

    @property
    def erased(self) -> bool:
        return not self.letter.to.address

    def note(self, result: Result, at: datetime, reason: str) -> None:
        self.result, self.reason = result, reason
        self.attempts += 1
        self.first, self.last = self.first or at, at


class Index(BaseModel):
    """Spares reading old batches. If it is lost, it is made again from the logs."""

    scanned: int = 0
    unfinished: set[int] = set()
    with_failures: set[int] = set()


class Outbox:
    def __init__(self, store: Store, state: ZineState) -> None:
        """The state says how many batches there are. A crash may have left files beyond them."""
        self._store = store
        self._batches = batches = state.batches
        self._cleared = state.failures_cleared
        self._held, self._dropped = state.held_batches, state.dropped_batches
        self._index = Index.model_validate(store.note("outbox"))
        self._index.unfinished |= set(range(self._index.scanned + 1, batches + 1))
        self._index.scanned = batches

    @property
    def unfinished(self) -> list[int]:
        return sorted(n for n in self._index.unfinished if self._dropped < n <= self._batches)

    @property
    def sendable(self) -> list[int]:
        return [batch for batch in self.unfinished if batch > self._held]

    def log(self, batch: int) -> Log:
        return Log((self._store.folder / _file(batch)).with_suffix(".log"))

    def deliveries(self, batch: int) -> list[Delivery]:
        try:
            letters = _LETTERS.validate_json(self._store.file(_file(batch)))
        except ValidationError as error:
            raise Damaged(self._store.folder / _file(batch), "it holds no letters") from error
        deliveries = [Delivery(_with_kind(letter)) for letter in letters]
        for entry in self.log(batch).entries():
            at = datetime.fromisoformat(entry["at"])
            deliveries[entry["letter"]].note(entry["result"], at, entry.get("reason", ""))
        return deliveries

    def since(self, batch: int) -> Iterator[Delivery]:
        return self._all(range(batch, self._batches + 1))

    def pending(self) -> list[Delivery]:
        return [delivery for delivery in self._all(self.unfinished) if delivery.pending]

    def held(self) -> list[Delivery]:
        """The pending letters that came from a backup."""
        batches = (batch for batch in self.unfinished if batch <= self._held)
        return [delivery for delivery in self._all(batches) if delivery.pending]

    def failed(self, since_batch: int = 1) -> list[Delivery]:
        batches = sorted(self._index.with_failures.union(self.unfinished))
        deliveries = self._all(batch for batch in batches if batch >= since_batch)
        failed = (delivery for delivery in deliveries if delivery.result == "failed")
        return [f for f in failed if not (self._cleared and f.last and f.last <= self._cleared)]

    def refused_addresses(self, since_batch: int) -> set[str]:
        return {delivery.letter.to.address for delivery in self.failed(since_batch)}

    def recently_sent(self) -> Iterator[Delivery]:
        """The newest first."""
        for batch in range(self._batches, 0, -1):
            yield from (one for one in [*self._all([batch])][::-1] if one.result == "sent")

    def settle(self, batch: int, deliveries: Sequence[Delivery]) -> None:
        """Notes in the index how a batch stands. Needs the send lock, and `save` afterwards."""
        if any(delivery.result == "failed" for delivery in deliveries):
            self._index.with_failures.add(batch)
        if not any(delivery.pending for delivery in deliveries):
            self._index.unfinished.discard(batch)

    def save(self) -> None:
        self._store.set_note("outbox", self._index.model_dump(mode="json"))

    def _all(self, batches: Iterable[int]) -> Iterator[Delivery]:
        return (
            delivery
            for batch in batches
            for delivery in self.deliveries(batch)
            if not delivery.erased
        )
