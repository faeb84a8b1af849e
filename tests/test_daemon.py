"""When the daemon polls and sends. The interval is an hour, so it explains no run by accident."""

import time
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from threading import Event, Thread

import pytest
import time_machine

from pbem import daemon
from pbem.app import App
from pbem.errors import PbemError
from pbem.rendering.templates import TemplateFault
from tests.rig import eventually
from tests.table import FIRST, GM, UWE, typed


@contextmanager
def running(home, clock, on_settings=lambda zine: None, check_every=0.05):
    """The daemon in a thread, from the moment when it has read its settings."""
    stop, started = Event(), Event()

    def follow(zine):
        on_settings(zine)
        started.set()

    thread = Thread(target=daemon.run, args=(home, stop, follow, clock, check_every))
    thread.start()
    try:
        eventually(started.is_set, "the daemon")
        yield
    finally:
        stop.set()
        thread.join()


class Work:
    """Stands in for polling or sending. Each run does the next step, if one is left."""

    def __init__(self, *steps):
        self.steps, self.runs = list(steps), []

    def __call__(self):
        self.runs.append(time.monotonic())
        return self.steps.pop(0)() if self.steps else None

    def wait_for(self, count):
        eventually(lambda: len(self.runs) >= count, f"run {count}")


def failing(error):
    def step():
        raise error

    return step


@pytest.fixture
def table(table):
    table.configure("imap", poll_every="1 hour")
    return table


@pytest.fixture
def jobs_with(table, monkeypatch):
    """The jobs, with stand-ins for their work and without IDLE."""
    monkeypatch.setattr(daemon.Watcher, "start", lambda self: None)

    def start(poll=None, send=None):
        app = App(table.zine)
        app.poller.poll, app.send = poll or Work(), send or Work()
        return closing(daemon.Jobs(app))

    return start


def has_mail(table, address, subject):
    return lambda: any(subject in mail.subject for mail in table.mails(address))


def test_the_interval_job_polls_and_sends(table, jobs_with):
    table.configure("imap", poll_every="1 second")
    with jobs_with(poll := Work(), send := Work()):
        poll.wait_for(3)
        send.wait_for(3)


def test_a_date_job_runs_the_work_at_the_time_that_it_named(table, jobs_with):
    with jobs_with(poll := Work(lambda: table.clock() + timedelta(seconds=0.5))):
        poll.wait_for(2)
    assert poll.runs[1] - poll.runs[0] >= 0.49


def test_nothing_runs_without_a_cause(table, jobs_with):
    overdue, far_off = Work(table.clock), Work(lambda: table.clock() + timedelta(days=1))
    with jobs_with(overdue, far_off) as jobs:
        overdue.wait_for(1)
        far_off.wait_for(1)
        jobs.check_store()
        jobs.check_clock(1)
        time.sleep(5 * daemon.REST)
    assert (len(overdue.runs), len(far_off.runs)) == (1, 1)


def test_commits_during_a_run_cause_one_more_run(table, jobs_with):
    committed = Event()
    with jobs_with(poll := Work(), send := Work(lambda: committed.wait() and None)):
        send.wait_for(1)
        poll.wait_for(1)
        table.enrol()
        poll.wait_for(2)  # so polling does not wait for sending
        assert len(send.runs) == 1
        committed.set()
        send.wait_for(2)


def test_a_failure_is_logged_once_and_retried_after_a_growing_pause(
    table, jobs_with, monkeypatch, caplog
):
    monkeypatch.setattr(daemon, "FIRST_PAUSE", 0.3)
    caplog.set_level("INFO", "pbem")
    down = failing(PbemError("The server is down."))
    with jobs_with(send=(send := Work(down, down))):
        send.wait_for(1)
        table.enrol()  # a commit does not cut the pause short
        send.wait_for(3)
    assert send.runs[1] - send.runs[0] >= 0.3 and send.runs[2] - send.runs[1] >= 0.6
    assert caplog.messages[1:] == ["The server is down.", "It works again."]


def test_a_faulty_template_does_not_delay_other_mail(table, jobs_with, monkeypatch):
    monkeypatch.setattr(daemon, "FIRST_PAUSE", 3600)
    monkeypatch.setattr(daemon, "LONGEST_PAUSE", 3600)
    with jobs_with(send=(send := Work(failing(TemplateFault(table.home, 1, "broken"))))):
        send.wait_for(1)
        table.enrol()
        send.wait_for(2)


def test_closing_waits_for_the_run_in_hand_even_if_that_schedules_another(table, jobs_with):
    finished = Event()

    def slow():
        eventually(lambda: started and started[0].app.stopping.is_set(), "the closing")
        time.sleep(0.2)
        finished.set()
        return table.clock() + timedelta(seconds=0.01)

    started = []
    with jobs_with(send=(send := Work(slow))) as jobs:
        started.append(jobs)
        send.wait_for(1)
    assert finished.is_set() and len(send.runs) == 1


@pytest.mark.parametrize("days", [-365, 36500])
def test_the_interval_goes_on_after_the_computers_clock_has_jumped(table, jobs_with, days):
    table.clock = lambda: datetime.now(UTC)
    table.configure("imap", poll_every="1 second")
    with jobs_with(poll := Work()) as jobs:
        poll.wait_for(1)
        with time_machine.travel(table.clock() + timedelta(days=days)):
            jobs.check_clock(1)
            poll.wait_for(len(poll.runs) + 3)


def test_new_mail_is_answered_without_waiting_for_any_interval(table):
    table.start()
    with running(table.home, table.clock, check_every=3600):
        for count in (2, 3):
            table.reply(UWE, typed(FIRST))
            eventually(lambda count=count: len(table.mails(UWE)) == count, "the receipt")
    assert table.order(UWE) == FIRST


def test_a_commit_from_outside_and_a_clock_put_forward_are_noticed(table):
    with running(table.home, table.clock):
        eventually(table.zine.store.revision, "the first poll")
        table.enrol()
        eventually(has_mail(table, UWE, "Welcome"), "the welcome")
        table.clock.skip(days=15)
        eventually(has_mail(table, GM, "Draft"), "the draft")


def test_good_settings_take_effect_and_bad_ones_do_not(table, caplog):
    titles = []
    with running(table.home, table.clock, lambda zine: titles.append(zine.settings.zine.title)):
        table.configure(title="Ringecho")
        eventually(lambda: "Ringecho" in titles, "the new title")
        (table.home / "pbem.toml").write_text("[zine]\ntitel = 'Gong'\n")
        eventually(lambda: "zine.titel" in caplog.text, "the message")
        table.enrol()
        eventually(has_mail(table, UWE, "Ringecho"), "the welcome")
    assert "The old settings stay." in caplog.text and titles[-1] == "Ringecho"
