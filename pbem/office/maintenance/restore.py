"""Puts a backup back. All is checked and prepared beside the store before anything is replaced."""

import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from pydantic import ValidationError

from pbem.errors import PbemError
from pbem.issue import Issue
from pbem.office.maintenance import backups, rereading
from pbem.office.rounds import archive, publishing
from pbem.office.zine.outbox import Outbox
from pbem.office.zine.state import Restored
from pbem.office.zine.transaction import Transaction, Zine
from pbem.store import backup, disk
from pbem.store.backup import Manifest
from pbem.store.disk import StoreError
from pbem.store.live import Damaged
from pbem.store.paths import DATA
from pbem.store.store import Store
from pbem.store.swap import swap

_SETTINGS = "pbem.toml"


@dataclass(frozen=True)
class Restoration:
    zine: Zine
    aside: Path | None  # where all is kept that was replaced
    added: list[str]  # settings and templates that the home lacked


def restore(home: Path, file: Path, open_zine: Callable[[Path], Zine]) -> Restoration:
    """Settings that the home has are kept, as they may hold a newer password."""
    try:
        with backup.opened(file) as source:
            source.check()
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            with _alone_in(home) as stage:
                for name, content in source.files():
                    disk.replace(stage / name, content)
                disk.sync_folders({(stage / name).parent for name in source.manifest.files})
                configured = (home / _SETTINGS).exists()
                zine = replace(open_zine(home if configured else stage), home=home)
                return _put_back(replace(zine, store=Store(stage)), file, source.manifest)
    except OSError as error:
        raise StoreError(f"Cannot restore into {home}: {error.strerror}.") from error


@contextmanager
def _alone_in(home: Path) -> Iterator[Path]:
    """Waits for a running daemon's passes to end. Gives an empty folder to prepare things in."""
    store, stage = Store(home), home / ".restoring"
    with store.lock("poll"), store.lock("send"), store.lock("backup"), store.lock("store"):
        shutil.rmtree(stage, ignore_errors=True)
        try:
            stage.mkdir(mode=0o700)
            (stage / DATA).mkdir(mode=0o700)
            yield stage
        finally:
            shutil.rmtree(stage, ignore_errors=True)


def _put_back(staged: Zine, file: Path, manifest: Manifest) -> Restoration:
    home, stage = staged.home, staged.store.folder.parent
    store = Store(home)
    try:
        if not staged.store.view().documents("zine"):
            raise StoreError(f"{file} is damaged: it holds no zine.")
        with staged.transaction() as tx:
            _check_same_zine(tx, store, file, manifest)
            _prepare(tx, manifest)
            _note_later_issues(tx, store)
    except Damaged as error:
        place = error.path.relative_to(stage)
        raise StoreError(f"{file} is damaged at {place}: {error.cause}.") from None
    except ValidationError:
        raise StoreError(f"{file} is damaged: its zine cannot be read.") from None
    staged.store.set_note(backups.NOTE, {"issue": publishing.newest_stored(staged.store)})
    added = [n for n in manifest.files if not n.startswith(f"{DATA}/")]
    added = [name for name in added if not (home / name).exists()]
    for name in added:
        (stage / name).chmod(0o600)
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (stage / name).rename(home / name)
    aside = next(path for n in count(1) if not (path := home / f"replaced-{n}").exists())
    aside.mkdir(mode=0o700)
    _withdraw_later_issues(tx, aside)
    swap(store, staged.store, aside / DATA)
    with suppress(OSError):
        aside.rmdir()  # if there was nothing to replace
    disk.sync_folders([home])
    return Restoration(replace(staged, store=store), aside if aside.exists() else None, added)


def _check_same_zine(tx: Transaction, store: Store, file: Path, manifest: Manifest) -> None:
    key, peopled = None, False
    with suppress(StoreError, LookupError):
        present = store.view()
        key, peopled = present.documents("zine")[0]["key"], bool(present.documents("members"))
    if key != tx.state.key and (peopled or manifest.address != tx.settings.zine.address):
        raise PbemError(
            f"{file} is the backup of another zine ({manifest.address}) than the one in "
            f"{store.folder.parent}. Restore it into an empty folder, named with --home."
        )


def _prepare(tx: Transaction, manifest: Manifest) -> None:
    state = tx.state
    tx.unit.journal_files()  # raises if one has been cut short
    tx.readers  # noqa: B018
    outbox = Outbox(tx.zine.store, state)
    for batch in outbox.unfinished:
        outbox.settle(batch, outbox.deliveries(batch))
    outbox.save()
    state.held_batches = state.batches if outbox.unfinished else 0
    state.restored = Restored(
        token=secrets.token_hex(8), made=manifest.made, issue=tx.round.issue, paused=state.paused
    )
    state.paused, tx.round.close_requested = True, False
    if not tx.round.draft:
        tx.round.grace = None
    rereading.skip_numbers(state, "draft")


def _note_later_issues(tx: Transaction, replaced: Store) -> None:
    """Even a damaged store shows by its files which issues were approved."""
    if (newest := publishing.newest_stored(replaced)) >= tx.round.issue:
        rereading.note_published(tx, newest, tx.now)
        with suppress(StoreError, ValidationError):
            issue = Issue.model_validate_json(replaced.file(publishing.issue_file(tx.round.issue)))
            rereading.note_published(tx, newest, issue.date)


def _withdraw_later_issues(tx: Transaction, aside: Path) -> None:
    """The archive writes only what is missing, and these numbers will be given again."""
    for path in (tx.zine.home / archive.FOLDER).glob("[0-9]*.*"):
        if path.stem.isdecimal() and int(path.stem) >= tx.round.issue:
            (aside / archive.FOLDER).mkdir(exist_ok=True)
            shutil.move(path, aside / archive.FOLDER)
