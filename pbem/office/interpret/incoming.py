"""A mail that has arrived, with its place in the order of arrival."""

from collections.abc import Set
from dataclasses import dataclass, replace
from datetime import datetime

from pbem.lines import Line, Origin
from pbem.office.interpret.understanding import Understanding, understand
from pbem.office.zine.files import mail_file
from pbem.office.zine.state import Member, Stamp
from pbem.office.zine.transaction import Transaction
from pbem.parsing.addresses import is_address, parse_address
from pbem.parsing.keywords import prose
from pbem.reading import read_mail
from pbem.reading.mail import Mail, Obstacle
from pbem.settings.model import Settings


@dataclass(frozen=True)
class Incoming:
    mail: Mail
    stamp: Stamp

    @classmethod
    def read(
        cls, settings: Settings, raw: bytes, arrived: datetime, uid: int, *, complete: bool = True
    ) -> "Incoming":
        mail = read_mail(raw, auth_server=settings.zine.auth_server)
        if not mail.sender.isascii() and is_address(mail.sender):
            mail = replace(mail, sender=parse_address(mail.sender))  # as the roster has it
        if not complete:
            mail = replace(mail, lines=(), obstacles=(Obstacle.TOO_LARGE,))
        return cls(mail, Stamp(arrived, mail.date or arrived, uid))

    @classmethod
    def kept(cls, tx: Transaction, identity: str, stamp: Stamp) -> "Incoming":
        return cls.read(tx.settings, tx.unit.file(mail_file(identity)), stamp.arrived, stamp.uid)

    def understood(self, tx: Transaction, member: Member | None) -> Understanding:
        """What it says if this member wrote it, or else someone who plays nowhere."""
        games = list(tx.games.values())
        return understand(self.mail, self.stamp.arrived, games, member.id if member else None)

    def without(self, numbers: Set[int]) -> "Incoming":
        lines = tuple(line for line in self.mail.lines if line.number not in numbers)
        return replace(self, mail=replace(self.mail, lines=lines))

    @property
    def new_lines(self) -> list[Line]:
        return [line for line in self.mail.lines if line.origin == Origin.NEW]

    @property
    def text(self) -> str:
        """What the sender wrote, without quotes or codes."""
        return prose([line.text for line in self.new_lines])
