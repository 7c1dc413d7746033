"""Words that a night's message shares with its date poll's."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.nights.repeats import WEEKS_OF_A_MONTH, Repeat
from bot.views import text
from bot.views.reply import Pings

_MOST_PINGED = 75  # as many mentions as fit in one message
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


def ping(news: str, user_ids: Sequence[int], role_id: int | None) -> tuple[str | None, Pings | None]:
    """Make the line that pings these users and this role, and its permission to."""
    user_ids = user_ids[:_MOST_PINGED]
    role_ids = [role_id] if role_id else []
    mentions = [*(f"<@&{role}>" for role in role_ids), *(f"<@{user_id}>" for user_id in user_ids)]
    if not mentions:
        return None, None
    return text.lines([news if user_ids else None, *mentions], " "), Pings(user_ids, role_ids)
