"""What a server has chosen in `/settings`."""

from typing import NamedTuple
from zoneinfo import ZoneInfo

DEFAULT_VOTE_MINUTES = 10
MOST_VOTE_MINUTES = 240
DEFAULT_SUGGESTIONS = 15
TURNS = "turns"


class Preferences(NamedTuple):
    """What `/settings` sets. None is the default: see docs/nights.md."""

    timezone: str | None = None
    channel_id: int | None = None
    ping_role_id: int | None = None
    host_role_id: int | None = None
    vote_minutes: int | None = None
    country: str | None = None
    choosing: str | None = None  # TURNS, or None for votes
    audience: str | None = None  # the oldest `AgeGroup` that films may be for
    suggestions: int | None = None  # that one member may have in the queue

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone or "UTC")
