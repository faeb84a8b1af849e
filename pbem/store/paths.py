"""Where a home keeps its store and its backups."""

import re
from contextlib import suppress
from pathlib import Path

DATA = "data"
FOLDER = "backups"
MANIFEST = "backup.json"

_AUTOMATIC = re.compile(r"(\d+)-issue-\d+")


def _serial(backup: Path) -> int:
    match = _AUTOMATIC.fullmatch(backup.name)
    return int(match[1]) if match else 0


def automatic(home: Path) -> list[Path]:
    """The oldest first. They have serial numbers, as dates and issue numbers can go back."""
    return sorted(filter(_serial, (home / FOLDER).glob("*-issue-*")), key=_serial)


def next_automatic(home: Path, issue: int) -> Path:
    serial = max(map(_serial, automatic(home)), default=0) + 1
    return home / FOLDER / f"{serial:04}-issue-{issue}"


def newest(home: Path) -> Path | None:
    with suppress(OSError):
        made = {path: path.stat().st_mtime_ns for path in (home / FOLDER).glob("*.zip")}
        made |= {path: (path / MANIFEST).stat().st_mtime_ns for path in automatic(home)[-1:]}
        return max(made, key=made.__getitem__, default=None)
    return None
