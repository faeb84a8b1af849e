"""`pbem backup`, `pbem restore` and `pbem export`."""

import os
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from pbem.cli.common import show, tell, zine_of
from pbem.cli.importing import GameOption, chosen_game
from pbem.cli.waiting import waiting
from pbem.errors import PbemError, SettingsError


def backup(
    context: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(help="A file or a folder. By default, the home's backups/.")
    ] = None,
) -> None:
    """Write the whole zine into one archive, also while it runs."""
    from pbem.office.maintenance.backups import back_up

    with waiting("Backing up"):
        written = back_up(zine_of(context), file)
    show(f"Wrote and checked {written}")
    show("It holds the settings, the mail and the dice. Keep it private, and on another disk.")


def restore(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="An archive, or a folder in backups/.")],
) -> None:
    """Put a backup back. The zine is paused, and what it replaces is kept."""
    from pbem.app import open_zine
    from pbem.office.maintenance import restore as maintenance

    with waiting("Restoring"):
        done = maintenance.restore(context.obj, file, open_zine)
    tx = done.zine.read()
    show(f"Restored at issue {tx.issue.number}, and paused.")
    if done.added:
        show(f"Taken from the backup, as the home had none: {', '.join(done.added)}")
    if done.aside:
        show(f"What was there before is kept in {done.aside}")
    for news in maintenance.concerns(tx):
        tell(done.zine, news)
    show("Next: `pbem tick` unless the daemon runs, `pbem status`, and `pbem gm resume`.")


def export(
    context: typer.Context,
    what: Annotated[
        str,
        typer.Argument(help="managers, readers, roster, standings, or a table of a game's record."),
    ],
    game: GameOption = None,
    issue: Annotated[
        int | None, typer.Option(help="For a record's table. By default, the latest.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="By default, standard output.")
    ] = None,
) -> None:
    """Write a table as CSV that is safe to open in a spreadsheet."""
    from pbem.office.maintenance import exports

    zine = zine_of(context)
    tx = zine.read()
    if issue is not None and what in (*exports.OF_ZINE, *exports.OF_GAME):
        raise SettingsError(f"{what} is exported as it stands now: leave out --issue.")
    if what in exports.OF_ZINE:
        if game:
            raise SettingsError(f"The {what} are the whole zine's: leave out --game.")
        _write(exports.of_zine(tx, what), out)
        return
    chosen = tx.games[chosen_game(zine, game)]
    _write(exports.of_game(tx, chosen, what, issue), out)
    if what == "roster":
        options = exports.import_options(tx, chosen)
        typer.echo(f"To go on elsewhere: pbem import {out or 'FILE'} {options}", err=True)


def _write(table: bytes, out: Path | None) -> None:
    if out is None:
        sys.stdout.buffer.write(table)
        return
    try:
        with open(out, "wb", opener=partial(os.open, mode=0o600)) as file:
            file.write(table)
    except OSError as error:
        raise PbemError(f"Cannot write {out}: {error.strerror}.") from None
