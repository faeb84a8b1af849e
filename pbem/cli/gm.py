"""The GM's part of a round: `close`, `preview`, `approve` and `gm`."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Annotated

import typer

from pbem.cli.common import show, tell, zine_of
from pbem.cli.terminal import waiting, watched_zine
from pbem.errors import PbemError, SettingsError

WHO = "command line"

Why = Annotated[str, typer.Option(help="A reason, for the log. A corrected issue prints it.")]


def close(context: typer.Context, why: Why = "") -> None:
    """Poll, close the round now, NMRs included, and make the draft."""
    from pbem.app import App
    from pbem.office.gm import actions
    from pbem.office.rounds import drafts, orders
    from pbem.office.zine.transaction import Transaction

    @contextmanager
    def after_poll(what: str) -> Iterator[Transaction]:
        with (
            watched_zine(context, what) as zine,
            closing(App(zine)) as app,
            app.poller.after_poll() as tx,
        ):
            yield tx

    drafts.check_open(zine_of(context).read())
    if sys.stdin and sys.stdin.isatty():
        with after_poll("Looking for mail") as tx:
            missing = ", ".join(member.name for member in orders.missing(tx))
        show(f"No order from: {missing}." if missing else "Everyone has ordered.")
        typer.confirm(f"Close issue {tx.issue.number} now?", abort=True)
    with after_poll("Closing the round") as tx, actions.session(tx, WHO, why) as session:
        result = session.close()
    tell(tx.zine, result)
    show("The next pass mails the draft; `pbem preview` shows it now.")


def preview(context: typer.Context) -> None:
    """Show the waiting draft, under what needs a look."""
    from pbem.office.views import issues

    tx = zine_of(context).read()
    if (draft := tx.issue.draft) is None:
        raise PbemError(f"Issue {tx.issue.number} is still open. `pbem close` makes its draft.")
    show(issues.checklist_text(tx) + "\n")
    show(issues.drafted(tx, draft).text())
    show(f"To send exactly this: pbem approve --draft {draft.number}")


def approve(
    context: typer.Context,
    draft: Annotated[
        int | None, typer.Option(help="Only if this draft is still the newest.")
    ] = None,
    why: Why = "",
) -> None:
    """Approve the waiting draft. The next pass sends the issue."""
    from pbem.office.gm import actions

    zine = zine_of(context)
    with waiting("Approving"), zine.transaction() as tx, actions.session(tx, WHO, why) as session:
        result = session.approve(draft)
    tell(zine, result)


def gm(
    context: typer.Context,
    action: Annotated[str | None, typer.Argument(help="Leave it out for the list.")] = None,
    values: Annotated[list[str] | None, typer.Argument(help="One for each field.")] = None,
    why: Why = "",
) -> None:
    """Write the editorial, cut press, make a ruling, move the deadline, and more."""
    from pbem.office.gm import actions
    from pbem.office.maintenance import backups, erase
    from pbem.translation import Translator

    zine = zine_of(context)
    known = actions.all_actions(zine)
    if action is None:
        usages = [" ".join([one.name, *map(str.upper, one.fields)]) for one in known.values()]
        for usage, one in zip(usages, known.values(), strict=True):
            show(f"{usage:{max(map(len, usages))}}  {Translator()(one.summary)}")
        return
    if action in ("close", "approve"):
        raise SettingsError(f"That is a command of its own: pbem {action}")
    if action not in known:
        raise SettingsError(f"There is no action {action!r}. `pbem gm` lists them.")
    if len(values or ()) != len(known[action].fields):
        fields = " ".join(field.upper() for field in known[action].fields)
        raise SettingsError(
            f"Usage: pbem gm {action} {fields} (put quotes around values with spaces)"
        )
    with waiting(action):
        with zine.transaction() as tx, actions.session(tx, WHO, why) as session:
            result = session.perform(action, values or ())
        erase.sweep(zine)  # so that an erasure does not wait for the next pass
        backups.keep_up(zine)
    tell(zine, result)
