"""Time as the bot counts it: Unix seconds, from a clock that is passed in."""

import time
from collections.abc import Callable
from datetime import UTC, date, datetime
from math import inf
from typing import NamedTuple

Clock = Callable[[], int]

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
LONGEST_GAP = 45 * DAY  # between two runs of a daily job; a longer one is taken for a wrong clock
LONGEST_USUAL_GAP = 2 * DAY  # a longer one is believed only once it has lasted...
NEARLY_A_DAY = DAY - HOUR  # ...this long


class ClockGap(NamedTuple):
    """Guards expiries against a suspicious gap between a daily job's readings of the clock.

    Until `until`, the real time may be anywhere between `believed`, the reading before the gap, and now.
    """

    believed: int = 0
    until: int = 0

    def after(self, last_run: int, now: int) -> "ClockGap":
        """Return a new gap if a daily job's last two readings are too far apart, and otherwise this one."""
        return ClockGap(last_run, now + NEARLY_A_DAY) if abs(now - last_run) > LONGEST_USUAL_GAP else self

    def earliest(self, now: int) -> int:
        """Return the earliest that it may really be."""
        return min(self.believed, now) if now < self.until else now

    def latest(self, now: int) -> int:
        """Return the latest that it may really be."""
        return max(self.believed, now) if now < self.until else now


class ClockJump(NamedTuple):
    """A jump of the clock too large to be real. Shifting earlier timestamps by it keeps their age."""

    seconds: int = 0
    earliest: float = 0  # this and the next bound the moments that were noted before the jump
    latest: float = 0

    def applied_to(self, moment: int) -> int:
        return moment + self.seconds if self.earliest <= moment <= self.latest else moment


def jump_between(last_run: int, now: int) -> ClockJump:
    if abs(now - last_run) <= LONGEST_GAP:
        return ClockJump()
    halfway = (last_run + now) / 2
    return ClockJump(now - last_run, -inf, halfway) if now > last_run else ClockJump(now - last_run, halfway, inf)


def system_clock() -> int:
    return int(time.time())


def date_of(moment: int) -> date:
    return datetime.fromtimestamp(moment, UTC).date()
