"""The GM's commands by mail."""

import json

import pytest

from pbem.errors import Refused
from pbem.office.gm.action import find_member
from tests.harness import ERNA, FIRST, GM, OTTO, ROSTER, SECOND, UWE, typed

SECOND_GM = "gm2@example.org"


@pytest.fixture
def zine(harness):
    """A draft waits: Uwe has ordered, with press."""
    harness.start().ask(UWE, f"{typed(FIRST)}\n\nPRESS: Rude words")
    harness.pass_deadline()
    return harness


def test_approving_twice_does_nothing_and_says_so(zine):
    assert "approved" in zine.approve()
    assert "No draft is waiting" in zine.ask(GM, "Freigabe", zine.last(GM, "Draft"))
    assert sum("Issue 1" in mail.subject for mail in zine.mails(UWE)) == 1


@pytest.mark.parametrize(
    "text", ["OK, but wait", "Not OK", "ok?", "OK\nCUT 1", "EDITORIAL\nOK\nEND", "> OK"]
)
def test_ok_must_stand_alone_as_the_only_command(zine, text):
    zine.ask(GM, text)
    assert zine.status()["phase"] == "draft"


def test_ok_may_have_greetings_around_it(zine):
    zine.ask(GM, "Hallo,\n\nOk.\n\nGruß\nHans")
    assert zine.status()["issue"] == 2


def test_only_the_gm_himself_approves_and_only_in_reply_to_the_draft(zine):
    draft = zine.last(GM)
    assert "reply to the draft itself" in zine.ask(GM, "OK", zine.ask(GM, "STATUS"))
    zine.write(UWE, "OK", answers=draft)
    zine.write(GM, "OK", answers=zine.last(UWE))
    zine.reply(GM, "OK", draft, Auto_Submitted="auto-replied")
    zine.tick()
    assert zine.status()["phase"] == "draft"


def test_edits_make_one_new_draft_with_the_same_dice_and_outdate_the_old(zine):
    old = zine.last(GM)
    zine.ask(
        GM,
        "EDITORIAL\nDear readers,\n\nwhat a night.\nEND\n\nÄndern 1: Kind words\n\nReason: taste",
    )
    old_, new = [mail for mail in zine.mails(GM) if "Draft" in mail.subject]
    assert "what a night" in new and "Kind words" in new and "Rude words" not in new
    assert "outdated" in zine.ask(GM, "OK", old)
    zine.approve()
    assert zine.record(1)["dice"]["secret"] in old_ and "what a night" in zine.last(ERNA)
    log = zine.zine.store.view().entries("actions")
    assert [(entry["who"], entry["action"], entry["why"]) for entry in log] == [
        (GM, "editorial", "taste"),
        (GM, "edit", "taste"),
        (GM, "approve", ""),
    ]


def test_a_second_gm_cannot_approve_what_the_first_has_changed(harness):
    harness.configure(gms=[GM, SECOND_GM])
    harness.start().pass_deadline()
    seen = harness.last(SECOND_GM)
    harness.ask(GM, "EDITORIAL: Surprise")
    assert "outdated" in harness.ask(SECOND_GM, "OK", seen)


def test_an_accepted_late_order_is_a_ruling_and_leaves_the_draw(zine):
    def first_round():
        tx = zine.zine.read()
        results = json.loads(tx.unit.file(f"drafts/{tx.round.draft.number:06}.results.json"))
        return [
            (fight["a"], fight["b"]) for fight in results["record"]["games"]["boxen"]["fights"]
        ][:4]

    before = first_round()
    zine.ask(ERNA, typed(SECOND))
    assert "ACCEPT Erna" in zine.last(GM)
    zine.ask(GM, "ACCEPT Erna")
    assert first_round() == before
    zine.approve()
    assert zine.fought(1, "Kid 77") == SECOND and zine.order(ERNA) is None
    assert zine.manager(ERNA)["nmrs"] == 0 and "accepted a late order from Erna" in zine.last(UWE)


