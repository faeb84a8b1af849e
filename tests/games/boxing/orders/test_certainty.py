import pytest

from pbem.games.contract import Certainty
from tests.games.boxing.orders.mails import JAB, KID, A, findings, game, orders, typed, veterans

NUMBERED = "\n".join(f"Runde {n}: {v}" for n, v in enumerate(A, 1))
TABLE = "Runde\tPunkte\n" + "\n".join(f"{n}\t{v}" for n, v in enumerate(A, 1))


def only(text):
    (finding,) = [finding for finding in findings(text, veterans()[0]) if finding.orders]
    return finding


def unclaimed(text, found):
    claimed = {number for finding in found for number in finding.lines - finding.unread}
    return [row for n, row in enumerate(text.splitlines()) if row and n not in claimed]


@pytest.mark.parametrize(
    "text",
    [
        "{A}",
        "Hier mein Zug für Jab:\n\n{A}",
        "Boxer: Jürgen Jab\nStärke: 70\nAufstellung: {A}\nSumme: 70",
        "Jab's line-up is {A} (total 70).",
        "Voici ma répartition pour Jab : {A}",
        "Hallo Gerd, meine Aufstellung: {A}. Gruß Uwe",
        "Hallo Gerd.Hier mein Zug: {A}.Gruß Uwe",
        "J. Jab {A}",
        "Aufstellung für Ausgabe 3: {A}",
        f"Rd. {typed(range(1, 13))}\nPts {{A}}",
        NUMBERED,
        TABLE,
        "Jab\nbitte wie zuletzt",
    ],
)
def test_an_order_among_ordering_words_is_firm_and_leaves_nothing_unread(text):
    finding = only(text)
    assert (finding.certainty, unclaimed(text, [finding])) == (Certainty.FIRM, [])


@pytest.mark.parametrize(
    "above", ["Hallo Gerd,\n", "Es regnet!\nJab: ", "Es regnet. Hier mein Zug: "]
)
def test_a_greeting_or_a_finished_sentence_announces_nothing(above):
    assert only(above + "{A}").certainty is Certainty.FIRM


@pytest.mark.parametrize(
    "text",
    [
        "Rita hat mit {A} gewonnen!",
        "Le champion a joué {A}, bravo.",
        "Ich ziehe {A} zurück.",
        "Ritas Aufstellung war: {A}",
        "Rita hat mir geraten:\nJab: {A}",
        "So sah der Sieger aus.\n{A}",
        "Von hinten nach vorn: {A}",
        "ich hoffe, er geht nicht k.o.: {A}",
        "Nicht lachen: {A}",
        "Bin krank. Mein Zug:\n{A}",
        "Wie letztes Mal: {A}",
        "Mit {A} kann ich nicht verlieren",
        "Ich nehme {A}, ok?",
        "Für Ausgabe 5 dann bitte: {A}",
        "Damals hatte Otto Ohnmacht {A}, Jab nur Pech.",
        "Same again please, and this time first place!",
        "{A}. War nur Spaß.",
        "{A}, Runde 3 und 7",
        "Letztes Mal {B}, diesmal {A}",
        "Keine Zeit, Jab boxt wie zuletzt",
        "Ich bleibe wie zuletzt",
        "Ich hätte gern RUNDE 12: 8",
    ],
)
def test_an_order_amid_talk_is_doubtful_and_the_talk_is_unread(text):
    assert only(text).certainty is Certainty.DOUBTFUL
    assert unclaimed(text, findings(text, veterans()[0]))


@pytest.mark.parametrize(
    "text",
    [
        "Letztes Mal hatte ich {A}, das war schlecht.",
        "Meine alte Aufstellung:\n{A}",
        "Meine alte Aufstellung:\n" + NUMBERED,
        "Meine alte Aufstellung:\n" + TABLE,
        "Bitte nicht {A}",
        "bitte auf keinen Fall nochmal {A} verwenden",
        "Why not {A}",
        "{A} (letztes Mal)",
        "Wäre {A} erlaubt?",
        "Could you put me down for {A}?",
        "{A} war letztes Mal ein Reinfall.",
        "{A} didn't work last time.",
        "Please don't use {A}.",
        "This is not an order: {A}",
        "Surtout pas {A}",
        "Bisher: {A}",
        "Wie zuletzt?",
        "Nicht wie zuletzt",
        "Bitte nicht TAUSCHE 3 7",
    ],
)
def test_a_sentence_may_deny_its_order(text):
    assert only(text).certainty is Certainty.DENIED
    assert unclaimed(text, findings(text, veterans()[0]))


@pytest.mark.parametrize(
    "below",
    [
        "Korrektur: 3 3 9 7",
        "Ach nein, in Runde 3 lieber 2.",
        "Round 3 should be 5.",
        "Die 10 und die 3 bitte tauschen",
        "Oops, make the last one a 3.",
        "Sorry, swap rounds 3 and 7.",
    ],
)
def test_a_correction_below_a_line_up_is_left_unread(below):
    text = "{A}\n" + below
    assert unclaimed(text, findings(text)) == [below]


@pytest.mark.parametrize("text", ["Letztes Mal: {B}\nDiesmal: {A}", "{A}\nund nicht {B}"])
def test_a_denied_line_up_does_not_block_the_real_one(text):
    (finding,) = findings(text)
    assert [order.lineup for order in orders([finding])] == [A]
    assert finding.certainty is not Certainty.DENIED and len(unclaimed(text, [finding])) == 1


def test_what_announces_a_list_is_said_of_each_line_up():
    found = findings("Rita meint:\nJab: {A}\nKid: {B}", game(JAB, KID))
    assert [finding.certainty for finding in found] == [Certainty.DOUBTFUL] * 2
