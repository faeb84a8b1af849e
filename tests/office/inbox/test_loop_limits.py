"""Machines get no answer, and those that hide what they are run dry."""

import pytest

from pbem.letter import LetterKind
from tests.harness import FIRST, GM, SECOND, UWE, typed
from tests.messages import Message


@pytest.fixture
def zine(harness):
    return harness.start()


def respond_until_quiet(zine, address, text, *, threads):
    """A holiday responder that sets no header at all. Returns how often it wrote."""
    mails = [zine.last(address)]
    for written in range(15):
        if not mails:
            return written
        zine.write(address, text(written), answers=mails[-1] if threads else None)
        zine.tick()
        mails = zine.news(address)
    raise AssertionError("the exchange goes on")


@pytest.mark.parametrize("threads", [True, False])
@pytest.mark.parametrize(
    "text",
    [
        lambda n: "Bin weg.",
        lambda n: f"Ticket {n * 'x'} opened.",
        lambda n: f"Weg!\n{typed(FIRST)}",
    ],
)
def test_the_exchange_with_a_responder_stops_by_itself(zine, text, threads):
    assert respond_until_quiet(zine, UWE, text, threads=threads) == 4
    assert len(zine.mails(GM, LetterKind.LOOP_STOPPED)) == 1


def test_the_gms_own_responder_runs_dry_too(zine):
    zine.pass_deadline()
    zine.news(GM)
    assert respond_until_quiet(zine, GM, lambda n: "Bin weg.", threads=True) <= 5
    assert zine.status()["phase"] == "draft"


def test_something_new_with_a_command_is_answered_again(zine):
    respond_until_quiet(zine, UWE, lambda n: "Bin weg.", threads=True)
    assert typed(FIRST) in zine.ask(UWE, typed(FIRST))


def test_the_same_order_in_every_round_is_answered(zine):
    for _ in range(5):
        assert typed(FIRST) in zine.ask(UWE, typed(FIRST))
        zine.play_round()


def test_beyond_thirty_replies_an_hour_orders_still_count(zine):
    for n in range(34):
        zine.reply(UWE, f"{typed(FIRST)}\n\nAttempt {n * 'i'}")
    zine.reply(UWE, typed(SECOND))
    zine.tick()
    assert len(zine.news(UWE)) == 30 and zine.order(UWE) == SECOND


@pytest.mark.parametrize(
    "header",
    [
        {"Auto_Submitted": "auto-replied"},
        {"Precedence": "bulk"},
        {"Auto_Submitted": "auto-replied", "Precedence": "bulk", "List_Id": "<a.b>"},
    ],
)
def test_automatic_mail_neither_orders_nor_is_answered(zine, header):
    zine.reply(UWE, typed(FIRST), **header)
    zine.tick()
    assert zine.news(UWE) == zine.news(GM) == [] and zine.order(UWE) is None


def test_spam_does_not_shut_a_newcomer_out(zine):
    for n in range(200):
        zine.write(f"spam{n}@example.com", f"Cheap watches, lot {n}")
    zine.write("pia@example.com", "JOIN\nManager: Pia\nBoxer: Paul Puncher")
    zine.tick()
    assert zine.ask("pia@example.com", "YES").says(Message.APPLICATION_WITH_GM)


def test_a_join_that_may_not_be_answered_reaches_the_gm(zine):
    zine.write("pia@example.com", "HELP")
    zine.write("pia@example.com", "JOIN\nManager: Pia\nBoxer: Paul Puncher")
    zine.tick()
    assert len(zine.mails("pia@example.com")) == 1
    assert "Paul Puncher" in zine.last(GM, LetterKind.PASSED_ON)


def test_a_list_that_sends_our_questions_back_runs_dry_and_orders_nothing(zine):
    """Mail with a list's headers and his code is the one automatic mail that is answered."""
    for _ in range(8):
        zine.reply(UWE, typed(FIRST), Precedence="bulk", List_Id="<a.b>")
        zine.tick()
    assert [mail.kind for mail in zine.news(UWE)] == [LetterKind.CONFIRMATION] * 3
    assert zine.order(UWE) is None
