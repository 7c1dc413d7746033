"""Opening and changing date polls, and making the night once one has its time."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

from bot.core.errors import UserError
from bot.core.person import Person
from bot.nights import date_poll, gathering, hosting
from bot.nights.date_poll import DatePoll, PollState
from bot.nights.night import Night
from bot.nights.request import NightRequest
from bot.services.context import Services
from bot.services.nights import changes, planning
from bot.storage import date_polls, nights
from bot.storage.database import Sql
from bot.storage.date_polls import ShownPoll

Rule = Callable[[DatePoll, int], int | None]
"""Changes a poll at a moment, and returns the night's time if that settles it."""


async def create(
    services: Services, host: Person, channel_id: int, plan: NightRequest, times: Sequence[int]
) -> DatePoll:
    poll = DatePoll(0, host.guild_id, host.id, channel_id, plan._replace(when=""))
    date_poll.offer(poll, times, services.clock())
    async with services.db.write() as sql:
        await planning.require_room(sql, host.guild_id, await nights.open_in(sql, host.guild_id))
        await date_polls.save(sql, poll)
    return poll


async def find(sql: Sql, guild_id: int, poll_id: int) -> DatePoll:
    """Load a poll, if it is this server's."""
    poll = await date_polls.get(sql, poll_id)
    if poll is None or poll.guild_id != guild_id:
        raise UserError("That poll is no longer here. Use `/night schedule` for a new one.")
    return poll


async def open_polls(services: Services, guild_id: int) -> list[DatePoll]:
    return await date_polls.open_in(services.db.read, guild_id)


async def change(services: Services, poll: DatePoll, rule: Rule) -> tuple[DatePoll, Night | None]:
    """Apply a rule to the poll as it now stands. Returns the result, and the night if that has settled it."""
    now = services.clock()
    async with services.db.write() as sql:
        poll = await find(sql, poll.guild_id, poll.id)
        async with changing(sql, poll):
            time = rule(poll, now)
            return poll, await _settle(sql, poll, time, now) if time else None


@asynccontextmanager
async def changing(sql: Sql, poll: DatePoll) -> AsyncIterator[None]:
    """Save whatever the block does to the poll, within the caller's transaction."""
    before = replace(poll, answers=dict(poll.answers), awaited=set(poll.awaited))
    yield
    if poll != before:
        poll.revision += 1
        await date_polls.save(sql, poll)


async def note_shown(services: Services, poll: DatePoll, shown: ShownPoll) -> None:
    async with services.db.write() as sql:
        await date_polls.save_shown(sql, poll.id, shown)


async def _settle(sql: Sql, poll: DatePoll, time: int, now: int) -> Night:
    """End a poll with a night at this time. If one is planned for then already, its people join that."""
    date_poll.end(poll, PollState.SETTLED)
    if night := hosting.planned_for(time, await nights.open_in(sql, poll.guild_id)):
        async with changes.changing(sql, night, now):
            _seat_guests(night, poll, time, now)
            night.post += 1
            gathering.announce_date(night, now)
        return night
    night = await planning.new_night(sql, poll.guild_id, poll.host_id, poll.channel_id, poll.plan, time, now)
    _seat_guests(night, poll, time, now)
    gathering.announce_date(night, now)
    await nights.save(sql, night)
    return night


def _seat_guests(night: Night, poll: DatePoll, time: int, now: int) -> None:
    """Give each person's answer about a time to its night, unless they have answered there."""
    for person_id, answer in poll.answers.items():
        if person_id in (*night.attendees, *night.declined):
            continue
        if time in answer.maybe:
            gathering.answer_maybe(night, person_id, now)
        else:
            gathering.answer(night, person_id, going=time in answer.can)
