"""A zine on embedded mail servers, with the real daemon and a clock that can be put forward."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

from pbem import daemon
from pbem.app import open_zine
from pbem.demo.people import PASSWORD, ZINE, Person
from pbem.demo.servers import Servers
from pbem.games.registry import DEMO_PLAYERS
from pbem.office.maintenance.imports import import_roster
from pbem.office.zine.transaction import Zine
from pbem.web.service import DeskService

GM = "gm@example.org"
BOXING = "boxen"
TOURNAMENTS_PER_SEASON = 5

_SETTINGS = """\
[zine]
address = "{zine}"
gms = ["{gm}"]

[schedule]
first_deadline = "{day} 20:00"
every = "2 weeks"

[imap]
host = "127.0.0.1"
port = {servers.imap_port}
security = "none"
user = "{zine}"
password = "{password}"
poll_every = "1 second"

[smtp]
host = "127.0.0.1"
port = {servers.smtp_port}
security = "none"

[games.{boxing}]
rules = "boxing"
tournaments_per_season = {tournaments}
"""


@dataclass
class FastClock:
    ahead: timedelta = timedelta()

    def __call__(self) -> datetime:
        return datetime.now(UTC) + self.ahead

    def skip_to(self, moment: datetime) -> None:
        self.ahead += max(moment - self(), timedelta())


@dataclass
class Stage:
    zine: Zine
    servers: Servers
    clock: FastClock
    _props: ExitStack

    def person(self, address: str) -> Person:
        return self._props.enter_context(closing(Person(address, self.servers, self.clock)))

    def open_desk(self) -> str:
        """Returns its address."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        with (self.zine.home / "pbem.toml").open("a", encoding="utf-8") as settings:
            settings.write(f'\n[web]\nport = {port}\npassword = "{PASSWORD}"\n')
        return f"http://127.0.0.1:{port}/"

    def enrol(self, game: str, roster: str) -> None:
        with self.zine.transaction() as tx:
            import_roster(tx, tx.games[game], roster.encode())


@contextmanager
def staged() -> Iterator[Stage]:
    clock, stop = FastClock(), Event()
    with ExitStack() as props:
        home = Path(props.enter_context(TemporaryDirectory(prefix="pbem-demo-")))
        servers = props.enter_context(Servers(clock, PASSWORD))
        settings = _SETTINGS.format(
            zine=ZINE,
            gm=GM,
            boxing=BOXING,
            day=clock().date() + timedelta(weeks=2),
            servers=servers,
            password=PASSWORD,
            tournaments=TOURNAMENTS_PER_SEASON,
        )
        settings += "".join(f"\n[games.{one.game}]\n{one.settings}\n" for one in DEMO_PLAYERS)
        (home / "pbem.toml").write_text(settings, "utf-8")
        desk = props.enter_context(closing(DeskService()))
        running = Thread(target=daemon.run, args=(home, stop, desk.follow, clock, 0.1))
        running.start()
        props.callback(running.join)
        props.callback(stop.set)
        yield Stage(open_zine(home, clock), servers, clock, props)
