import pytest

from pbem.lines import Line, Origin
from tests.games.sang.field import DRAWN, WON, Field, reasons


def test_a_correction_in_the_quote_is_noticed_but_not_his_own_quoted_report():
    def quoted(ee):
        form = f"RESULT against Bob\nWinner: me\nMY ARMY\nEE lost: {ee}\nHIS ARMY\nEE lost: 42"
        return form, [Line(n, text, Origin.QUOTED) for n, text in enumerate(form.split("\n"))]

    field = Field.duel()
    field.send("Anne", quoted(24)[0])
    assert not field.game.misplaced(field.round, "Anne", quoted(24)[1])
    assert field.game.misplaced(field.round, "Anne", quoted(20)[1])


def signed(field, signature):
    lines = [Line(n, text, Origin.SIGNATURE) for n, text in enumerate(signature.split("\n"), 1)]
    return field.game.misplaced(field.round, "Anne", [Line(0, "Hello"), *lines])


@pytest.mark.parametrize(
    "text",
    [
        WON,
        "RESULT: Bob did not turn up",
        "J'ai gagné. J'ai perdu 24 EE, Bob a perdu 42 EE.",
        "RESULT against Bob\nWinner: me\nMY ARMY\nEE lost: 24",
        "CHALLENGE: it was a draw",
    ],
)
def test_what_is_typed_into_the_signature_is_asked_for_again(text):
    field = Field.duel()
    field.send("Bob Martin", DRAWN)
    [finding] = signed(field, f"Anne Dupont\n{text}")
    assert finding.tried and not finding.orders
    assert "in your signature" in reasons(finding)


@pytest.mark.parametrize("text", ["Winner: Paris 2019", "Victory!", "Tel: 0123 456", WON])
def test_a_motto_or_his_report_again_is_left_in_the_signature(text):
    field = Field.duel()
    field.send("Anne", WON)
    assert signed(field, f"Anne Dupont\n{text}") == []
