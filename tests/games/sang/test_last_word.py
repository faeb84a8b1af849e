"""The GM has the last word: challenges after the issue, rulings, postponements and leavers."""

import pytest

from pbem.errors import Refused
from pbem.games.sang.state import State
from pbem.games.verify import Record, verify
from pbem.letter import LetterKind
from tests.games.sang.field import DRAWN, WON, Field, reasons, totals
from tests.harness import GM
from tests.messages import Message

BOB = "Bob Martin"
ADDRESSES = {name: f"{name.lower()}@example.net" for name in ("Anne", "Bob", "Carl", "Dora")}
ANNE = ADDRESSES["Anne"]


@pytest.fixture
def zine(harness):
    del harness.tables["games.boxen"]
    harness.configure("games.dbm", rules="200-pour-sang", rounds=3)
    rows = [f"{address},{name},Gauls,80,3" for name, address in ADDRESSES.items()]
    harness.enrol("\n".join(["email,manager,army,ee,generals", *rows]), "dbm")
    harness.tick()
    return harness


def rival(zine):
    """The name and the address of Anne's opponent in this round."""
    name = zine.manager(ANNE, "dbm")["opponent"]
    return name, ADDRESSES[name]


def report_at_the_deadline(zine):
    zine.clock.now = zine.zine.read().round.deadline
    zine.clock.skip(hours=-1)
    zine.ask(ANNE, WON)
    zine.pass_deadline()


def verify_all(zine, last):
    records = [Record(**zine.record(issue)) for issue in range(1, last + 1)]
    for previous, record in zip([None, *records], records, strict=False):
        verify(record, previous)


def test_a_challenge_after_the_issue_reaches_the_gm_who_corrects_the_table(zine):
    name, address = rival(zine)
    report_at_the_deadline(zine)
    zine.approve()
    receipt = zine.ask(address, "CHALLENGE: it was a draw")
    assert receipt.says(Message.ONLY_GM_CAN_CHANGE) and receipt.says(Message.CHALLENGED_IN_TIME)
    assert "it was a draw" in zine.last(ANNE, Message.REPORT_CHALLENGED)
    news = zine.last(GM, Message.RESULT_CHALLENGED)
    assert news.says(Message.OBJECTS, name=name, reason="it was a draw")
    assert zine.concerns().says(Message.CHALLENGES_RESULT, name=name, round=1)

    zine.ask(GM, f"VERDICT {name} round 1:\n{DRAWN}", news)
    assert all(zine.last(one).says(Message.BATTLE_RULED, round=1) for one in (ANNE, address))
    assert not zine.concerns().says(Message.CHALLENGES_RESULT)
    zine.play_round()
    assert [zine.manager(one, "dbm")["points"] for one in (ANNE, address)] == [30, 50]
    assert zine.issue(ANNE, 2).says(Message.EARLIER_BATTLES)
    verify_all(zine, 2)


@pytest.mark.parametrize("rules_at_once", [False, True])
def test_a_challenge_while_the_draft_waits_is_passed_on_and_kept(zine, rules_at_once):
    name, address = rival(zine)
    report_at_the_deadline(zine)
    zine.ask(address, "CHALLENGE: it was a draw")
    news = zine.last(GM, Message.RESULT_CHALLENGED)
    assert "it was a draw" in news and news.says(Message.CHALLENGED_IN_TIME)
    assert "it was a draw" in zine.last(ANNE, Message.REPORT_CHALLENGED)
    if rules_at_once:
        zine.gm("uphold", "Anne #1")
    zine.approve()
    assert zine.concerns().says(Message.OBJECTS, name=name) != rules_at_once
    assert zine.manager(address, "dbm")["battle"] == "unreported"


def test_a_challenge_that_is_too_late_reaches_the_gm_too(zine):
    _name, address = rival(zine)
    zine.ask(ANNE, WON)
    zine.play_round()
    assert zine.ask(address, "CHALLENGE: wrong").says(Message.CHALLENGED_TOO_LATE)
    assert zine.last(GM, Message.RESULT_CHALLENGED).says(Message.OBJECTS, reason="wrong")


