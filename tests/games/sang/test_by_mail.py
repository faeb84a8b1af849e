"""The game through the real office."""

import re

import pytest

from pbem.games.verify import Record, verify
from pbem.letter import LetterKind
from tests.games.sang.field import DRAWN, WON
from tests.harness import GM, compose
from tests.messages import Message

ANNE, BOB = "anne@example.net", "bob@example.net"
ROSTER = f"Email;Joueur;Armée;EE;Généraux\n{ANNE};Anne;Gaulois;80;3\n{BOB};Bob;Romains;80,0;3\n"


@pytest.fixture
def zine(harness):
    del harness.tables["games.boxen"]
    harness.configure("games.dbm", rules="200-pour-sang", rounds=3)
    harness.enrol(ROSTER, "dbm")
    harness.tick()
    return harness


def filled(mail):
    """The form as it stands in our mail."""
    form = re.search(r"(?ms)^RESULT against.*^BUAs held:", mail.text)[0]
    form = form.replace("draw):", "draw): me").replace("EE lost:", "EE lost: 24", 1)
    return form.replace("EE lost:\n", "EE lost: 42\n")


def points(zine):
    return [zine.manager(address, "dbm")["points"] for address in (ANNE, BOB)]


def test_a_round_from_the_pairing_to_the_next_form(zine):
    pairing = zine.last(ANNE, Message.YOUR_OPPONENT)
    assert pairing.says(Message.WRITE_TO_OPPONENT, name="Bob")
    receipt = zine.ask(ANNE, filled(pairing), pairing)
    assert receipt.says(Message.LOSS_PERCENT, lost=24, ee=80, percent=30)
    assert receipt.says(Message.VICTORY_POINTS, base=150, percent=30) and "150 − 30 120" in receipt
    copy = zine.last(BOB, Message.OPPONENTS_REPORT)
    assert copy.says(Message.BEAT, winner="Anne", loser="Bob")
    assert copy.says(Message.STANDS_UNLESS_CHALLENGED)

    refusal = zine.ask(ANNE, WON.replace("24 EE", "90 EE"))
    assert refusal.says(Message.LOST_TOO_MUCH, lost=90, ee=80)
    assert refusal.says(Message.SCORES, name="Anne", total=120)
    zine.pass_deadline()
    zine.approve()
    assert points(zine) == [120, 80]
    issue = zine.issue(BOB, 1)
    assert issue.says(Message.SCORES, name="Bob", total=80)
    assert issue.says(Message.YOU_MEET, round=2, rounds=3, name="Anne")
    assert issue.says(Message.WRITE_TO_OPPONENT, name="Anne")
    assert zine.ask(BOB, filled(issue)).says(Message.BEAT, winner="Bob", loser="Anne")
    assert zine.ask(BOB, "STATUS").says(Message.SCORES, name="Bob", total=120)
    verify(Record(**zine.record(1)))


def test_a_challenge_goes_to_the_gm_who_rules_by_mail(zine):
    zine.ask(ANNE, WON)
    zine.ask(BOB, "CHALLENGE: it was a draw")
    assert "it was a draw" in zine.last(ANNE, Message.REPORT_CHALLENGED)
    zine.pass_deadline()
    draft = zine.last(GM, LetterKind.DRAFT)
    assert draft.says(Message.OBJECTS, name="Bob", reason="it was a draw")
    zine.reply(GM, f"VERDICT Bob:\n{DRAWN}", draft)
    zine.tick()
    zine.approve()
    assert points(zine) == [30, 50]
    assert zine.issue(ANNE, 1).says(Message.GM_RULED, issue=1)


