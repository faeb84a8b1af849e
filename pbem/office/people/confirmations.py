"""Asks someone to confirm, and finds the question that a mail answers."""

from collections.abc import Sequence
from typing import Any

from pbem.document import Block
from pbem.office.zine import Member, Question, Stamp, Transaction, say
from pbem.office.zine.codes import NUMBERS, number_for, number_in
from pbem.office.zine.state import Topic
from pbem.text import _

MAX_OPEN = 20


def ask(tx: Transaction, **facts: Any) -> Question:
    """Its number follows from what is asked, so that the answer still fits it after a restore."""
    question = Question(number=0, issue=tx.issue.number, **facts)
    about = (
        f"{question.topic}/{question.address}/{question.mail}/{question.stamp.arrived.timestamp()}"
    )
    question.number = number_for(tx.state.fingerprint(f"question/{about}/{question.new_address}"))
    tx.state.questions.append(question)
    return question


def ask_member(
    tx: Transaction, member: Member, topic: Topic, stamp: Stamp, **facts: Any
) -> Question:
    """Of many open questions on one topic, the first ones and the latest stay."""
    his = [q for q in tx.state.questions if (q.topic, q.player) == (topic, member.id)]
    if len(his) >= MAX_OPEN:
        tx.state.questions.remove(his[MAX_OPEN // 2])
    return ask(tx, topic=topic, address=member.addresses[0], player=member.id, stamp=stamp, **facts)


def code_for(tx: Transaction, question: Question) -> str:
    return tx.codes.make("question", question.address, question.number)


def how_to_confirm() -> list[Block]:
    return say(_("To confirm, reply to this mail with “YES”. Otherwise nothing happens."))


def answered(
    tx: Transaction, codes: Sequence[str], sender: str, member: Member | None
) -> Question | None:
    """Only a direct reply answers: later in the thread, "yes" may mean anything."""
    for question in tx.state.questions:
        his = member and question.player == member.id and question.topic != "address"
        if (his or question.address == sender) and is_replied_to(tx, question, codes):
            return question
    return None


def is_replied_to(tx: Transaction, question: Question, codes: Sequence[str]) -> bool:
    named = bool(codes) and number_in(codes[0]) == question.number % NUMBERS
    return named and bool(tx.codes.first(codes[:1], "question", question.address, question.number))


def held_orders(tx: Transaction) -> list[Question]:
    """Held mail that tries to order, unless it has spared its sender in an earlier round."""
    held = (q for q in tx.state.questions if q.topic == "held" and q.tried)
    return [q for q in held if q.issue == tx.issue.number or not q.excused]