def test_a_postponed_battle_scores_in_the_issue_after_its_report(zine):
    name, address = rival(zine)
    zine.ask(ANNE, "RESULT: opponent absent")
    zine.gm("postpone", "Anne")
    assert all(zine.last(one).says(Message.BATTLE_POSTPONED) for one in (ANNE, address))
    zine.play_round()
    assert [zine.manager(one, "dbm")["nmrs"] for one in (ANNE, address)] == [0, 0]
    assert zine.issue(ANNE, 1).says(Message.STILL_POSTPONED)

    asked = zine.ask(ANNE, WON)
    assert asked.says(Message.WHICH_BATTLE) and asked.says(Message.OWES_POSTPONED, name=name)
    receipt = zine.ask(ANNE, f"RESULT against {name}, round 1\n{WON}")
    assert receipt.says(Message.BATTLE_OF_ROUND, round=1, name=name)
    assert zine.last(address, Message.OPPONENTS_REPORT).says(Message.STANDS_UNLESS_CHALLENGED)
    zine.play_round()
    assert [zine.manager(one, "dbm")["points"] for one in (ANNE, address)] == [150, 100]
    assert not zine.issue(ANNE, 2).says(Message.STILL_POSTPONED)
    verify_all(zine, 2)


def test_a_postponed_battle_reported_while_a_draft_waits_scores_in_the_next_issue(zine):
    name, address = rival(zine)
    zine.gm("postpone", "Anne")
    zine.pass_deadline()
    zine.ask(ANNE, WON)
    assert zine.last(address).says(Message.BEAT, winner="Anne", loser=name)
    zine.approve()
    zine.play_round()
    assert zine.manager(ANNE, "dbm")["points"] == 150


@pytest.mark.parametrize("how", ["resigns", "remove", "erase", "resigns beside a draft"])
def test_a_player_whose_opponent_leaves_is_told(zine, how):
    name, address = rival(zine)
    if how == "resigns beside a draft":
        zine.ask(ANNE, WON)  # this report must not be taken for one of the next round
        zine.pass_deadline()
    if how.startswith("resigns"):
        zine.ask(address, "RESIGN")
        zine.ask(address, "YES")
    else:
        zine.gm(how, address)
    if how == "resigns beside a draft":
        zine.approve()
    stay = [one for one in ADDRESSES.values() if one != address]
    [told] = [one for one in stay if zine.mails(one, Message.OPPONENT_LEFT)]
    assert zine.manager(told, "dbm")["opponent"] == name
    assert zine.last(told, Message.OPPONENT_LEFT).says(Message.WALKOVER_FOR_YOU, points=150)


def test_a_ruling_brings_back_a_player_whom_an_undeserved_nmr_expelled(zine):
    for _ in range(3):
        zine.pass_deadline()
        for name in ("Bob", "Carl", "Dora"):
            zine.gm("excuse", name)
        zine.approve()
    assert zine.issue(ANNE, 3).says(Message.LAST_ISSUE)
    zine.gm("verdict", "Anne round 3", WON)
    news = zine.last(ANNE, LetterKind.GAME_NOTICE)
    assert news.says(Message.NMR_CANCELLED) and news.says(Message.BACK_IN_TOURNAMENT)
    zine.play_round()
    assert zine.status()["games"]["dbm"]["champion"] == "Anne"
    assert zine.manager(ANNE, "dbm")["opponent"]
    verify_all(zine, 4)


def scored(**settings):
    """Anne has beaten Bob, and the issue has printed it."""
    field = Field.duel(**settings)
    field.send("Anne", WON)
    field.send("Carl", DRAWN)
    field.close()
    return field


@pytest.mark.parametrize("rounds", [1, 3])
def test_a_challenge_is_never_taken_for_one_of_the_next_battle(rounds):
    field = scored(rounds=rounds)
    field.send(field.state.opponent_of(BOB), WON)
    [asked] = field.send(BOB, "CHALLENGE: wrong")
    assert "Which battle" in reasons(asked) and asked.unread
    field.send(BOB, "CHALLENGE Anne #1: wrong")
    assert "challenges the result of round 1 against Anne (issue 1)" in field.concerns()
    assert "dispute their" not in field.concerns()
    field.send(BOB, "CHALLENGE", hours_later=45)  # by now only the new report is young enough
    assert "dispute their battle of issue 2" in field.concerns()


