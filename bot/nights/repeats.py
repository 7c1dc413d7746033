"""How a series of nights repeats: every few weeks, or monthly."""

from datetime import datetime, timedelta
from typing import NamedTuple, Self

from dateutil.relativedelta import relativedelta, weekday

WEEKS_OF_A_MONTH = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": -1}
BY_DATE = "date"
BY_WEEKDAY = "weekday"  # until the first night's date says which week of the month that is
LATEST_DATE = 28  # that every month has


class Repeat(NamedTuple):
    weeks: int = 0
    monthly: str | None = None  # one of `WEEKS_OF_A_MONTH`, or `BY_DATE`

    def __bool__(self) -> bool:
        return bool(self.weeks or self.monthly)

    def starting(self, first: datetime) -> Self:
        """Settle which week of the month a monthly series keeps to, from its first night."""
        if self.monthly == BY_WEEKDAY or (self.monthly == BY_DATE and first.day > LATEST_DATE):
            return self._replace(monthly=list(WEEKS_OF_A_MONTH)[(first.day - 1) // 7])
        return self

    def after(self, wall_time: datetime, steps: int = 1) -> datetime:
        """Return the wall-clock time of a later night in the series, or with negative `steps` an earlier one."""
        if self.monthly is None:
            return wall_time + timedelta(weeks=self.weeks * steps)
        if self.monthly == BY_DATE:
            return wall_time + relativedelta(months=steps)
        return in_week_of_month(wall_time + relativedelta(months=steps), wall_time.weekday(), self.monthly)


NO_REPEAT = Repeat()


def in_week_of_month(moment: datetime, day_of_week: int, week: str) -> datetime:
    """Move to a day such as the first Friday, within the same month."""
    number = WEEKS_OF_A_MONTH[week]
    return moment + relativedelta(day=1 if number > 0 else 31, weekday=weekday(day_of_week, number))
