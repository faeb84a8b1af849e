"""Asks someone to confirm, and finds the question that a mail answers."""

from collections.abc import Sequence
from typing import Any

from pbem.document import Block
from pbem.letter import Recipient
from pbem.office.zine import Member, Question, Transaction, say
from pbem.text import _


def ask(tx: Transaction, **facts: Any) -> Question:
    question = Question(number=tx.state.count("question"), issue=tx.issue.number, **facts)
    tx.state.questions.append(question)
    return question


def code_for(tx: Transaction, question: Question) -> str:
    return tx.codes.make("question", question.address, question.number)


def with_question(tx: Transaction, to: Recipient, question: Question) -> Recipient:
    return to.model_copy(update={"codes": (code_for(tx, question), *to.codes)})


def how_to_confirm() -> list[Block]:
    return say(_("To confirm, reply to this mail with “YES”. Otherwise nothing happens."))


def answered(
    tx: Transaction, codes: Sequence[str], sender: str, member: Member | None
) -> Question | None:
    """Only a direct reply answers: later in the thread, "yes" may mean anything."""
    for question in tx.state.questions:
        his = member and question.player == member.id and question.topic != "address"
        if (his or question.address == sender) and tx.codes.first(
            codes[:1], "question", question.address, question.number
        ):
            return question
    return None


def held_orders(tx: Transaction) -> list[Question]:
    """Held mail that tries to order, unless it has spared its sender in an earlier round."""
    held = (q for q in tx.state.questions if q.topic == "held" and q.tried)
    return [q for q in held if q.issue == tx.issue.number or not q.excused]
