"""`pbem doctor`."""

from typing import Annotated

import typer

from pbem.cli.screen import Screen

_STYLES = {"ok": "green", "warn": "bold yellow", "FAIL": "bold red", "skip": "dim"}


def doctor(
    context: typer.Context,
    wait: Annotated[
        int, typer.Option(min=0, metavar="SECONDS", help="How long the test mail may take.")
    ] = 60,
) -> None:
    """Check the set-up, and say how to mend what is wrong."""
    from pbem.setup.doctor import run_checks

    screen, verdicts = Screen(), []
    for result in run_checks(context.obj, wait):
        label = f"{result.verdict:5}{result.topic:12}"
        screen.item(label, result.text, _STYLES[result.verdict])
        verdicts.append(result.verdict)
    if "FAIL" in verdicts:
        screen.line("\nThe zine cannot run like this.", "bold red")
        raise typer.Exit(1)
    screen.line("\nNothing stops the zine.", "bold green")
