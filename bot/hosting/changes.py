"""Applies a rule to a stored night. The rule and all that follows from it are one transaction."""

from collections.abc import Callable
from copy import deepcopy
from zoneinfo import ZoneInfo

from bot.errors import UserError
from bot.nights import gathering, schedule, timers
from bot.nights.night import HOUR, SEALED, UNDECIDED, UPCOMING, Night, Phase, State
from bot.services import Services
from bot.storage import guilds, nights, offers, queue, ratings
from bot.storage.database import Sql
from bot.storage.ratings import Rating

MOST_OPEN = 10
SOON = 3 * HOUR


class AlreadyOn(UserError):
    def __init__(self, night: Night) -> None:
        super().__init__("A movie night is already on.")
        self.night = night


async def create(services: Services, night: Night) -> None:
    now = services.clock()
    async with services.db.write() as sql:
        others = await nights.open_in(sql, night.guild_id)
        for other in others:
            under_way = other.phase == Phase.WATCHING or (other.phase in UPCOMING and other.starts_at <= now + SOON)
            same_time = other.starts_at == night.starts_at and other.phase in UPCOMING
            if same_time or (under_way and not night.scheduled):
                raise AlreadyOn(other)
        if len(others) >= MOST_OPEN:
            raise UserError(f"This server has {MOST_OPEN} nights open, which is the limit. `/night cancel` one first.")
        gathering.set_timers(night, now)
        night.seat(night.host_id or 0).going = True
        await nights.save(sql, night)


async def find(sql: Sql, guild_id: int, night_id: int) -> Night:
    night = await nights.get(sql, night_id)
    if night is None or night.guild_id != guild_id:
        raise UserError("That night is no longer here. Use `/night start` for a new one.")
    return night


async def change(services: Services, guild_id: int, night_id: int, rule: Callable[[Night], object]) -> Night:
    async with services.db.write() as sql:
        return await change_in(sql, await find(sql, guild_id, night_id), rule, services.clock())


async def change_in(sql: Sql, night: Night, rule: Callable[[Night], object], now: int) -> Night:
    before = deepcopy(night)
    rule(night)
    timers.advance(night, now)
    if night == before:
        return night
    night.revision += 1
    await _follow_up(sql, before, night, now)
    await nights.save(sql, night)
    return night


async def _follow_up(sql: Sql, before: Night, night: Night, now: int) -> None:
    if night.phase == Phase.PICKED and before.phase in UNDECIDED:
        passed_over = [entry.film_id for entry in night.entries if entry.state != State.RESERVE]
        await offers.record(sql, night.attendees, passed_over, now)
    if before.film_id and night.phase not in (*SEALED, Phase.REVEALED):
        for person_id, stars in before.sealed.items():  # there will be no reveal, but they are still ratings
            await ratings.put(sql, person_id, [Rating(before.film_id, stars, now, "night")])
    if night.film_id and night.phase == Phase.REVEALED:
        if before.phase != night.phase:
            await queue.remove(sql, night.guild_id, night.film_id)
        for person_id, seat in night.seats.items():
            if seat.stars and seat.stars != (before.seats[person_id].stars if person_id in before.seats else None):
                await ratings.put(sql, person_id, [Rating(night.film_id, seat.stars, now, "night")])
    if night.repeat_weeks and night.phase not in UPCOMING:
        zone = ZoneInfo((await guilds.preferences(sql, night.guild_id)).timezone or "UTC")
        await nights.save(sql, schedule.successor(night, zone, now))
        night.repeat_weeks = 0  # the series has moved on, so this can never happen twice
