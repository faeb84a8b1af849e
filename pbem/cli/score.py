"""`pbem score`: one « 200 pour sang » battle, with the working."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pbem.cli.common import AsJson, read_file, show, show_json
from pbem.errors import PbemError

if TYPE_CHECKING:
    from pbem.games.sang.admin.battle_file import BattleFile


def score(
    file: Annotated[Path, typer.Argument(help="The battle as JSON; - for standard input.")],
    as_json: AsJson = False,
) -> None:
    """Score one « 200 pour sang » battle, and show the working."""
    from pbem.games.sang.admin.battle_file import read_battle_file
    from pbem.reading.files import read_text

    content = typer.get_binary_stream("stdin").read() if str(file) == "-" else read_file(file)
    try:
        battle = read_battle_file(read_text(content))
    except PbemError as error:
        raise PbemError(f"{file}: {error}") from None
    if as_json:
        show_json(battle.scores())
    else:
        _show(battle)


def _show(battle: "BattleFile") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    from pbem.games.sang.admin.battle_file import NAMES
    from pbem.games.sang.orders.model import Report
    from pbem.games.sang.report.score_explanation import outcome, score_tables
    from pbem.translation import Translator

    english, console = Translator(), Console(highlight=False, markup=False)
    show(english(outcome(Report(battle=battle), NAMES)))
    for side in score_tables(battle, NAMES, battle):
        name, how, points = map(english, side.head)
        table = Table(name, how, Column(points, justify="right"), box=box.SIMPLE_HEAD)
        for row in side.rows:
            table.add_row(*map(english, row), style="bold" if row is side.rows[-1] else None)
        console.print(table)
