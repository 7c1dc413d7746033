"""Repeating nights."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.nights import gathering, hosting
from bot.nights.night import UPCOMING, Night, Outcome, Seat


def wall_clock(moment: int, zone: ZoneInfo) -> str:
    """Return what a clock in the zone shows at that moment, in ISO form."""
    return datetime.fromtimestamp(moment, zone).replace(tzinfo=None).isoformat()


def id_of(night: Night) -> int:
    return night.series_id or night.id


def apply_to_series(night: Night) -> None:
    """Give the series' later nights this one's name, theme, longest runtime and number of films."""
    night.series_name = night.name
    night.series_filter_id = night.filter_id
    night.series_max_runtime = night.max_runtime
    night.series_film_count = night.film_count


def matches_series(night: Night) -> bool:
    ours = night.name, night.filter_id, night.max_runtime, night.film_count
    return ours == (night.series_name, night.series_filter_id, night.series_max_runtime, night.series_film_count)


def needs_successor(night: Night, following: Night) -> bool:
    """Say whether it is time to post the following night: this one has begun or is off, or was moved past it."""
    return night.phase not in UPCOMING or night.starts_at >= following.starts_at


def restore_skipped_date(night: Night, earlier: Sequence[Night], zone: ZoneInfo, now: int) -> None:
    """Return a series' latest night to the first date that a wrong clock made it skip, if there is one.

    An earlier night uses its date up, unless it lapsed before it had begun, which only a wrong clock can cause.
    """
    if not (earlier and night.series_time and night.phase in UPCOMING):
        return

    def moment(wall_time: datetime) -> int:
        return int(wall_time.replace(tzinfo=zone).timestamp())

    repeat = night.repeat
    used = [_series_time(other, zone) for other in earlier if other.outcome != Outcome.LAPSED or other.starts_at <= now]
    last_used = max(used, default=repeat.after(min(_series_time(other, zone) for other in earlier), -1))
    planned = _series_time(night, zone)
    place = planned
    while repeat.after(place, -1) > last_used and moment(repeat.after(place, -1)) > now:
        place = repeat.after(place, -1)
    if place == planned:
        return
    night.series_time = place.isoformat()
    if night.starts_at == moment(planned):  # or its host has moved it already
        gathering.move(night, moment(place), now)


def _series_time(night: Night, zone: ZoneInfo) -> datetime:
    """Return a night's wall-clock time in its series, wherever it has been moved to."""
    return datetime.fromisoformat(night.series_time or wall_clock(night.starts_at, zone))


def successor(night: Night, zone: ZoneInfo, now: int, others: Sequence[Night] = ()) -> Night:
    """Make the series' next night that is still to come. It keeps its wall-clock time across clock changes.

    Its host is in, and those who came to this one are invited. It skips a time that one of the `others` has.
    """
    wall_time = _series_time(night, zone)
    while True:
        wall_time = night.repeat.after(wall_time)
        starts_at = int(wall_time.replace(tzinfo=zone).timestamp())
        if starts_at > now and not hosting.planned_for(starts_at, others):
            break
    following = Night(
        id=0,
        guild_id=night.guild_id,
        host_id=night.host_id,
        channel_id=night.channel_id,
        starts_at=starts_at,
        scheduled=True,
        vote_seconds=night.vote_seconds,
        name=night.series_name,
        filter_id=night.series_filter_id,
        max_runtime=night.series_max_runtime,
        film_count=night.series_film_count,
        repeat_weeks=night.repeat_weeks,
        repeat_monthly=night.repeat_monthly,
        series_id=id_of(night),
        series_time=wall_time.isoformat(),
        by_turns=night.by_turns,
    )
    apply_to_series(following)
    was_put_off = night.phase in UPCOMING or night.outcome == Outcome.CALLED_OFF
    regulars = night.attendees + night.awaited if was_put_off else night.attendees
    following.seats = {person_id: Seat(invited=True) for person_id in regulars}
    if night.host_id:
        following.seat(night.host_id).going = True
    gathering.set_timers(following, now)
    return following
