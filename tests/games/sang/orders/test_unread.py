"""A line is understood in full, or the game leaves it for the GM."""

from random import Random

import pytest

from pbem.games.contract import Certainty
from pbem.text import LANGUAGES
from tests.games.sang.field import DRAWN, WON, Field
from tests.games.sang.orders.test_claims import blank_form


def unread(text, field=None):
    findings = (field or Field.duel()).read("Anne", text)
    assert all(finding.unread <= finding.lines for finding in findings)
    understood = {number for finding in findings for number in finding.lines - finding.unread}
    return [line for n, line in enumerate(text.split("\n"), 1) if line and n not in understood]


def challenged():
    field = Field.duel()
    field.send("Bob Martin", DRAWN)
    return field


@pytest.mark.parametrize(
    "text",
    [
        WON,
        f"{WON}\n\n{WON}",
        "RESULT: I won. I lost 24 EE and 18 elements, Bob lost 42 EE (broken) and his cinc.",
        "RESULT\nBob gave up\n\tBob Martin\tAnne\nEE\t42\t24,5",
        "RÉSULTAT : adversaire absent",
        "CHALLENGE\nHe miscounted\nmy elephants.",
        "AGREED",
    ],
)
def test_a_plain_order_leaves_nothing_unread(text):
    assert unread(text, challenged()) == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_filled_form_leaves_nothing_unread(language):
    lines = [line + " 20" * line.startswith("EE") for line in blank_form(language)]
    lines[1] += " Anne"
    assert unread("\n".join(lines)) == []


@pytest.mark.parametrize(
    "line",
    [
        "RESULT: I won. Please ring me about the next issue",
        "RESULT: I won, what a day!",
        "RESULT (I think so, ask Bob): I won",
        "RESULT: I won. Das war es für mich.",
        "RESULT: I won." + " " * 2000 + "Ring me",
    ],
)
def test_chat_beside_a_report_is_unread_and_the_report_counts(line):
    text = WON.replace("RESULT: I won", line)
    [finding] = Field.duel().read("Anne", text)
    assert finding.orders and finding.certainty is Certainty.CERTAIN
    assert unread(text) == [line]


@pytest.mark.parametrize("chat", ["My address has changed.", "Das war es für mich", "It was me"])
@pytest.mark.parametrize("place", range(4))
def test_chat_between_a_reports_lines_is_unread(chat, place):
    lines = WON.split("\n")
    lines.insert(place, chat)
    assert unread("\n".join(lines)) == [chat]


def test_lines_of_which_nothing_comes_are_unread():
    assert unread(f"{WON}\nElephants: 2") == ["Elephants: 2"]
    assert unread("Bob did not turn up") == ["Bob did not turn up"]
    assert unread("CHALLENGE: there is no report") == ["CHALLENGE: there is no report"]
    assert unread(WON, Field("Anne")) == WON.split("\n")


def test_what_does_not_fit_into_a_challenges_reason_is_unread():
    more = "He miscounted. " * 20
    assert unread(f"CHALLENGE: no\n{more}\nand so on", challenged()) == [more, "and so on"]


def test_a_strange_word_is_unread_wherever_it_stands():
    chance, field = Random(12), challenged()
    form = [line + " 20" * line.startswith("EE") for line in blank_form("en")]
    form[1] += " me"
    prose = "RESULT: I won. I lost 24 EE and 18 elements, Bob lost 42 EE (broken),\n2 baggage."
    for _ in range(400):
        text = chance.choice([WON, prose, "\n".join(form), "AGREED"])
        at = chance.choice([n for n, sign in enumerate(f"{text} ") if sign.isspace()])
        word = chance.choice([" {}", ", {},", ". {}.", " ({})", " ({}, no)", "\n{}\n"])
        text = text[:at] + word.format("xylophone") + text[at:]
        assert "xylophone" in " ".join(unread(text, field)), text
