"""Long work shows where it stands on a terminal, and nothing in a pipe."""

import re
from dataclasses import replace

from pbem.app import App
from tests.setup.shell import pbem, terminal
from tests.table import FIRST, UWE, typed


def test_reading_and_sending_count_their_mails(table):
    table.start()
    for _ in range(3):
        table.reply(UWE, typed(FIRST))
    steps = []
    app = App(replace(table.zine, progress=lambda *step: steps.append(step)))
    app.tick()
    app.close()
    assert steps == [("Reading mail", 3, 3), *(("Sending mail", n, 3) for n in (1, 2, 3))]


def test_a_terminal_sees_the_count_and_cron_sees_nothing(table):
    table.configure("schedule", first_deadline="2099-01-09 20:00")
    table.enrol()
    with terminal(table.home, "tick") as shown:
        assert shown.finish() == 0
    assert "Sending mail" in shown.screen and re.search(r"(\d) of \1", shown.screen)
    table.enrol("email,manager,boxer\npia@example.com,Pia,Paul")
    done = pbem(table.home, "tick")
    assert table.mails("pia@example.com") and not done.stdout + done.stderr