def test_entering_releasing_excusing_and_correcting(zine):
    zine.write(ERNA, typed(SECOND))
    zine.tick()
    zine.ask(GM, f"ENTER uwe: {typed(SECOND)}\n\nRELEASE {ERNA}\nEXCUSE Otto\nStärke Kid 77: 75,5")
    zine.approve()
    assert zine.fought(1, "Jürgen Jab") == zine.fought(1, "Kid 77") == SECOND
    assert zine.manager(OTTO)["nmrs"] == 0
    assert zine.manager(ERNA)["boxers"][0]["strength"] >= 75.5
    assert len(zine.record(1)["rulings"]) == 4


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("CUT 9", "no press item"),
        ("CUT", "missing (No.)"),
        ("REPLACE Uwe: ida@example.net", "(Name). By mail, write “REPLACE <Manager>: <Email>:"),
        ("EXCUSE Nobody", "no manager"),
        ("ENTER Erna: 1 2 3 4 5 6 7 8 9 10 11", "Kid 77"),
        ("ENTER Erna: 10 10 10 10 10 10 10 1 1 1 1 1", "reasons. The value 1 comes 5 times"),
        ("REOPEN tomorrow", "Write the deadline like this"),
        ("REOPEN 2020-01-01 10:00", "passed already"),
        ("ACCEPT Otto", "no late order"),
        ("Announce it later, please", "no command"),
    ],
)
def test_a_wrong_command_names_the_cause_and_changes_nothing(zine, command, answer):
    before = zine.zine.read().round
    assert answer in zine.ask(GM, command)
    assert zine.zine.read().round == before


def test_a_manager_is_found_by_part_of_a_double_name(harness):
    harness.enrol(ROSTER.replace("Uwe", "Hans-Uwe Müller").replace("Otto", "Hans-Otto"))
    tx = harness.zine.read()
    assert {find_member(tx, who).addresses[0] for who in ("uwe", "Mueller")} == {UWE}
    for who in ("Hans", "-"):
        with pytest.raises(Refused):
            find_member(tx, who)


def test_a_command_right_below_a_text_is_no_part_of_it(zine):
    zine.ask(GM, f"ENTER Erna: {typed(FIRST)}\nENTER Otto: {typed(SECOND)}\nEDITORIAL: Hi\nCUT 1")
    round_ = zine.zine.read().round
    assert (zine.order(OTTO), round_.editorial, round_.book.press) == (SECOND, "Hi", [])


def test_reopening_keeps_a_managers_press_within_its_limit(zine):
    zine.ask(UWE, "PRESS: " + "long " * 199)
    zine.ask(OTTO, "PRESS: Short")
    zine.gm("reopen", "2027-01-15 20:00")
    round_ = zine.zine.read().round
    assert [press.text[:4] for press in round_.late.press] == ["long"]
    assert round_.book.press[-1].text == "Short"


def test_reopening_keeps_the_dice_admits_the_late_and_is_printed(zine):
    draft = zine.last(GM)
    zine.ask(ERNA, typed(SECOND))
    zine.ask(GM, "REOPEN 2027-01-15 20:00")
    assert zine.order(ERNA) == SECOND and "15 January" in zine.last(OTTO)
    zine.ask(GM, "OK", draft)
    zine.play_round()
    assert zine.record(1)["dice"]["secret"] in draft
    assert zine.record(1)["dice"]["next_commitment"] in draft
    assert "reopened the round" in zine.last(UWE)


def test_a_pause_lets_deadlines_lapse_and_resuming_leaves_half_a_period(harness):
    harness.start().gm("pause")
    harness.pass_deadline()
    harness.clock.skip(days=10)
    harness.ask(UWE, typed(FIRST))
    assert (harness.status()["phase"], harness.order(UWE)) == ("paused", FIRST)
    harness.gm("resume")
    assert harness.status()["deadline"][:10] == "2027-02-05" and "5 February" in harness.last(ERNA)


