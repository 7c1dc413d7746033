"""Creating, moving and calling off nights, and counting in who is in voice."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from bot.core.clock import MINUTE
from bot.core.errors import OutOfDate, UserError
from bot.core.person import Person
from bot.core.preferences import DEFAULT_VOTE_MINUTES, TURNS
from bot.nights import deciding, gathering, hosting, series
from bot.nights.night import OPEN, BallotEntry, Night, Phase
from bot.nights.request import NightRequest
from bot.services.context import Services
from bot.services.nights import changes
from bot.services.servers import button_state, members
from bot.storage import blocks, date_polls, guilds, nights
from bot.storage.database import Sql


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
        night = await new_night(sql, host.guild_id, host.id, channel_id, request, starts_at, now)
        others = await nights.open_in(sql, host.guild_id)
        hosting.require_no_clash(night, others, now)
        await require_room(sql, host.guild_id, others)
        gathering.answer(night, host.id, going=True)
        await nights.save(sql, night)
        if decided:
            blocked_ids = await blocks.person_ids(sql, host.guild_id)
            async with changes.changing(sql, night, now):
                for person_id in decided.guest_ids:
                    if person_id not in blocked_ids:
                        gathering.answer(night, person_id, going=True)
                deciding.just_pick(night, decided.entries, now)
    return night


async def new_night(
    sql: Sql,
    guild_id: int,
    host_id: int | None,
    channel_id: int,
    request: NightRequest,
    starts_at: int | None,
    now: int,
) -> Night:
    """Make a night by its server's settings, with no guests and not yet stored."""
    chosen = await guilds.preferences(sql, guild_id)
    night = Night(
        id=0,
        guild_id=guild_id,
        host_id=host_id,
        channel_id=channel_id,
        starts_at=starts_at or now,
        scheduled=starts_at is not None,
        vote_seconds=(chosen.vote_minutes or DEFAULT_VOTE_MINUTES) * MINUTE,
        name=request.name,
        filter_id=request.filter_id,
        max_runtime=request.max_runtime,
        film_count=request.film_count,
        by_turns=chosen.choosing == TURNS,
    )
    if starts_at:
        night.series_time = series.wall_clock(starts_at, chosen.zone)
        night.repeat = request.repeat.starting(datetime.fromtimestamp(starts_at, chosen.zone))
    series.apply_to_series(night)
    gathering.set_timers(night, now)
    return night


async def require_room(sql: Sql, guild_id: int, open_nights: Sequence[Night]) -> None:
    """Refuse one more night or date poll in a server that has its fill of them."""
    hosting.require_room(len(open_nights) + len(await date_polls.open_in(sql, guild_id)))


async def move(services: Services, night: Night, person: Person, starts_at: int) -> Night:
    now = services.clock()
    async with services.db.write() as sql:
        night = await changes.find(sql, night.guild_id, night.id)
        others = await nights.others_open(sql, night)
        if night.repeat:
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
        repeating = [other for other in await nights.open_in(sql, night.guild_id) if other.repeat]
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
        if present:
            present -= await blocks.person_ids(services.db.read, night.guild_id)
    if present == {person_id for person_id, seat in night.seats.items() if seat.in_voice}:
        return night
    return await changes.change(services, night, lambda night: gathering.set_in_voice(night, present))


async def open_nights(services: Services, guild_id: int) -> list[Night]:
    """Return the server's open nights, soonest first."""
    return await nights.open_in(services.db.read, guild_id)


async def require_nights(services: Services, guild_id: int, *phases: Phase) -> list[Night]:
    """Return the server's nights in these phases, soonest first, or refuse if it has none."""
    found = [night for night in await open_nights(services, guild_id) if night.phase in phases]
    if not found and await date_polls.open_in(services.db.read, guild_id):
        raise UserError("The date is still being found. The poll's **Host tools** can choose or offer other times.")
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
