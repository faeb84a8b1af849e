"""After a restore, the first complete poll reads mail that has mostly been answered before."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from pbem.document import Bullets
from pbem.errors import Refused
from pbem.letter import LetterKind
from pbem.office.maintenance import aftermath
from pbem.office.rounds import orders
from pbem.office.zine.state import ZineState
from pbem.office.zine.transaction import Transaction
from pbem.reading.mail import Mail
from pbem.text import _

# Beside those that shape the issue. Nothing is repeated that sends mail or steps the round on.
_REPEATED = ("admit", "reject", "remove", "deadline")
# Press may have other numbers this time.
_BY_NUMBER = ("cut", "edit")
_HARMLESS = ("help", "status", "erase")
_GAP = 1000


def is_under_way(tx: Transaction) -> bool:
    return bool(tx.state.restored and tx.state.restored.rereading)


def check_done(tx: Transaction) -> None:
    if is_under_way(tx):
        raise Refused(_("The zine was restored, and must read its inbox again first."))


@contextmanager
def reading(tx: Transaction, mail: Mail, arrived: datetime) -> Iterator[None]:
    """An old mail does what it did when it arrived, but nothing is sent."""
    restored = tx.state.restored
    if restored and restored.concerns(tx.round.issue):
        _note_codes(tx, mail, arrived)
    if not (restored and restored.rereading):
        yield
        return
    paused, tx.state.paused = tx.state.paused, restored.paused
    with tx.silently_at(arrived):
        yield
    tx.state.paused = paused


def _note_codes(tx: Transaction, mail: Mail, arrived: datetime) -> None:
    """A code of a later round can only have come with, or after, the issue before it."""
    codes = tx.codes
    rounds = [codes.latest(mail.codes, "gm", address) for address in tx.settings.zine.gms]
    for member in codes.members_in(mail.codes):
        rounds.append(codes.latest(mail.codes, "member", str(member.code_series), member.number))
    if max(rounds) > tx.round.issue:
        note_published(tx, max(rounds) - 1, arrived)


def note_published(tx: Transaction, issue: int, by: datetime) -> None:
    """What arrives from then on was meant for a later round, and may know this one's dice."""
    restored, round_ = tx.state.restored, tx.round
    assert restored
    if restored.published < round_.issue == restored.issue:
        round_.rulings.append(_("This round was published before, and redone from a backup."))
    restored.published = max(restored.published, issue)
    if round_.issue == restored.issue and (tx.state.paused or restored.rereading):
        round_.published = min(round_.published or by, by)


def withholds(tx: Transaction, command: str, mail: Mail, *, redrafts: bool) -> bool:
    """Whether a GM's command is an old one that must not be obeyed again."""
    restored = tx.state.restored
    if not (restored and restored.rereading) or command in _HARMLESS:
        return False
    if command == "approve":
        issue = tx.codes.latest(mail.codes, "draft", mail.sender)
        if issue >= tx.round.issue:
            note_published(tx, issue, tx.now)
    same_round = not tx.round.published or tx.now < tx.round.published
    if same_round and (command in _REPEATED or (redrafts and command not in _BY_NUMBER)):
        return False
    restored.withheld.append((command, tx.now))
    return True


def finish(tx: Transaction) -> None:
    """Follows the first complete poll."""
    restored = tx.state.restored
    if not (restored and restored.rereading):
        return
    restored.rereading = False
    skip_numbers(tx.state, "question")
    skip_numbers(tx.state, "member")
    if not (tx.round.draft or tx.round.published):
        with tx.silently_at(tx.now):
            orders.admit_everything_late(tx)  # as in any pause
    tx.tell_gms(
        LetterKind.RESTORED,
        _("Restored from a backup"),
        [Bullets(items=list(aftermath.of_restore(tx)))],
    )


def skip_numbers(state: ZineState, what: str) -> None:
    """Codes are out for numbers given since the backup, and must not fit anything new."""
    state.counters[what] = state.counters.get(what, 0) + _GAP + secrets.randbelow(_GAP)
