"""The one place where settings become a zine with its mail servers."""

from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from threading import Event

from pbem.mail.credentials import account
from pbem.mail.imap import Inbox
from pbem.mail.smtp import SmtpSender
from pbem.office.maintenance import backups, sweeping
from pbem.office.poll import Poller
from pbem.office.rounds import archive
from pbem.office.sending.dispatch import Dispatch
from pbem.office.zine import health
from pbem.office.zine.transaction import Zine
from pbem.rendering.printer import Printer
from pbem.settings.file import load_settings
from pbem.store.store import Store


def system_clock() -> datetime:
    return datetime.now(UTC)


def open_zine(home: Path, clock: Callable[[], datetime] = system_clock) -> Zine:
    settings, games = load_settings(home)
    return Zine(home, settings, games, Store(home), clock)


class App:
    """A zine with its connections. Polling and sending may each run in a thread of its own."""

    def __init__(self, zine: Zine) -> None:
        self.zine = zine
        self.stopping = Event()
        self.imap = account(zine.settings, "imap", zine.home)
        self._smtp = account(zine.settings, "smtp", zine.home)
        self._inbox = Inbox(self.imap, zine.settings.imap.folder, zine.settings.imap.junk_folder)
        self.poller = Poller(zine, self._inbox, self.stopping.is_set)

    @cached_property
    def printer(self) -> Printer:
        zine, web = self.zine, self.zine.settings.web
        url = f"{web.public_url.rstrip('/')}/unsubscribe/" if web and web.public_url else None
        return Printer(zine.settings.zine, zine.store.file, zine.home, url)

    def send(self) -> datetime | None:
        """Returns when the next retry is due."""
        smtp = SmtpSender(self._smtp, self.zine.settings.zine.address.rpartition("@")[2])
        sweeping.sweep(self.zine)
        with health.printing(self.zine), closing(self.printer):
            try:
                return Dispatch(self.zine, smtp, self.printer, self.stopping.is_set).run()
            finally:
                backups.keep_up(self.zine)
                archive.publish(self.zine, self.printer)

    def tick(self) -> None:
        """Sends even if the inbox is out of reach: the GM may be waiting to hear of it."""
        try:
            self.poller.poll()
        finally:
            self.send()

    def close(self) -> None:
        self._inbox.close()
