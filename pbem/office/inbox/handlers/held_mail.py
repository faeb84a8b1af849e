"""Holds a mail that only claims to be a member's, and shows it to him."""

from pbem.document import Block, Quote
from pbem.letter import LetterKind
from pbem.office.inbox import loop_limits
from pbem.office.interpret.incoming import Incoming
from pbem.office.interpret.understanding import Understanding
from pbem.office.people import confirmations
from pbem.office.zine import Member, Transaction, say, wording
from pbem.parsing.keywords import prose
from pbem.text import Moment, _

MAX_HELD = 20  # for one member; older ones are still kept as files
_CHAT_LINES = 30


def hold(tx: Transaction, member: Member, incoming: Incoming, understood: Understanding) -> None:
    mail, address = incoming.mail, member.addresses[0]
    tried = understood.tries(tx.games_of(member))
    answer = loop_limits.may_answer(
        tx, loop_limits.HELD, address, incoming, has_command=understood.has_command
    )
    if not answer and not tried:
        return
    his = [q for q in tx.state.questions if q.topic == "held" and q.player == member.id]
    if len(his) >= MAX_HELD:
        tx.state.questions.remove(his[MAX_HELD // 2])  # the first and the latest stay
    question = confirmations.ask(
        tx,
        topic="held",
        address=address,
        player=member.id,
        mail=mail.identity,
        stamp=incoming.stamp,
        tried=tried,
    )
    if not answer:
        return
    if understood.unreadable:
        news = _("An unconfirmed mail in the name of {name} could not be read.", name=member.name)
        tx.tell_gms(LetterKind.PASSED_ON, _("Mail from {name}", name=member.name), say(news))
    arrived = Moment(at=incoming.stamp.arrived)
    doubt = (
        _(
            "A mail in your name arrived on {arrived}, without a valid code. Anyone can forge a "
            "sender, so it does not count yet. This is what it says:",
            arrived=arrived,
        )
        if mail.sender in member.addresses
        else _(
            "A mail with your code arrived on {arrived}, but from {sender}, which is not your "
            "address. It does not count yet. This is what it says:",
            arrived=arrived,
            sender=mail.sender or "?",
        )
    )
    body: list[Block] = [
        *wording.hello(member.name),
        *say(doubt),
        Quote(text=_shown(incoming, understood)),
        *say(*(understood.troubles if understood.unreadable else ())),
        *say(
            _(
                "If you wrote it, reply to this mail with “YES”: it then counts from when it "
                "first arrived. If not, do nothing."
            )
        ),
        *wording.deadline(tx),
    ]
    to = confirmations.with_question(tx, tx.to_member(member), question)
    tx.post(
        to,
        LetterKind.CONFIRMATION,
        _("Please confirm"),
        body,
        in_reply_to=mail.message_id,
        names_deadline=True,
    )


def _shown(incoming: Incoming, understood: Understanding) -> str:
    """Chat is cut short, but never a line that would count."""
    lines = [
        line.text if line.number in understood.labels else line.text[:300]
        for index, line in enumerate(incoming.new_lines)
        if index < _CHAT_LINES or line.number in understood.labels
    ]
    return prose(lines) or "…"
