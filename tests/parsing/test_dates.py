from datetime import date

import pytest

from pbem.parsing.dates import possible_dates

TODAY, MEANT = date(2027, 1, 5), date(2027, 2, 3)


def dates(text, month_may_lead=False, **options):
    return possible_dates(text, TODAY, month_may_lead=month_may_lead, **options)


@pytest.mark.parametrize(
    "text", ["3.2.27", "2027-02-03", "zum 3. februar", "wed, the 3rd of feb", "le 3 fevr. inclus"]
)
def test_a_date_is_read_in_each_language(text):
    assert dates(text) == {MEANT}


def test_an_english_date_may_mean_two_days():
    assert dates("3/2/2027", month_may_lead=True) == {MEANT, date(2027, 3, 2)}


def test_a_date_without_a_year_is_the_nearest():
    assert dates("20.12.") == {date(2026, 12, 20)}


@pytest.mark.parametrize("text", ["30.2.", "ostern", "freitag, 3.2.2027", "februar", ""])
def test_what_is_no_day_gives_none(text):
    assert dates(text) == set()


def test_other_words_spoil_a_date_unless_they_are_to_be_ignored():
    assert dates("3.2. bitte") == set()
    assert dates("3.2. bitte", ignoring={"bitte"}) == {MEANT}
