"""The GM takes the latest issue back, or mends the wording of any in the archive."""

from collections.abc import Callable
from functools import partial

from pbem.errors import Refused
from pbem.issue import Issue
from pbem.office.gm.action import Action, find_issue, listed_in
from pbem.office.gm.editing import checked_editorial
from pbem.office.interpret.press import MAX_PRESS
from pbem.office.interpret.understanding import press_too_long
from pbem.office.maintenance import restore
from pbem.office.rounds import correction, drafts, rescheduling
from pbem.office.zine import Transaction, files
from pbem.parsing.unwrapping import unwrapped
from pbem.text import Words, _

ACTIONS: list[Action] = []
action = partial(listed_in, ACTIONS)


@action(
    ("zurückholen", "redo", "refaire"),
    _("Takes the latest issue back, to correct it with the same dice. Your reason is printed."),
    redrafts=True,
)
def _redo(tx: Transaction) -> Words:
    restore.check_reread(tx)
    correction.take_back(tx)
    return _(
        "Issue {issue} is a draft again. Make your rulings, and approve revision {number}.",
        issue=tx.issue.number,
        number=tx.issue.revision,
    )


@action(
    ("belassen", "keep", "maintenir"),
    _("Drops the correction, so that the issue stands as it went out."),
)
def _keep(tx: Transaction) -> Words:
    if not tx.state.is_correcting:
        raise Refused(_("No issue has been taken back."))
    issue, deadline = tx.issue.number, drafts.next_deadline(tx)
    correction.back_to_next_round(tx)
    if deadline != tx.round.deadline and not tx.state.paused:
        rescheduling.set_deadline(tx, deadline)
    return _("Issue {issue} stands as it went out.", issue=issue)


@action(
    ("archiv-editorial", "mend-editorial", "retoucher-éditorial"),
    _("Replaces a published editorial in the archive. A single dash removes it."),
)
def _mend_editorial(tx: Transaction, issue: str, text: str) -> Words:
    printed, new = _printed(tx, issue), checked_editorial(text)
    if not printed.editorial:
        raise Refused(_("Issue {issue} has no editorial.", issue=printed.number))
    return _mended(
        tx, printed, lambda one: {"editorial": new} if one.editorial == printed.editorial else {}
    )


@action(
    ("archiv-presse", "mend-press", "retoucher-presse"),
    _("Replaces an issue's first, second … press item in the archive. A single dash removes it."),
)
def _mend_press(tx: Transaction, issue: str, number: str, text: str) -> Words:
    printed = _printed(tx, issue)
    old = {str(place): quote for place, quote in enumerate(printed.press, 1)}.get(number)
    if old is None:
        raise Refused(
            _(
                "Count the press of issue {issue} from 1. It has this many items: {count}",
                issue=printed.number,
                count=len(printed.press),
            )
        )
    if len(text) > MAX_PRESS:
        raise Refused(press_too_long())
    new = None if text == "-" else old.model_copy(update={"text": unwrapped(text)})

    def changes(one: Issue) -> dict[str, object]:
        return {"press": list(filter(None, (new if item == old else item for item in one.press)))}

    return _mended(tx, printed, changes)


def _printed(tx: Transaction, issue: str) -> Issue:
    number = find_issue(tx, issue)
    if number == tx.issue.number:
        raise Refused(_("Issue {issue} is a draft again, so change its text there.", issue=number))
    return files.latest_issue(tx, number)


def _mended(tx: Transaction, issue: Issue, changes: Callable[[Issue], dict[str, object]]) -> Words:
    """Earlier revisions stay in the archive too, so the same wording is mended in them."""
    tx.state.revisions[issue.number] = revisions = files.revisions(tx, issue.number)
    for revision in revisions:
        one = files.read_issue(tx, revision.file)
        if (mended := one.model_copy(update=changes(one))) != one:
            revision.file = files.put_changed_issue(tx, mended)
    return _("Issue {issue} is mended in the archive. Nothing is mailed.", issue=issue.number)
