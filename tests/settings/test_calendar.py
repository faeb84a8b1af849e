from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.settings.calendar import Calendar, Span, parse_local_time

BERLIN = ZoneInfo("Europe/Berlin")


def calendar(first, every):
    return Calendar(parse_local_time(first), Span.parse(every), BERLIN)


def local(moment):
    return moment.astimezone(BERLIN).isoformat()


def test_deadlines_keep_their_time_of_day_across_a_clock_change():
    fortnightly = calendar("2027-03-19 20:00", "2 weeks")
    assert local(fortnightly.deadline(0)) == "2027-03-19T20:00:00+01:00"
    assert local(fortnightly.deadline(1)) == "2027-04-02T20:00:00+02:00"


def test_a_monthly_deadline_comes_back_to_the_31st():
    monthly = calendar("2027-01-31 20:00", "1 month")
    assert [local(monthly.deadline(n))[:10] for n in (1, 2, 13)] == [
        "2027-02-28",
        "2027-03-31",
        "2028-02-29",
    ]


@settings(derandomize=True)
@given(st.sampled_from(["10 days", "2 weeks", "1 month", "3 months"]), st.integers(-900, 90_000))
def test_the_next_deadline_is_the_first_that_leaves_half_a_period(every, hours):
    plan = calendar("2027-01-08 20:00", every)
    now = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(hours=hours)
    fitting = (d for d in map(plan.deadline, range(999)) if d - now >= plan.period / 2)
    assert plan.next_deadline(now) == next(fitting)


@pytest.mark.parametrize("text", ["", "0 days", "2", "fortnightly", "9999 months", 14])
def test_a_wrong_span_is_refused(text):
    with pytest.raises(ValueError, match="no span of time"):
        Span.parse(text)
