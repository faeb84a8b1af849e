"""The mail that has come, and how it was read."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from flask import Blueprint
from werkzeug.wrappers import Response

from pbem.document import Block
from pbem.lines import Line, Origin
from pbem.office.inbox.handlers import gm_mail
from pbem.office.interpret import obstacles
from pbem.office.interpret.incoming import Incoming, mail_file
from pbem.office.interpret.understanding import Understanding, understand
from pbem.office.zine.state import Member
from pbem.office.zine.transaction import Transaction
from pbem.office.zine.wording import say
from pbem.reading import read_mail
from pbem.reading.mail import Kind
from pbem.text import Words, _
from pbem.web.request_context import current, is_sought, leaf, not_found, page

_MOST_LINES = 400
_MOST_FINDINGS = 50
_LONGEST_HEAD = 65_536  # bytes
_SET_ASIDE = "set-aside"

_RULES = {
    "own": _("Our own mail"),
    "bounce": _("Bounce"),
    "unsubscribe": _("Unsubscribed"),
    "automatic": _("Automatic mail"),
    "gm": _("From a GM"),
    "member": _("Believed"),
    "new-address": _("From a new address"),
    "held": _("Held"),
    "no-sender": _("No sender"),
    "guest": _("From a guest"),
    "gm-without-code": _("No GM code"),
    "stranger": _("From a stranger"),
    _SET_ASIDE: _("Set aside"),
}
_ORIGINS = {
    Origin.NEW: _("plain text"),
    Origin.OLD: _("older text"),
    Origin.QUOTED: _("quoted"),
    Origin.SIGNATURE: _("signature"),
    Origin.HIDDEN: _("hidden"),
    Origin.PRINTED: _("our own print"),
}

blueprint = Blueprint("inbox", __name__)


@dataclass(frozen=True)
class Kept:
    identity: str
    arrived: datetime
    sender: str
    member: Member | None
    rule: str
    verdict: Words
    file: Path

    @property
    def readable(self) -> bool:
        """What was set aside has made the program fail once, and could take the daemon along."""
        return self.rule != _SET_ASIDE and self.file.is_file()

    @property
    def subject(self) -> str:
        if current().sealed or not self.readable:
            return ""
        with self.file.open("rb") as file:
            head = re.split(rb"\r?\n\r?\n", file.read(_LONGEST_HEAD), maxsplit=1)[0]
        return read_mail(head + b"\n\n").subject


@dataclass
class Reading:
    found: list[Words] = field(default_factory=list)  # gives no order away
    details: list[Block] = field(default_factory=list)
    lines: list[tuple[Line, Words, bool]] = field(default_factory=list)  # label; does it count?
    left_out: int = 0


@blueprint.get("/mail")
def index() -> Response:
    tx = current().zine.read()
    entries = tx.unit.entries("mail")[::-1]
    found = leaf([e for e in entries if is_sought(e["sender"], _name(tx, e["sender"]))])
    return page("inbox", leaf=found, mails=[_kept(tx, entry) for entry in found.rows])


@blueprint.get("/mail/<identity>")
def mail(identity: str) -> Response:
    tx = current().zine.read()
    entries = [entry for entry in tx.unit.entries("mail") if entry["mail"] == identity]
    kept = _kept(tx, (entries or not_found())[-1])  # set-aside mail may have been read again
    return page("mail", tx=tx, mail=kept, reading=_read(tx, kept) if kept.readable else None)


def _name(tx: Transaction, address: str) -> str:
    member = tx.member_at(address)
    return member.name if member else ""


def _kept(tx: Transaction, entry: dict[str, str]) -> Kept:
    return Kept(
        identity=entry["mail"],
        arrived=datetime.fromisoformat(entry["arrived"]),
        sender=entry["sender"],
        member=tx.member_at(entry["sender"]),
        rule=entry["rule"],
        verdict=_RULES.get(entry["rule"], entry["rule"]),
        file=tx.zine.store.folder / mail_file(entry["mail"]),
    )


def _read(tx: Transaction, kept: Kept) -> Reading:
    incoming = Incoming.read(tx.settings, kept.file.read_bytes(), kept.arrived, 0)
    mail, understood = incoming.mail, Understanding()
    member = kept.member or next(iter(tx.codes.members_in(mail.codes)), None)
    player = member.id if member else None
    commands = []
    if kept.rule == "gm":
        commands = [command.name for command in gm_mail.commands_in(tx, incoming)]
    elif mail.kind == Kind.PERSONAL:
        understood = understand(mail, kept.arrived, list(tx.games.values()), player)
        commands = [command.name for command in understood.commands]
    reading = Reading(_summary(understood, commands))
    reading.found += map(obstacles.explain, mail.obstacles)
    reading.found += (_("Not delivered to {address}", address=a) for a in mail.failed_recipients)
    del reading.found[_MOST_FINDINGS:]
    if current().sealed:
        # Even a game's label can give an order away, as when it says "same again".
        return reading
    for claim in understood.claims[:_MOST_FINDINGS]:
        assert player, "only a player's lines are offered to the games"
        hosted, finding = claim.games[0], claim.finding
        for order in finding.orders.values():
            reading.details += hosted.game.describe(hosted.round, player, order)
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
