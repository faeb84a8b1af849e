import math

import pytest

from pbem.parsing.numbers import CARDINALS, ORDINALS, ROMAN, value_of


@pytest.mark.parametrize("text", ["7.5", "7,5", "7,50", "7½", "7 ½", "7 1/2"])
def test_a_half_is_read_however_it_is_written(text):
    assert value_of(text) == 7.5


def test_whole_numbers_and_a_half_alone():
    assert [value_of(text) for text in ("0", "012", "½")] == [0, 12, 0.5]


def test_an_endless_row_of_digits_is_finite():
    assert math.isfinite(value_of("9" * 5000))


def test_number_words_count_to_twelve_in_each_language():
    assert [CARDINALS[word] for word in ("zwolf", "twelve", "douze")] == [12] * 3
    assert [ORDINALS[word] for word in ("zwolften", "twelfth", "douzieme")] == [12] * 3
    assert ROMAN["xii"] == 12