def test_closing_by_mail_counts_as_the_deadline(harness):
    harness.start().write(GM, "CLOSE")
    harness.tick()
    assert harness.status()["phase"] == "open"
    harness.reply(GM, "CLOSE")
    harness.reply(UWE, typed(FIRST), folder="Junk")
    harness.tick()
    assert "NMR: Erna and Otto" in harness.last(GM, "Draft")


def test_announcing_and_resending(zine):
    zine.approve()
    zine.ask(GM, "RUNDMAIL: Party on Saturday\n\nRESEND 1: Erna")
    assert all("Party on Saturday" in zine.last(who, "word") for who in (UWE, ERNA, OTTO))
    assert [sum("Issue 1" in m.subject for m in zine.mails(who)) for who in (UWE, ERNA)] == [1, 2]


def test_a_replaced_manager_loses_his_seat_to_the_newcomer(zine):
    zine.approve()
    old = zine.last(OTTO)
    zine.ask(GM, "REPLACE Otto: pia@example.com: Pia")
    zine.reply(OTTO, typed(SECOND), old)
    zine.ask("pia@example.com", typed(FIRST))
    assert zine.order("pia@example.com") == FIRST
    zine.play_round()
    assert zine.last(UWE).text.count("Otto") == 1  # in the ruling


def test_a_gm_who_plays_sees_no_open_line_up_and_freezes_at_closing(harness):
    harness.configure(gm_plays=True)
    harness.start(f"{ROSTER}{GM},Hans,,Boss Baby\n")
    harness.ask(UWE, typed(SECOND))
    harness.ask(ERNA, "Was 81 or 82 better?")
    harness.ask(GM, typed(FIRST))
    assert (harness.order(UWE), harness.order(GM)) == (None, FIRST)
    assert harness.manager(UWE)["boxers"][0]["ordered"]
    assert "Was ## or ## better?" in harness.last(GM, "Mail from")
    harness.pass_deadline()
    harness.ask(GM, "REOPEN 2027-01-15 20:00")
    assert "next round" in harness.ask(GM, typed(SECOND), harness.last(GM, "Welcome"))
    assert "cannot change" in harness.ask(GM, "ACCEPT Hans", harness.last(GM, "Draft"))
    harness.play_round()
    assert harness.fought(1, "Boss Baby") == FIRST
    assert sum("Issue 1" in mail.subject for mail in harness.mails(GM)) == 1


def test_a_command_about_an_approved_issue_is_not_done_to_the_next(zine):
    draft = zine.last(GM)
    zine.approve()
    assert "approved meanwhile" in zine.ask(GM, "EXCUSE Otto\nCLOSE\nEDITORIAL: Late", draft)
    assert (zine.status()["phase"], zine.zine.read().round.editorial) == ("open", "")
    zine.ask(GM, "PARDON Otto", draft)
    assert zine.manager(OTTO)["nmrs"] == 0


def test_a_gm_who_plays_orders_and_rules_in_one_mail(harness):
    harness.start(f"{ROSTER}{GM},Hans,,Boss Baby\n")
    receipt = harness.ask(GM, f"{typed(FIRST)}\n\nENTER Uwe: {typed(SECOND)}")
    assert (harness.order(GM), harness.order(UWE)) == (FIRST, SECOND) and typed(FIRST) in receipt


def test_a_pardon_is_for_one_game(harness):
    harness.configure("games.second", rules="boxing")
    harness.enrol(f"email,manager,boxer\n{UWE},Uwe,Rudi Rundumschlag\n", "second")
    harness.start().play_round()
    assert "Uwe #boxen or Uwe #second" in harness.ask(GM, "PARDON Uwe")
    harness.ask(GM, "PARDON Uwe #second")
    assert [harness.manager(UWE, game)["nmrs"] for game in ("boxen", "second")] == [1, 0]
