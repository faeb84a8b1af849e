"""A mail that breaks the reader is set aside, and its neighbours count."""

import signal

import pytest

from pbem.office.inbox.intake import FATAL_ATTEMPTS
from tests.faults import poison
from tests.faults.audit import audit
from tests.harness import FIRST, typed
from tests.rig import eventually


def send_poison_among_orders(league):
    before, unlucky, after, _silent = league.managers
    league.order(before)
    league.write(unlucky, f"{typed(FIRST)}\n\n{poison.POISON}", league.awaited(unlucky, "Welcome"))
    league.order(after)
    league.rounds[-1].excused.add(unlucky)
    return unlucky


@pytest.mark.thorough
def test_a_mail_that_crashes_the_reader_counts_once_the_reader_is_mended(league):
    unlucky = send_poison_among_orders(league)
    daemon = league.start_daemon(poison.crashes)
    assert unlucky in league.awaited(league.gm, "was set aside")
    assert "could not read your mail" in league.awaited(unlucky, "Receipt")
    daemon.stop()
    assert "IndexError" in league.log and typed(FIRST) not in league.log

    league.start_daemon()
    league.run("gm", "reread")
    eventually(lambda: typed(FIRST) in league.awaited(unlucky, "Receipt"), "his receipt")
    league.rounds[-1].lineups[unlucky] = FIRST
    league.run("close")
    league.finish_round()
    assert not audit(league, set_aside=1)


def test_a_mail_that_kills_the_process_is_set_aside_and_brings_no_nmr(league):
    send_poison_among_orders(league)
    league.pass_deadline(league.set_deadline())
    for _ in range(1 + FATAL_ATTEMPTS):  # once among the others, and then alone
        assert league.start("tick", hooks=[poison.kills]).wait() == -signal.SIGKILL
    league.start_daemon(poison.kills)
    assert "was set aside" in league.draft()
    league.finish_round()
    assert not audit(league, set_aside=1)