def test_a_dispute_outlasts_its_issue_and_a_pardon_follows_one(zine):
    zine.ask(ANNE, WON)
    zine.ask(BOB, DRAWN)
    zine.play_round()
    assert points(zine) == [0, 0]
    assert zine.manager(BOB, "dbm")["nmrs"] == 0
    zine.gm("uphold", "Anne")
    zine.play_round()
    assert points(zine) == [150, 100]
    assert zine.issue(ANNE, 2).says(Message.DISPUTES_SETTLED)
    zine.gm("pardon", "Bob")
    assert [zine.manager(address, "dbm")["nmrs"] for address in (ANNE, BOB)] == [1, 0]
    verify(Record(**zine.record(2)), Record(**zine.record(1)))


@pytest.mark.parametrize("style", ["quoted", "between", "unmarked"])
def test_a_form_filled_in_inside_the_quote_is_explained_and_spares_the_nmr(zine, style):
    pairing = zine.last(ANNE, Message.YOUR_OPPONENT)
    lines = [f"> {line}" for line in filled(pairing).splitlines()]
    if style == "between":
        lines = [line.replace(": ", ":\n") for line in lines]
    elif style == "unmarked":
        lines = ["-----Original Message-----", "From: spiel@example.org", "", filled(pairing)]
    zine.deliver(compose(ANNE, "\n".join(["Here!", "", *lines]), In_Reply_To=pairing.id))
    zine.tick()
    assert zine.last(ANNE, LetterKind.RECEIPT).says(Message.COPY_THE_FORM)
    zine.play_round()
    assert [zine.manager(address, "dbm")["nmrs"] for address in (ANNE, BOB)] == [0, 1]


@pytest.mark.parametrize("language", ["de", "en", "fr"])
def test_no_mail_of_ours_orders_anything_when_it_comes_back(zine, language):
    for address in (ANNE, BOB):
        zine.ask(address, f"LANGUAGE {language}\nHELP\nRULES\nSTATUS")
    zine.ask(BOB, "RESULT: Anne absent")
    zine.ask(ANNE, f"{WON}\nCHALLENGE")
    zine.ask(BOB, "RESULT: I won, Anne absent, 3 elephants")
    zine.pass_deadline()
    zine.gm("uphold", "Bob")
    zine.approve()
    zine.ask(BOB, WON)  # something to challenge, or to agree with
    for ours in zine.mails(ANNE):
        for part in filter(None, (ours.message.get_body((kind,)) for kind in ("plain", "html"))):
            mail = compose(ANNE, "", date=zine.clock(), In_Reply_To=zine.last(ANNE).id)
            mail.set_content(part.get_content(), subtype=part.get_content_subtype())
            zine.deliver(mail)
    zine.tick()
    tx = zine.zine.read()
    assert tx.members.at(ANNE).id not in tx.games["dbm"].book
    assert not tx.games["dbm"].book.excuses


def test_a_late_report_counts_only_if_the_gm_accepts_it(zine):
    zine.pass_deadline()
    receipt = zine.ask(ANNE, WON)
    assert receipt.says(Message.LATE_REPORT_NOT_KEPT)
    assert not receipt.says(Message.TOO_LATE)
    zine.gm("accept", "Anne")
    assert zine.last(BOB).says(Message.HAS_REPORTED, name="Anne")
    zine.approve()
    assert points(zine) == [150, 100]


def test_newcomers_join_by_mail_with_their_armies(zine):
    zine.configure(joining="open")
    form = (
        "JOIN\nManager: {}\nArmy: Huns\nSize in EE: 72,5\nGenerals in all: {}\nAllied generals: 1"
    )
    for name in ("Carl", "Dora"):
        address = f"{name.lower()}@example.net"
        zine.write(address, "JOIN")
        zine.tick()
        assert zine.ask(address, form.format(name, 5)).says(Message.WRONG_NUMBER_OF_GENERALS)
        zine.reply(address, form.format(name, 3))
        zine.tick()
    assert zine.last("carl@example.net", Message.YOUR_OPPONENT).says(Message.YOU_MEET, name="Dora")
    assert zine.manager(ANNE, "dbm")["opponent"] == "Bob"
    zine.play_round()
    verify(Record(**zine.record(1)))
