"""Members write to each other."""

import pytest

from pbem.letter import LetterKind
from pbem.marks import CODE
from tests.harness import ERNA, FIRST, GM, OTTO, ROSTER, UWE, typed
from tests.messages import Message


@pytest.fixture
def zine(harness):
    return harness.start()


def got(zine, address):
    return zine.mails(address, LetterKind.MESSAGE)


def test_a_message_is_passed_on_without_codes_or_addresses_and_answered_by_reply(zine):
    code = CODE.findall(zine.last(UWE).text)[-1]
    receipt = zine.ask(UWE, f"{typed(FIRST)}\n\nAN Erna: Samstag? {UWE} {code}")
    assert receipt.says(Message.GOES_TO, name="Erna") and zine.order(UWE) == FIRST
    [message] = got(zine, ERNA)
    assert "Samstag?" in message and typed(FIRST) not in message
    assert UWE.encode() not in message.raw and code not in message.text + message.id
    for turn in range(4):
        zine.ask(ERNA, f"Ja, gern{'!' * turn}\n\nErna", got(zine, ERNA)[-1])
        assert "Samstag" not in got(zine, UWE)[-1]
        zine.ask(UWE, f"Prima{'!' * turn}", got(zine, UWE)[-1])
    assert "Ja, gern Erna" in got(zine, UWE)[0] and zine.mails(GM) == []


@pytest.mark.parametrize("answer", ["YES", "NO"])
def test_a_reply_that_holds_an_order_is_passed_on_only_after_a_yes(zine, answer):
    zine.ask(UWE, "TO Erna: Ready?")
    assert zine.ask(ERNA, typed(FIRST)).says(Message.REPLY_HOLDS_ORDER, name="Uwe")
    assert zine.order(ERNA) == FIRST and got(zine, UWE) == []
    zine.ask(ERNA, answer)
    assert [typed(FIRST) in mail for mail in got(zine, UWE)] == [True] * (answer == "YES")


def test_messages_can_be_switched_off_for_one_sender_or_for_all(zine):
    zine.ask(UWE, "TO Erna: Boo!")
    zine.ask(ERNA, "MESSAGES OFF Uwe")
    assert zine.ask(UWE, "TO Erna: Boo again!").says(Message.TAKES_NO_MESSAGES)
    zine.ask(OTTO, "TO Erna: Hello there.")
    zine.ask(ERNA, "NACHRICHTEN AUS")
    assert zine.ask(OTTO, "TO Erna: Still there?").says(Message.TAKES_NO_MESSAGES)
    zine.ask(ERNA, "MESSAGES ON")
    zine.ask(UWE, "TO Erna: Sorry.")
    assert len(got(zine, ERNA)) == 3 and got(zine, UWE) == got(zine, OTTO) == []


def test_an_unclear_name_sends_nothing(harness):
    zine = harness.start(ROSTER.replace("Erna,", "Erna Alt,").replace("Otto,", "Erna Neu,"))
    assert zine.ask(UWE, "TO Erna: Secret.").says(Message.WHICH_MEMBER)
    assert zine.ask(UWE, "TO Nobody: Secret.").says(Message.NO_SUCH_MEMBER)
    assert got(zine, ERNA) == got(zine, OTTO) == []


def test_nobody_gets_more_than_thirty_messages_an_hour(zine):
    for number in range(30):
        zine.reply(UWE, f"TO Erna: Number {number}")
    zine.tick()
    assert zine.ask(OTTO, "TO Erna: Me too.").says(Message.TOO_MANY_MESSAGES)
    assert len(got(zine, ERNA)) == 30


def test_a_held_or_automatic_reply_is_not_passed_on(zine):
    zine.ask(UWE, "TO Erna: Ready?")
    zine.reply(ERNA, "I am away.", Auto_Submitted="auto-replied")
    zine.write(ERNA, "TO Uwe: Forged.")
    zine.tick()
    assert got(zine, UWE) == []


def test_a_playing_gms_ok_to_a_friend_is_just_a_word(harness):
    zine = harness.start(f"{ROSTER}{GM},Hans,,Boss Baby\n")
    zine.pass_deadline()
    zine.ask(UWE, "TO Hans: Saturday?")
    zine.ask(GM, "OK", got(zine, GM)[0])
    assert len(got(zine, UWE)) == 1 and zine.status()["phase"] == "draft"


@pytest.mark.parametrize("opening", ["TO Erna:", "PRESS:"])
def test_he_is_told_why_a_second_paragraph_went_to_the_gm(zine, opening):
    cut = zine.ask(UWE, f"{opening} See you on Saturday.\n\nBring the dice along.")
    assert cut.says(Message.PASSED_ON) and cut.says(Message.WHERE_A_TEXT_ENDS)
    whole = zine.ask(UWE, f"Who has the dice?\n\n{opening} See you on Sunday.")
    assert not whole.says(Message.WHERE_A_TEXT_ENDS)


@pytest.mark.parametrize("opening", ["AN GM", "An den Spielleiter", "TO THE GM", "À l’arbitre"])
def test_a_message_to_the_gm_reaches_him_without_a_complaint(zine, opening):
    receipt = zine.ask(UWE, f"{opening}: Ich bin umgezogen.")
    assert receipt.says(Message.PASSED_ON) and not receipt.says(Message.NO_SUCH_MEMBER)
    assert "umgezogen" in zine.last(GM, LetterKind.PASSED_ON)
