"""How the last poll went, whether our clock agrees with the server's, and the GM's templates."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from pydantic import BaseModel

from pbem.office.zine.transaction import Zine
from pbem.rendering.templates import TemplateFault

CLOCK_TOLERANCE = timedelta(minutes=5)


class Health(BaseModel):
    polled: datetime | None = None  # when the last complete poll began
    failing_since: datetime | None = None
    error: str | None = None
    clock_checked: datetime | None = None
    clock_offset: timedelta = timedelta()  # how far the server is ahead of us

    def is_silent(self, now: datetime, poll_every: timedelta) -> bool:
        """Whether nothing has polled for longer than any usual cron line would wait."""
        return self.polled is None or now - self.polled > max(timedelta(hours=1), 2 * poll_every)

    @property
    def clocks_agree(self) -> bool:
        return abs(self.clock_offset) <= CLOCK_TOLERANCE


def load(zine: Zine) -> Health:
    return Health.model_validate(zine.store.note("health"))


def save(zine: Zine, health: Health) -> None:
    zine.store.set_note("health", health.model_dump(mode="json"))


def sending_error(zine: Zine) -> str | None:
    """Why the outbox is paused."""
    return zine.store.note("sending").get("error")


@contextmanager
def printing(zine: Zine) -> Iterator[None]:
    """Notes a faulty template, so that the next poll tells the GMs."""
    try:
        yield
    except TemplateFault as fault:
        zine.store.set_note("templates", {"fault": str(fault)})
        raise
    if template_fault(zine):
        zine.store.set_note("templates", {})


def template_fault(zine: Zine) -> str:
    return str(zine.store.note("templates").get("fault", ""))
