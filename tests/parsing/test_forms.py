from pbem.lines import Line
from pbem.parsing.forms import read_form

LABELS = {"boxer": ["Boxer", "Boxeur"], "stable": ["Stall", "Écurie"]}


def read(text):
    return read_form([Line(n, line) for n, line in enumerate(text.split("\n"))], LABELS)


def test_a_label_is_known_in_any_spelling_and_with_a_number():
    given = read("Hallo!\nECURIE :  Les   Gants\nBoxer 1: Jab\nboxeur2: Kid: 77\nWetter: gut")
    assert given == {"boxer": ["Jab", "Kid: 77"], "stable": ["Les Gants"]}


def test_a_field_that_is_not_filled_in_has_no_value():
    assert read("Boxer: …\nBoxer: ...\nStall:\nStall") == {"boxer": [], "stable": []}


def test_a_repeated_value_counts_once():
    assert read("Boxer: Jab\nBoxer: Kid\nBoxer: Jab")["boxer"] == ["Jab", "Kid"]
