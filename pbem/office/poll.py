"""One pass over the inbox, and then over the clock."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from pbem.letter import LetterKind
from pbem.mail.connection import MailError
from pbem.mail.imap import Inbox, Position
from pbem.office import deadlines
from pbem.office.inbox.intake import Intake
from pbem.office.maintenance import restore
from pbem.office.people import mailbag
from pbem.office.zine import Transaction, Zine, health, say
from pbem.reading.mail import MAX_MAIL_BYTES
from pbem.text import Words, _

CLOCK_CHECK_EVERY = timedelta(days=1)
OUTAGE_ALARM = timedelta(hours=1)


class Poller:
    def __init__(self, zine: Zine, inbox: Inbox, stopping: Callable[[], bool]) -> None:
        self._zine, self._inbox, self._stopping = zine, inbox, stopping
        self._intake = Intake(zine)

    def poll(self) -> datetime | None:
        """Returns when the clock next has something for a poll to do."""
        with self._zine.store.lock("poll"):
            began = self._read_all(needs_clock=True)
            with self._zine.transaction() as tx:
                if began:
                    self._act(tx, began)
                return deadlines.next_event(tx)

    @contextmanager
    def after_poll(self) -> Iterator[Transaction]:
        """A transaction that begins once all mail has been read."""
        with self._zine.store.lock("poll"):
            if self._read_all(needs_clock=False) is None:
                raise MailError("The inbox was not read to its end.")
            with self._zine.transaction() as tx:
                yield tx

    def _act(self, tx: Transaction, began: datetime) -> None:
        report = health.load(self._zine)
        _alarm(tx, "inbox", None)
        minutes = round(abs(report.clock_offset) / timedelta(minutes=1))
        trouble = _(
            "This computer's clock and the mail server's are {minutes} minutes apart. No round "
            "closes by itself until they agree.",
            minutes=minutes,
        )
        _alarm(tx, "clock", None if report.clocks_agree else trouble)
        fault = health.template_fault(self._zine)
        trouble = _(
            "One of your templates is faulty, and what needs it waits. {fault}", fault=fault
        )
        _alarm(tx, "templates", trouble if fault else None)
        if tx.round.close_requested and not tx.issue.draft:
            deadlines.close(tx)
        elif report.clocks_agree:
            deadlines.advance(tx, began)
        mailbag.send_daily(tx)

    def _read_all(self, *, needs_clock: bool) -> datetime | None:
        """When the poll began, by the slower of the two clocks; None if it was stopped."""
        with self._zine.transaction() as tx:
            deadlines.follow_settings(tx)
            deadlines.extend_grace(tx)
            _follow_mailbox(tx)
        if any(mail.reread for mail in tx.state.set_aside):
            self._intake.reread()
        report, began = health.load(self._zine), tx.now
        due = deadlines.closes_at(tx)
        closing = needs_clock and due is not None and began >= due
        try:
            folders = self._inbox.folders()
            clock_error = self._check_clock(report, began, closing)
            since = self._beginning(tx.state.began, began + report.clock_offset)
            for folder in folders:
                known = tx.state.positions.get(folder.name)
                after = Position(*known) if known else None
                read = 0
                for batch in self._inbox.fetch(
                    folder.name, after, since=since, max_bytes=MAX_MAIL_BYTES
                ):
                    self._intake.take(folder, batch)
                    if read := read + len(batch.arrivals):
                        self._zine.progress("Reading mail", read, read + batch.left)
                    if self._stopping():
                        return None
            if clock_error and closing:
                raise clock_error
        except MailError as error:
            self._failed(report, error, closing)
            raise
        if restore.is_rereading(tx):
            self._intake.read_postponed()
            with self._zine.transaction() as tx:
                restore.finish_rereading(tx)
        report.polled, report.failing_since, report.error = began, None, None
        health.save(self._zine, report)
        return began + min(report.clock_offset, timedelta())

    def _beginning(self, stored: datetime, server_now: datetime) -> datetime:
        """A zine begun by a clock that was ahead would pass over its first mail as too old."""
        if stored <= server_now + 2 * deadlines.LAST_SECOND:
            return stored
        with self._zine.transaction() as tx:
            tx.state.began = tx.round.opened = server_now.replace(microsecond=0)
        return tx.state.began

    def _check_clock(self, report: health.Health, now: datetime, closing: bool) -> MailError | None:
        """A failure must not keep the mail from being read, so it is returned."""
        checked = report.clock_checked
        recent = checked and timedelta() <= now - checked < CLOCK_CHECK_EVERY
        if recent and report.clocks_agree and not closing:
            return None
        try:
            report.clock_offset = self._inbox.server_time() - now
        except MailError as error:
            return error
        report.clock_checked = now
        health.save(self._zine, report)
        return None

    def _failed(self, report: health.Health, error: MailError, closing: bool) -> None:
        now = self._zine.clock()
        report.failing_since, report.error = report.failing_since or now, str(error)
        health.save(self._zine, report)
        if closing or now - report.failing_since >= OUTAGE_ALARM:
            with self._zine.transaction() as tx:
                trouble = _(
                    "The inbox cannot be read, and no round closes until it can. Nobody loses "
                    "anything by this. The cause: {cause}",
                    cause=str(error),
                )
                _alarm(tx, "inbox", trouble)


def _follow_mailbox(tx: Transaction) -> None:
    """Another mailbox may number its mail alike. Reading it from the start does nothing twice."""
    imap = tx.settings.imap
    mailbox = tx.state.fingerprint(f"mailbox/{imap.user}/{imap.host}/{imap.port}".lower())
    if tx.state.mailbox not in ("", mailbox):
        tx.state.positions = {}
    tx.state.mailbox = mailbox


def _alarm(tx: Transaction, name: str, trouble: Words | None) -> None:
    """Tells the GMs once for as long as a trouble lasts."""
    alarms = tx.state.alarms
    if trouble is None and name in alarms:
        alarms.remove(name)
    elif trouble is not None and name not in alarms:
        alarms.append(name)
        tx.tell_gms(LetterKind.ALARM, _("The zine needs your help"), say(trouble))
