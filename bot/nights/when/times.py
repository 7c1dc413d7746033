"""Turns a time as people type it into a moment, for a night to come or one that has happened.

Every word must be understood. Text that could mean two moments is refused with a message that says why.
"""

import re
import unicodedata
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from bot.core.clock import DAY, HOUR, date_of
from bot.core.errors import UserError
from bot.nights.when.dates import Direction, is_date_without_year, is_month, read_days
from bot.nights.when.durations import read_duration
from bot.nights.when.time_of_day import NIGHT_ENDS_AT, TimeOfDay, read_time_of_day, split_parts_of_day
from bot.nights.when.zone_abbreviations import split_zone

FURTHEST = 366 * DAY
FIRST_YEAR = 1990
_USUAL_START = time(20)
_UTC = ZoneInfo("UTC")
_MOST_ZONES_DAY = time(10, 30)  # UTC, when it is one day from Hawaii to New Zealand
_EARLIEST_ZONE = 13 * HOUR
_LONGEST_TEXT = 100  # characters, which also bounds the work of every pattern
_EXAMPLES = "Try `friday 8pm`, `tomorrow 20:30` or `5 March 8pm`."
_PAST_EXAMPLES = "Try `yesterday`, `last friday` or `5 March 2024`."

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_SPELLINGS = (
    *((rf"\b{word}(?=\b|ish)", str(number)) for number, word in enumerate(_NUMBERS, start=1)),
    (r"\btwenty[ -]5\b", "25"),
    (r"\btwenty\b", "20"),
    (r"\bthirty\b", "30"),
    (r"\bfifteen\b", "15"),
    (r"\bforty[ -]5\b", "45"),
    (r"\ba couple(?: of)?\b", "2"),
    (r"\bbetween (.{1,9}) and\b", r"from \1 to"),
    (r"(?<=day)(?=\d)|(?<=\d[ap]m)(?=[a-z])", " "),
    (r"[‐–—−]", "-"),
    (r"’", "'"),
    (r"@", " at "),
    (r"(?<![a-z])([ap])\.m\b", r"\1m"),
    (r"(?<=[a-z])\.|\.(?= |$)|[,()!?~`]", " "),
    (r"(?:(?<=\d)|(?<=[ap]m)|(?<=noon)|(?<=night)|(?<= ))-?ish\b|\b(?:sharp|server time)\b", " "),
    (r"\b(?:tmrw?|tmw|tomo|tomm?orr?ow)\b", "tomorrow"),
    (r" for (?:\d[\d.]*|an?) ?(?:hours?|hrs?|h|minutes|mins?)\b", " "),
    (r"\bweds\b", "wed"),
    (r"\b(to)?nite\b", r"\1night"),
    (r"\btonight\b", "today night"),
    (r"\bthis (morning|afternoon|evening|night)\b", r"today \1"),
    (r"\blast (evening|night)\b", r"yesterday \1"),
)
_DISCORD_TIMESTAMP = re.compile(r"<t:(-?\d{1,15})(?::[a-z])?>")
_ISO = re.compile(r"[12]\d{3}-\d\d-\d\d[t ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:z| ?[+-](?:0\d|1[0-4])(?::?\d\d)?)?")
_OFFSET_OR_END = re.compile(r"\S+ \d\d:\d\d ?-.+")
_ONLY_NUMBERS = re.compile(r"[\d .-]+")


def parse_time(typed: str, zone: ZoneInfo, now: int) -> int:
    """Return the next moment that fits the text. A bare hour from 1 to 11 is pm, unless written like 09:00."""
    moment = _read(typed, zone, now, Direction.AHEAD)
    if moment is None:
        raise UserError(f"I can't read that time. {_EXAMPLES}")
    if moment <= now:
        raise UserError(f"<t:{max(moment, 0)}:f> has passed. {_EXAMPLES}")
    if moment > now + FURTHEST:
        raise UserError(f"That's over a year away. {_EXAMPLES}")
    return moment


