"""Keeps a file while its member decides, and then stores it in one transaction."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from bot import rating
from bot.catalog import merging
from bot.errors import UserError
from bot.imports import files
from bot.imports.history import History
from bot.imports.plan import Holdings, Plan, Step, make_plan
from bot.services import Services
from bot.storage import drafts, films, lookups, marks, nights, people, ratings
from bot.storage.database import Sql
from bot.storage.marks import Mark
from bot.storage.people import Person
from bot.storage.ratings import Rating

Result = TypeVar("Result")
_worker = ThreadPoolExecutor(1, "imports")  # imports wait for each other, never other members' commands for them


async def in_turn(work: Callable[..., Result], *arguments: object) -> Result:
    return await asyncio.get_running_loop().run_in_executor(_worker, partial(work, *arguments))


async def read(name: str, data: bytes) -> History:
    return await in_turn(files.read_file, name, data)


async def keep(services: Services, person: Person, history: History) -> int:
    """It replaces the person's earlier draft, whose buttons then stop working."""
    contents = await in_turn(history.to_json)
    async with services.db.write() as sql:
        return await drafts.put(sql, person.id, contents, services.clock())


async def draft(services: Services, person: Person, draft_id: int) -> History:
    contents = await drafts.get(services.db.read, person.id, draft_id)
    if contents is None:
        raise UserError("That import is finished, or has been replaced. To do it again, use `/import`.")
    return await in_turn(History.from_json, contents)


async def plan(services: Services, person: Person, history: History) -> Plan:
    sql, holdings = services.db.read, {}
    for name, owner in (await _owners(sql, person, history)).items():
        given = {found.film_id: found for found in await ratings.own(sql, owner.id)}
        # An admin's preview must not give away what a member hides.
        holdings[name] = Holdings(
            {} if name and owner.hidden else given, (await marks.of_people(sql, [owner.id])).get(owner.id, {})
        )
    return await in_turn(make_plan, await services.library.catalog(person.guild_id), history, holdings)


async def carry_out(services: Services, person: Person, draft_id: int, history: History, hide: bool) -> Plan:
    """The plan is made outside the transaction, and again if anything that it read has changed by then."""
    while True:
        before = await _versions(services.db.read, person, history)
        planned = await plan(services, person, history)
        own_films = len((await services.library.catalog(person.guild_id)).own)
        async with services.db.write() as sql:
            if await _versions(sql, person, history) != before:
                continue
            if not await drafts.remove(sql, person.id, draft_id):
                raise UserError("That import is already finished. See `/ratings`.")
            if hide:
                await people.set_hidden(sql, person.id, True)
            await _store(sql, person, planned, own_films, services.clock())
        return planned


async def _store(sql: Sql, member: Person, planned: Plan, own_films: int, now: int) -> None:
    history, new = planned.history, planned.new_films
    merging.check_room(own_films + len(new))
    new_ids = dict(
        zip(new, await films.add(sql, [film._replace(guild_id=member.guild_id) for film in new]), strict=True)
    )
    await lookups.want_facts(sql, new_ids.values())
    sealed, owners = await nights.sealing(sql, member.guild_id), await _owners(sql, member, history)
    by_name: dict[str | None, list[tuple[int, Step]]] = defaultdict(list)
    for step in planned.changes:
        assert step.film
        by_name[step.item.person].append((step.film.id or new_ids[step.film], step))
    for name, steps in by_name.items():
        owner = owners.get(name) or await people.add_table_name(sql, member.guild_id, name or "", now)
        kept = {found.film_id for found in await ratings.own(sql, owner.id)} if name else set()
        given = [_rating(film_id, step, history, now) for film_id, step in steps if step.stars and film_id not in kept]
        held = [found for found in given if found.film_id in sealed and name is None]
        await ratings.put(sql, owner.id, [found for found in given if found not in held])
        for found in held:
            await rating.seal(sql, owner, sealed[found.film_id], found.stars, now)
        for mark in (Mark.SEEN, Mark.WATCHLIST):
            await marks.add(sql, owner.id, mark, [film_id for film_id, step in steps if step.effect.name == mark.name])


def _rating(film_id: int, step: Step, history: History, now: int) -> Rating:
    item = step.item
    value = f"{item.value:g}/{item.out_of or history.out_of}"
    return Rating(film_id, step.stars or 1, item.dated and min(item.dated, now), history.source, value)


async def _owners(sql: Sql, member: Person, history: History) -> dict[str | None, Person]:
    if not history.is_table:
        return {None: member}
    known = await people.by_table_name(sql, member.guild_id)
    return {
        name: known[name.casefold()]
        for name in {item.person for item in history.items}
        if name and name.casefold() in known
    }


async def _versions(sql: Sql, member: Person, history: History) -> object:
    owners = await people.by_table_name(sql, member.guild_id) if history.is_table else await people.get(sql, member.id)
    return owners, await films.revisions(sql, member.guild_id)
