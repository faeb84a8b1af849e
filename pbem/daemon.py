"""Keeps a zine going: polls at intervals and on IDLE's hint, and sends after each commit."""

import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from threading import Event

from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

from pbem.app import App, open_zine, system_clock
from pbem.errors import PbemError
from pbem.mail.idle import Watcher
from pbem.rendering.templates import TemplateFault
from pbem.settings.file import FILE_NAME

HEARTBEAT = 0.1  # seconds
FIRST_PAUSE, LONGEST_PAUSE = 2.0, 120.0  # after a failure

log = logging.getLogger(__name__)


class _Every(BaseTrigger):  # type: ignore[misc]
    """APScheduler's own interval lists every run that it missed when the clock jumps ahead."""

    def __init__(self, seconds: float) -> None:
        self._interval = timedelta(seconds=seconds)

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return now + self._interval


class Chore:
    """A repeatable job that can also be called for, and that pauses after a failure."""

    def __init__(
        self,
        scheduler: BackgroundScheduler,
        work: Callable[[], datetime | None],
        seconds: float,
        clock: Callable[[], datetime],
    ) -> None:
        """`work` returns when it next has something to do, if it knows."""
        self._work, self._seconds, self._clock = work, seconds, clock
        self._wanted, self._running = Event(), Event()
        self._due: datetime | None = None
        self._ran = time.monotonic()
        self._pause = 0.0
        self._trouble = ""
        self._job = scheduler.add_job(self._run, _Every(seconds))

    def want(self) -> None:
        self._wanted.set()
        self.nudge()

    def nudge(self) -> None:
        """Starts the job if it is called for, or if a clock put back made the scheduler doze."""
        rested = time.monotonic() - self._ran
        if self._running.is_set() or rested < self._pause:
            return
        due = self._due is not None and self._clock() >= self._due
        if self._wanted.is_set() or due or self._pause or rested > 2 * self._seconds:
            self._job.modify(next_run_time=datetime.now(UTC))

    def _run(self) -> None:
        if time.monotonic() - self._ran < self._pause:
            return
        self._running.set()
        self._wanted.clear()
        began = self._clock()
        try:
            due = self._work()
        except Exception as error:
            self._failed(error)
        else:
            # What was due already and is still not done waits for the next interval.
            self._due = due if due and due > began else None
            if self._trouble:
                log.info("It works again.")
            self._pause, self._trouble = 0, ""
        finally:
            self._ran = time.monotonic()
            self._running.clear()

    def _failed(self, error: Exception) -> None:
        # A faulty template holds up only the mail that needs it, and receipts must not wait.
        longer = min(max(2 * self._pause, FIRST_PAUSE), LONGEST_PAUSE)
        self._pause = 0 if isinstance(error, TemplateFault) else longer
        self._due = None
        if str(error) != self._trouble:
            log.error("%s", error, exc_info=not isinstance(error, PbemError))
        self._trouble = str(error)


def run(home: Path, stop: Event, clock: Callable[[], datetime] = system_clock) -> None:
    """Until `stop` is set. Changed settings take effect at once, if they are good."""
    settings = _Settings(home, clock)
    app: App | None = settings.app()
    while app:
        log.info("%s is running.", app.zine.settings.zine.title)
        app = _serve(app, stop, settings)


class _Settings:
    def __init__(self, home: Path, clock: Callable[[], datetime]) -> None:
        self._home, self._clock = home, clock
        self._version = self._on_disk()

    def app(self) -> App:
        zine = open_zine(self._home, self._clock)
        zine.read()  # a damaged store, or one that the settings do not fit, stops us here
        return App(zine)

    def changed(self) -> App | None:
        if self._version == (version := self._on_disk()):
            return None
        self._version = version
        try:
            return self.app()
        except PbemError as error:
            log.error("The old settings stay. %s", error)
            return None

    def _on_disk(self) -> tuple[int, int] | None:
        try:
            facts = (self._home / FILE_NAME).stat()
        except OSError:
            return None
        return facts.st_mtime_ns, facts.st_size


def _serve(app: App, stop: Event, settings: _Settings) -> App | None:
    """Returns the app that takes over. The mail in hand is finished first."""
    zine = app.zine
    every = zine.settings.imap.poll_every.length.total_seconds()
    # A job that is wanted while it runs is no fault: it runs again afterwards.
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    defaults = {"misfire_grace_time": None, "coalesce": True}
    scheduler = BackgroundScheduler(timezone=UTC, job_defaults=defaults)
    polling = Chore(scheduler, app.poller.poll, every, zine.clock)
    sending = Chore(scheduler, app.send, every, zine.clock)
    watcher = Watcher(app.imap, zine.settings.imap.folder, polling.want)
    scheduler.start()
    polling.want()
    watcher.start()
    try:
        revision = None
        while not stop.wait(HEARTBEAT):
            if successor := settings.changed():
                return successor
            if revision != (latest := zine.store.revision()):
                revision = latest
                sending.want()
                polling.want()  # a command may have moved the deadline, or asked for a poll
            polling.nudge()
            sending.nudge()
        app.stopping.set()
        log.info("Stopping once the mail in hand is dealt with, or its server times out.")
        return None
    finally:
        app.stopping.set()
        watcher.stop()
        scheduler.shutdown()
        app.close()
