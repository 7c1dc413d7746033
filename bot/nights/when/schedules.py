"""Reads what a host types for a new night: one time or several to choose from, and how it repeats."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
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
_ONE_DAY_A_SERIES = "A series has one day of its week or month. Schedule a series for each day."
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
_ANY_TIME = "some ?time|any ?time|any (?:day|night|evening)|any|over|on|at"
_SPAN = re.compile(rf"\b(?:(?:{_ANY_TIME}) )?(?:(this coming|this|next|the) )?(weekend|week)\b")
_WHICH_WEEK = re.compile(r"\b(?:this|next) week\b")
_DAY_NUMBER = re.compile(rf"(?P<day>(?:{_DAY} )?(?:the )?\d\d?(?:st|nd|rd|th)?)(?: (?P<rest>.*))?")
_RANGE_OF_DAYS = re.compile(rf"\b({_DAY}) ?(?:to|through|thru|-|–) ?({_DAY})\b")
_BEFORE_A_DATE = re.compile(rf"\b({_DAY}), (?=(?:the )?(?:\d\d?(?:st|nd|rd|th)? (?:of )?)?([a-z]+))")
_HOUR = re.compile(r"(?P<hour>\d\d?)(?:[:.]\d\d)? ?(?P<half>[ap]m)?")
_IN_THE_EVENING = re.compile(r"(?:[5-9]|1[01])(?:[:.]?\d\d)? ?(?:pm)?|(?:1[7-9]|2[0-3])[:.]?\d\d")


class Schedule(NamedTuple):
    times: list[int]  # earliest first; several are for a poll
    repeat: Repeat = NO_REPEAT


class _Option(NamedTuple):
    day: str
    time: str
    is_evening: bool = False  # with no time, so that it takes a neighbour's only if that is in the evening


def parse(typed: str, zone: ZoneInfo, now: int) -> Schedule:
    """Read `friday 8pm`, `friday or saturday 8pm`, `this weekend` or `first friday of the month`."""
    local_now = datetime.fromtimestamp(now, zone)
    repeat, text = _split_repeat(" ".join(typed.lower().split()), local_now)
    if repeat and re.search(r"\band\b|&", text):
        raise UserError(_ONE_DAY_A_SERIES)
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
    if re.search(rf"\b(?:{_WEEK}) (?:and|&) (?:{_WEEK})\b", text):
        raise UserError(_ONE_DAY_A_SERIES)
    if re.search(r"\b(?:daily|nightly|(?:every|each) (?:day|night|year))\b", text):
        raise UserError("A night can repeat every week, every few weeks or monthly. Try `every friday 8pm`.")
    text = re.sub(r"\b(?:every|each) (two|three|four)\b", lambda found: f"every {times.tidy(found[1])}", text)
    repeat, rest = _split_monthly(text, now) or _split_weekly(text)
    if not repeat:
        return repeat, text
    rest = re.sub(r"\b(?:(?:starting|beginning)(?: on| from)?|from)\b", " ", rest)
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
        day_of_week = _weekday(found["day"])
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
    readings = [
        split_zone(times.tidy(piece), home, date_of(now).year) for piece in _SEPARATOR.split(_spelled_out(text))
    ]
    named = {zone for zone, _ in readings if zone is not home}  # one that is named holds for them all
    if len(named) > 1:
        raise UserError("Give the times in one zone. Everyone sees them in their own.")
    zone = next(iter(named), home)
    pieces = [rest for _, rest in readings if rest]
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


def _spelled_out(text: str) -> str:
    """Rewrite the short ways to name several days as a plain list of them."""
    text = _BEFORE_A_DATE.sub(lambda found: f"{found[1]} " if is_month(found[2]) else found[0], text)
    text = re.sub(
        rf"\bthis (weekend|week|{_DAY}) or (?:the )?next\b(?! ?[a-z]*(?:week|day))", r"this \1 or next \1", text
    )
    text = re.sub(rf"\b(this ({_DAY})\b.*)\bnext \2\b", r"\1\2 next week", text)
    return _RANGE_OF_DAYS.sub(_each_day, text).removeprefix("either ")


def _each_day(found: re.Match[str]) -> str:
    first, last = _weekday(found[1]), _weekday(found[2])
    return " or ".join(WEEKDAYS[(first + step) % 7] for step in range((last - first) % 7 + 1))


def _weekday(name: str) -> int:
    return next(number for number, weekday in enumerate(WEEKDAYS) if weekday.startswith(name[:3]))


def _completed(pieces: list[str]) -> list[str]:
    """Give each piece the month or week that only a neighbour names: `5 or 6 march`, `fri or sun next week`."""
    dated = [piece for piece in pieces if any(map(is_month, piece.split()))]
    months = {word for piece in dated for word in piece.split() if is_month(word)}
    says_no_hour = all(len(re.findall(r"\d+", piece)) == 1 for piece in dated)
    weeks = {week for piece in pieces if re.search(rf"\b{_DAY}\b", piece) for week in _WHICH_WEEK.findall(piece)}
    completed = []
    for place, piece in enumerate(pieces):
        numbered = _DAY_NUMBER.fullmatch(piece) if len(months) == 1 and piece not in dated else None
        rest = (numbered["rest"] or "") if numbered else ""
        is_before_the_month = bool(dated) and place < pieces.index(dated[-1])
        if numbered and (re.search(r"\d", rest) or (not rest and (is_before_the_month or says_no_hour))):
            piece = f"{numbered['day']} {min(months)} {rest}".strip()
        elif len(weeks) == 1 and not _WHICH_WEEK.search(piece) and re.match(rf"{_DAY}\b", piece):
            piece = re.sub(_DAY, rf"\g<0> {min(weeks)}", piece, count=1)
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
    is_evening = not time and bool(parts_of_day & {"evening", "night"})
    if parts_of_day and not is_evening:
        time = f"{' '.join(sorted(parts_of_day))} {time or _USUAL_TIMES[min(parts_of_day)]}"
    if span is None:
        return [_Option(day, time, is_evening)]
    monday = now.date() - timedelta(days=now.weekday()) + timedelta(weeks=span[1] == "next")
    days = [monday + timedelta(days=number) for number in range(4 if span[2] == "weekend" else 0, 7)]
    return [_Option(day.isoformat(), time, is_evening) for day in days]


def _sharing_days_and_times(options: list[_Option]) -> list[_Option]:
    """Give a bare time the day before it, and a bare day the time after it: `friday or saturday 8pm`."""
    days: list[_Option] = []
    hours: list[list[str]] = []  # of each day
    for option in options:
        if option.day or not days:
            days.append(option)
            hours.append([])
        hours[-1] += [option.time] if option.time else []
    if len(days) > 1 and not days[0].day and hours[0]:  # 7 or 8pm friday
        days, hours = days[1:], [hours[0] + hours[1], *hours[2:]]
    shared = []
    for place, option in enumerate(days):
        theirs = next(filter(None, [*hours[place:], *reversed(hours[:place])]), [])
        if option.is_evening and not hours[place]:
            theirs = [time for time in theirs if _IN_THE_EVENING.fullmatch(time)]
        shared += [_Option(option.day, time) for time in _sharing_am_or_pm(theirs) or [_USUAL_TIMES["evening"]]]
    return shared


def _sharing_am_or_pm(hours: list[str]) -> list[str]:
    """Read `10 or 11am` as two times in the morning, and `11 or 1pm` as either side of noon."""
    last = _HOUR.fullmatch(hours[-1]) if hours else None
    if last is None or not last["half"]:
        return hours
    shared = []
    for time in hours:
        bare = _HOUR.fullmatch(time)
        if bare and not bare["half"] and int(bare["hour"]) <= 12:
            is_earlier = int(bare["hour"]) % 12 <= int(last["hour"]) % 12
            time += last["half"] if is_earlier else {"am": "pm", "pm": "am"}[last["half"]]
        shared.append(time)
    return shared
