"""What a restored zine does with the mail since its backup. Its station runs on, as a daemon's."""

import json
import shutil

import pytest

from pbem.app import open_zine
from pbem.errors import Refused
from pbem.games.verify import parse_record, verify
from pbem.office.gm import actions
from pbem.office.maintenance.backups import back_up
from pbem.office.maintenance.restore import restore
from tests.harness import ERNA, FIRST, GM, OTTO, SECOND, UWE, typed

EVERYONE = (UWE, ERNA, OTTO)


def go_back(harness, backup, *, disk_lost=True):
    if disk_lost:
        shutil.rmtree(harness.home / "data")
    for address in (*EVERYONE, GM):
        harness.news(address)
    restore(harness.home, backup, lambda home: open_zine(home, harness.clock))


def close_and_approve(harness):
    with harness.zine.transaction() as tx, actions.session(tx, GM) as session:
        session.close()
        session.approve(None)
    harness.tick()


def concerns(harness):
    return " ".join(harness.status()["concerns"])


def test_orders_since_the_backup_count_again_and_are_not_answered_again(harness):
    backup = back_up(harness.start().zine, None)
    harness.ask(UWE, typed(FIRST))
    harness.ask(UWE, typed(SECOND))
    go_back(harness, backup)
    assert harness.order(UWE) is None
    with pytest.raises(Refused, match="inbox again"):
        harness.gm("resume")
    harness.clock.skip(weeks=3)
    harness.tick()
    assert (harness.order(UWE), harness.status()["phase"]) == (SECOND, "paused")
    assert not any(harness.news(address) for address in EVERYONE)
    [notice] = harness.news(GM)
    assert "Nothing shows so far that issue 1 went out" in notice
    assert typed(FIRST) in harness.ask(ERNA, typed(FIRST))
    harness.ask(GM, "RESUME", notice)
    assert typed(SECOND) in harness.last(UWE, "New deadline")


@pytest.mark.parametrize(("action", "welcomes"), [("SEND-HELD", 1), ("DROP-HELD", 0)])
def test_queued_mail_waits_for_the_gm(harness, action, welcomes):
    harness.enrol()
    go_back(harness, back_up(harness.zine, None))
    harness.tick()
    harness.gm("resume")
    assert harness.status()["held_from_backup"] == 3 and "3 mails were queued" in concerns(harness)
    assert "3 held mails" in harness.ask(GM, action)
    assert sum("Welcome" in mail.subject for mail in harness.mails(UWE)) == welcomes
    assert harness.status()["outbox"]["pending"] == 0
    assert "No mail from a backup" in harness.ask(GM, action)


def test_an_old_ok_and_auto_approve_approve_nothing(harness):
    harness.configure("schedule", auto_approve="1 hour")
    harness.start()
    for address in EVERYONE:
        harness.reply(address, typed(FIRST))
    harness.pass_deadline()
    backup = back_up(harness.zine, None)
    harness.approve()
    go_back(harness, backup)
    harness.tick()
    harness.gm("resume")
    harness.clock.skip(hours=5)
    harness.tick()
    assert (harness.status()["issue"], harness.status()["phase"]) == (1, "draft")
    assert "its dice and orders are public" in concerns(harness) and not harness.news(UWE)


def test_old_commands_that_step_or_send_are_listed_and_those_that_edit_are_repeated(harness):
    harness.start().play_round(*EVERYONE)
    backup = back_up(harness.zine, None)
    harness.ask(GM, f"EDITORIAL: Dear readers\n\nANNOUNCE: Hurry\n\nENTER Uwe: {typed(FIRST)}")
    harness.ask(UWE, typed(SECOND))
    harness.ask(GM, "CLOSE")
    lost_draft = harness.last(GM, "Draft")
    go_back(harness, backup)
    harness.tick()
    round_ = harness.zine.read().round
    assert (round_.draft, round_.editorial, harness.order(UWE)) == (None, "Dear readers", SECOND)
    assert (
        "ANNOUNCE" in concerns(harness) and "CLOSE" in concerns(harness) and not harness.news(UWE)
    )
    harness.ask(GM, "CLOSE")
    assert "outdated" in harness.ask(GM, "OK", lost_draft)


@pytest.mark.parametrize("disk_lost", [True, False])
def test_an_issue_that_went_out_can_be_made_again_with_its_results(harness, disk_lost):
    backup = back_up(harness.start().zine, None)
    for address in EVERYONE:
        harness.ask(address, typed(FIRST))
    harness.clock.skip(minutes=1)
    close_and_approve(harness)
    published = harness.record(1)
    harness.write(UWE, f"{typed(SECOND)}\n{harness.last(UWE).text.split()[-1]}")  # round 2's code
    harness.tick()
    go_back(harness, backup, disk_lost=disk_lost)
    assert not (harness.home / "issues" / "0001.json").exists()
    assert ("are public. To keep" in concerns(harness)) is not disk_lost
    harness.tick()
    assert "It seems that issue 1 went out" in harness.last(GM)
    assert "too late for issue 1" in harness.ask(ERNA, typed(SECOND), harness.last(ERNA, "Issue 1"))
    close_and_approve(harness)
    assert harness.record(1)["games"] == published["games"]
    assert "redone from a backup" in harness.record(1)["rulings"][0]
    assert (harness.order(UWE), harness.order(ERNA), harness.order(OTTO)) == (SECOND, SECOND, None)
    assert not harness.status()["concerns"]


def test_new_dice_are_for_a_restored_round_alone_and_are_made_public(harness):
    backup = back_up(harness.start().zine, None)
    with pytest.raises(Refused, match="after a restore"):
        harness.gm("new-dice")
    harness.play_round(*EVERYONE)
    public = harness.record(1)["dice"]["secret"]
    go_back(harness, backup)
    harness.tick()
    harness.gm("new-dice")
    with pytest.raises(Refused, match="only once"):
        harness.gm("new-dice")
    harness.gm("resume")
    harness.play_round()
    record = harness.record(1)
    verify(parse_record(json.dumps(record)))
    assert (
        record["dice"]["secret"] != public and "replaced this round's dice" in record["rulings"][1]
    )
    assert record["dice"]["commitment"] in harness.last(UWE, "New dice")
