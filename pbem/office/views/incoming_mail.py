"""The mail that has come, and how it is read."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from pbem.document import Block
from pbem.lines import Line, Origin
from pbem.office.inbox import trust
from pbem.office.inbox.handlers import gm_mail
from pbem.office.interpret import obstacles
from pbem.office.interpret.incoming import Incoming
from pbem.office.interpret.understanding import Understanding
from pbem.office.zine import Member, Transaction, say
from pbem.office.zine.files import mail_file
from pbem.reading import read_mail
from pbem.reading.mail import Kind
from pbem.text import Words, _

_MOST_LINES = 400
_MOST_FINDINGS = 50
_LONGEST_HEAD = 65_536  # bytes
_ORIGINS = {
    Origin.NEW: _("plain text"),
    Origin.OLD: _("older text"),
    Origin.QUOTED: _("quoted"),
    Origin.SIGNATURE: _("signature"),
    Origin.HIDDEN: _("hidden"),
    Origin.PRINTED: _("our own print"),
}


@dataclass(frozen=True)
class StoredMail:
    identity: str
    arrived: datetime
    sender: str
    member: Member | None
    rule: str  # the one in `routing.RULES` that took it, or "set-aside"
    _folder: Path
    _sealed: bool  # the GM plays, and a subject may be an order

    @property
    def file(self) -> Path:
        return self._folder / mail_file(self.identity)

    @property
    def readable(self) -> bool:
        """Mail that was set aside has crashed the program once, and could do so again."""
        return self.rule != "set-aside" and self.file.is_file()

    @property
    def subject(self) -> str:
        if self._sealed or not self.readable:
            return ""
        with self.file.open("rb") as file:
            head = re.split(rb"\r?\n\r?\n", file.read(_LONGEST_HEAD), maxsplit=1)[0]
        return read_mail(head + b"\n\n").subject


@dataclass
class Reading:
    found: list[Words] = field(default_factory=list)  # gives no order away
    details: list[Block] = field(default_factory=list)
    lines: list[tuple[Line, Words, bool]] = field(
        default_factory=list
    )  # with label and whether it counts
    left_out: int = 0


def all_mail(tx: Transaction) -> list[StoredMail]:
    """The newest first. Mail that was set aside and read again is listed twice."""
    return [
        StoredMail(
            identity=entry["mail"],
            arrived=datetime.fromisoformat(entry["arrived"]),
            sender=entry["sender"],
            member=tx.members.at(entry["sender"]),
            rule=entry["rule"],
            _folder=tx.zine.store.folder,
            _sealed=tx.settings.zine.gm_plays,
        )
        for entry in reversed(tx.unit.entries("mail"))
    ]


def reading_of(tx: Transaction, kept: StoredMail) -> Reading:
    """With `gm_plays`, it holds nothing that could give an order away."""
    incoming = Incoming.read(tx.settings, kept.file.read_bytes(), kept.arrived, 0)
    mail, understood = incoming.mail, Understanding()
    member = trust.claimed_member(tx, mail)
    player = member.id if member else None
    commands = []
    if kept.rule == "gm":
        commands = [command.name for command in gm_mail.commands_in(tx, incoming)]
    elif mail.kind == Kind.PERSONAL:
        understood = incoming.understood(tx, member)
        commands = [command.name for command in understood.commands]
    reading = Reading(_summary(understood, commands))
    reading.found += map(obstacles.explain, mail.obstacles)
    reading.found += (_("Not delivered to {address}", address=a) for a in mail.failed_recipients)
    del reading.found[_MOST_FINDINGS:]
    if tx.settings.zine.gm_plays:
        # Even a game's label can give an order away, as when it says "same again".
        return reading
    for claim in understood.claims[:_MOST_FINDINGS]:
        assert player, "only a player's lines are offered to the games"
        game, finding = claim.games[0], claim.finding
        for order in finding.orders.values():
            reading.details += game.describe(player, order)
        reading.details += [*(say(finding.problem) if finding.problem else ()), *finding.details]
    reading.details += say(*(one for one in understood.troubles if one not in reading.found))
    written = [line for line in mail.lines if line.text.strip()]
    reading.left_out = len(written[_MOST_LINES:])
    for line in written[:_MOST_LINES]:
        label = understood.labels.get(line.number)
        reading.lines.append((line, label or _ORIGINS[line.origin], label is not None))
    return reading


def _summary(understood: Understanding, commands: list[str]) -> list[Words]:
    found: list[Words] = []
    for claim in understood.claims:
        game = claim.games[0].title
        if claim.finding.orders:
            found.append(_("An order for {game}", game=game))
        elif claim.finding.problem:
            found.append(_("Something for {game} that was refused or questioned", game=game))
        else:
            found.append(_("A question about {game}", game=game))
    if understood.press:
        found.append(_("Press for the issue"))
    if understood.answer is not None:
        found.append(_("The answer yes") if understood.answer else _("The answer no"))
    found += (_("The command “{name}”", name=name) for name in commands)
    return [words for index, words in enumerate(found[:_MOST_LINES]) if words not in found[:index]]
