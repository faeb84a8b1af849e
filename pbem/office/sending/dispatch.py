"""Sends what is due in the outbox. It only appends to logs, and never takes the store's lock."""

import logging
from collections.abc import Callable
from contextlib import closing
from datetime import datetime, timedelta

from pbem.errors import PbemError
from pbem.letter import Priority
from pbem.mail.smtp import SmtpSender, Undeliverable
from pbem.office.sending.rate_limit import RateLimit
from pbem.office.zine import Zine
from pbem.office.zine.outbox import BATCH_SIZE, Delivery, Outbox, Result
from pbem.rendering.printer import Printer
from pbem.rendering.templates import TemplateFault
from pbem.store.log import Log

FIRST_RETRY = timedelta(minutes=1)
SLOWEST_RETRY = timedelta(hours=4)
PATIENCE = timedelta(days=5)

log = logging.getLogger(__name__)


def _due(delivery: Delivery, now: datetime) -> datetime:
    if delivery.last is None or delivery.last > now:  # the clock may have been put back
        return now
    return delivery.last + min(FIRST_RETRY * (1 << min(delivery.attempts - 1, 10)), SLOWEST_RETRY)


class Dispatch:
    """One pass over the outbox."""

    def __init__(
        self, zine: Zine, smtp: SmtpSender, printer: Printer, stopping: Callable[[], bool]
    ) -> None:
        self._zine, self._sender, self._printer = zine, smtp, printer
        self._stopping = stopping
        self._priorities: dict[int, Priority] = {}
        self._faults: dict[tuple[str | None, str, bool], TemplateFault] = {}
        self._done = self._total = 0
        self._retries: list[datetime] = []

    def run(self) -> datetime | None:
        """Returns when the next retry is due. Raises what has paused the queue."""
        store = self._zine.store
        with store.lock("send"), closing(self._sender):
            try:
                self._send_batches(RateLimit(self._zine))
                if self._faults:
                    raise next(iter(self._faults.values()))
            except PbemError as error:
                store.set_note("sending", {"error": str(error)})
                raise
            if store.note("sending"):
                store.set_note("sending", {})
        return min(self._retries, default=None)

    def _send_batches(self, rate_limit: RateLimit) -> None:
        store = self._zine.store
        done: set[int] = set()
        revision, outbox = store.revision(), self._outbox()
        while not self._stopping():
            waiting = [batch for batch in outbox.sendable if batch not in done]
            if not waiting:
                break
            batch = min(waiting, key=lambda batch: self._priority(outbox, batch))
            done_before = self._done
            self._send_batch(outbox, batch, rate_limit)
            outbox.save()
            if self._total > BATCH_SIZE and self._done > done_before:
                log.info("Sending mail: %d of %d", self._done, self._total)
            done.add(batch)
            if store.revision() != revision:
                revision, outbox = store.revision(), self._outbox()

    def _outbox(self) -> Outbox:
        return Outbox(self._zine.store, self._zine.read().state)

    def _priority(self, outbox: Outbox, batch: int) -> Priority:
        if batch not in self._priorities:
            deliveries = outbox.deliveries(batch)
            self._priorities[batch] = deliveries[0].letter.priority
            self._total += sum(delivery.pending for delivery in deliveries)
        return self._priorities[batch]

    def _send_batch(self, outbox: Outbox, batch: int, rate_limit: RateLimit) -> None:
        deliveries, clock = outbox.deliveries(batch), self._zine.clock
        with closing(outbox.log(batch)) as delivery_log:
            for index, delivery in enumerate(deliveries):
                now = clock()
                if delivery.pending and _due(delivery, now) <= now:
                    if self._stopping():
                        break
                    if until := rate_limit.wait_until(delivery.letter.priority, now):
                        self._retries.append(until)
                        break
                    if not self._send(delivery, index, delivery_log, rate_limit):
                        continue
                    self._done += 1
                    self._zine.progress("Sending mail", self._done, self._total)
                if delivery.pending:
                    self._retries.append(_due(delivery, clock()))
        outbox.settle(batch, deliveries)

    def _send(
        self, delivery: Delivery, index: int, delivery_log: Log, rate_limit: RateLimit
    ) -> bool:
        """False if the letter must wait until the GM has mended a template."""
        to = delivery.letter.to
        address, kind = to.address, (delivery.letter.issue, to.language, to.attachments)
        if delivery.letter.issue and kind in self._faults:
            return False
        # On a full disk this fails first; a mail that cannot be logged would go again and again.
        delivery_log.check_room()
        result: Result = "sent"
        reason = ""
        try:
            self._sender.send(self._zine.settings.zine.address, address, self._printed(delivery))
        except TemplateFault as fault:
            self._faults[kind] = fault
            return False
        except Undeliverable as refusal:
            waited = self._zine.clock() - delivery.first if delivery.first else timedelta()
            result = "failed" if refusal.permanent or waited >= PATIENCE else "deferred"
            reason = refusal.reason
            log.warning("Mail to %s %s: %s", address, result, reason)
        now = self._zine.clock()
        rate_limit.count(now)
        entry = {"letter": index, "result": result, "at": now.isoformat(), "reason": reason}
        delivery_log.append(entry)
        delivery.note(result, now, reason)
        return True

    def _printed(self, delivery: Delivery) -> bytes:
        """A letter that breaks the printer must not hold up those behind it."""
        try:
            return self._printer.mail(delivery.letter)
        except (PbemError, OSError):
            raise
        except Exception as error:
            reason = f"pbem failed to write it ({type(error).__name__})."
            raise Undeliverable(reason, permanent=True) from error
