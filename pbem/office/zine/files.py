"""The names of the store's files that hold mail, drafts, issues and records."""

import os

from pydantic import BaseModel

from pbem.document import Block
from pbem.games.contract import Json, PlayerId
from pbem.issue import Issue
from pbem.office.zine.state import Draft
from pbem.office.zine.transaction import Transaction
from pbem.store.store import Store


class GameResult(BaseModel):
    state: Json
    nmrs: list[PlayerId]
    expelled: list[PlayerId]
    personal: dict[PlayerId, list[Block]]


class Results(BaseModel):
    """What approving a draft will store."""

    games: dict[str, GameResult]
    record: Json


def mail_file(identity: str) -> str:
    return f"mail/{identity}.eml"


def issue_file(number: int) -> str:
    return f"issues/{number:04}.json"


def record_file(number: int) -> str:
    return f"records/{number:04}.json"


def draft_file(draft: Draft) -> str:
    return f"drafts/{draft.number:06}.issue.json"


def results_file(draft: Draft) -> str:
    return f"drafts/{draft.number:06}.results.json"


def drafted_issue(tx: Transaction, draft: Draft) -> Issue:
    return Issue.model_validate_json(tx.unit.file(draft_file(draft)))


def drafted_results(tx: Transaction, draft: Draft) -> Results:
    return Results.model_validate_json(tx.unit.file(results_file(draft)))


def drafts_after(store: Store, number: int) -> list[str]:
    """The files of later drafts, the oldest first, without reading the live file."""
    names = sorted(path.name for path in store.folder.glob("drafts/*.issue.json"))
    return [f"drafts/{name}" for name in names if int(name.partition(".")[0]) > number]


def newest_stored(store: Store) -> int:
    """The latest issue's number or 0, without reading the live file.

    It is one too high if a crash cut an approval short.
    """
    folder = (store.folder / issue_file(0)).parent
    names = os.listdir(folder) if folder.exists() else ()  # noqa: PTH208
    stems = (name.removesuffix(".json") for name in names)
    return max(map(int, filter(str.isdecimal, stems)), default=0)
