import pytest

from pbem.games.boxing.orders.model import Order, edited
from pbem.games.contract import Certainty
from pbem.translation import Translator
from tests.games.boxing.orders.mails import JAB, KID, A, B, findings, game, orders, veterans


def changed(lineup, **rounds):
    return tuple(rounds.get(f"r{n}", value) for n, value in enumerate(lineup, 1))


def results(found):
    """The orders, less the commands that made them."""
    return [order.model_copy(update={"edits": ()}) for order in orders(found)]


SWAPPED = changed(B, r3=3, r7=9)


@pytest.mark.parametrize(
    ("text", "lineup"),
    [
        ("TAUSCHE 3 7", SWAPPED),
        ("swap rounds 3 and 7, please", SWAPPED),
        ("Bitte tausche Runde 3 mit Runde 7.", SWAPPED),
        ("Jab : ÉCHANGE 3 et 7", SWAPPED),
        ("RUNDE 12: 8", changed(B, r12=8)),
        ("wie zuletzt, Runde 12:8", changed(B, r12=8)),
        ("WIE ZULETZT RUNDE 12:8", changed(B, r12=8)),
        ("Reprise 12 : 8", changed(B, r12=8)),
        ("WIE ZULETZT\nRUNDE 12: 8", changed(B, r12=8)),
        ("WIE ZULETZT:\nRUNDE 12: 8", changed(B, r12=8)),
        ("SAME AGAIN, but ROUND 12: 8", changed(B, r12=8)),
        ("WIE ZULETZT RUNDE 12: 8 RUNDE 1: 4", changed(B, r12=8, r1=4)),
        ("Runde 12: 7\nRunde 1: 4\nRunde 2: 4", changed(B, r12=7, r1=4, r2=4)),
        ("TAUSCHE 3 7\nTAUSCHE 7 10\nRUNDE 12: 8", changed(B, r3=3, r7=1, r10=9, r12=8)),
        ("{A}\nTAUSCHE 1 2", changed(A, r1=5, r2=8)),
    ],
)
def test_a_command_changes_the_standing_line_up(text, lineup):
    state, jab = veterans()
    (finding,) = findings(text, state)
    assert results([finding]) == [Order.line_up(jab, lineup)]
    (order,) = orders([finding])
    assert order.edits == () if "{A}" in text else edited(B, order.edits) == lineup
    assert (finding.certainty, finding.unread) == (Certainty.FIRM, set())
    assert len(finding.lines) == len(text.splitlines())


def test_this_rounds_order_is_what_stands():
    state, jab = veterans()
    found = findings("TAUSCHE 1 2", state, filed=[Order.line_up(jab, A)])
    assert results(found) == [Order.line_up(jab, changed(A, r1=5, r2=8))]


@pytest.mark.parametrize(
    "text",
    [
        "Jab: TAUSCHE 3 7\nKid 77: RUNDE 12: 8",
        "Jab\nWIE ZULETZT\nTAUSCHE 3 7\n\nKid 77\nWIE ZULETZT\nRUNDE 12: 8",
        "TAUSCHE 3 7 für Jab, RUNDE 12: 8 für Kid",
    ],
)
def test_each_command_finds_its_boxer(text):
    state, jab, kid = veterans(JAB, KID)
    wanted = [Order.line_up(jab, SWAPPED), Order.line_up(kid, changed(B, r12=8))]
    assert results(findings(text, state)) == wanted


@pytest.mark.parametrize(
    ("text", "state", "why"),
    [
        ("RUNDE 12: 10", veterans()[0], "add up to 71"),
        ("RUNDE 12: 3", veterans()[0], "comes 4 times"),
        ("TAUSCHE 3 13", veterans()[0], "no round 13"),
        ("RUNDE 12: 8\nRUNDE 12: 7", veterans()[0], "more than once"),
        ("Runde 1: 2\nRunde 2: 2\nRunde 3: 2\nRunde 4: 1", veterans()[0], "8 of the twelve"),
        ("TAUSCHE 3 7", game(), "no line-up yet"),
        ("TAUSCHE 3 7", veterans(JAB, KID)[0], "Which boxer"),
        ("Otto Ohnmacht: TAUSCHE 3 7", veterans()[0], "another manager's"),
    ],
)
def test_a_change_that_cannot_be_made_is_a_try(text, state, why):
    (finding,) = findings(text, state)
    assert finding.tried and not finding.orders and why in Translator()(finding.problem)


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("wie letztes Mal, nur Runde 12 eine 9", "ROUND 12: 9"),
        ("Same again, but a 9 in round 12.", "ROUND 12: 9"),
        ("WIE ZULETZT\nnur in der 12. Runde eine 9", "ROUND 12: 9"),
        ("Bitte Runde 3 auf 5 ändern.", "ROUND 3: 5"),
        ("bitte die dritte und siebte Runde vertauschen", "SWAP 3 7"),
        ("Peux-tu échanger les reprises 2 et 5 ?", "SWAP 2 5"),
        ("Runde 3: wie zuletzt", "SWAP 3 7"),
        ("TAUSCHE 3", "SWAP 3 7"),
        ("Runde 12: 8,5", "SWAP 3 7"),
    ],
)
def test_looser_wording_is_shown_the_command_and_reaches_the_gm(text, command):
    (finding,) = findings(text, veterans()[0])
    assert finding.tried and not finding.orders and max(finding.lines) in finding.unread
    assert Translator()(finding.details[-1].lines[0]) == command


@pytest.mark.parametrize("language", ["de", "en", "fr"])
def test_the_command_that_is_shown_works(language):
    state, _jab, kid = veterans(JAB, KID)
    (asked,) = findings("Kid wie letztes Mal, nur Runde 12 eine 8", state)
    command = Translator(language)(asked.details[-1].lines[0])
    assert results(findings(command, state)) == [Order.line_up(kid, changed(B, r12=8))]
