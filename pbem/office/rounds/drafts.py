"""Closes a round and makes its drafts.

While a draft waits, only a GM's action changes the games' states or the round's book. They
are the frozen input, and each draft is a pure function of them and the dice.
"""

from pydantic import BaseModel

from pbem.document import Block, Quote
from pbem.games.contract import Json, PlayerId
from pbem.games.dice import Dice, commitment
from pbem.issue import DiceReport, Issue, Section
from pbem.office.rounds import orders
from pbem.office.zine.state import Draft
from pbem.office.zine.transaction import Transaction, new_secret
from pbem.translation import Translator


class GameResult(BaseModel):
    state: Json
    nmrs: list[PlayerId]
    expelled: list[PlayerId]
    personal: dict[PlayerId, list[Block]]


class Results(BaseModel):
    """What approving a draft will store."""

    games: dict[str, GameResult]
    record: Json


def issue_file(draft: Draft) -> str:
    return f"drafts/{draft.number:06}.issue.json"


def _results_file(draft: Draft) -> str:
    return f"drafts/{draft.number:06}.results.json"


def drafted_issue(tx: Transaction, draft: Draft) -> Issue:
    return Issue.model_validate_json(tx.unit.file(issue_file(draft)))


def drafted_results(tx: Transaction, draft: Draft) -> Results:
    return Results.model_validate_json(tx.unit.file(_results_file(draft)))


def freeze(tx: Transaction) -> None:
    round_ = tx.round
    for question in tx.state.questions:
        if question.player and question.topic == "held" and not question.excused:
            member = tx.state.members[question.player]
            orders.note_try(tx, member, question.tried, question.stamp.arrived, "held")
            question.excused = True
    round_.next_secret = round_.next_secret or new_secret()
    round_.close_requested = False


def make_draft(tx: Transaction) -> Draft:
    round_ = tx.round
    assert round_.next_secret, "the round has been frozen"
    secret = bytes.fromhex(round_.secret)
    dice = DiceReport(
        secret=round_.secret,
        commitment=commitment(secret),
        next_commitment=commitment(bytes.fromhex(round_.next_secret)),
    )
    games, sections = {}, []
    records: Json = {}
    for hosted in tx.games.values():
        excused = set(round_.excuses.get(hosted.id, ()))
        outcome = hosted.game.resolve(hosted.round, Dice(secret).within(hosted.id), excused)
        games[hosted.id] = GameResult(
            state=outcome.state.model_dump(mode="json"),
            nmrs=list(outcome.nmrs),
            expelled=list(outcome.expelled),
            personal={player: list(blocks) for player, blocks in outcome.personal.items()},
        )
        sections.append(
            Section(
                game=hosted.id,
                title=hosted.title,
                blocks=list(outcome.report),
                story=outcome.story,
                pages=list(outcome.pages),
            )
        )
        heading: Json = {"rules": hosted.game.settings.rules, "title": hosted.title}
        records[hosted.id] = heading | outcome.record
    zine = tx.settings.zine
    translated = Translator(zine.language, zine.timezone)
    record: Json = {
        "issue": round_.issue,
        "dice": dice.model_dump(),
        "rulings": [translated(ruling) for ruling in round_.rulings],
        "games": records,
    }
    issue = Issue(
        number=round_.issue,
        date=tx.now,
        editorial=round_.editorial,
        sections=sections,
        press=[
            Quote(text=press.text, by=tx.state.members[press.player].name)
            for press in sorted(round_.book.press, key=lambda press: press.stamp)
        ],
        rulings=round_.rulings,
        dice=dice,
        next_deadline=None if tx.state.paused else tx.settings.calendar.next_deadline(tx.now),
    )
    draft = round_.draft = Draft(
        number=tx.state.count("draft"),
        first_batch=tx.state.batches + 1,
        made=tx.now,
        recalled=tx.now,
    )
    results = Results(games=games, record=record)
    tx.unit.put_file(issue_file(draft), issue.model_dump_json().encode())
    tx.unit.put_file(_results_file(draft), results.model_dump_json().encode())
    return draft
