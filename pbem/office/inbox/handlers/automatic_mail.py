"""Mail that a program sent: bounces, and the mail behind an "unsubscribe" button."""

import re

from pbem.letter import LetterKind
from pbem.marks import CODE
from pbem.office.interpret.incoming import Incoming
from pbem.office.people import members, subscriptions
from pbem.office.zine import Transaction, say
from pbem.reading.mail import Kind
from pbem.text import _


def note_bounce(tx: Transaction, incoming: Incoming) -> bool:
    """False if the mail is no bounce."""
    mail = incoming.mail
    if mail.kind == Kind.BOUNCE and mail.failed_recipients:
        # Only a bounce of mail that we sent him holds his code.
        for member in tx.codes.members_in(mail.codes):
            tx.members.update(member, bounced_in=tx.issue.number)
        if reader := subscriptions.reader_with(tx, mail.codes):
            subscriptions.note_bounce(tx, reader)
    return mail.kind == Kind.BOUNCE


def unsubscribe(tx: Transaction, incoming: Incoming) -> bool:
    """False unless it is the mail of a List-Unsubscribe button, from whatever address."""
    mail = incoming.mail
    # Gateways put tags such as [EXTERN] around a subject.
    codes = re.findall(rf"\bUNSUBSCRIBE\s+({CODE.pattern})", mail.subject.upper())
    reader = subscriptions.reader_with(tx, codes)
    if reader:
        news = subscriptions.unsubscribe(tx, reader.address)
        if mail.kind == Kind.PERSONAL:
            to = members.to_guest(tx, reader.address, reader.language)
            tx.post(to, LetterKind.RECEIPT, _("Receipt"), say(news), in_reply_to=mail.message_id)
    return reader is not None
