"""A spinner, and a bar for work that counts its steps. Only on a terminal, and gone afterwards."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

import typer

from pbem.cli.common import zine_of
from pbem.progress import Progress, unwatched

if TYPE_CHECKING:
    from pbem.office.zine.transaction import Zine


@contextmanager
def waiting(what: str) -> Iterator[Progress]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield unwatched
        return
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[count]}"),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    with bar:
        line = bar.add_task(what, total=None, count="")

        def show(task: str, done: int, total: int) -> None:
            # One step more than there are, or the spinner and the clock would stop for good.
            count = f"{done:,} of {total:,}"
            bar.update(line, description=task, completed=done, total=total + 1, count=count)

        yield show


@contextmanager
def watched_zine(context: typer.Context, what: str) -> Iterator["Zine"]:
    with waiting(what) as progress:
        yield replace(zine_of(context), progress=progress)
