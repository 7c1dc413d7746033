"""Who may host a night, and the host's actions."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.core.clock import MINUTE
from bot.core.errors import UserError
from bot.nights import ballot, gathering, watching
from bot.nights.night import OPEN, UPCOMING, BallotEntry, Night, Phase
from bot.nights.repeats import NO_REPEAT

MOST_OPEN = 10  # nights and date polls in a server
RUNTIME_LIMITS = range(30, 601)  # minutes
LONGEST_NAME = 60


class NightOptions(NamedTuple):
    name: str | None
    filter_id: int
    max_runtime: int | None


class AlreadyOn(UserError):
    """A new night would clash with `night`."""

    def __init__(self, night: Night) -> None:
        super().__init__("A movie night is already on.")
        self.night = night


def require_no_clash(new: Night, others: Sequence[Night], now: int) -> None:
    """Refuse a night that clashes with one of the server's open ones."""
    for other in others:
        upcoming = other.phase in UPCOMING
        under_way = other.phase == Phase.WATCHING or (upcoming and gathering.starts_soon(other, now))
        same_time = upcoming and _same_minute(other.starts_at, new.starts_at)
        if same_time or (under_way and not new.scheduled):
            raise AlreadyOn(other)


def require_room(open_count: int) -> None:
    if open_count >= MOST_OPEN:
        raise UserError(f"This server has {MOST_OPEN} nights open, which is the limit. `/night cancel` one first.")


def planned_for(starts_at: int, others: Sequence[Night]) -> Night | None:
    """Find the night that has this very time."""
    return next(
        (other for other in others if other.phase in UPCOMING and _same_minute(other.starts_at, starts_at)), None
    )


def require_free(starts_at: int, others: Sequence[Night]) -> None:
    if planned_for(starts_at, others):
        raise UserError("Another night is planned for that very time. Choose another, or `/night cancel` one of them.")


def may_host(night: Night, person_id: int) -> bool:
    """Say whether someone may use the host's buttons: the host, or anyone if the host is gone or not coming."""
    if night.host_id is None or night.host_id == person_id:
        return True
    host_seat = night.seats.get(night.host_id)
    return host_seat is not None and host_seat.going is False


def is_stand_in(night: Night, person_id: int) -> bool:
    """Say whether someone runs this night only because its host can't come, and so has no say over its series."""
    return night.host_id not in (None, person_id)


def may_start_film(night: Night, person_id: int, now: int) -> bool:
    """Say whether a guest may start a film. In a small room whoever holds the remote can, once it is nearly time."""
    return person_id in night.attendees and not night.is_a_crowd and gathering.starts_soon(night, now)


def take_over(night: Night, person_id: int) -> None:
    """Replace a host who has left the server."""
    if night.host_id:
        night.seat(night.host_id).going = False
    night.host_id = person_id


def repost(night: Night, channel_id: int) -> None:
    """Have the night posted again, in this channel and without pinging anyone."""
    gathering.require_phase(night, *OPEN, Phase.REVEALED)
    night.channel_id = channel_id
    night.post += 1
    night.quiet_post = night.post


def call_off(night: Night, person_id: int, end_series: bool, now: int) -> None:
    """Cancel a night. One whose film has been watched is only brought to its end, so that the diary keeps it."""
    if night.phase == Phase.RATING and watching.was_watched(night):
        watching.reveal(night, now)
    else:
        gathering.cancel(night, by=person_id)
    if end_series:
        night.repeat = NO_REPEAT


def set_options(night: Night, limits: NightOptions, entries: Sequence[BallotEntry] | None, now: int) -> None:
    """Change this night alone. `entries` replace the films of a ballot that is already up."""
    ballot.require_open_to_change(night)
    night.name, night.filter_id, night.max_runtime = limits
    if night.phase == Phase.GATHERING:
        if night.outcome and night.scheduled:  # nothing was left under the old limits, so let the vote open again
            gathering.set_timers(night, now)
        night.outcome = None
    elif entries is not None:
        ballot.set_reserves(night, entries)
        if night.phase == Phase.VOTING:
            ballot.refill(night, now)


def _same_minute(first: int, second: int) -> bool:
    return abs(first - second) < MINUTE
