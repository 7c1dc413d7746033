"""Words that a night's message shares with its date poll's."""

from datetime import datetime
from zoneinfo import ZoneInfo

from bot.nights.repeats import WEEKS_OF_A_MONTH, Repeat
from bot.views import text

_EVERY = {1: "every week", 2: "every two weeks"}


def repeating(repeat: Repeat, series_time: str | None = None) -> str | None:
    """Say how a series repeats. `series_time` is that of one of its nights, once there is one."""
    if repeat.weeks:
        return _EVERY.get(repeat.weeks, f"every {repeat.weeks} weeks")
    if repeat.monthly in WEEKS_OF_A_MONTH and series_time:
        return f"the {repeat.monthly} {datetime.fromisoformat(series_time):%A} of each month"
    return "every month" if repeat else None


def bill(film_count: int) -> str | None:
    if film_count == 1:
        return None
    return "Double bill" if film_count == 2 else f"Marathon of {text.count(film_count, 'film')}"


def in_zone(moment: int, zone: ZoneInfo) -> str:
    """Write a time for where Discord shows no timestamps."""
    return f"{datetime.fromtimestamp(moment, zone):%a %d %b, %H:%M %Z}"
