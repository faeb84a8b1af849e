import textwrap

import pytest

from pbem.games.sang.battle import Losses
from tests.games.sang.field import Field
from tests.games.sang.orders.mails import report


@pytest.mark.parametrize(
    "text",
    [
        "RESULT: I won. I lost 24 EE and 18 elements, Bob lost 42 EE, 30 elements, 2 subs and 2 "
        "ships with baggage, and I hold 1 BUA.",
        "Nous avons joué samedi dernier au club. J'ai battu Bob. Mes pertes : 24 EE, 18 éléments "
        "et 2 bagages. Ses pertes : 42 EE, 30 éléments et son général en chef.",
        "ERGEBNIS: Ich habe gegen Bob gewonnen und 24,5 EE und 9 Elemente verloren. Bob hat 42 EE, "
        "30 Elemente, 2 Tross und einen Untergeneral verloren.",
    ],
)
def test_a_report_is_the_same_wherever_the_mail_program_wraps_it(text):
    wrapped = {textwrap.fill(text, width) for width in range(60, 81)}
    assert set(map(report, wrapped)) == {report(text)}


@pytest.mark.parametrize("below", ["bob 42 EE", "pertes de Bob : 42 EE", "42 EE for Bob"])
def test_a_line_that_happens_to_be_full_does_not_run_on(below):
    full = "me: 24 EE, 18 elements, 2 baggage, 1 sub-general, 1 allied general"
    battle = report(f"RESULT: draw\n{full}\n{below}").battle
    assert battle.a.lost == Losses(elements=18, baggage=2, subs=1, allies=1)
    assert (battle.b.ee_lost, battle.b.lost) == (42, Losses())


@pytest.mark.parametrize(
    "text",
    [
        "I won!",
        "Results like that make me weep.",
        "We play on 3 March at 7, I hope to win.",
        "Challenge accepted, Bob!",
        "Mon général est en pleine forme.",
        "Kid 77: 8 5 4 8 10 3 5 7 6 4 6 4",
        "Army: Huns\nSize in EE: 80\nGenerals in all: 3\nAllied generals: 1",
        "Agreed",
    ],
)
def test_chat_is_neither_order_nor_error(text):
    assert Field.duel().read("Anne", text) == []
