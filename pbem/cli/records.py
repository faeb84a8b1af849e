"""`pbem record` and `pbem verify`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pbem.cli.common import read_file, show, show_json, zine_of
from pbem.errors import PbemError

if TYPE_CHECKING:
    from pbem.games.verify import Record


def record(
    context: typer.Context,
    issue: Annotated[int, typer.Argument(help="The issue's number.")],
    as_json: Annotated[bool, typer.Option("--json", hidden=True)] = True,
) -> None:
    """Print an issue's public record, as JSON."""
    from pbem.office.views import issues

    show_json(json.loads(issues.record(zine_of(context).read(), issue)))


def verify(
    file: Annotated[Path, typer.Argument(help="A record, as `pbem record` prints it.")],
    previous: Annotated[
        Path | None, typer.Option(help="The record before it, which committed to its dice.")
    ] = None,
) -> None:
    """Replay a record, and name the first thing that does not follow."""
    from pbem.games.verify import verify as check

    checked, earlier = _load(file), _load(previous) if previous else None
    try:
        check(checked, earlier)
    except PbemError as error:
        raise PbemError(f"{file}: {error}") from None
    show(f"Issue {checked.issue}: every roll and result follows from the secret and the orders.")
    if earlier:
        show(f"The secret is the one that issue {earlier.issue} committed to.")
    else:
        show(f"Compare this with the SHA-256 announced beforehand: {checked.dice.commitment}")


def _load(path: Path) -> "Record":
    from pbem.games.verify import parse_record
    from pbem.reading.files import read_text

    content = read_file(path)
    try:
        return parse_record(read_text(content))
    except PbemError as error:
        raise PbemError(f"{path}: {error}") from None