def test_a_report_after_the_issue_is_a_challenge_that_the_gm_can_uphold():
    field = scored()
    field.send(BOB, f"RESULT against Anne\n{WON}")
    assert "According to Bob Martin: Bob Martin beat Anne" in field.concerns()
    field.rule("uphold", "Bob")
    assert [totals(field.close())[BOB], field.concerns()] == [150, ""]


def test_agreeing_withdraws_a_challenge_after_the_issue():
    field = scored()
    field.send(BOB, "CHALLENGE")
    assert field.concerns()
    field.send(BOB, "AGREED")
    assert field.concerns() == ""


def test_a_ruling_on_the_last_round_names_another_champion_but_only_until_the_next_issue():
    field = scored(rounds=1)
    assert field.state.champion == "Anne"
    field.rule("verdict", "Bob #1", WON)
    final = field.close().record["finals"][0]
    assert (final["tournament"], final["winner"]) == (1, BOB)
    field.close()
    with pytest.raises(Refused, match="no such battle"):
        field.rule("verdict", "Bob #1", DRAWN)


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize(
    ("verdict", "nmrs"), [(WON, [1, 1]), ("RESULT: opponent absent", [1, 2])], ids=["won", "absent"]
)
def test_a_ruling_cancels_just_the_nmrs_that_it_shows_to_be_undeserved(verdict, nmrs, released):
    field = Field.duel()
    field.close()
    field.close()
    if released:  # such a state does not say who got an NMR
        stored = field.state.model_dump()
        for meeting in stored["current"]["meetings"]:
            meeting.pop("nmrs", None)
        field.state = State.model_validate(stored)
    for _ in range(2):
        field.rule("verdict", "Anne, Runde 1", verdict)
    field.close(excused=set(field.state.players))
    assert [field.state.nmrs(player) for player in ("Anne", BOB)] == nmrs


def test_a_ruling_neither_repeats_nor_doubles_a_pardon():
    field = Field.duel()
    field.close()
    field.close(excused={BOB})
    other = field.state.battles_of("Anne")[1].opponent("Anne")
    field.game.pardon(field.state, "Anne")
    field.game.pardon(field.state, BOB)
    field.rule("verdict", "Anne round 2", WON)
    field.rule("verdict", "Anne round 1", "RESULT: opponent absent")
    field.close(excused=set(field.state.players))
    assert [field.state.nmrs(player) for player in ("Anne", BOB, other)] == [0, 0, 1]


def test_postponing_a_scored_battle_takes_back_its_points_and_nmrs():
    field = Field.duel()
    field.send("Anne", "RESULT: opponent absent")
    field.close()
    field.rule("postpone", "Anne round 1")
    assert field.state.nmrs(BOB) == 0
    assert totals(field.close())["Anne"] == 0


def test_one_mail_may_report_both_battles():
    field = Field.duel()
    field.rule("postpone", "Anne")
    field.close()
    other = field.state.opponent_of("Anne")
    field.send("Anne", f"RESULT against Bob\n{WON}\n\nRESULT against {other}\n{DRAWN}")
    assert totals(field.close())["Anne"] == 200


@pytest.mark.parametrize(("leaves", "winner"), [(False, BOB), (True, "Anne")])
def test_a_postponed_battle_holds_back_the_laurels_until_a_report_or_a_leaving(leaves, winner):
    field = Field.duel(rounds=1)
    field.rule("postpone", "Anne")
    assert field.close().record["finals"][0]["winner"] is None
    assert "Tournament 1 has no winner until" in field.concerns()
    if leaves:
        field.game.leave(field.state, BOB)
    else:
        field.send(BOB, f"RESULT against Anne\n{WON}")
    final = field.close().record["finals"][0]
    assert (final["tournament"], final["winner"]) == (1, winner)
