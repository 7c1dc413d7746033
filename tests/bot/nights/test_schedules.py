from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.errors import UserError
from bot.nights.repeats import WEEKS_OF_A_MONTH, Repeat
from bot.nights.when import schedules
from bot.nights.when.dates import WEEKDAYS

LONDON = ZoneInfo("Europe/London")
NOW = int(datetime(2026, 1, 1, 12, tzinfo=LONDON).timestamp())  # a Thursday


def read(typed):
    schedule = schedules.parse(typed, LONDON, NOW)
    return [f"{datetime.fromtimestamp(time, LONDON):%d %b %H:%M}" for time in schedule.times], schedule.repeat


@pytest.mark.parametrize(
    ("typed", "times"),
    [
        ("friday or saturday 8pm", ["02 Jan 20:00", "03 Jan 20:00"]),
        ("Fri 7pm, Sat 9pm", ["02 Jan 19:00", "03 Jan 21:00"]),
        ("fri/sat 8", ["02 Jan 20:00", "03 Jan 20:00"]),
        ("saturday 6pm or 9pm", ["03 Jan 18:00", "03 Jan 21:00"]),
        ("this weekend", ["02 Jan 20:00", "03 Jan 20:00", "04 Jan 20:00"]),
        ("next weekend 7pm", ["09 Jan 19:00", "10 Jan 19:00", "11 Jan 19:00"]),
        ("5 or 6 march", ["05 Mar 20:00", "06 Mar 20:00"]),
        ("tonight or tomorrow", ["01 Jan 20:00", "02 Jan 20:00"]),
        ("friday or saturday 3pm EST", ["02 Jan 20:00", "03 Jan 20:00"]),
        ("Friday, January 23 or Saturday, January 24", ["23 Jan 20:00", "24 Jan 20:00"]),
        ("fri 6 or sat 7 march", ["06 Mar 20:00", "07 Mar 20:00"]),
        ("march 5, 6 or 7", ["05 Mar 20:00", "06 Mar 20:00", "07 Mar 20:00"]),
        ("5 march 6 or 7", ["05 Mar 18:00", "05 Mar 19:00"]),
        ("jan 23 or 24", ["23 Jan 20:00", "24 Jan 20:00"]),
        ("friday or saturday 7 or 8pm", ["02 Jan 19:00", "02 Jan 20:00", "03 Jan 19:00", "03 Jan 20:00"]),
        ("7 or 8pm friday", ["02 Jan 19:00", "02 Jan 20:00"]),
        ("saturday 10 or 11am", ["03 Jan 10:00", "03 Jan 11:00"]),
        ("saturday 11 or 1pm", ["03 Jan 11:00", "03 Jan 13:00"]),
        ("tonight or tomorrow 9pm", ["01 Jan 21:00", "02 Jan 21:00"]),
        ("friday night or saturday 2pm", ["02 Jan 20:00", "03 Jan 14:00"]),
        ("next week tuesday or friday", ["06 Jan 20:00", "09 Jan 20:00"]),
        ("this friday or next friday", ["02 Jan 20:00", "09 Jan 20:00"]),
        ("this friday or next", ["02 Jan 20:00", "09 Jan 20:00"]),
        ("friday to sunday 7pm", ["02 Jan 19:00", "03 Jan 19:00", "04 Jan 19:00"]),
        ("any day this week", ["01 Jan 20:00", "02 Jan 20:00", "03 Jan 20:00", "04 Jan 20:00"]),
        ("friday, 2 january 8pm", ["02 Jan 20:00"]),
        ("saturday 6pm Asia/Tokyo", ["03 Jan 09:00"]),
        ("6pm +0900", ["02 Jan 09:00"]),
        ("7pm for 2 hours", ["01 Jan 19:00"]),
        ("1d2h", ["02 Jan 14:00"]),
    ],
)
def test_times(typed, times):
    assert read(typed) == (times, Repeat())


@pytest.mark.parametrize(
    ("typed", "first", "repeat"),
    [
        ("every friday", "02 Jan 20:00", Repeat(1)),
        ("sundays 7pm", "04 Jan 19:00", Repeat(1)),
        ("every other saturday 8pm", "03 Jan 20:00", Repeat(2)),
        ("every 3 weeks on friday 9pm", "02 Jan 21:00", Repeat(3)),
        ("every other friday from 30 jan", "30 Jan 20:00", Repeat(2)),
        ("first friday of the month", "02 Jan 20:00", Repeat(monthly="first")),
        ("last sunday of every month at 6pm", "25 Jan 18:00", Repeat(monthly="last")),
        ("monthly on the 15th 8pm", "15 Jan 20:00", Repeat(monthly="date")),
    ],
)
def test_repeats(typed, first, repeat):
    assert read(typed) == ([first], repeat)


@pytest.mark.parametrize(
    "typed",
    [
        "friday or whenever",
        "every day",
        "this week or next week",
        "every 20 weeks friday",
        "friday 8pm ET, 5pm PT",
        "every tuesday and thursday",
        "every 2nd and 4th friday",
    ],
)
def test_what_cannot_be_planned_is_refused(typed):
    with pytest.raises(UserError):
        read(typed)


@given(st.lists(st.sampled_from(WEEKDAYS), min_size=2, unique=True), st.integers(1, 11), st.integers(0, 400 * 86400))
def test_each_named_day_is_offered_at_the_one_hour(days, hour, later):
    times = schedules.parse(f"{', '.join(days[:-1])} or {days[-1]} {hour}pm", LONDON, NOW + later).times
    local = [datetime.fromtimestamp(time, LONDON) for time in times]
    assert sorted(f"{each:%A}".lower() for each in local) == sorted(days)
    assert {each.hour for each in local} == {hour + 12} and min(times) > NOW + later


@given(st.sampled_from(list(WEEKS_OF_A_MONTH)), st.sampled_from(WEEKDAYS), st.integers(0, 400 * 86400))
def test_a_monthly_series_keeps_its_weekday_and_misses_no_month(week, day, later):
    (first,), repeat = schedules.parse(f"{week} {day} of the month 8pm", LONDON, NOW + later)
    night = datetime.fromtimestamp(first, LONDON)
    for _ in range(13):
        following = repeat.after(night)
        assert f"{following:%A %H}".lower() == f"{day} 20" and following.month == night.month % 12 + 1
        assert following.day > 21 if week == "last" else (following.day - 1) // 7 + 1 == WEEKS_OF_A_MONTH[week]
        night = following


@given(
    st.lists(
        st.sampled_from(["or", "every", "fri", "8pm", "this", "weekend", "month", "of the", "5", ",", "/", "last"])
    )
)
def test_any_words_give_times_to_come_or_a_message(words):
    try:
        times = schedules.parse(" ".join(words), LONDON, NOW).times
    except UserError:
        return
    assert times == sorted(set(times)) and times[0] > NOW and len(times) <= schedules.MOST_TIMES
