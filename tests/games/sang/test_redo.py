"""The GM takes an issue back when its pairings have been fought already."""

import pytest

from tests.games.records.forging import checked
from tests.games.sang.field import DRAWN, LOST, WON
from tests.harness import GM
from tests.messages import Message


def address(name):
    return f"{name.lower()}@example.net"


def start(zine, *names):
    del zine.tables["games.boxen"]
    zine.configure("games.dbm", rules="200-pour-sang", rounds=5)
    rows = "".join(f"{address(name)},{name},Gauls,80,3\n" for name in names)
    zine.enrol(f"email,manager,army,ee,generals\n{rows}", "dbm")
    zine.tick()


def player(zine, name):
    return zine.manager(address(name), "dbm")


def part(zine, issue, revision=None):
    return zine.record(issue, revision)["games"]["dbm"]


def correct(zine, name, report):
    zine.reply(GM, f"REDO\nVERDICT {name}:\n{report}")
    zine.tick()
    zine.approve()


@pytest.mark.parametrize("corrections", [[LOST], [DRAWN, LOST]])
def test_the_table_is_corrected_and_the_next_battles_stay(harness, corrections):
    zine, names = harness, ["Anne", "Bob", "Carl", "Dora"]
    start(zine, *names)
    loser = player(zine, "Anne")["opponent"]
    winner = next(name for name in names[1:] if name != loser)
    for name in ("Anne", winner):
        zine.reply(address(name), WON)
    zine.play_round()
    assert player(zine, "Anne")["opponent"] == winner
    for name in ("Anne", loser):
        zine.ask(address(name), DRAWN)

    for report in corrections:
        correct(zine, "Anne", report)

    assert [player(zine, name)["points"] for name in ("Anne", loser)] == [100, 150]
    assert part(zine, 1)["pairings"] == part(zine, 1, 1)["pairings"]
    revised = zine.issue(address("Anne"), 1)
    assert revised.says(Message.PAIRINGS_STAY)
    assert revised.says(Message.SCORES, name="Anne", total=100)
    assert player(zine, "Anne")["opponent"] == winner
    assert all(player(zine, name)["ordered"] for name in ("Anne", loser))
    zine.play_round()
    assert [battle["ending"] for battle in part(zine, 2)["battles"]] == ["fought", "fought"]
    proved = checked(zine.home / "issues").partition("Not proved:")[0]
    assert "issue 1, that the kept pairings of dbm" in proved


def test_a_challenge_is_answered_by_the_correction(harness):
    start(harness, "Anne", "Bob")
    harness.reply(address("Anne"), WON)
    harness.play_round()
    assert harness.ask(address("Bob"), "CHALLENGE: I won").says(Message.ONLY_GM_CAN_CHANGE)
    correct(harness, "Anne", LOST)
    assert not harness.ask(address("Bob"), "STATUS").says(Message.ONLY_GM_CAN_CHANGE)


def test_a_report_goes_with_its_battle_if_the_correction_ends_the_tournament(harness):
    start(harness, "Anne", "Bob")
    for report in ("RESULT: Bob did not turn up", "RESULT: Bob did not turn up", WON):
        harness.reply(address("Anne"), report)
        harness.play_round()
    harness.ask(address("Anne"), DRAWN)
    correct(harness, "Anne", "RESULT: Bob did not turn up")
    assert part(harness, 3)["finals"][0]["winner"] == "Anne"
    harness.enrol(f"email,manager,army,ee,generals\n{address('Carl')},Carl,Goths,80,3\n", "dbm")
    anne = player(harness, "Anne")
    assert (anne["opponent"], anne["ordered"]) == ("Carl", False)
    checked(harness.home / "issues")
