"""Blocking a member from nights and suggestions, clearing what they added, and undoing both."""

import json
from dataclasses import asdict, dataclass, field
from typing import Any

from bot.core.errors import UserError
from bot.core.person import Person
from bot.nights import date_poll, removal, series
from bot.nights.date_poll import Answer, PollState
from bot.nights.night import Night
from bot.nights.removal import Removal
from bot.services.context import Services
from bot.services.nights import changes, polling
from bot.services.servers import privacy
from bot.storage import blocks, date_polls, nights, people, privacy_log, private_films, queue
from bot.storage.blocks import Block
from bot.storage.database import Sql


@dataclass
class Cleared:
    """What a block took away. Its field names are the keys of its stored JSON."""

    at: int
    revision: int = 0  # of their ratings, once hidden
    suggestions: list[Any] = field(default_factory=list)  # as `queue.take_all` gives them
    nights: list[tuple[int, Any]] = field(default_factory=list)  # each one's id and `Removal`
    polls: list[tuple[int, Any, bool, int | None]] = field(default_factory=list)  # id, answer, was host, old deadline


async def block(services: Services, admin: Person, person: Person) -> Cleared:
    """Block a member. Their ratings and reviews are hidden, and the admin hosts any night of theirs that has guests."""
    assert person.user_id
    now = services.clock()
    async with services.db.write() as sql:
        if await blocks.exists(sql, person.guild_id, person.user_id):
            raise UserError("They are blocked already. See `/settings`.")
        person = await people.get(sql, person.id) or person
        queued = await queue.of_guild(sql, person.guild_id)
        backed = {
            film_id: [other for other in item.people if other != person.id]
            for film_id, item in queued.items()
            if person.id in item.people
        }
        cleared = Cleared(now)
        for night in (*await nights.open_in(sql, person.guild_id), *await nights.logged_by(sql, person.id)):
            revision = night.revision
            async with changes.changing(sql, night, now):
                removed = removal.remove(night, person.id, backed, admin.id, now)
            if night.revision != revision:
                cleared.nights.append((night.id, removed))
        cleared.suggestions = await queue.take_all(sql, person.id)  # with any that a deleted night has given back
        await _clear_polls(sql, person, admin, cleared)
        await people.set_hidden(sql, person.id, True)
        cleared.revision = (await people.get(sql, person.id) or person).revision
        await blocks.add(
            sql, person.guild_id, person.user_id or 0, person.id, Block(person.hidden, json.dumps(asdict(cleared)))
        )
    return cleared


async def unblock(services: Services, person: Person, puts_back: bool) -> None:
    """End a block. With `puts_back`, what it cleared returns too.

    Their ratings are shown again only if they were before, and are the same ones.
    """
    assert person.user_id
    async with services.db.write() as sql:
        ended = await blocks.remove(sql, person.guild_id, person.user_id)
        if ended is None:
            raise UserError("They aren't blocked. See `/settings`.")
        cleared = Cleared(**json.loads(ended.cleared)) if ended.cleared else None
        person = await people.get(sql, person.id) or person
        has_rated_since = cleared is None or cleared.revision != person.revision  # when the bot said that it was hidden
        hides = await privacy_log.has_asked_to_hide(services.settings.data, person.guild_id, person.user_id or 0)
        if ended.hides_by_choice or hides or has_rated_since:
            await privacy.log_hiding(services, sql, person.id)
        else:
            await people.set_hidden(sql, person.id, False)
        if puts_back and cleared:
            await _put_back(sql, person, cleared, services.clock())


async def is_blocked(services: Services, guild_id: int, user_id: int) -> bool:
    return await blocks.exists(services.db.read, guild_id, user_id)


async def blocked_names(services: Services, guild_id: int) -> list[str]:
    return await blocks.names(services.db.read, guild_id)


async def _clear_polls(sql: Sql, person: Person, admin: Person, cleared: Cleared) -> None:
    for poll in await date_polls.open_in(sql, person.guild_id):
        was_host = poll.host_id == person.id
        if not (was_host or person.id in (*poll.answers, *poll.awaited)):
            continue
        async with polling.changing(sql, poll):
            poll.awaited.discard(person.id)
            answer = poll.answers.pop(person.id, None)
            ends = was_host and not poll.answers
            cleared.polls.append(
                (poll.id, answer and [*map(sorted, answer)], was_host, poll.deadline if ends else None)
            )
            if ends:
                date_poll.end(poll, PollState.CALLED_OFF)
            elif was_host:
                poll.host_id = admin.id


async def _put_back(sql: Sql, person: Person, cleared: Cleared, now: int) -> None:
    await queue.put_back(sql, person.id, cleared.suggestions, cleared.at)
    await private_films.invalidate_catalog(sql, person.guild_id)
    for night_id, removed in cleared.nights:
        if night := await nights.get(sql, night_id):
            await _put_back_on(sql, night, person, Removal(*removed), now)
    for poll_id, answer, was_host, deadline in cleared.polls:
        poll = await date_polls.get(sql, poll_id)
        if poll is None or (poll.is_over and not deadline):
            continue
        async with polling.changing(sql, poll):
            if deadline:
                poll.state, poll.deadline = PollState.OPEN, deadline
            if was_host:
                poll.host_id = person.id
            if answer:
                poll.answers[person.id] = Answer(*map(frozenset, answer))


async def _put_back_on(sql: Sql, night: Night, person: Person, removed: Removal, now: int) -> None:
    others = await nights.others_open(sql, night)
    async with changes.changing(sql, night, now):
        removal.put_back(night, person.id, removed, others, now)
    for later in others:
        if removed.names and later.repeat and series.id_of(later) == series.id_of(night):
            async with changes.changing(sql, later, now):
                removal.give_back(later, person.id, removed.names)