def parse_past(typed: str, zone: ZoneInfo, now: int) -> int:
    """Return the latest moment that fits the text. A day without a time is 20:00, or `now` if that is earlier."""
    moment = _read(typed, zone, now, Direction.BACK)
    if moment is None:
        raise UserError(f"I can't read that date. {_PAST_EXAMPLES}")
    if moment > now:
        raise UserError(f"That's in the future. {_PAST_EXAMPLES}")
    if moment < datetime(FIRST_YEAR, 1, 1, tzinfo=zone).timestamp():
        raise UserError(f"That's before {FIRST_YEAR}. {_PAST_EXAMPLES}")
    return moment


def parse_past_anywhere(typed: str, now: int) -> int:
    """Read a past day with no time zone to go by, so that it shows as that day in as many zones as can be."""
    moment = parse_past(typed, _UTC, now)
    days_ago = (date_of(now) - date_of(moment)).days
    if datetime.fromtimestamp(moment, UTC).time() != _USUAL_START and moment != now:
        return moment
    if all(_read(typed, _UTC, now + days * DAY, Direction.BACK) == moment + days * DAY for days in (1, 2)):
        return now - days_ago * DAY  # yesterday at this hour is yesterday everywhere
    in_the_far_east = _read(typed, _UTC, now + _EARLIEST_ZONE, Direction.BACK) or moment
    return min(_seconds(datetime.combine(date_of(in_the_far_east), _MOST_ZONES_DAY, UTC)), now)


def split_day_and_time(text: str, now: datetime) -> tuple[str, str] | None:
    """Cut tidy text into the words for its day and those for its time of day. Either may be empty."""
    *words, last = text.split(" ")
    ends_with_an_hour = words and last.isdecimal() and not any(word == "the" or is_month(word) for word in words)
    if not text or (not ends_with_an_hour and read_days(text, now.date(), Direction.AHEAD)):
        return text, ""
    for time_text, day_text in _time_and_day_splits(text):
        is_a_day = not day_text or read_days(day_text, now.date(), Direction.AHEAD)
        if read_time_of_day(time_text) and is_a_day:
            return day_text, time_text
    return None


def _read(typed: str, home: ZoneInfo, now: int, direction: Direction) -> int | None:
    """Return the moment that the text names, or None if it can't be read."""
    text = tidy(typed)
    if not text or len(text) > _LONGEST_TEXT:
        return None
    timestamp = _DISCORD_TIMESTAMP.fullmatch(text)
    if timestamp:
        return int(timestamp[1])

    # "Tomorrow" is counted in the zone that was typed.
    zone, text = split_zone(text, home, datetime.fromtimestamp(now, home).year)
    local_now = datetime.fromtimestamp(now, zone)
    if _ISO.fullmatch(text):
        return _iso_moment(text, local_now, direction)
    if direction == Direction.AHEAD:
        return next_moment(text, local_now)
    return _latest_moment(text, local_now)


def tidy(typed: str) -> str:
    """Give each word one spelling, and drop punctuation that means nothing."""
    text = " ".join(unicodedata.normalize("NFKC", typed).lower().split())
    for spelling, usual in _SPELLINGS:
        text = re.sub(spelling, usual, text)
    return " ".join(text.split())


def _iso_moment(text: str, now: datetime, direction: Direction) -> int | None:
    if _OFFSET_OR_END.fullmatch(text):
        raise UserError("That could end with an end time or an offset. Type only the start, and any zone as `UTC-5`.")
    try:
        moment = datetime.fromisoformat(text.upper())
    except ValueError:
        return None
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=now.tzinfo)
    if direction == Direction.AHEAD:
        _require_unambiguous(moment)
    return _seconds(moment)


def next_moment(text: str, now: datetime) -> int | None:
    """Read tidy text that names no zone. The moment may have passed."""
    if text.startswith("in "):
        duration = read_duration(text.removeprefix("in "))
        if duration is not None:
            return _seconds(now) + duration

    parts_of_day, text = split_parts_of_day(text)
    reading = _days_and_time(text, parts_of_day, now, Direction.AHEAD)
    if reading is None:
        if read_days(text, now.date(), Direction.AHEAD):
            raise UserError(f"I need a time of day too. {_EXAMPLES}")
        duration = None if parts_of_day else read_duration(text)
        return _seconds(now) + duration if duration else None
    moments = _moments(*reading, parts_of_day, now)
    to_come = [moment for moment in moments if _seconds(moment) > _seconds(now)]
    if not to_come:
        return _seconds(moments[-1])
    _require_unambiguous(to_come[0])
    return _seconds(to_come[0])


