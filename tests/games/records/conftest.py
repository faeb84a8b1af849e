"""One zine with both games, played once for all the tests that forge its records."""

import copy
from contextlib import closing

import pytest

from pbem.office.maintenance.imports import take_up
from tests.fakes import Mailboxes, seeded_dice, short_cuts
from tests.games.sang.field import WON
from tests.harness import ERNA, FIRST, OTTO, SECOND, UWE, Clock, Harness, typed

ARMIES = "email,manager,army,ee,generals\n"
IDA = "ida@example.net"


def play(zine):
    """Five issues with joinings, leavings, rulings, new settings and two ends of a season."""
    zine.configure(language="de")
    zine.configure("games.boxen", tournaments_per_season=3)
    zine.configure("games.dbm", rules="200-pour-sang", rounds=3)
    with zine.zine.transaction() as tx:
        take_up(tx, tx.games["boxen"], {"tournament": "2"})
    zine.enrol(f"{ARMIES}{UWE},Uwe,Gallier,80,3\n{ERNA},Erna,Römer,80,3\n", "dbm")
    zine.start()

    def issue(*rulings):
        zine.pass_deadline()
        for ruling in rulings:
            zine.gm(*ruling)
        zine.approve()

    zine.reply(UWE, f"{typed(FIRST)}\n\n{WON}")
    issue(("uphold", "Uwe"))

    zine.enrol(f"email,manager,boxer,lineup\n{IDA},Ida,Zoë Zack,{typed(SECOND)}\n")
    zine.gm("strength", "Kid 77", "75")
    zine.gm("pardon", "Otto")
    zine.reply(IDA, typed(FIRST))
    zine.reply(ERNA, typed(FIRST))
    issue(("excuse", "Otto"), ("verdict", "Erna", f"She rang from {IDA}, in tears.\n{WON}"))

    zine.configure("games.boxen", tournaments_per_season=2)
    zine.enrol(f"{ARMIES}{OTTO},Otto,Goten,80,3\n", "dbm")
    zine.gm("replace", "Otto", "kai@example.net", "Kai Möller")
    zine.gm("remove", "Ida")
    zine.reply(UWE, WON)
    issue()

    zine.gm("points", "Kid 77", "9")
    zine.reply(ERNA, typed(SECOND))
    issue(("enter", "Uwe", typed(SECOND)))
    issue()
    return [zine.record(number) for number in range(1, 6)]


@pytest.fixture(scope="session")
def _played(tmp_path_factory):
    clock, home = Clock(), tmp_path_factory.mktemp("zine")
    with seeded_dice(1), short_cuts(), closing(Harness(home, Mailboxes(clock), clock)) as zine:
        return play(zine)


@pytest.fixture
def records(_played):
    return copy.deepcopy(_played)
