"""`python -m tests.store.write_home` writes the home of a new format."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from pbem.demo.servers import Servers
from pbem.office.maintenance.imports import import_readers
from pbem.store.live import FORMAT
from tests.games.sang.field import WON
from tests.table import ERNA, FIRST, OTTO, SECOND, UWE, Clock, Table, typed

HOMES = Path(__file__).parent / "homes"
READER = "rita@example.com"


def with_both_games(home, servers, clock):
    table = Table(home, servers, clock)
    table.configure("games.dbm", rules="200-pour-sang")
    return table


def play(table):
    """One issue is out, the second waits as a draft, and the mail about a late order is unsent."""
    table.enrol(
        f"email,manager,army,EE,generals\n{UWE},Uwe,Gauls,80,3\n{OTTO},Otto,Huns,80,3", "dbm"
    )
    with table.zine.transaction() as tx:
        import_readers(tx, f"email\n{READER}".encode())
    table.start()
    table.reply(OTTO, WON)
    table.play_round(UWE, ERNA)
    table.reply(UWE, f"{typed(SECOND)}\n\nPRESS: Stored long ago.")
    table.write(OTTO, typed(FIRST))  # held, as it has no code
    table.pass_deadline()
    table.reply(ERNA, typed(SECOND), table.last(ERNA, "Issue 1"))
    table.app.poller.poll()


if __name__ == "__main__":
    clock, target = Clock(), HOMES / str(FORMAT)
    with tempfile.TemporaryDirectory() as home, Servers(clock) as servers:
        with closing(with_both_games(Path(home), servers, clock)) as table:
            play(table)
        left_out = shutil.ignore_patterns("*.lock", "notes")
        shutil.copytree(table.home / "data", target / "data", ignore=left_out)
        shutil.copy(table.home / "pbem.toml", target)
