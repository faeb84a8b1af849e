import pytest

from pbem.lines import Line, Origin
from pbem.parsing.keywords import Keywords, passage, prose

TABLE = {
    "press": ("presse", "press", "presse"),
    "withdraw": ("presse zurück", "withdraw press", "retirer la presse"),
}
KEYWORDS = Keywords(TABLE)


@pytest.mark.parametrize("line", ["PRESS: Hello", "*Press:* Hello", "„press : Hello"])
def test_a_keyword_is_found_in_any_case_and_decoration(line):
    found = KEYWORDS.find(line)
    assert (found.name, found.language, found.rest, found.colon) == ("press", "en", "Hello", True)


@pytest.mark.parametrize("line", ["Presse zurück", "PRESSE ZURUECK", "--- Presse zuruck ---"])
def test_the_longest_keyword_wins(line):
    assert KEYWORDS.find(line).name == "withdraw"


@pytest.mark.parametrize("line", ["The press", "Pressure", "press@example.org", "Presse-Ball", ""])
def test_other_words_are_no_keyword(line):
    assert KEYWORDS.find(line) is None


def test_a_word_of_two_languages_tells_neither():
    assert KEYWORDS.find("Presse").language is None


def test_capitals_or_a_colon_mark_a_command():
    lines = ["PRESS on", "press: on", "Press on"]
    assert [KEYWORDS.find(line).emphatic for line in lines] == [True, True, False]


def test_leading_leaves_the_line_as_it_was_typed():
    assert KEYWORDS.leading("Press! *now*").rest == "! *now*"
    assert KEYWORDS.leading("*Press*") is None


def test_a_space_may_be_left_out_but_not_added():
    for line in ("Pressezurück", "Presse-zurück", "Presse - zurück", "Presse zu-rück"):
        assert KEYWORDS.find(line).name == "withdraw"
    assert KEYWORDS.find("Pres se") is None
    assert KEYWORDS.find("Presse zu rück").name == "press"


def test_a_passage_ends_at_its_paragraph_at_end_or_at_a_quote():
    def taken(lines, to_paragraph_end):
        return [line.text for line in passage(lines, 0, to_paragraph_end=to_paragraph_end)]

    lines = [Line(n, text) for n, text in enumerate(["PRESS", "a", "", "b", "ENDE", "c"])]
    assert taken(lines, True) == ["a"]
    assert taken(lines, False) == ["a", "", "b", "ENDE"]
    assert taken([*lines[:2], Line(2, "old", Origin.QUOTED), *lines[3:]], False) == ["a"]


def test_prose_loses_codes_and_surplus_space():
    assert prose(["", " a  b PB-BCDFGHJKLMNPQRST", "", "", "c"]) == "a b\n\nc"
