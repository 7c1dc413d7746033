"""Reads what a host types for a new night: one time or several to choose from, and how it repeats."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from bot.core.clock import date_of
from bot.core.errors import UserError
from bot.nights.repeats import BY_DATE, BY_WEEKDAY, LATEST_DATE, NO_REPEAT, WEEKS_OF_A_MONTH, Repeat, in_week_of_month
from bot.nights.when import times
from bot.nights.when.dates import WEEKDAYS, is_month
from bot.nights.when.time_of_day import split_parts_of_day
from bot.nights.when.zone_abbreviations import split_zone

MOST_TIMES = 10  # which one group of checkboxes holds
MOST_WEEKS = 8
_USUAL_TIMES = {"morning": "10am", "afternoon": "3pm", "evening": "8pm", "night": "8pm"}
_EXAMPLES = "Try `friday or saturday 8pm`, or `this weekend`."

_DAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
_WEEK_NUMBERS = {"1st": "first", "2nd": "second", "3rd": "third", "4th": "fourth"}
_WEEK = "|".join([*WEEKS_OF_A_MONTH, *_WEEK_NUMBERS])
_OF_A_MONTH = r"(?:(?:of|in) )?(?:the|every|each|a) month"
_MONTHLY = rf"(?:monthly|once a month|{_OF_A_MONTH})"
_NTH_WEEKDAY = re.compile(rf"(?:(?:on|every|each) )?(?:the )?\b(?P<week>{_WEEK}) (?P<day>{_DAY})s?\b")
_EVERY_FEW_WEEKS = re.compile(r"\b(?:every|each) (\d+) weeks\b")
_FORTNIGHTLY = re.compile(
    r"\b(?:fortnightly|bi-?weekly|(?:every|each) (?:fortnight|(?:other|second|2nd)(?: week\b)?)|alternate)\b"
)
_WEEKLY = re.compile(rf"\b(?:weekly|once a week|(?:every|each)(?: week\b|(?= {_DAY}| weekend)))")
_PLURAL_DAY = re.compile(r"\b((?:mon|tues|wednes|thurs|fri|satur|sun)day)s\b")
_SEPARATOR = re.compile(r",|;|&|\b(?:or|and)\b|(?<=[a-z])/(?=\d|(?:mon|tue|wed|thu|fri|sat|sun))")
_SPAN = re.compile(r"\b(?:(?:some ?time|any ?time|any|over|on|at) )?(?:(this coming|this|next|the) )?(weekend|week)\b")
_WHICH_WEEK = re.compile(r"\b(?:this|next) week\b")
_DAY_NUMBER = re.compile(r"\d\d?(?:st|nd|rd|th)?")


class Schedule(NamedTuple):
    times: list[int]  # earliest first; several are for a poll
    repeat: Repeat = NO_REPEAT


class _Option(NamedTuple):
    day: str
    time: str


def parse(typed: str, zone: ZoneInfo, now: int) -> Schedule:
    """Read `friday 8pm`, `friday or saturday 8pm`, `this weekend` or `first friday of the month`."""
    local_now = datetime.fromtimestamp(now, zone)
    repeat, text = _split_repeat(" ".join(typed.lower().split()), local_now)
    if repeat and len(_SEPARATOR.split(text)) == 1 and not _SPAN.search(text):
        text = _with_a_time(text, local_now)
    try:
        return Schedule([times.parse_time(text, zone, now)], repeat)
    except UserError:
        if not (several := _several(text, zone, now)):
            raise
    if len(several) > MOST_TIMES:
        raise UserError(f"A poll holds {MOST_TIMES} times at most. Leave some out.")
    return Schedule(several, repeat)


def _split_repeat(text: str, now: datetime) -> tuple[Repeat, str]:
    """Return how the text says to repeat, and the rest, which names the first night."""
    if re.search(r"\b(?:daily|nightly|(?:every|each) (?:day|night|year))\b", text):
        raise UserError("A night can repeat every week, every few weeks or monthly. Try `every friday 8pm`.")
    text = re.sub(r"\b(?:every|each) (two|three|four)\b", lambda found: f"every {times.tidy(found[1])}", text)
    repeat, rest = _split_monthly(text, now) or _split_weekly(text)
    if not repeat:
        return repeat, text
    rest = re.sub(r"\b(?:starting|beginning)(?: on| from)?\b", " ", rest)
    return repeat, " ".join(_PLURAL_DAY.sub(r"\1", rest).split()).strip(" ,")


def _with_a_time(text: str, now: datetime) -> str:
    """Give `every friday` the usual hour."""
    parts_of_day, rest = split_parts_of_day(times.tidy(text))
    if rest and times.split_day_and_time(rest, now) == (rest, ""):
        return f"{text} {_USUAL_TIMES[min(parts_of_day, default='evening')]}"
    return text


def _split_monthly(text: str, now: datetime) -> tuple[Repeat, str] | None:
    rest, says_monthly = re.subn(rf"\b{_MONTHLY}\b", " ", text)
    found = _NTH_WEEKDAY.search(rest)
    week = _WEEK_NUMBERS.get(found["week"], found["week"]) if found else None
    is_every_nth = found and found[0].startswith(("every", "each")) and week != "second"  # which is every other one
    if found and week and (says_monthly or is_every_nth):
        day_of_week = next(number for number, name in enumerate(WEEKDAYS) if name.startswith(found["day"][:3]))
        rest = rest.replace(found[0], " ")
        return Repeat(monthly=week), f"{_first_in_a_month(now, day_of_week, week, rest)} {rest}"
    if not says_monthly:
        return None
    by_date = re.search(r"\b(\d\d?)(?:st|nd|rd|th)\b", rest)
    if by_date and int(by_date[1]) > LATEST_DATE:
        raise UserError("Not every month has that date. Try `last friday of the month`.")
    return Repeat(monthly=BY_DATE if by_date and not re.search(rf"\b{_DAY}\b", rest) else BY_WEEKDAY), rest


def _first_in_a_month(now: datetime, day_of_week: int, week: str, time_text: str) -> date:
    """Find the next day such as a first Friday. Today counts if the time is still to come."""
    day = in_week_of_month(now, day_of_week, week).date()
    assert isinstance(now.tzinfo, ZoneInfo)
    with suppress(UserError):
        times.parse_time(f"{day} {time_text.strip(' ,') or _USUAL_TIMES['evening']}", now.tzinfo, int(now.timestamp()))
        return day
    return day if day > now.date() else in_week_of_month(now + relativedelta(months=1), day_of_week, week).date()


def _split_weekly(text: str) -> tuple[Repeat, str]:
    if found := _EVERY_FEW_WEEKS.search(text):
        if not 1 <= int(found[1]) <= MOST_WEEKS:
            raise UserError(f"A night can repeat every 1 to {MOST_WEEKS} weeks, or monthly.")
        return Repeat(int(found[1])), text.replace(found[0], " ")
    if _FORTNIGHTLY.search(text):
        return Repeat(2), _FORTNIGHTLY.sub(" ", text)
    if _WEEKLY.search(text) or _PLURAL_DAY.search(text):
        return Repeat(1), _WEEKLY.sub(" ", text)
    return NO_REPEAT, text


def _several(text: str, home: ZoneInfo, now: int) -> list[int]:
    """Read a choice of times. It is empty if the text is no such thing."""
    zone: tzinfo = home
    pieces = []
    for piece in _SEPARATOR.split(text.removeprefix("either ")):
        named, rest = split_zone(times.tidy(piece), home, date_of(now).year)
        zone = zone if named is home else named  # one that is named holds for them all
        pieces += [rest] if rest else []
    local_now = datetime.fromtimestamp(now, zone)
    options = [option for piece in _completed(pieces) for option in _options_in(piece, local_now)]
    if len(options) < 2:
        return []
    moments = set()
    for option in _sharing_days_and_times(options):
        moment = times.next_moment(f"{option.day} {option.time}".strip(), local_now)
        if moment is None:
            raise UserError(f"I can't read one of those times. {_EXAMPLES}")
        moments.add(moment)
    if max(moments) > now + times.FURTHEST:
        raise UserError(f"One of those is over a year away. {_EXAMPLES}")
    if max(moments) <= now:
        raise UserError(f"Those times have passed. {_EXAMPLES}")
    return sorted(moment for moment in moments if moment > now)


def _completed(pieces: list[str]) -> list[str]:
    """Give each piece the month or week that only a neighbour names: `5 or 6 march`, `fri or sun next week`."""
    text = " ".join(pieces)
    months = {word for word in text.split() if is_month(word)}
    week = _WHICH_WEEK.search(pieces[-1]) if len(pieces) > 1 and re.search(rf"\b{_DAY}\b", pieces[-1]) else None
    completed = []
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=False):
        first, _, rest = piece.removeprefix("the ").partition(" ")
        is_a_date = _DAY_NUMBER.fullmatch(first) and (re.search(r"\d", rest) or (following and not rest))
        if len(months) == 1 and is_a_date and months.isdisjoint(piece.split()):
            piece = f"{first} {min(months)} {rest}".strip()
        elif week and not _WHICH_WEEK.search(piece) and re.match(rf"{_DAY}\b", piece):
            piece = re.sub(_DAY, rf"\g<0> {week[0]}", piece, count=1)
        completed.append(piece)
    return completed


def _options_in(piece: str, now: datetime) -> list[_Option]:
    """Read one piece as a day, a time or both, or as a span of days such as `this weekend`."""
    span = None if re.search(rf"\b{_DAY}\b", piece) else _SPAN.search(piece)
    parts_of_day, rest = split_parts_of_day(piece.replace(span[0], " ") if span else piece)
    found = times.split_day_and_time(rest, now)
    if found is None or (span and found[0]):
        return [_Option(piece, "")]
    day, time = found
    if parts_of_day:
        time = f"{' '.join(sorted(parts_of_day))} {time or _USUAL_TIMES[min(parts_of_day)]}"
    if span is None:
        return [_Option(day, time)]
    monday = now.date() - timedelta(days=now.weekday()) + timedelta(weeks=span[1] == "next")
    days = [monday + timedelta(days=number) for number in range(4 if span[2] == "weekend" else 0, 7)]
    return [_Option(day.isoformat(), time) for day in days]


def _sharing_days_and_times(options: list[_Option]) -> list[_Option]:
    """Give a bare time the day before it, and a bare day the time after it: `friday or saturday 8pm`."""
    days = [option.day for option in options]
    hours = [option.time for option in options]
    shared = []
    for place, (day, time) in enumerate(options):
        day = day or next(filter(None, [*reversed(days[:place]), *days[place:]]), "")
        time = time or next(filter(None, [*hours[place:], *reversed(hours[:place])]), _USUAL_TIMES["evening"])
        shared.append(_Option(day, time))
    return shared
