"""Whose mail this is, and whether he is believed: the first rule that applies takes it."""

import re
from collections.abc import Callable

from pbem.letter import LetterKind
from pbem.marks import CODE
from pbem.office.inbox.handlers import gm_mail, guest_mail, held_mail, member_mail
from pbem.office.interpret.incoming import Incoming
from pbem.office.people import members, subscriptions
from pbem.office.zine.transaction import Transaction
from pbem.office.zine.wording import say
from pbem.parsing.addresses import is_address
from pbem.reading.mail import Kind, Mail
from pbem.text import _


def _own(tx: Transaction, incoming: Incoming) -> bool:
    return incoming.mail.sender == tx.settings.zine.address


def _bounce(tx: Transaction, incoming: Incoming) -> bool:
    mail = incoming.mail
    if mail.kind == Kind.BOUNCE and mail.failed_recipients:
        # Only a bounce of mail that we sent him holds his code.
        for member in tx.codes.members_in(mail.codes):
            member.bounced_in = tx.round.issue
        if reader := subscriptions.reader_with(tx, mail.codes):
            subscriptions.note_bounce(tx, reader)
    return mail.kind == Kind.BOUNCE


def _unsubscribe(tx: Transaction, incoming: Incoming) -> bool:
    """List-Unsubscribe's mail, which may be marked automatic, or come from another address."""
    mail = incoming.mail
    if not re.fullmatch(rf"UNSUBSCRIBE {CODE.pattern}", mail.subject.strip().upper()):
        return False
    reader = subscriptions.reader_with(tx, CODE.findall(mail.subject.upper()))
    if reader:
        news = subscriptions.unsubscribe(tx, reader.address)
        if mail.kind == Kind.PERSONAL:
            to = members.to_guest(tx, reader.address, reader.language)
            tx.post(to, LetterKind.RECEIPT, _("Receipt"), say(news), in_reply_to=mail.message_id)
    return reader is not None


def _automatic(tx: Transaction, incoming: Incoming) -> bool:
    return incoming.mail.kind == Kind.AUTOMATIC


def _gm(tx: Transaction, incoming: Incoming) -> bool:
    sender = incoming.mail.sender
    if sender not in tx.settings.zine.gms or not gm_mail.has_gm_code(tx, incoming):
        return False
    if tx.member_at(sender) and not gm_mail.commands_in(tx, incoming):
        return False  # he plays, and writes as a manager
    gm_mail.obey(tx, incoming)
    return True


def _member(tx: Transaction, incoming: Incoming) -> bool:
    mail = incoming.mail
    member = tx.member_at(mail.sender)
    if member is None:
        return False
    trusted = tx.settings.zine.senders == "trust" or mail.dmarc_passed
    coded = member in tx.codes.members_in(mail.codes) or gm_mail.has_gm_code(tx, incoming)
    if not (trusted or coded):
        return False
    member_mail.accept(tx, member, incoming)
    return True


def _held(tx: Transaction, incoming: Incoming) -> bool:
    mail = incoming.mail
    member = tx.member_at(mail.sender)
    if member is None:
        member = next(iter(tx.codes.members_in(mail.codes)), None)
        # A friend may ask to join in reply to a forwarded issue.
        if member is None or guest_mail.understand_guest(tx, incoming).asks_for(
            "join", "subscribe"
        ):
            return False
    held_mail.hold(tx, member, incoming, member_mail.understand_member(tx, member, incoming))
    return True


def _no_sender(tx: Transaction, incoming: Incoming) -> bool:
    sender = incoming.mail.sender
    return not (sender.isascii() and is_address(sender))


def _is_guest(tx: Transaction, mail: Mail) -> bool:
    if tx.codes.first(mail.codes, "guest", mail.sender):
        return True
    reader = tx.readers.get(mail.sender) if mail.codes else None
    return reader is not None and tx.codes.for_reader(reader) in mail.codes


def _guest(tx: Transaction, incoming: Incoming) -> bool:
    if proved := _is_guest(tx, incoming.mail):
        guest_mail.serve_guest(tx, incoming)
    return proved


def _gm_without_code(tx: Transaction, incoming: Incoming) -> bool:
    if incoming.mail.sender not in tx.settings.zine.gms:
        return False
    if guest_mail.understand_guest(tx, incoming).asks_for("join"):
        return False
    gm_mail.ask_for_code(tx, incoming)
    return True


def _stranger(tx: Transaction, incoming: Incoming) -> bool:
    guest_mail.greet_stranger(tx, incoming)
    return True


RULES: dict[str, Callable[[Transaction, Incoming], bool]] = {
    "own": _own,
    "bounce": _bounce,
    "unsubscribe": _unsubscribe,
    "automatic": _automatic,
    "gm": _gm,
    "member": _member,
    "new-address": guest_mail.confirm_new_address,
    "held": _held,
    "no-sender": _no_sender,
    "guest": _guest,
    "gm-without-code": _gm_without_code,
    "stranger": _stranger,
}


def route(tx: Transaction, incoming: Incoming) -> str:
    """Acts on the mail, and names the rule that took it."""
    return next(name for name, rule in RULES.items() if rule(tx, incoming))


def is_ours(tx: Transaction, incoming: Incoming) -> bool:
    """Whether mail in the junk folder is to be taken out of it."""
    sender, codes = incoming.mail.sender, incoming.mail.codes
    return bool(
        tx.member_at(sender)
        or sender in tx.settings.zine.gms
        or tx.codes.members_in(codes)
        or _is_guest(tx, incoming.mail)
        or tx.codes.first(codes, "question", sender)
        or (incoming.mail.kind == Kind.BOUNCE and subscriptions.reader_with(tx, codes))
    )
