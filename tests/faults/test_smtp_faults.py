"""The outgoing server refuses, breaks off or hangs in the middle of a mailing."""

from datetime import timedelta

import pytest

from tests.faults.audit import audit
from tests.rig import eventually

thorough = pytest.mark.thorough
END_OF_MAIL = rb"\r\n\.\r\n$"


@thorough
@pytest.mark.parametrize("effect", ["cut", "hang"])
@pytest.mark.parametrize(
    "command", [rb"(?i)^EHLO", rb"^MAIL", rb"^RCPT", rb"(?i)^DATA", END_OF_MAIL]
)
def test_a_broken_connection_repeats_only_an_unconfirmed_mail(league, smtp, command, effect):
    league.approved_round()
    league.configure("smtp", timeout="3 seconds")
    fault = smtp.plan(command, effect, skip=0 if b"EHLO" in command else 3)
    league.start_daemon()
    league.await_issue()
    assert fault.struck.is_set()
    # An answer that is cut off after its "250" has still confirmed the mail.
    assert audit(league).total() == (1 if (command, effect) == (END_OF_MAIL, "hang") else 0)


def test_421_pauses_the_mailing_450_defers_one_mail_and_550_fails_one(league, smtp):
    league.approved_round()
    busy, refused, *_, last = league.readers
    for _ in range(2):  # the second meets the prompt retry on a new connection
        smtp.plan(rb"^MAIL", b"421 4.3.2 Shutting down", skip=3)
    smtp.plan(busy.encode() + b">\r\n$", b"450 4.2.1 Try later")
    smtp.plan(refused.encode() + b">\r\n$", b"550 5.1.1 User unknown")
    daemon = league.start_daemon()
    league.awaited(last, "Issue 1")
    assert "takes no mail at present (421 4.3.2 Shutting down)" in league.log
    deliveries = {
        mail["to"]: (mail["result"], mail["reason"]) for mail in league.status()["undelivered"]
    }
    assert deliveries[refused] == ("failed", "550 5.1.1 User unknown")

    daemon.set_clock(timedelta(minutes=2))
    league.await_issue()
    assert f"Mail to {busy} deferred: 450 4.2.1 Try later" in league.log
    assert not audit(league, unreachable=[refused])


@thorough
@pytest.mark.parametrize("answer", [b"450 4.2.1 Try later", b"550 5.1.1 User unknown"])
def test_a_manager_who_could_not_be_told_the_deadline_gets_no_nmr(league, smtp, answer):
    silent = league.all_but_one_order()
    fault = smtp.plan(silent.encode() + b">\r\n$", answer)
    league.pass_deadline(league.set_deadline())
    assert fault.struck.is_set()
    league.rounds[-1].excused.add(silent)
    league.start_daemon()
    assert "named the deadline in time" in league.draft()
    league.finish_round()
    assert not audit(league)


@thorough
def test_receipts_and_the_draft_wait_while_smtp_is_down(league, smtp):
    league.all_but_one_order()
    league.pass_deadline(league.set_deadline())
    smtp.down = True
    league.start_daemon()
    eventually(lambda: league.status()["phase"] == "draft", "the draft")
    assert f"127.0.0.1:{smtp.port}" in eventually(
        lambda: league.status()["errors"]["smtp"], "the error"
    )
    smtp.down = False
    league.finish_round()
    assert not audit(league)
