"""Approves a draft: the results, the next round and the mailing are stored together."""

import json

from pbem.errors import Refused
from pbem.office.people import members
from pbem.office.rounds import excuses, publishing
from pbem.office.zine import Transaction, files, health
from pbem.office.zine.state import IssueState, RoundState
from pbem.text import _


def approve(tx: Transaction, number: int | None = None) -> int:
    """Approves the draft with that number, or whichever waits. Returns the issue's number."""
    draft = tx.issue.draft
    if draft is None:
        raise Refused(
            _(
                "No draft is waiting: issue {issue} is still open. Nothing changed.",
                issue=tx.issue.number,
            )
        )
    if number not in (None, draft.number):
        raise Refused(_("That draft is outdated, so nothing changed. Approve the newest one."))
    if abs(health.load(tx.zine).clock_offset) > tx.settings.calendar.period / 4:
        raise Refused(_("This computer's clock is far off, and so would the next deadline be."))
    assert tx.round.next_secret
    results = files.drafted_results(tx, draft)
    took_part = tx.managers()
    publishing.note_refusals(tx)
    played = [game for game in tx.games.values() if game.id in results.games]
    for game in played:
        excuses.use_up_tries(game)
        game.take_result(results.games[game.id].state)
    tx.press.remove(tx.press.where(issue=tx.issue.number))
    tx.mailbag.remove(tx.mailbag.where(in_draft=True))
    tx.state.questions = [q for q in tx.state.questions if q.issue >= tx.issue.number]
    tx.state.issue = IssueState(number=tx.issue.number + 1)
    tx.state.round = RoundState(
        opened=tx.now.replace(microsecond=0),
        deadline=tx.settings.calendar.next_deadline(tx.now),
        first_batch=tx.state.batches + 1,
        secret=tx.round.next_secret,
    )
    for game in played:
        game.note_settings()  # an edit since the draft is a ruling of the next issue
        game.begin_next_turn()
    members.let_go(tx)
    next_deadline = None if tx.state.paused else tx.round.deadline
    issue = files.drafted_issue(tx, draft).model_copy(
        update={"date": tx.now, "next_deadline": next_deadline}
    )
    tx.unit.put_file(files.issue_file(issue.number), issue.model_dump_json().encode())
    record = json.dumps(results.record, ensure_ascii=False)
    tx.unit.put_file(files.record_file(issue.number), record.encode())
    publishing.mail_issue(tx, issue.number, took_part, results)
    members.seat_admitted(tx)
    return issue.number
