import pytest

from tests.games.sang.field import WON, Field


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Einspruch! Es war ein Remis", "Es war ein Remis"),
        ("Je conteste ce rapport.", ""),
        ("I challenge this report: he miscounted", "he miscounted"),
        ("CHALLENGE\nHe miscounted\nmy elephants.\n\nCheers", "He miscounted my elephants."),
        ("CHALLENGE: no\nKid 77: 8 5 4 8 10 3 5 7 6 4 6", "no"),
    ],
)
def test_a_challenge_and_its_reason(text, reason):
    field = Field.duel()
    field.send("Bob Martin", WON)
    [finding] = field.read("Anne", text)
    assert finding.orders["challenge"].reason == reason


def test_agreeing_may_be_polite_but_has_no_reservations():
    field = Field.duel()
    field.send("Bob Martin", WON)
    assert field.read("Anne", "D'accord, merci !")[0].orders
    assert field.read("Anne", "Agreed, but only just") == []


@pytest.mark.parametrize("text", ["EIN SPRUCH des Tages", "Einspruch ist zwecklos"])
def test_a_sentence_that_begins_like_the_keyword_is_no_challenge(text):
    field = Field.duel()
    field.send("Bob Martin", WON)
    assert field.read("Anne", text) == []
