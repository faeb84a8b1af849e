"""`pbem demo`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from pbem.cli.common import show
from pbem.errors import SettingsError


def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to leave the issues.")] = Path(
        "pbem-demo"
    ),
    seasons: Annotated[int, typer.Option(min=1, help="How many short seasons to play.")] = 1,
    play: Annotated[bool, typer.Option("--play", help="Stay up, so that you can join in.")] = False,
) -> None:
    """Play a zine with simulated managers, on mail servers of its own."""
    if not (find_spec("pymap") and find_spec("aiosmtpd")):
        raise SettingsError(
            "The demo needs its mail servers. Install pbem with the extra `demo`, as in "
            "`pip install '.[demo]'`."
        )
    from pbem.demo.playthrough import run_demo

    run_demo(out, seasons, show, play=play)
