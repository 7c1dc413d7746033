"""Reads times of day, such as `830pm`, `half past 8` and `7-9pm`."""

import re
from dataclasses import dataclass, replace
from datetime import timedelta

from bot.core.errors import UserError

NIGHT_ENDS_AT = 5  # o'clock; "friday night 1" is on Saturday's date

# The hours that each part of a day can hold, where 25 is 1am on the next date.
_HOURS_OF_PART = {
    "morning": range(13),
    "afternoon": range(12, 20),
    "evening": range(15, 27),
    "night": range(16, 31),
}
_PART = re.compile(r"\b(?:in the |at )?(morning|afternoon|evening|night)\b")
_LEADING_WORDS = re.compile(r"(?:(?:starting|starts|at|from|around|about) )*")
_ONE_TIME = re.compile(
    r"""
    (?P<hour>\d\d?)
    (?: [:.h]? (?P<minute>[0-5]\d) (?::00)? | [ ] (?P<quarters>00|15|30|45) )?
    (?:[ ]?(?:h|hrs|o'?[ ]?clock))?
    (?:[ ]?(?P<half>[ap])m?)?
    """,
    re.VERBOSE,
)
_PAST_OR_TO = re.compile(
    r"(?:a )?(?P<minutes>half|quarter|5|10|20|25)(?: minutes| mins)? (?P<way>past|after|to) (?P<hour>.+)"
)
_RANGE = re.compile(r"(?P<start>.+?)(?: ?- ?| (?:to|till?|until) )(?P<end>.+)")
_RANGE_OR_MINUTES = re.compile(r"(?:5|10|20|25) to (?:[1-9]|1[0-2])(?: ?[ap]m)?")
_MINUTES_BY_WORD = {"half": 30, "quarter": 15}


@dataclass(frozen=True)
class TimeOfDay:
    """A time as it was typed, which may leave open whether it is am or pm."""

    hours: tuple[int, ...]  # each that it could be on the 24-hour clock, the likeliest first
    minutes: int  # negative for "quarter to"

    def since_midnight(self, parts_of_day: frozenset[str]) -> timedelta:
        """Place the time in its day, given words such as "night". The small hours of a night are over 24 hours in."""
        hours = list(self.hours)
        if "morning" in parts_of_day:
            hours = [hour for hour in hours if hour < 12] or hours
        if parts_of_day & {"evening", "night"}:
            hours += [hour + 24 for hour in hours]
        if "night" in parts_of_day:
            parts_of_day -= {"morning"}  # as in "friday night, 1 in the morning"
            hours.sort(key=lambda hour: hour not in range(12 + NIGHT_ENDS_AT, 24 + NIGHT_ENDS_AT))
        for hour in hours:
            if all(hour in _HOURS_OF_PART[part] for part in parts_of_day):
                return timedelta(hours=hour, minutes=self.minutes)
        raise UserError(f"That time isn't in the {min(parts_of_day)}. Type just the day and time, as in `friday 8pm`.")


def split_parts_of_day(text: str) -> tuple[frozenset[str], str]:
    """Return the words such as "morning" and "night", and the text without them."""
    return frozenset(_PART.findall(text)), " ".join(_PART.sub(" ", text).split())


def read_time_of_day(text: str) -> TimeOfDay | None:
    """Read text that is a time of day and nothing else. Of a range, it is the start."""
    says_from = "from " in text
    text = _LEADING_WORDS.sub("", text, count=1)
    if _RANGE_OR_MINUTES.fullmatch(text) and not says_from:
        raise UserError("That could be a start and an end, or minutes to the hour. Type the start, as in `7:50pm`.")
    if says_from:
        return _start_of_range(text) or _single_time(text)
    return _single_time(text) or _start_of_range(text)


def _single_time(text: str) -> TimeOfDay | None:
    text = re.sub(r"^half (?=\d)", "half past ", text)
    found = _PAST_OR_TO.fullmatch(text)
    if not found:
        return _plain_time(text)
    time = _plain_time(found["hour"])
    if time is None or time.minutes:
        return None
    minutes = _MINUTES_BY_WORD.get(found["minutes"]) or int(found["minutes"])
    if found["way"] != "to":
        return replace(time, minutes=minutes)
    if found["minutes"] == "quarter" or " min" in text:
        return replace(time, minutes=-minutes)
    return None


def _plain_time(text: str) -> TimeOfDay | None:
    if text in ("midnight", "12 midnight", "24:00", "2400"):
        return TimeOfDay((24,), 0)
    if text in ("noon", "12 noon", "midday"):
        return TimeOfDay((12,), 0)
    found = _ONE_TIME.fullmatch(text)
    if not found:
        return None
    hours = _possible_hours(found["hour"], found["half"])
    if not hours:
        return None
    return TimeOfDay(hours, int(found["minute"] or found["quarters"] or "0"))


def _possible_hours(digits: str, half: str | None) -> tuple[int, ...]:
    """List what an hour could be on the 24-hour clock. `half` is "a" for am, "p" for pm, or None."""
    hour = int(digits)
    if hour > 23 or (hour > 12 and half == "a") or (hour == 0 and half == "p"):
        return ()
    if hour > 12 or hour == 0:
        return (hour,)
    am = hour % 12
    pm = am + 12
    if half == "a":
        return (am,)
    if half == "p":
        return (pm,)
    if digits.startswith("0"):
        return (am, pm)
    return (pm, am)


def _start_of_range(text: str) -> TimeOfDay | None:
    """Read the start of `7-9pm`. If the end is certain, the start is the nearest before it, so `11-1pm` is 11am."""
    found = _RANGE.fullmatch(text)
    if not found:
        return None
    start = _single_time(found["start"])
    end = _single_time(found["end"])
    if found["end"] == "late":
        return start
    if start is None or end is None:
        return None
    if len(end.hours) > 1:
        return start
    lengths = {hour: ((end.hours[0] - hour) * 60 + end.minutes - start.minutes) % (24 * 60) for hour in start.hours}
    return replace(start, hours=(min(lengths, key=lengths.__getitem__),))
