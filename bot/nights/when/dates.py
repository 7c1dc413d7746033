"""Reads days, such as `tomorrow`, `last friday`, `5 March` and `25/3/24`."""

import re
from contextlib import suppress
from datetime import date, timedelta
from enum import IntEnum

from dateutil.relativedelta import relativedelta

from bot.core.errors import UserError

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
_DAYS_AHEAD = {"day before yesterday": -2, "yesterday": -1, "today": 0, "tomorrow": 1, "day after tomorrow": 2}
_WEEKS_AHEAD = {"last": -1, "this": 0, "next": 1}
_UNITS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "fortnight": relativedelta(weeks=2),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}
_HOLIDAYS = (
    (r"\b(?:christmas|xmas) eve\b", "24 december"),
    (r"\b(?:christmas|xmas)(?: day)?\b", "25 december"),
    (r"\bboxing day\b", "26 december"),
    (r"\b(?:new year'?s? eve|nye)\b", "31 december"),
    (r"\bnew year'?s? day\b", "1 january"),
    (r"\bvalentine'?s(?: day)?\b", "14 february"),
    (r"\bhallowe'?en\b", "31 october"),
)
_RECENT_PAST = timedelta(days=30)  # a date without a year that is further back than this means next year's
_LEAP_CYCLE = 8  # the most years from one 29 February to the next

_FILLER = re.compile(r"^on |\b(?:the|of) |(?:^| )-(?= |$)")
_COUNTED = re.compile(rf"(?P<ahead>in )?(?P<count>\d{{1,3}}|a) ?(?P<unit>{'|'.join(_UNITS)})s?(?(ahead)| (?P<ago>ago))")
_WHICH_WEEK = re.compile(r"(last|this|next) week")
_WEEKDAY = re.compile(r"(?:(?P<which>last|next|this|this coming|coming) )?(?P<name>[a-z]+)")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH_NAME = r"(?P<month>[a-z]{3,9})"
_YEAR = r"(?P<year>[12]\d{3}|\d\d)"
_DATES = tuple(
    re.compile(pattern)
    for pattern in (
        rf"{_DAY}[ /-]?{_MONTH_NAME}(?:[ /-]'?{_YEAR})?",
        rf"{_MONTH_NAME} ?{_DAY}(?: '?{_YEAR})?",
        rf"(?P<year>[12]\d{{3}}) {_MONTH_NAME} {_DAY}",
        r"(?P<year>[12]\d{3})[/.-](?P<month>\d\d?)[/.-](?P<day>\d\d?)",
        rf"(?P<first>\d\d?)(?P<mark>[/.-])(?P<second>\d\d?)(?:(?:(?P=mark)| (?=\d{{4}})){_YEAR})?",
        r"(?P<day>\d\d?)(?:st|nd|rd|th)",
    )
)


class Direction(IntEnum):
    """Which way to look for a day that comes round again."""

    BACK = -1
    AHEAD = 1


def read_days(text: str, today: date, direction: Direction) -> list[date]:
    """List the days that the text could name, nearest first. The list is empty if the text isn't just a day."""
    text = _plain(text)
    if text in _DAYS_AHEAD:
        return [today + timedelta(days=_DAYS_AHEAD[text])]
    counted = _COUNTED.fullmatch(text)
    if counted:
        duration = _UNITS[counted["unit"]] * int(counted["count"].replace("a", "1"))
        return [today - duration if counted["ago"] else today + duration]
    return _days_by_weekday(text, today, direction) or _days_by_date(text, today, direction)


def is_date_without_year(text: str) -> bool:
    """Say whether the text is a date, so that a number beside it could be its year."""
    _, rest = _split_weekday(_plain(text))
    fields = _date_fields(rest)
    return bool(fields) and "year" not in fields


def is_month(word: str) -> bool:
    return _index_by_prefix(word, _MONTHS) is not None


def _plain(text: str) -> str:
    for holiday, its_date in _HOLIDAYS:
        text = re.sub(holiday, its_date, text)
    return " ".join(_FILLER.sub(" ", text).split())


def _index_by_prefix(word: str, names: tuple[str, ...]) -> int | None:
    """Find which of the names begins with a word of three or more letters, counting from 0."""
    if len(word) < 3:
        return None
    for position, name in enumerate(names):
        if name.startswith(word):
            return position
    return None


