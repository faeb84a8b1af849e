"""Writing files so that a crash leaves the old content or the new, and never a mixture."""

import os
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

_FEW, _WRITERS = 16, 4


def replace(path: Path, content: bytes, *, durable: bool = True) -> None:
    """One writer at a time for each path. The new name is durable only after `sync_folders`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # The next write overwrites a temporary file that a crash has left.
    scratch = path.with_name(f".{path.name}.tmp")
    try:
        with scratch.open("wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        scratch.replace(path)
    except OSError:
        scratch.unlink(missing_ok=True)
        raise


def replace_all(files: Mapping[Path, bytes]) -> None:
    """A backlog's files are written side by side, as a disk can sync several in one go."""
    if len(files) <= _FEW:
        for path, content in files.items():
            replace(path, content)
        return
    with ThreadPoolExecutor(_WRITERS) as writers:
        list(writers.map(replace, files, files.values()))


def append_at(path: Path, offset: int, content: bytes) -> None:
    """Drops whatever a crash left beyond `offset`."""
    with path.open("ab") as file:
        file.truncate(offset)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def sync_folders(folders: Iterable[Path]) -> None:
    for folder in folders:
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
