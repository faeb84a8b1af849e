"""Long work shows where it stands on a terminal, and nothing in a pipe."""

import re
from dataclasses import replace

import pytest

from tests.harness import FIRST, UWE, typed
from tests.setup.shell import pbem, terminal


def test_reading_and_sending_count_their_mails(harness):
    harness.start()
    for _ in range(3):
        harness.reply(UWE, typed(FIRST))
    steps = []
    app = harness.app_for(replace(harness.zine, progress=lambda *step: steps.append(step)))
    app.tick()
    app.close()
    assert steps == [("Reading mail", 3, 3), *(("Sending mail", n, 3) for n in (1, 2, 3))]


@pytest.mark.servers
def test_a_terminal_sees_the_count_and_cron_sees_nothing(harness):
    harness.configure("schedule", first_deadline="2099-01-09 20:00")
    harness.enrol()
    with terminal(harness.home, "tick") as shown:
        assert shown.finish() == 0
    assert "Sending mail" in shown.screen and re.search(r"(\d) of \1", shown.screen)
    harness.enrol("email,manager,boxer\npia@example.com,Pia,Paul")
    done = pbem(harness.home, "tick")
    assert harness.mails("pia@example.com") and not done.stdout + done.stderr