def _days_by_weekday(text: str, today: date, direction: Direction) -> list[date]:
    """Read `friday`, `last friday` or `friday next week`."""
    found = _WEEKDAY.fullmatch(_WHICH_WEEK.sub("", text).strip())
    if not found:
        return []
    weekday = _index_by_prefix(found["name"], WEEKDAYS)
    if weekday is None:
        return []
    week = _WHICH_WEEK.search(text)
    if week:
        return [today + timedelta(weeks=_WEEKS_AHEAD[week[1]], days=weekday - today.weekday())]

    if found["which"] == "next":
        distances = range(1, 8)
    elif found["which"] == "last":
        distances = range(-1, -8, -1)
    elif direction == Direction.BACK:
        distances = range(0, -8, -1)
    else:
        distances = range(-1, 8)  # yesterday's night may not be over
    days = (today + timedelta(days=distance) for distance in distances)
    return [day for day in days if day.weekday() == weekday]


def _days_by_date(text: str, today: date, direction: Direction) -> list[date]:
    """Read a calendar date, which must fall on any weekday that is typed with it."""
    weekday, rest = _split_weekday(text)
    if weekday is not None and rest.isdecimal():  # as in "fri 19"
        rest += "th"
    fields = _date_fields(rest)
    if not fields:
        return []
    if "first" in fields:
        fields |= _day_and_month(int(fields["first"]), int(fields["second"]))
    day = _nearest_date(fields, today, direction)
    if weekday is not None and weekday != day.weekday():
        raise _wrong_weekday(day, weekday, today)
    return [day]


def _split_weekday(text: str) -> tuple[int | None, str]:
    """Return the weekday in the text, with Monday as 0, and the text without it."""
    words = re.sub(r"^(?:this|next) (?=[a-z]+ \d)", "", text).split()
    for word in words:
        weekday = _index_by_prefix(word, WEEKDAYS)
        if weekday is not None:
            words.remove(word)
            return weekday, " ".join(words)
    return None, text


def _date_fields(text: str) -> dict[str, str]:
    """Return the parts of a date that were typed, with a month's name as its number. Empty if it isn't a date."""
    for pattern in _DATES:
        found = pattern.fullmatch(text)
        if not found:
            continue
        fields = {name: value for name, value in found.groupdict().items() if value}
        if fields.get("month", "").isalpha():
            position = _index_by_prefix(fields["month"], _MONTHS)
            if position is None:
                continue
            fields["month"] = str(position + 1)
        return fields
    return {}


def _day_and_month(first: int, second: int) -> dict[str, str]:
    """Tell the day from the month in `25/3` or `3/25`."""
    smaller, larger = sorted((first, second))
    if 0 < smaller < larger <= 12:
        day_first = f"{first} {_MONTHS[second - 1].title()}"
        month_first = f"{second} {_MONTHS[first - 1].title()}"
        raise UserError(f"That date could be day first or month first. Type `{day_first}` or `{month_first}`.")
    return {"day": str(larger), "month": str(smaller)}


def _nearest_date(fields: dict[str, str], today: date, direction: Direction) -> date:
    """Fill in whichever of the year and month weren't typed."""
    if "year" in fields:
        months = [(_full_year(fields["year"], today), int(fields["month"]))]
    elif "month" in fields:
        months = [(today.year + direction * step, int(fields["month"])) for step in range(-1, _LEAP_CYCLE + 1)]
    else:
        nearby = (today + relativedelta(months=direction * step) for step in range(3))
        months = [(day.year, day.month) for day in nearby]

    days = []
    for year, month in months:
        with suppress(ValueError):
            days.append(date(year, month, int(fields["day"])))
    if not days:
        raise UserError("There is no such date. Check the day and the month.")
    if "year" in fields:
        return days[0]
    if direction == Direction.BACK:
        return max(day for day in days if day <= today)
    earliest = today - _RECENT_PAST if "month" in fields else today
    return min(day for day in days if day >= earliest)


def _full_year(digits: str, today: date) -> int:
    if len(digits) == 4:
        return int(digits)
    year = 2000 + int(digits)
    return year if year <= today.year + 20 else year - 100


def _wrong_weekday(day: date, weekday: int, today: date) -> UserError:
    """Word a refusal that offers the typed date, and the nearest one that is on the typed weekday."""
    distance = (weekday - day.weekday() + 3) % 7 - 3
    by_date = _in_words(day, today)
    by_weekday = _in_words(day + timedelta(days=distance), today)
    return UserError(f"The weekday and the date disagree. Type `{by_date}` or `{by_weekday}`, then the time.")


def _in_words(day: date, today: date) -> str:
    words = f"{WEEKDAYS[day.weekday()]} {day.day} {_MONTHS[day.month - 1]}".title()
    return words if day.year == today.year else f"{words} {day.year}"
