import pytest

from pbem.document import Table
from pbem.games.boxing.odds import chance
from pbem.games.boxing.state import Placed
from pbem.translation import Translator
from tests.games.boxing.orders.mails import JAB, A, B, findings, game, orders, read, veterans


def after_a_tournament(*lineups):
    state = game()
    state.last_table = [
        Placed(place=n, boxer=f"Boxer {n}", gm_boxer=False, lineup=lineup)
        for n, lineup in enumerate(lineups, 1)
    ]
    return state


def tables(found):
    return [block for finding in found for block in finding.details if isinstance(block, Table)]


@pytest.mark.parametrize(
    "text",
    [
        "SPARRING {A}",
        "sparring Jab: {A}",
        "Sparring Otto Ohnmacht {A}",
        "SPARRING\n{A}",
        "Sparring:\n\nJürgen Jab\n{A}",
        "SPARRING\n{A}\n{B}",
        "SPARRING {A}\noder {B}",
        "Bitte Sparring mit {A}",
        "{A} (Sparring)",
        "Sparring gegen das ganze Feld\n{A}",
        "SPARRING 8 5 4 8 10 3 5 7 6 4 6",
        "SPARRING",
    ],
)
def test_sparring_is_answered_and_is_neither_order_nor_problem(text):
    found = findings(text)
    assert found
    assert all(f.details and not f.orders and not f.problem for f in found)


def test_the_subject_may_ask_for_sparring():
    assert read("Hallo,\n{A}\noder\n{B}", subject="Sparring") == ({}, False)


@pytest.mark.parametrize(
    "text", ["SPARRING {B}\nJab: {A}", "{A}\nSPARRING {B}", "SPARRING\n{B}\nAufstellung: {A}"]
)
def test_an_order_beside_sparring_counts(text):
    assert read(text) == ({JAB: A}, False)


def test_the_odds_are_exact_and_have_a_mean():
    (table,) = tables(findings("SPARRING {A}", after_a_tournament(B, A)))
    odds = [chance(A, B), 0.5, (chance(A, B) + 0.5) / 2]
    assert [Translator()(row[-1]) for row in table.rows] == [f"{float(p):.1%}" for p in odds]


def test_a_large_field_and_many_bouts_are_kept_short():
    found = tables(findings("SPARRING {A}\n" * 9, after_a_tournament(*[B] * 64)))
    assert [len(table.rows) for table in found] == [17] * 3


def test_the_gm_can_switch_it_off():
    (finding,) = findings("SPARRING {A}", after_a_tournament(B), sparring=False)
    assert "switched" in finding.details[0].text.id
    assert not tables([finding]) and not finding.orders


def test_a_keyword_below_sparring_is_an_order():
    found = findings("SPARRING\n{A}\nWIE ZULETZT", veterans()[0])
    assert [order.kind for order in orders(found)] == ["same"]


@pytest.mark.parametrize("text", ["SPARRING {A}", "Sparring:\n{A}", "{A} (Sparring)"])
def test_sparring_is_nothing_for_the_gm_to_read(text):
    [finding] = findings(text)
    assert finding.lines and not finding.unread
