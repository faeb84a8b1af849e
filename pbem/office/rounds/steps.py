"""The steps of a round: setting its deadline, closing it, and approving its draft."""

import json
from datetime import datetime

from pbem.document import Block
from pbem.errors import Refused
from pbem.letter import LetterKind, Priority
from pbem.office.gm import review
from pbem.office.maintenance import rereading
from pbem.office.people import members
from pbem.office.rounds import drafts, orders, publishing
from pbem.office.zine import health, wording
from pbem.office.zine.state import Member, RoundState
from pbem.office.zine.transaction import Transaction
from pbem.text import _


def set_deadline(tx: Transaction, deadline: datetime) -> None:
    """Also reopens a closed round, and tells the managers."""
    round_ = tx.round
    round_.deadline = deadline
    round_.reminded = tx.now
    round_.draft = round_.grace = round_.published = None
    round_.graced = []
    for excuses in round_.excuses.values():
        for player in [player for player, why in excuses.items() if why == "unwarned"]:
            del excuses[player]
    orders.admit_everything_late(tx)
    members.let_go(tx)
    for member in tx.managers():
        body: list[Block] = [
            *wording.hello(member.name),
            *wording.deadline(tx),
            *wording.standing(tx, member),
        ]
        to = tx.to_member(member)
        tx.post(
            to,
            LetterKind.NEW_DEADLINE,
            _("New deadline"),
            body,
            names_deadline=True,
            priority=Priority.MANAGER,
        )
    members.seat_admitted(tx)


def check_open(tx: Transaction) -> None:
    if tx.round.draft:
        raise Refused(_("Issue {issue} is closed already; its draft waits.", issue=tx.round.issue))


def close(tx: Transaction) -> list[Member]:
    """Returns who is missing. Call it only after a complete poll."""
    check_open(tx)
    drafts.freeze(tx)
    review.send_draft(tx, drafts.make_draft(tx))
    return orders.missing(tx)


def approve(tx: Transaction, number: int | None = None) -> int:
    """Approves the draft with that number, or whichever waits. Returns the issue's number."""
    rereading.check_done(tx)
    round_, draft = tx.round, tx.round.draft
    if draft is None:
        raise Refused(
            _(
                "No draft is waiting: issue {issue} is still open. Nothing changed.",
                issue=round_.issue,
            )
        )
    if number not in (None, draft.number):
        raise Refused(_("That draft is outdated, so nothing changed. Approve the newest one."))
    if abs(health.clock_offset(tx.zine)) > tx.settings.calendar.period / 4:
        raise Refused(_("This computer's clock is far off, and so would the next deadline be."))
    assert round_.next_secret
    results = drafts.drafted_results(tx, draft)
    took_part = tx.managers()
    publishing.note_refusals(tx)
    for game, result in results.games.items():
        if hosted := tx.games.get(game):
            hosted.changed(hosted.game.state_type.model_validate(result.state))
    members.let_go(tx)
    tx.state.round = RoundState(
        issue=round_.issue + 1,
        opened=tx.now.replace(microsecond=0),
        deadline=tx.settings.calendar.next_deadline(tx.now),
        first_batch=tx.state.batches + 1,
        secret=round_.next_secret,
        book=orders.carried_over(tx),
        excuses=round_.late_excuses,
    )
    tx.state.questions = [q for q in tx.state.questions if q.issue >= round_.issue]
    next_deadline = None if tx.state.paused else tx.round.deadline
    issue = drafts.drafted_issue(tx, draft).model_copy(
        update={"date": tx.now, "next_deadline": next_deadline}
    )
    tx.unit.put_file(publishing.issue_file(issue.number), issue.model_dump_json().encode())
    record = json.dumps(results.record, ensure_ascii=False)
    tx.unit.put_file(publishing.record_file(issue.number), record.encode())
    publishing.mail_issue(tx, issue.number, took_part, results)
    members.seat_admitted(tx)
    return issue.number
