"""From a mail's bytes to its orders, in any notation, quoting style and encoding."""

import random
from datetime import UTC, datetime

import pytest

from pbem.cli.read import PLAYER, lineups_in, rehearsed
from pbem.office.interpret.understanding import MAX_LINES, understand
from pbem.reading import read_mail
from tests.games.boxing.orders.mails import JAB, KID, A
from tests.games.boxing.orders.test_properties import legal, mail
from tests.reading.mails import ORDER, raw
from tests.reading.test_properties import OPENINGS, reply

NOW = datetime(2027, 1, 5, tzinfo=UTC)
STABLE = rehearsed([JAB, KID], NOW)


def read(data):
    understood = understand(read_mail(data), NOW, [STABLE], PLAYER, knows_issue=False)
    lineups = {name: tuple(values) for name, values in lineups_in(STABLE, understood).items()}
    return lineups, bool(understood.problems)


def some_lineups(dice):
    return {name: legal(dice) for name in dice.sample([JAB, KID], dice.randint(1, 2))}


def test_any_legal_line_up_is_read_back_beside_a_quoted_one():
    dice = random.Random(1)
    for _ in range(400):
        lineups, opening = some_lineups(dice), dice.choice(OPENINGS)
        order, earlier = mail(dice, lineups), mail(dice, some_lineups(dice))
        if dice.random() < 0.3:
            data = reply(dice, opening, earlier, order, marked=True)
        else:
            data = reply(dice, f"{order}\n\n{opening}\n", earlier, "", marked=dice.random() < 0.5)
        assert read(data) == (lineups, False), (order, opening, earlier)


def test_a_quoted_line_up_is_never_an_order():
    dice = random.Random(2)
    for _ in range(300):
        marked, opening = dice.random() < 0.5, dice.choice(OPENINGS)
        earlier = mail(dice, some_lineups(dice))
        data = reply(dice, f"Danke!\n\n{opening}\n", earlier, "", marked=marked)
        assert read(data) == ({}, not marked), (opening, earlier)


@pytest.mark.parametrize("form", ["{order}\n\n{flood}", "{flood}\n{order}"])
def test_an_order_at_either_end_of_a_flood_of_lines_counts_and_he_is_told(form):
    text = form.format(order=f"Jab: {ORDER}", flood="la\n" * MAX_LINES)
    assert read(raw(text)) == ({JAB: A}, True)


def test_a_flood_of_numbers_is_refused_unread():
    assert read(raw("7 " * 400_000)) == ({}, True)
