import pytest

from pbem.games.roster_values import whole_number, whole_or_half


@pytest.mark.parametrize("text", ["72.5", "72,50", " 72½", "72 ½", "72  1/2", "72.500"])
def test_a_half_in_every_spelling(text):
    assert (whole_or_half(text), whole_number(text)) == (72.5, None)


@pytest.mark.parametrize("text", ["72", " 72 ", "72.0", "72,00"])
def test_a_whole_number_as_a_spreadsheet_writes_it(text):
    assert whole_or_half(text) == whole_number(text) == 72


@pytest.mark.parametrize("text", ["", "-1", "72.25", "1.000", "1,500", "1e3", "٧٢", "9" * 6])
def test_anything_doubtful_is_no_number(text):
    assert whole_or_half(text) is whole_number(text) is None
