"""Checks a zine's home, and then its mail servers. It writes nothing to the store."""

import os
import shutil
import stat
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import datetime
from pathlib import Path

from pbem.app import open_zine, system_clock
from pbem.errors import PbemError
from pbem.mail.credentials import TOKEN_FILE, password
from pbem.office.zine.outbox import Outbox
from pbem.office.zine.transaction import Zine
from pbem.rendering.printer import OVERRIDES, Printer
from pbem.settings.file import FILE_NAME
from pbem.setup.findings import Finding
from pbem.setup.mail_checks import check_mail

LITTLE_ROOM = 100_000_000  # bytes


def examine(
    home: Path, patience: float, clock: Callable[[], datetime] = system_clock
) -> Iterator[Finding]:
    """`patience` is how many seconds the test mail may take."""
    try:
        zine = open_zine(home, clock)
    except PbemError as error:
        yield Finding("Settings", "FAIL", str(error))
        return
    checks = {"Settings": _settings, "Files": _files, "Store": _store, "Templates": _templates}
    for topic, check in checks.items():
        try:
            yield from check(zine)
        except PbemError as error:
            yield Finding(topic, "FAIL", str(error))
        except OSError as error:
            trouble = f"Cannot use {error.filename or home}: {error.strerror}."
            yield Finding(topic, "FAIL", f"{trouble} Check the folder's owner and its disk.")
    yield from check_mail(zine, patience)


def _settings(zine: Zine) -> Iterator[Finding]:
    if zine.settings.web:
        password(zine.settings.web, "web", zine.home)
    if not zine.store.revision() and zine.settings.calendar.deadline(0) < zine.clock():
        text = "schedule.first_deadline has passed, so a later one will be the first. Correct it."
        yield Finding("Settings", "warn", text)
    else:
        yield Finding("Settings", "ok", f"{zine.home / FILE_NAME} is in order.")


def _files(zine: Zine) -> Iterator[Finding]:
    data, settings = zine.store.folder, zine.settings
    for path in data.rglob("*"):
        # As after one command with sudo. A scratch file may be gone by now.
        if not os.access(path, os.R_OK | os.W_OK) and path.exists():
            raise PbemError(f"You cannot write to {path}. Mend it with: sudo chown -R $USER {data}")
    with tempfile.TemporaryFile(dir=data if data.exists() else zine.home, buffering=0) as probe:
        probe.write(b"pbem")

    guarded = (settings.imap, settings.smtp, settings.web)
    private = [zine.home / TOKEN_FILE, data]
    if any(t and t.password for t in guarded) or (settings.oauth and settings.oauth.client_secret):
        private.append(zine.home / FILE_NAME)
    warnings = [
        f"Other users have access to {path}. Mend it with: chmod go-rwx {path}"
        for path in private
        if os.name == "posix" and path.exists()
        if path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)
    ]
    if os.name == "posix" and os.geteuid() == 0 != zine.home.stat().st_uid:
        warnings.append(
            "Run pbem as the folder's owner. Root would leave files that he cannot use."
        )
    if (free := shutil.disk_usage(zine.home).free) < LITTLE_ROOM:
        warnings.append(f"Only {free // 1_000_000} MB are free on the disk. Make room.")
    yield from (Finding("Files", "warn", warning) for warning in warnings)
    if not warnings:
        yield Finding("Files", "ok", "They can be written, and secrets are for their owner alone.")


def _store(zine: Zine) -> Iterator[Finding]:
    if not zine.store.view().documents("zine"):
        yield Finding("Store", "ok", "Empty. The zine begins with `pbem import` or `pbem run`.")
        return
    tx = zine.read()
    for lengths in tx.unit.documents("journals"):
        for journal in lengths:
            tx.unit.entries(journal)
    waiting = len(Outbox(zine.store, tx.state).pending())
    facts = f"issue {tx.round.issue}, {len(tx.managers())} playing, {waiting} in the outbox"
    yield Finding("Store", "ok", f"Intact: {facts}.")


def _templates(zine: Zine) -> Iterator[Finding]:
    folder = zine.home / OVERRIDES
    if not folder.is_dir():
        return
    with closing(Printer(zine.settings.zine, zine.store.file, zine.home)) as printer:
        faults = printer.check()
    yield from (Finding("Templates", "FAIL", fault) for fault in faults)
    if not faults:
        yield from (Finding("Templates", "warn", doubt) for doubt in printer.misnamed())
        yield Finding("Templates", "ok", f"Those in {folder} print every format and language.")
