"""Whether a mail gets its reply. The limits stop loops with auto-responders that are unmarked."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta

from pbem.errors import Refused
from pbem.letter import LetterKind
from pbem.office.interpret.incoming import Incoming
from pbem.office.zine import Transaction, say
from pbem.office.zine.state import Exchange
from pbem.text import _

FRUITLESS_MAILS = 3
# Answers to strangers mostly go to addresses that spam has forged.
STRANGERS_A_DAY = 200
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Limit:
    """Each has its own count, so that a forger cannot use up a manager's receipts."""

    name: str
    answers: int
    within: timedelta

    def of(self, tx: Transaction, address: str) -> Exchange:
        exchange = tx.state.exchanges.setdefault(f"{self.name} {address}", Exchange())
        exchange.answers = [at for at in exchange.answers if abs(tx.now - at) < self.within]
        return exchange

    def spend(self, tx: Transaction, address: str) -> bool:
        exchange = self.of(tx, address)
        if len(exchange.answers) >= self.answers:
            return False
        exchange.answers.append(tx.now)
        return True

    def charge(self, tx: Transaction, address: str) -> None:
        """For mail that a command causes beside its receipt."""
        if not self.spend(tx, address):
            raise Refused(_("That is enough for one day. Please ask again tomorrow."))


BELIEVED = Limit("believed", 30, timedelta(hours=1))
HELD = Limit("held", 10, _DAY)
PASSED_ON = Limit("passed-on", 10, _DAY)
STRANGER_PASSED_ON = Limit("stranger-passed-on", 1, _DAY)  # at once; more waits for the daily mail
STRANGERS_PASSED_ON = Limit("strangers-passed-on", 100, _DAY)
MESSAGES_SENT = Limit("messages-sent", 50, _DAY)
MESSAGES_RECEIVED = Limit("messages-received", 30, timedelta(hours=1))
NEW_ADDRESSES = Limit("new-address", 3, _DAY)
BACK_ISSUES = Limit("back-issue", 20, _DAY)
_STRANGER = Limit("stranger", 1, _DAY)
_STRANGERS = Limit("strangers", STRANGERS_A_DAY, _DAY)


def may_answer_stranger(tx: Transaction, address: str, *, has_wish: bool) -> bool:
    """Those who want to join or subscribe are counted apart, so that spam cannot shut them out."""
    return _STRANGER.spend(tx, address) and _STRANGERS.spend(tx, "wishes" if has_wish else "all")


def may_answer(
    tx: Transaction,
    limit: Limit,
    address: str,
    incoming: Incoming,
    *,
    has_command: bool,
    about: int = 0,
) -> bool:
    """`about` tells the same words apart when they answer different questions."""
    exchange = limit.of(tx, address)
    # The issue's number is hashed too, so the same order in a later round is no repeat.
    text = hashlib.sha256(f"{tx.issue.number} {about} {incoming.text}".encode()).hexdigest()[:16]
    exchange.repeats = exchange.repeats + 1 if text == exchange.text else 1
    exchange.idle = 0 if has_command else exchange.idle + 1
    exchange.text = text
    if has_command and exchange.repeats == 1:
        exchange.silenced = False
    elif not exchange.silenced and max(exchange.idle, exchange.repeats) > FRUITLESS_MAILS:
        exchange.silenced = True
        note = _(
            "{address} keeps sending mail with no command, or the same mail, as a holiday "
            "responder would. It gets no answers until it sends something new with a command.",
            address=address,
        )
        tx.tell_gms(LetterKind.LOOP_STOPPED, _("A mail loop was stopped"), say(note))
    return not exchange.silenced and limit.spend(tx, address)


def forget_old(tx: Transaction) -> None:
    """Keeps the live file small, however many strangers write."""
    gms = tx.settings.zine.gms
    for key, exchange in list(tx.state.exchanges.items()):
        address = key.partition(" ")[2]
        known = tx.members.at(address) or address in gms
        recent = any(abs(tx.now - at) < _DAY for at in exchange.answers)
        if not recent and not (known and (exchange.idle or exchange.silenced)):
            del tx.state.exchanges[key]
