"""Dates as people write them in German, English and French."""

from collections.abc import Set
from contextlib import suppress
from datetime import date, timedelta
from functools import cache

from babel.dates import get_day_names, get_month_names

from pbem.parsing.names import fold
from pbem.parsing.tokens import numbers_in, words_in
from pbem.text import LANGUAGES

_FILLERS = words_in(
    "zum dem den am einschliesslich einschl inkl the of st nd rd th inclusive including"
    " le au er inclus"
)
_SHORTEST_MONTH, _SHORTEST_DAY = 3, 2  # the letters that an abbreviation needs
_RECENT = timedelta(days=60)  # a day without a year is taken as past only if it is this near


@cache
def _months() -> dict[str, int]:
    names = [get_month_names("wide", locale=language) for language in LANGUAGES]
    spelt = {"maerz": 3, "mrz": 3, "janner": 1}
    return spelt | {fold(name): n for months in names for n, name in months.items()}


@cache
def _weekdays() -> dict[str, int]:
    names = [get_day_names("wide", locale=language) for language in LANGUAGES]
    return {fold(name): n for days in names for n, name in days.items()}


def _starting(word: str, names: dict[str, int], shortest: int) -> set[int]:
    return {n for name, n in names.items() if len(word) >= shortest and name.startswith(word)}


def possible_dates(
    text: str, today: date, *, month_may_lead: bool, ignoring: Set[str] = frozenset()
) -> set[date]:
    """All the days that the folded text can mean. With `month_may_lead`, 3/4 may be in March.

    There are none if it holds a word that is neither part of a date nor in `ignoring`.
    """
    numbers = numbers_in(text)
    months: set[int] = set()
    weekdays: set[int] = set()
    for word in words_in(text):
        if word in _FILLERS or word in ignoring:
            continue
        if month := _starting(word, _months(), _SHORTEST_MONTH):
            months |= month
        elif weekday := _starting(word, _weekdays(), _SHORTEST_DAY):
            weekdays |= weekday
        else:
            return set()
    if months:
        orders = [[*numbers[:1], str(month), *numbers[1:]] for month in months]
    elif numbers and len(numbers[0]) == len("yyyy"):
        orders = [numbers[::-1]] if len(numbers) == len("ymd") else []
    elif month_may_lead and "." not in text.rstrip("."):
        orders = [numbers, [*numbers[1::-1], *numbers[2:]]]
    else:
        orders = [numbers]
    days = {day for order in orders if (day := _date(order, today))}
    return {day for day in days if not weekdays or day.weekday() in weekdays}


def _date(numbers: list[str], today: date) -> date | None:
    """The date for a day, a month and perhaps a year. With no year, it is the next such day."""
    match numbers:
        case [day, month]:
            years = [today.year - 1, today.year, today.year + 1]
        case [day, month, year] if len(year) in (2, 4):
            years = [int(year) if len(year) == len("yyyy") else 2000 + int(year)]
        case _:
            return None
    found = []
    for candidate in years:
        with suppress(ValueError, OverflowError):
            found.append(date(candidate, int(month), int(day)))
    return next((d for d in found if d > today - _RECENT), found[0] if found else None)
