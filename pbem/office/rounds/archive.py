"""Keeps the zine's `issues/` folder, which any web space can serve, in step with the store."""

import gc
import os
import shutil
from pathlib import Path

from pbem.errors import StoreError
from pbem.office.zine import Zine, files
from pbem.rendering.printer import Printer
from pbem.store import disk

FOLDER = "issues"
_NOTE = "archive"


def publish(zine: Zine, printer: Printer) -> None:
    """Writes what is missing, so a crash or a deleted file mends itself."""
    folder = zine.home / FOLDER
    try:
        if not _is_current(zine, printer, folder):
            with zine.store.lock("send"):
                if not _is_current(zine, printer, folder):
                    _write(zine, printer, folder)
                    gc.collect()  # frees the round's memory now; Python itself would wait long
    except OSError as error:
        raise StoreError(f"Cannot write the archive in {folder}: {error.strerror}.") from error


def copy(zine: Zine, target: Path) -> None:
    with zine.store.lock("send"):  # whoever writes the archive holds it
        shutil.copytree(zine.home / FOLDER, target, dirs_exist_ok=True)


def _present(folder: Path) -> set[str]:
    return set(os.listdir(folder)) if folder.exists() else set()  # noqa: PTH208


def _is_current(zine: Zine, printer: Printer, folder: Path) -> bool:
    """This runs after every pass, so it avoids reading the live file or an issue."""
    note = zine.store.note(_NOTE)
    count = note.get("issues", 0)
    if files.newest_stored(zine.store) > count:
        return False
    return not count or (
        note["look"] == printer.site().fingerprint and _present(folder).issuperset(note["files"])
    )


def _write(zine: Zine, printer: Printer, folder: Path) -> None:
    state = zine.read().state
    numbers = range(state.first_issue, state.issue.number)
    if not numbers:
        return
    site, language, present = printer.site(), zine.settings.zine.language, _present(folder)
    for scratch in folder.glob(".*.tmp"):
        scratch.unlink()

    note = zine.store.note(_NOTE)

    def missing(ending: str) -> list[int]:
        """A file newer than the note may be left from before a restore."""
        known = note.get("issues", 0)
        return [n for n in numbers if n > known or f"{n:04}.{ending}" not in present]

    for number in missing("json"):
        disk.replace(folder / f"{number:04}.json", zine.store.file(files.record_file(number)))
    for done, number in enumerate(unprinted := missing("pdf")):
        zine.progress("Printing the archive", done, len(unprinted))
        pdf = printer.issue_pdf(files.issue_file(number), language)
        disk.replace(folder / f"{number:04}.pdf", pdf)
    wanted = missing("html") if note.get("look") == site.fingerprint else numbers
    names = {f"{n:04}.{ending}" for n in numbers for ending in ("json", "pdf", "html", "txt")}
    for name, page in site.files([*map(files.issue_file, numbers)], wanted):
        names.add(name)
        if name not in present or (folder / name).read_bytes() != page.encode():
            disk.replace(folder / name, page.encode())
    # Scripts take an issue's text file as the sign that it is complete, so that comes last.
    for number in missing("txt"):
        text = printer.issue_text(files.issue_file(number), language)
        disk.replace(folder / f"{number:04}.txt", text.encode())
    disk.sync_folders([folder])
    zine.store.set_note(
        _NOTE, {"issues": numbers[-1], "look": site.fingerprint, "files": sorted(names)}
    )
