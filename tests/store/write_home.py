"""`python -m tests.store.write_home` writes the home of a new format."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path

from pbem.demo.servers import Servers
from pbem.office.maintenance.imports import import_readers
from pbem.store.live import FORMAT
from tests.games.sang.field import WON
from tests.harness import ERNA, FIRST, OTTO, SECOND, UWE, Clock, Harness, typed

HOMES = Path(__file__).parent / "homes"
READER = "rita@example.com"


def with_both_games(home, servers, clock):
    harness = Harness(home, servers, clock)
    harness.configure("games.dbm", rules="200-pour-sang")
    return harness


def play(harness):
    """One issue is out, the second waits as a draft, and the mail about a late order is unsent."""
    harness.enrol(
        f"email,manager,army,EE,generals\n{UWE},Uwe,Gauls,80,3\n{OTTO},Otto,Huns,80,3", "dbm"
    )
    with harness.zine.transaction() as tx:
        import_readers(tx, f"email\n{READER}".encode())
    harness.start()
    harness.reply(OTTO, WON)
    harness.play_round(UWE, ERNA)
    harness.reply(UWE, f"{typed(SECOND)}\n\nPRESS: Stored long ago.")
    harness.write(OTTO, typed(FIRST))  # held, as it has no code
    harness.pass_deadline()
    harness.reply(ERNA, typed(SECOND), harness.last(ERNA, "Issue 1"))
    harness.app.poller.poll()


if __name__ == "__main__":
    clock, target = Clock(), HOMES / str(FORMAT)
    with tempfile.TemporaryDirectory() as home, Servers(clock) as servers:
        with closing(with_both_games(Path(home), servers, clock)) as harness:
            play(harness)
        left_out = shutil.ignore_patterns("*.lock", "notes")
        shutil.copytree(harness.home / "data", target / "data", ignore=left_out)
        shutil.copy(harness.home / "pbem.toml", target)