def _latest_moment(text: str, now: datetime) -> int | None:
    if text in ("now", "just now"):
        return _seconds(now)

    parts_of_day, rest = split_parts_of_day(text)
    reading = _days_and_time(rest, parts_of_day, now, Direction.BACK)
    if reading:
        moments = [_seconds(moment) for moment in _moments(*reading, parts_of_day, now)]
        return max((moment for moment in moments if moment <= _seconds(now)), default=moments[0])

    days = _days(rest, parts_of_day, now, Direction.BACK)
    if days:
        start = _seconds(datetime.combine(days[0], _USUAL_START, now.tzinfo))
        return min(start, _seconds(now)) if days[0] == now.date() else start

    duration = read_duration(text.removesuffix(" ago"))
    if duration is None or not text.endswith(" ago"):
        return None
    return _seconds(now) - duration


def _days_and_time(
    text: str, parts_of_day: frozenset[str], now: datetime, direction: Direction
) -> tuple[list[date], TimeOfDay] | None:
    """Cut the text into a time of day and the days that it could be on, using every word."""
    for time_text, day_text in _time_and_day_splits(text):
        time_of_day = read_time_of_day(time_text)
        if time_of_day is None or _is_part_of_date(time_text, day_text, now.year, direction):
            continue
        if day_text:
            days = _days(day_text, parts_of_day, now, direction)
        else:
            days = [now.date() + timedelta(days=distance) for distance in (-2, -1, 0, 1, 2)]
        if days:
            return days, time_of_day
    return None


def _time_and_day_splits(text: str) -> Iterator[tuple[str, str]]:
    """Yield each run of words that might be the time of day, with the other words. Later and longer runs are first."""
    words = text.split()
    for end in range(len(words), 0, -1):
        for start in range(end):
            run = " ".join(words[start:end])
            is_inside = start > 0 and end < len(words)
            if is_inside and _ONLY_NUMBERS.fullmatch(run):
                continue
            yield run, " ".join(words[:start] + words[end:])


def _is_part_of_date(time_text: str, day_text: str, this_year: int, direction: Direction) -> bool:
    """Say whether numbers that could be a time belong to the date, as 2024 does in `5 March 2024`."""
    if not day_text:
        return direction == Direction.BACK and bool(_ONLY_NUMBERS.fullmatch(time_text))
    if not (time_text.isdecimal() and is_date_without_year(day_text)):
        return False
    number = int(time_text)
    if direction == Direction.BACK and len(time_text) == 2 and number not in (10, 11, 12):
        raise UserError(f"That could be a year or an hour. Type it as `20{number:02}` or `{number:02}:00`.")
    if not 1900 <= number < 2100:
        return False
    is_quarter_hour = number % 100 % 15 == 0
    return direction == Direction.BACK or not is_quarter_hour or abs(number - this_year) <= 1


def _days(text: str, parts_of_day: frozenset[str], now: datetime, direction: Direction) -> list[date]:
    """List the days that the text could name. In the small hours, "tonight" may be the night that began yesterday."""
    today = now.date()
    if text == "today" and parts_of_day & {"evening", "night"} and now.hour < NIGHT_ENDS_AT:
        return [today - timedelta(days=1), today]
    return read_days(text, today, direction)


def _moments(days: list[date], time_of_day: TimeOfDay, parts_of_day: frozenset[str], now: datetime) -> list[datetime]:
    since_midnight = time_of_day.since_midnight(parts_of_day)
    return [datetime.combine(day, time(0), now.tzinfo) + since_midnight for day in days]


def _require_unambiguous(moment: datetime) -> None:
    """Refuse a time that the clocks jump over, or pass twice."""
    repeat = moment.replace(fold=1)
    if moment.utcoffset() == repeat.utcoffset():
        return
    if moment.astimezone(UTC) > repeat.astimezone(UTC):
        raise UserError("The clocks skip that time on that day. Choose an hour later.")
    raise UserError(
        "The clocks go back that night, so that time comes twice. "
        f"Type the date and time with `UTC{moment:%z}` for the first or `UTC{repeat:%z}` for the second."
    )


def _seconds(moment: datetime) -> int:
    return int(moment.timestamp())
