"""`pbem fight` and `pbem score`, which apply a game's rules without a zine."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pbem.cli.common import AsJson, read_file, show, show_json
from pbem.errors import PbemError, SettingsError

if TYPE_CHECKING:
    from pbem.games.boxing.fight import Fight
    from pbem.games.boxing.lineup import Lineup
    from pbem.games.sang.admin.battle_file import BattleFile


_ENDINGS = {
    "ko": "by a certain K.O.",
    "tko": "by technical K.O.",
    "rounds": "on rounds",
    "hits": "on hits",
    "high-rounds": "on high values",
}


def fight(
    a: Annotated[str, typer.Argument(help='Twelve values, as in "8 5 4 8 10 3 5 7 6 4 6 4".')],
    b: Annotated[str, typer.Argument(help="The opponent's twelve values.")],
    as_json: AsJson = False,
) -> None:
    """Show the exact odds of two line-ups, of any sum."""
    from pbem.games.boxing.fight import course
    from pbem.games.boxing.odds import chance

    lineups = _lineup("A", a), _lineup("B", b)
    planned, a_wins = course(*lineups), float(chance(*lineups))
    if as_json:
        rounds = [{"a": r.a, "b": r.b, "ko_percent": r.ko_percent} for r in planned.rounds]
        show_json({"rounds": rounds, "ending": planned.ending, "a_wins": a_wins})
    else:
        _show_fight(lineups, planned, a_wins)


def _lineup(side: str, text: str) -> "Lineup":
    from pbem.games.boxing.lineup import ROUNDS, VALUES

    words = re.findall(r"[^\s,;/]+", text)
    values = {str(value): value for value in VALUES}
    for word in words:
        if word.lstrip("0") not in values:
            raise SettingsError(f"Line-up {side}: {word!r} is not a whole number from 1 to 10.")
    if len(words) != ROUNDS:
        raise SettingsError(f"Line-up {side} needs {ROUNDS} values, not {len(words)}.")
    return tuple(values[word.lstrip("0")] for word in words)


def _show_fight(lineups: tuple["Lineup", "Lineup"], planned: "Fight", a_wins: float) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    def cell(written: int, fought: int) -> str:
        return str(fought) if fought == written else f"[dim]{written} ->[/] {fought}"

    table = Table(box=box.SIMPLE_HEAD)
    for title in ("Round", "A", "B", "Won by", "Hit", "K.O. chance"):
        table.add_column(title, justify="right")
    for number, (a, b, round_) in enumerate(zip(*lineups, planned.rounds, strict=False), 1):
        loser = "B" if round_.winner == "a" else "A"
        table.add_row(
            str(number),
            cell(a, round_.a),
            cell(b, round_.b),
            (round_.winner or "-").upper(),
            f"no. {round_.hit} on {loser}" if round_.hit else "",
            f"{round_.ko_percent}%" if round_.ko_percent else "",
        )
    verdict = "the lot decides"
    if planned.winner:
        verdict = f"{planned.winner.upper()} wins {_ENDINGS[planned.ending]}"
    console = Console(highlight=False)
    console.print(table)
    console.print(f"If every K.O. roll fails that can, {verdict}".rstrip(".") + ".")
    console.print(f"Chance of winning: [bold]A {a_wins:.2%}[/], [bold]B {1 - a_wins:.2%}[/]")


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
        _show_score(battle)


def _show_score(battle: "BattleFile") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    from pbem.games.sang.admin.battle_file import NAMES
    from pbem.games.sang.report.score_explanation import outcome, score_tables
    from pbem.games.sang.state import Report
    from pbem.translation import Translator

    english, console = Translator(), Console(highlight=False, markup=False)
    show(english(outcome(Report(battle=battle), NAMES)))
    for side in score_tables(battle, NAMES, battle):
        name, how, points = map(english, side.head)
        table = Table(name, how, Column(points, justify="right"), box=box.SIMPLE_HEAD)
        for row in side.rows:
            table.add_row(*map(english, row), style="bold" if row is side.rows[-1] else None)
        console.print(table)
