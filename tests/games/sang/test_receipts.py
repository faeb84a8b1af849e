import pytest

from pbem.translation import Translator
from tests.games.sang.field import DRAWN, WON, Field


def receipt(field, text, hours_later=1):
    findings = field.send("Anne", text, hours_later)
    orders = [order for finding in findings for order in finding.orders.values()]
    return field.game.receipt(field.round, "Anne", orders)


def specimens(blocks, language="en"):
    lines = [line for block in blocks if block.kind == "specimen" for line in block.lines]
    return list(map(Translator(language), lines))


def kinds(blocks):
    return [block.kind for block in blocks]


def test_a_report_and_its_score_are_printed_once():
    blocks = receipt(Field.duel(), WON)
    assert specimens(blocks) == ["Anne beat Bob Martin."]
    assert [block.rows[-1][-1] for block in blocks if block.kind == "table"] == [150, 100]
    assert "stands if it is not challenged" in Translator()(blocks[-1].text)


def test_the_report_that_stands_is_shown_beside_one_that_came_too_late_to_dispute_it():
    field = Field.duel()
    field.send("Bob Martin", DRAWN)
    his, standing, *_points = specimens(receipt(field, WON, hours_later=60))
    assert (his, standing) == ("Anne beat Bob Martin.", "Anne and Bob Martin fought to a draw.")


def test_the_form_is_blank_only_while_a_report_is_owed():
    field = Field.duel()
    assert "form" in kinds(receipt(field, "Hello"))
    late = field.read("Anne", WON)[0].orders["report"]
    assert "form" not in kinds(field.game.receipt(field.round, "Anne", [late]))
    field.send("Bob Martin", DRAWN)
    for text in ("Hello", "RESULT: I nearly won", "CHALLENGE: no", WON, "AGREED"):
        assert "form" not in kinds(receipt(field, text))


@pytest.mark.parametrize(
    ("language", "opening"),
    [("de", "AN Martin Bob:"), ("en", "TO Martin Bob:"), ("fr", "À Martin Bob :")],
)
def test_a_pairing_says_how_to_write_to_the_opponent(language, opening):
    field = Field()
    [mail] = [notice for notice in field.join("Anne", "Martin, Bob") if notice.to == "Anne"]
    for blocks in (mail.body, field.game.standing(field.round, "Anne")):
        assert specimens(blocks, language)[-1].startswith(opening)
