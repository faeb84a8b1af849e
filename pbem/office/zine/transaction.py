"""A zine, and one unit of work on it: changes and their letters are committed together."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from pbem.document import Block
from pbem.games.contract import AnyGame
from pbem.games.dice import SECRET_BYTES
from pbem.letter import Letter, LetterKind, Priority, Recipient
from pbem.office.zine import outbox
from pbem.office.zine.codes import Codes
from pbem.office.zine.readers import Readers
from pbem.office.zine.running_game import RunningGame, host_games
from pbem.office.zine.state import NOWHERE, Member, RoundState, ZineState
from pbem.progress import Progress, unwatched
from pbem.settings.model import Settings
from pbem.store.store import Store, Unit
from pbem.text import Words


def new_secret() -> str:
    return secrets.token_hex(SECRET_BYTES)


@dataclass(frozen=True)
class Zine:
    home: Path
    settings: Settings
    games: Mapping[str, AnyGame]
    store: Store
    clock: Callable[[], datetime]
    progress: Progress = unwatched

    @contextmanager
    def transaction(self) -> Iterator["Transaction"]:
        with self.store.unit() as unit:
            tx = Transaction(self, unit)
            yield tx
            tx.save()

    def read(self) -> "Transaction":
        """For reading only: nothing done to it is stored."""
        return Transaction(self, self.store.view())


class Transaction:
    def __init__(self, zine: Zine, unit: Unit) -> None:
        self.zine = zine
        self.settings = zine.settings
        self.unit = unit
        self.now = zine.clock()
        self.state = self._loaded() or self._begun()
        self.codes = Codes(self.state)
        self.games = host_games(zine.games, self.state, self.settings.zine.timezone)
        self._letters: list[Letter] = []

    @property
    def round(self) -> RoundState:
        return self.state.round

    # People

    @cached_property
    def _by_address(self) -> dict[str, Member]:
        members = self.state.members.values()
        return {address: member for member in members for address in member.addresses}

    @cached_property
    def readers(self) -> Readers:
        return Readers(self.unit, self.state)

    def member_at(self, address: str) -> Member | None:
        return self._by_address.get(address)

    def set_addresses(self, member: Member, addresses: list[str]) -> None:
        for address in member.addresses:
            self._by_address.pop(address, None)
        member.addresses = addresses
        self._by_address.update(dict.fromkeys(addresses, member))

    def games_of(self, member: Member) -> list[RunningGame]:
        return [hosted for hosted in self.games.values() if hosted.plays(member.id)]

    def managers(self) -> list[Member]:
        """The members who play."""
        return [member for member in self.state.members.values() if self.games_of(member)]

    def is_gm(self, member: Member) -> bool:
        return any(address in self.settings.zine.gms for address in member.addresses)

    # Letters

    def to_member(self, member: Member, *codes: str) -> Recipient:
        codes = (*codes, self.codes.for_member(member))
        if member.addresses[0] in self.settings.zine.gms:
            codes = (*codes, self.codes.make("gm", member.addresses[0]))
        return Recipient(
            address=member.addresses[0],
            name=member.name,
            language=member.language or self.settings.zine.language,
            codes=codes,
            player=member.id,
            attachments=member.attachments,
        )

    def to_gm(self, address: str, *codes: str) -> Recipient:
        codes = (*codes, self.codes.make("gm", address))
        return Recipient(address=address, language=self.settings.zine.language, codes=codes)

    def post(
        self,
        to: Recipient,
        kind: LetterKind,
        subject: Words,
        body: Sequence[Block],
        *,
        in_reply_to: str | None = None,
        names_deadline: bool = False,
        issue: str | None = None,
        record: str | None = None,
        priority: Priority = Priority.ANSWER,
    ) -> None:
        if to.address.endswith(NOWHERE):
            return
        running = self.state.phase == "open"
        letter = Letter(
            token=secrets.token_hex(8),
            date=self.now,
            to=to,
            kind=kind,
            subject=subject,
            body=list(body),
            issue=issue,
            record=record,
            in_reply_to=in_reply_to,
            deadline=self.round.deadline if names_deadline and running else None,
            priority=priority,
        )
        self._letters.append(letter)

    def repost(self, letters: Iterable[Letter]) -> None:
        self._letters += letters

    def tell_gms(self, kind: LetterKind, subject: Words, body: Sequence[Block]) -> None:
        for address in self.settings.zine.gms:
            self.post(self.to_gm(address), kind, subject, body)

    @contextmanager
    def silently_at(self, moment: datetime) -> Iterator[None]:
        """What is done in the block happens as at that time, and sends nothing."""
        now, posted, self.now = self.now, len(self._letters), moment
        yield
        self.now = now
        del self._letters[posted:]

    # The store

    def save(self) -> None:
        if "readers" in self.__dict__:
            self.readers.save()
        outbox.enqueue(self.unit, self.state, self._letters)
        fields = self.state.model_dump(mode="json")
        self.unit.set_documents("members", list(fields.pop("members").values()))
        games = fields.pop("games").items()
        self.unit.set_documents("games", [{"id": id_, "state": state} for id_, state in games])
        self.unit.set_documents("zine", [fields])

    def _loaded(self) -> ZineState | None:
        for fields in self.unit.documents("zine"):
            members = map(Member.model_validate, self.unit.documents("members"))
            fields["members"] = {member.id: member for member in members}
            fields["games"] = {game["id"]: game["state"] for game in self.unit.documents("games")}
            return ZineState.model_validate(fields)
        return None

    def _begun(self) -> ZineState:
        calendar = self.settings.calendar
        first = calendar.deadline(0)
        # IMAP tells arrival times in whole seconds.
        began = self.now.replace(microsecond=0)
        round_ = RoundState(
            issue=1,
            opened=began,
            deadline=first if first > began else calendar.next_deadline(began),
            first_batch=1,
            secret=new_secret(),
        )
        return ZineState(began=began, first_deadline=first, key=new_secret(), round=round_)
