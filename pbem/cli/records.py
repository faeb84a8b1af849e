"""`pbem record` and `pbem verify`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pbem.cli.common import read_file, show, show_json, zine_of
from pbem.errors import PbemError, SettingsError

if TYPE_CHECKING:
    from pbem.games.verify import Record


def record(
    context: typer.Context,
    issue: Annotated[int, typer.Argument(help="The issue's number.")],
    revision: Annotated[int | None, typer.Option(help="An earlier one than the latest.")] = None,
    as_json: Annotated[bool, typer.Option("--json", hidden=True)] = True,
) -> None:
    """Print an issue's public record, as JSON."""
    from pbem.office.views import issues

    show_json(json.loads(issues.record(zine_of(context).read(), issue, revision)))


def verify(
    file: Annotated[
        Path, typer.Argument(help="A record, as `pbem record` prints it, or an archive's folder.")
    ],
    previous: Annotated[
        Path | None, typer.Option(help="The record before it, from which it must follow.")
    ] = None,
) -> None:
    """Replay a record or a whole archive, and name the first thing that does not follow."""
    from pbem.games.records.archive import check_archive, summary
    from pbem.games.records.chain import Chain

    if file.is_dir():
        if previous:
            raise SettingsError("--previous goes with a single record, not with a folder.")
        chain = check_archive(file, _load)
    else:
        chain = Chain()
        for path in filter(None, (previous, file)):
            loaded = _load(path)
            try:
                chain.add(loaded)
            except PbemError as error:
                raise PbemError(f"{path}: {error}") from None
    for line in summary(chain):
        show(line)


def _load(path: Path) -> "Record":
    from pbem.games.verify import parse_record
    from pbem.reading.files import read_text

    content = read_file(path)
    try:
        return parse_record(read_text(content))
    except PbemError as error:
        raise PbemError(f"{path}: {error}") from None
