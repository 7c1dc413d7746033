"""Creating, moving and calling off nights, and counting in who is in voice."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self
from zoneinfo import ZoneInfo

from bot.core.clock import MINUTE
from bot.core.errors import OutOfDate, UserError
from bot.core.person import Person
from bot.core.preferences import DEFAULT_VOTE_MINUTES, TURNS
from bot.nights import deciding, gathering, hosting, series
from bot.nights.night import OPEN, BallotEntry, Night, Phase
from bot.services.context import Services
from bot.services.nights import changes
from bot.services.servers import button_state, members
from bot.storage import guilds, nights


class NightRequest(NamedTuple):
    """A night to start or schedule, or with `night_id` to move."""

    when: str = ""
    night_id: int = 0
    weeks: int = 0  # between repeats
    filter_id: int = 0
    max_runtime: int | None = None
    name: str | None = None

    def to_json(self) -> str:
        return json.dumps(self._asdict())

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(**json.loads(text))


class GroupChoice(NamedTuple):
    """What a night that skips its lobby starts with."""

    guest_ids: Sequence[int]
    entries: Sequence[BallotEntry]  # the film, then those that Can't get it moves on to


class CalledOff(NamedTuple):
    night: Night
    ended_series: bool


async def create(
    services: Services,
    host: Person,
    channel_id: int,
    request: NightRequest,
    starts_at: int | None,
    decided: GroupChoice | None = None,
) -> Night:
    """Store a new night, which starts now if it has no `starts_at`. Raises `AlreadyOn` if it would clash."""
    now = services.clock()
    async with services.db.write() as sql:
        chosen = await guilds.preferences(sql, host.guild_id)
        night = Night(
            id=0,
            guild_id=host.guild_id,
            host_id=host.id,
            channel_id=channel_id,
            starts_at=starts_at or now,
            scheduled=starts_at is not None,
            vote_seconds=(chosen.vote_minutes or DEFAULT_VOTE_MINUTES) * MINUTE,
            name=request.name,
            filter_id=request.filter_id,
            max_runtime=request.max_runtime,
            repeat_weeks=request.weeks,
            by_turns=chosen.choosing == TURNS,
        )
        if starts_at and chosen.timezone:
            night.series_time = series.wall_clock(starts_at, ZoneInfo(chosen.timezone))
        series.apply_to_series(night)
        hosting.require_no_clash(night, await nights.open_in(sql, host.guild_id), now)
        gathering.set_timers(night, now)
        gathering.answer(night, host.id, going=True)
        await nights.save(sql, night)
        if decided:
            async with changes.changing(sql, night, now):
                for person_id in decided.guest_ids:
                    gathering.answer(night, person_id, going=True)
                deciding.just_pick(night, decided.entries, now)
    return night


async def move(services: Services, night: Night, person: Person, starts_at: int) -> Night:
    now = services.clock()
    async with services.db.write() as sql:
        night = await changes.find(sql, night.guild_id, night.id)
        others = [other for other in await nights.open_in(sql, night.guild_id) if other.id != night.id]
        if night.repeat_weeks:
            others.append(series.successor(night, await guilds.zone(sql, night.guild_id), now))
        hosting.require_free(starts_at, others)
        async with changes.changing(sql, night, now):
            gathering.move(night, starts_at, now, by=person.id)
    return night


async def call_off(services: Services, night: Night, person: Person, end_series: bool) -> CalledOff:
    """Call a night off. With `end_series` its series stops, even if that has moved on to a later night."""
    now = services.clock()
    async with services.db.write() as sql:
        night = await changes.find(sql, night.guild_id, night.id)
        repeating = [other for other in await nights.open_in(sql, night.guild_id) if other.repeat_weeks]
        ending = [other for other in repeating if end_series and series.id_of(other) == series.id_of(night)]
        later = [other for other in ending if other.id != night.id]
        called_off = [night, *later]
        if later and night.phase not in OPEN:  # it is over, so only its series is left to end
            called_off = later
        for each in called_off:
            async with changes.changing(sql, each, now):
                hosting.call_off(each, person.id, end_series, now)
    return CalledOff(night, bool(ending))


async def record_voice_attendance(services: Services, night: Night, users: Mapping[int, str]) -> Night:
    """Record who is in the host's voice channel, given as Discord user ids with names."""
    present = set()
    if gathering.starts_soon(night, services.clock()):  # sitting in the channel today says nothing about next week
        for user_id, name in users.items():
            person = await members.get_or_create(services, night.guild_id, user_id, name)
            present.add(person.id)
    if present == {person_id for person_id, seat in night.seats.items() if seat.in_voice}:
        return night
    return await changes.change(services, night, lambda night: gathering.set_in_voice(night, present))


async def open_nights(services: Services, guild_id: int) -> list[Night]:
    """Return the server's open nights, soonest first."""
    return await nights.open_in(services.db.read, guild_id)


async def require_nights(services: Services, guild_id: int, *phases: Phase) -> list[Night]:
    """Return the server's nights in these phases, soonest first, or refuse if it has none."""
    found = [night for night in await open_nights(services, guild_id) if night.phase in phases]
    if not found:
        raise UserError("No movie night is planned. Use `/night start` or `/night schedule`.")
    return found


async def save_request(services: Services, person: Person, request: NightRequest) -> int:
    """Keep a request while the time zone is asked for."""
    return await button_state.save(services, person, request.to_json())


async def load_request(services: Services, person: Person, request_id: int) -> NightRequest:
    """Return the request that a button stands for."""
    try:
        return NightRequest.from_json(await button_state.load(services, person, request_id) or "")
    except (ValueError, TypeError):
        raise OutOfDate from None
