"""A believed member's mail takes effect, and gets its one reply."""

import re

from pbem.document import Block, Quote
from pbem.errors import Refused
from pbem.letter import LetterKind
from pbem.office.inbox import loop_limits
from pbem.office.inbox.requests import membership
from pbem.office.interpret.incoming import Incoming
from pbem.office.interpret.understanding import Understanding
from pbem.office.people import confirmations
from pbem.office.rounds import excuses, orders, press, receipts
from pbem.office.zine import Member, Question, Transaction, say
from pbem.office.zine.state import Excuse
from pbem.text import _

MAX_PASSED_ON = 4000


def accept(tx: Transaction, member: Member, incoming: Incoming) -> None:
    mail, understood = incoming.mail, incoming.understood(tx, member)
    address, asked_before = member.addresses[0], tx.state.counters.get("question", 0)
    question = confirmations.answered(tx, mail.codes, mail.sender, member)
    was_asked = bool(question or tx.codes.first(mail.codes[:1], "question", address))
    answers = was_asked and understood.answer is not None
    body = settle(tx, member, question, bool(understood.answer)) if answers else []
    if understood.has_command or understood.unreadable or not answers:
        body += effects(tx, member, incoming, understood)
    asked = [q for q in tx.state.questions if q.number > asked_before and q.address == address]
    if question and not answers and question in tx.state.questions:
        if question.topic == "resign":
            tx.state.questions.remove(question)
            body += say(_("You have not confirmed your resignation, so you stay."))
        elif not understood.has_command:
            asked = [question]
            body += say(_("That was no clear yes. To confirm, reply with just the word “YES”."))
    about = question.number if question and answers else 0
    has_command = understood.has_command or answers
    if loop_limits.may_answer(
        tx, loop_limits.BELIEVED, address, incoming, has_command=has_command, about=about
    ):
        receipts.send_receipt(tx, member, body, mail.message_id, asked[-1] if asked else None)


def settle(tx: Transaction, member: Member, question: Question | None, yes: bool) -> list[Block]:
    if question is None:
        return say(_("That question has been settled already, so nothing changed."))
    tx.state.questions.remove(question)
    if question.topic == "address":
        return membership.settle_address(tx, question, yes)
    if not yes:
        return say(_("All right, nothing changed."))
    if question.topic == "resign":
        return membership.resign(tx, member, question)
    held = Incoming.kept(tx, question.mail, question.stamp)
    done = effects(tx, member, held, held.understood(tx, member))
    return [*say(_("Thank you for confirming your mail.")), *done]


def effects(
    tx: Transaction, member: Member, incoming: Incoming, understood: Understanding
) -> list[Block]:
    stamp = incoming.stamp
    blocks: list[Block] = []
    if understood.claims:
        late = orders.is_late(tx, member, stamp.arrived)
        blocks += receipts.file_claims(tx, member, understood.claims, stamp, late=late)
        if any(claim.finding.orders for claim in understood.claims):
            blocks += receipts.explain_lateness(tx, member, stamp, late=late)
    tried = understood.tries(tx.games_of(member))
    if understood.problems:
        why: Excuse = "unreadable" if understood.unreadable else "refused"
        excuses.note_try(tx, member, tried, stamp.arrived, why)
    else:
        excuses.note_success(tx, member, tried, stamp.arrived)
    blocks += say(*understood.troubles)
    for command in understood.commands:
        try:
            blocks += membership.carry_out(tx, member, command, incoming)
        except Refused as refusal:
            blocks += say(refusal.reason)
    blocks += press.file_press(tx, member, understood.press, stamp)
    if understood.unreadable or not understood.has_command:
        passed_on = pass_on(tx, member.name, member.addresses[0], incoming, understood)
        blocks += say(_("We found no order in your mail.")) if not understood.has_command else []
        blocks += say(_("It has been passed on to the GM.")) if passed_on else []
    return blocks or say(_("Your mail holds the word for press, but no text to print."))


def pass_on(
    tx: Transaction, name: str, address: str, incoming: Incoming, understood: Understanding
) -> bool:
    """Shows the GMs a mail that the zine can do nothing with."""
    if loop_limits.BELIEVED.of(tx, address).silenced or not loop_limits.PASSED_ON.spend(
        tx, address
    ):
        return False
    text = incoming.text
    if tx.settings.zine.gm_plays:
        text = re.sub(r"\d", "#", text)  # it may hold an order that we failed to see
    if understood.unreadable:
        cause = understood.troubles[-1]
        head = say(
            _(
                "{name} ({address}) sent a mail that could not be read, and was told:",
                name=name,
                address=address,
            ),
            cause,
        )
    else:
        head = say(_("{name} ({address}) sent a mail with no order:", name=name, address=address))
    shown = text if len(text) <= MAX_PASSED_ON else text[:MAX_PASSED_ON] + " …"
    tx.tell_gms(
        LetterKind.PASSED_ON,
        _("Mail from {name}", name=name),
        [*head, *([Quote(text=shown)] if text else [])],
    )
    return True
