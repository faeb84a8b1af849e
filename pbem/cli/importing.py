"""`pbem import`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pbem.cli.common import read_file, show, tell, zine_of
from pbem.cli.waiting import waiting
from pbem.errors import PbemError, SettingsError, StoreError

if TYPE_CHECKING:
    from pbem.office.zine.transaction import Zine

GameOption = Annotated[str | None, typer.Option(metavar="ID", help="Needed if there are several.")]


def import_(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A CSV file with a header line.")],
    game: GameOption = None,
    readers: Annotated[bool, typer.Option("--readers", help="The file lists readers.")] = False,
    position: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Where a running game stands."),
    ] = None,
    issue: Annotated[
        int | None, typer.Option(help="The number of the first issue to be made here.")
    ] = None,
) -> None:
    """Add a roster's managers, or readers: all or none."""
    from pbem.office.maintenance import imports
    from pbem.office.maintenance.imports import import_readers, import_roster
    from pbem.office.people import members
    from pbem.office.zine import wording

    zine = zine_of(context)
    if readers:
        if game or position or issue is not None:
            raise SettingsError("Readers belong to no game: leave out --game, --set and --issue.")
        content = read_file(file)
        with waiting("Importing"), zine.transaction() as tx, _blaming(file):
            new = import_readers(tx, content)
        count = len(new)
        show(f"Added {count} reader{'s' * (count != 1)}; the list now has {len(tx.readers)}.")
        if suspended := sum(reader.suspended for reader in new):
            show(f"Suspended, as the file says, and so without mail: {suspended}.")
        return
    game, content = chosen_game(zine, game), read_file(file)
    with waiting("Importing"), zine.transaction() as tx:
        if issue is not None:
            imports.begin_at(tx, issue)
        if position:
            imports.take_up(tx, tx.games[game], _pairs(position))
        with _blaming(file):
            count = len(import_roster(tx, tx.games[game], content))
    added = f"Added {count} manager{'s' * (count != 1)} to {game}."
    if members.seats_are_open(tx):
        show(f"{added} The next pass sends the welcome mail.")
        tell(zine, wording.deadline_news(tx))
    else:
        show(f"{added} This round is closing, so they play from the next.")


def chosen_game(zine: "Zine", game: str | None) -> str:
    if game is None and len(zine.games) == 1:
        [game] = zine.games
    if game is None or game not in zine.games:
        raise SettingsError(f"--game must be one of: {', '.join(zine.games)}.")
    return game


def _pairs(options: list[str]) -> dict[str, str]:
    pairs = {}
    for option in options:
        key, equals, value = option.partition("=")
        if not equals or (key := key.strip().lower()) in pairs:
            raise SettingsError(f"--set {option}: write KEY=VALUE, and each key once.")
        pairs[key] = value
    return pairs


@contextmanager
def _blaming(file: Path) -> Iterator[None]:
    try:
        yield
    except StoreError:
        raise
    except PbemError as error:
        raise PbemError(f"{file}: {error} Nothing was imported.") from None
