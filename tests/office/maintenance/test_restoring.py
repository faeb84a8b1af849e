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
from tests.table import ERNA, FIRST, GM, OTTO, SECOND, UWE, typed

EVERYONE = (UWE, ERNA, OTTO)


def go_back(table, backup, *, disk_lost=True):
    if disk_lost:
        shutil.rmtree(table.home / "data")
    for address in (*EVERYONE, GM):
        table.news(address)
    restore(table.home, backup, lambda home: open_zine(home, table.clock))


def close_and_approve(table):
    with table.zine.transaction() as tx, actions.session(tx, GM) as session:
        session.close()
        session.approve(None)
    table.tick()


def concerns(table):
    return " ".join(table.status()["concerns"])


def test_orders_since_the_backup_count_again_and_are_not_answered_again(table):
    backup = back_up(table.start().zine, None)
    table.ask(UWE, typed(FIRST))
    table.ask(UWE, typed(SECOND))
    go_back(table, backup)
    assert table.order(UWE) is None
    with pytest.raises(Refused, match="inbox again"):
        table.gm("resume")
    table.clock.skip(weeks=3)
    table.tick()
    assert (table.order(UWE), table.status()["phase"]) == (SECOND, "paused")
    assert not any(table.news(address) for address in EVERYONE)
    [notice] = table.news(GM)
    assert "Nothing shows so far that issue 1 went out" in notice
    assert typed(FIRST) in table.ask(ERNA, typed(FIRST))
    table.ask(GM, "RESUME", notice)
    assert typed(SECOND) in table.last(UWE, "New deadline")


@pytest.mark.parametrize(("action", "welcomes"), [("SEND-HELD", 1), ("DROP-HELD", 0)])
def test_queued_mail_waits_for_the_gm(table, action, welcomes):
    table.enrol()
    go_back(table, back_up(table.zine, None))
    table.tick()
    table.gm("resume")
    assert table.status()["held_from_backup"] == 3 and "3 mails were queued" in concerns(table)
    assert "3 held mails" in table.ask(GM, action)
    assert sum("Welcome" in mail.subject for mail in table.mails(UWE)) == welcomes
    assert table.status()["outbox"]["pending"] == 0
    assert "No mail from a backup" in table.ask(GM, action)


def test_an_old_ok_and_auto_approve_approve_nothing(table):
    table.configure("schedule", auto_approve="1 hour")
    table.start()
    for address in EVERYONE:
        table.reply(address, typed(FIRST))
    table.pass_deadline()
    backup = back_up(table.zine, None)
    table.approve()
    go_back(table, backup)
    table.tick()
    table.gm("resume")
    table.clock.skip(hours=5)
    table.tick()
    assert (table.status()["issue"], table.status()["phase"]) == (1, "draft")
    assert "its dice and orders are public" in concerns(table) and not table.news(UWE)


def test_old_commands_that_step_or_send_are_listed_and_those_that_edit_are_repeated(table):
    table.start().play_round(*EVERYONE)
    backup = back_up(table.zine, None)
    table.ask(GM, f"EDITORIAL: Dear readers\n\nANNOUNCE: Hurry\n\nENTER Uwe: {typed(FIRST)}")
    table.ask(UWE, typed(SECOND))
    table.ask(GM, "CLOSE")
    lost_draft = table.last(GM, "Draft")
    go_back(table, backup)
    table.tick()
    round_ = table.zine.read().round
    assert (round_.draft, round_.editorial, table.order(UWE)) == (None, "Dear readers", SECOND)
    assert "ANNOUNCE" in concerns(table) and "CLOSE" in concerns(table) and not table.news(UWE)
    table.ask(GM, "CLOSE")
    assert "outdated" in table.ask(GM, "OK", lost_draft)


@pytest.mark.parametrize("disk_lost", [True, False])
def test_an_issue_that_went_out_can_be_made_again_with_its_results(table, disk_lost):
    backup = back_up(table.start().zine, None)
    for address in EVERYONE:
        table.ask(address, typed(FIRST))
    table.clock.skip(minutes=1)
    close_and_approve(table)
    published = table.record(1)
    table.write(UWE, f"{typed(SECOND)}\n{table.last(UWE).text.split()[-1]}")  # round 2's code
    table.tick()
    go_back(table, backup, disk_lost=disk_lost)
    assert not (table.home / "issues" / "0001.json").exists()
    assert ("are public. To keep" in concerns(table)) is not disk_lost
    table.tick()
    assert "It seems that issue 1 went out" in table.last(GM)
    assert "too late for issue 1" in table.ask(ERNA, typed(SECOND), table.last(ERNA, "Issue 1"))
    close_and_approve(table)
    assert table.record(1)["games"] == published["games"]
    assert "redone from a backup" in table.record(1)["rulings"][0]
    assert (table.order(UWE), table.order(ERNA), table.order(OTTO)) == (SECOND, SECOND, None)
    assert not table.status()["concerns"]


def test_new_dice_are_for_a_restored_round_alone_and_are_made_public(table):
    backup = back_up(table.start().zine, None)
    with pytest.raises(Refused, match="after a restore"):
        table.gm("new-dice")
    table.play_round(*EVERYONE)
    public = table.record(1)["dice"]["secret"]
    go_back(table, backup)
    table.tick()
    table.gm("new-dice")
    with pytest.raises(Refused, match="only once"):
        table.gm("new-dice")
    table.gm("resume")
    table.play_round()
    record = table.record(1)
    verify(parse_record(json.dumps(record)))
    assert (
        record["dice"]["secret"] != public and "replaced this round's dice" in record["rulings"][1]
    )
    assert record["dice"]["commitment"] in table.last(UWE, "New dice")
