"""Wording shared by `/stats` and `/recap`: time watched, and ranges of stars."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.picks.watched import ScreenTime
from bot.views import text

_HOURS_FROM = 180  # minutes


class Length(NamedTuple):
    hedge: str  # "about", "at least" or nothing
    number: int
    unit: str


def length(time: ScreenTime) -> Length:
    """Round time watched for showing. With a film of unknown length it is rounded down, to stay a true minimum."""
    hedge = "" if time.is_complete else "at least"
    if time.minutes < _HOURS_FROM:
        return Length(hedge, time.minutes, "minute")
    hours, left_over = divmod(time.minutes, 60)
    if time.is_complete and left_over:
        return Length("about", (time.minutes + 30) // 60, "hour")
    return Length(hedge, hours, "hour")


def nights_and_time(nights: int, time: ScreenTime) -> str:
    """Say `12 nights and about 25 hours`, leaving out a time of which nothing is known."""
    counted = text.count(nights, "night")
    if not time.minutes:
        return counted
    hedge, number, unit = length(time)
    return text.lines([counted, "and", hedge, text.count(number, unit)], " ")


def star_range(stars: Sequence[float]) -> str:
    if min(stars) == max(stars):
        return f"{stars[0]:g}"
    return f"{min(stars):g} to {max(stars):g}"
