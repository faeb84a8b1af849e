from datetime import date

import pytest

from pbem.games.boxing.orders.model import Order
from pbem.translation import Translator
from tests.games.boxing.orders.mails import JAB, KID, A, findings, game, orders, read, veterans


@pytest.mark.parametrize(
    "text",
    [
        "WIE ZULETZT",
        "Bitte wie beim letzten Mal!",
        "Aufstellung: unverändert",
        "Jürgen Jab: wie gehabt",
        "Jab auch wie zuletzt",
        "same again, please",
        "Same as last time for Jab.",
        "Comme avant, s'il te plaît",
        "comme d’habitude",
    ],
)
def test_same_again_keeps_the_line_up(text):
    state, jab = veterans()
    assert orders(findings(text, state)) == [Order.same_again(jab)]


@pytest.mark.parametrize(
    "text",
    [
        "Er hat wie zuletzt verloren.",
        "Danke, wie immer!",
        "Adresse unverändert",
        "He stayed on his feet, but lost on rounds: 6:4.",
        "Er verlor nach Runden 6:4.",
        "Runde 3: 5 Punkte waren zu wenig.",
        "Das war knapp in Runde 3: 5 Treffer",
        "Ich muss die Reifen tauschen, alle 4.",
        "Ich war im Urlaub bis 3.1.",
        "Urlaub bis gestern war wirklich schön",
        "Talent hat er ja.",
        "Talent alone wins nothing",
        "Talentfrei, der Mann",
        "Das Sparring war nützlich.",
    ],
)
def test_a_word_in_a_sentence_is_no_command(text):
    assert findings(text, veterans()[0]) == []


def test_same_again_does_not_undo_this_rounds_order():
    state, jab = veterans()
    (order,) = orders(findings("WIE ZULETZT", state, filed=[Order.line_up(jab, A)]))
    assert order.lineup == A


def test_same_again_covers_the_boxers_with_no_new_line_up():
    state, jab, kid = veterans(JAB, KID)
    found = findings("Kid: {A}\nWIE ZULETZT", state)
    assert orders(found) == [Order.line_up(kid, A), Order.same_again(jab)]
    assert orders(findings("Kid 77 wie zuletzt", state)) == [Order.same_again(kid)]


@pytest.mark.parametrize("text", ["WIE ZULETZT", "Otto Ohnmacht wie zuletzt", "Rocky: wie zuletzt"])
def test_same_again_needs_a_line_up_of_his_own(text):
    assert read(text) == ({}, True)


@pytest.mark.parametrize(
    "text",
    [
        "URLAUB BIS 3.2.2027",
        "Urlaub bis zum 03.02.27!",
        "urlaub bis 3.2.",
        "Urlaub bis Mi., 3. Februar",
        "Urlaub: bis 3/2",
        "AWAY UNTIL 2027-02-03",
        "Away until February 3rd, 2027",
        "away till the 3rd of Feb",
        "ABSENT JUSQU'AU 03/02/2027",
        "Absente jusqu’au 3 févr. inclus",
    ],
)
def test_a_holiday_ends_on_the_day_given(text):
    assert orders(findings(text)) == [Order.away(date(2027, 2, 3))]


@pytest.mark.parametrize(
    "text",
    [
        "AWAY UNTIL 3/2/2027",
        "URLAUB BIS 20.12.",
        "URLAUB BIS 3.2.2026",
        "URLAUB BIS 30.2.",
        "URLAUB BIS Ostern",
        "URLAUB BIS Februar 2027",
        "URLAUB BIS Freitag, 3.2.2027",
        "URLAUB VOM 20.1. BIS 3.2.",
        "URLAUB BIS 3.2.\nURLAUB BIS 4.2.",
        "URLAUB BIS",
    ],
)
def test_an_unclear_or_past_day_is_asked_about(text):
    (finding,) = findings(text)
    assert finding.problem and finding.tried and not finding.orders


def test_a_holiday_is_never_taken_from_the_subject():
    assert findings("", subject="Urlaub bis 3.2.2027") == []


@pytest.mark.parametrize("text", ["TALENT Max Mumm", "talent: „Max Mumm“", "Talent Max Mumm."])
def test_a_talent_is_named(text):
    assert orders(findings(text)) == [Order.talent("Max Mumm")]


@pytest.mark.parametrize(
    "text", ["TALENT", "TALENT:", "TALENT otto ohnmacht", "TALENT A\nTALENT B"]
)
def test_a_taken_or_empty_name_is_refused(text):
    (finding,) = findings(text)
    assert finding.problem and not finding.orders and not finding.tried


def test_a_talent_answers_to_his_new_name_at_once():
    state = game(JAB, "Benno Blitz")
    talent = state.managers["uwe"].boxers[1]
    talent.unnamed = True
    assert Order.line_up(talent, A) in orders(findings("TALENT Max Mumm\nMax: {A}", state))


@pytest.mark.parametrize(
    "text",
    [
        "Ich bin bis 30. Januar im Urlaub",
        "Wir sind im Urlaub, und zwar bis zum 30.1., danach gern wieder.",
        "I am away until January 30th, sorry.",
        "Je suis en vacances jusqu'au 30 janvier.",
    ],
)
def test_a_holiday_in_a_sentence_gets_the_command_and_reaches_the_gm(text):
    (finding,) = findings(text)
    assert finding.tried and not finding.orders and finding.unread == {0}
    assert orders(findings(Translator()(finding.details[-1].lines[0]))) == [
        Order.away(date(2027, 1, 30))
    ]
