"""Shares out the streaming source's monthly requests, so that nights never go short and the plan is never overspent."""

from collections.abc import Sequence
from enum import StrEnum, auto

from bot.core.clock import DAY
from bot.storage import streaming
from bot.storage.database import Database, if_writable
from bot.storage.streaming import Spending

MONTH = 31 * DAY  # any 31 days, so it doesn't matter when the plan's month begins
USABLE_SHARE = 0.97  # the rest is for the doctor, and for what a restored backup has forgotten


class Purpose(StrEnum):
    """What a request is for. The values are stored."""

    NIGHT = auto()
    PICK = auto()
    CHART = auto()


# The most of a month's requests that a purpose may take in each span of time. Nights may take all that is left.
_SHARES = {
    Purpose.NIGHT: {},
    Purpose.PICK: {DAY: 0.05, 7 * DAY: 0.12, MONTH: 0.4},
    Purpose.CHART: {DAY: 0.2, MONTH: 0.3},
}


def requests_left(spent: Sequence[Spending], purpose: Purpose, a_month: int, now: int) -> int:
    """Count the requests that a purpose may make now, given those of the last month."""
    left = [USABLE_SHARE * a_month - sum(each.number for each in spent)]
    for seconds, share in _SHARES[purpose].items():
        own = [each.number for each in spent if each.purpose == purpose and abs(now - each.made_at) <= seconds]
        left.append(share * a_month - sum(own))
    return max(int(min(left)), 0)


async def reserve(db: Database, purpose: Purpose, wanted: int, a_month: int, now: int) -> int:
    """Take up to `wanted` requests, and return how many were granted. They are on the disk before any is made."""
    if not wanted or not requests_left(await streaming.spending_near(db.read, now, MONTH), purpose, a_month, now):
        return 0
    with if_writable():
        async with db.write() as sql:
            granted = min(wanted, requests_left(await streaming.spending_near(sql, now, MONTH), purpose, a_month, now))
            await streaming.add_spending(sql, Spending(now, purpose, granted))
        return granted
    return 0


async def spent_this_month(db: Database, now: int) -> int:
    return sum(each.number for each in await streaming.spending_near(db.read, now, MONTH))
