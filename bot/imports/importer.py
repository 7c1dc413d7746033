"""Keeps a file while its member decides, and then stores it in one transaction."""

from collections import defaultdict
from typing import NamedTuple

from bot import rating
from bot.catalog import merging
from bot.catalog.film import Film
from bot.errors import UserError
from bot.imports.history import History
from bot.imports.plan import Holdings, Plan, make_plan
from bot.pace import paced
from bot.services import Services
from bot.storage import drafts, films, lookups, marks, nights, people, ratings
from bot.storage.database import Sql
from bot.storage.marks import Mark
from bot.storage.people import Person
from bot.storage.ratings import Rating


async def keep(services: Services, person: Person, history: History) -> int:
    """It replaces the person's earlier draft, whose buttons then stop working."""
    contents = await services.slow_lane.run(person.guild_id, history.to_json)
    async with services.db.write() as sql:
        return await drafts.put(sql, person.id, contents, services.clock())


async def draft(services: Services, person: Person, draft_id: int) -> History:
    contents = await drafts.get(services.db.read, person.id, draft_id)
    if contents is None:
        raise UserError("That import is finished, or has been replaced. To do it again, use `/import`.")
    return await services.slow_lane.run(person.guild_id, History.from_json, contents)


async def plan(services: Services, person: Person, history: History) -> Plan:
    sql, holdings = services.db.read, {}
    for name, owner in (await _owners(sql, person, history)).items():
        given = {found.film_id: found for found in await ratings.own(sql, owner.id)}
        # An admin's preview must not give away what a member hides.
        holdings[name] = Holdings(
            {} if name and owner.hidden else given, (await marks.of_people(sql, [owner.id])).get(owner.id, {})
        )
    return await services.slow_lane.run(
        person.guild_id, make_plan, await services.library.catalog(person.guild_id), history, holdings
    )


async def carry_out(services: Services, person: Person, draft_id: int, history: History, hide: bool) -> Plan:
    """The plan is made outside the transaction, and again if anything that it read has changed by then."""
    while True:
        before = await _versions(services.db.read, person, history)
        planned = await plan(services, person, history)
        writes = await services.slow_lane.run(person.guild_id, _writes, planned, services.clock())
        merging.check_room(len((await services.library.catalog(person.guild_id)).own) + len(writes.new_films))
        async with services.db.write() as sql:
            if await _versions(sql, person, history) != before:
                continue
            if not await drafts.remove(sql, person.id, draft_id):
                raise UserError("That import is already finished. See `/ratings`.")
            if hide:
                await people.set_hidden(sql, person.id, True)
            await _store(sql, person, history, writes, services.clock())
        return planned


class _Writes(NamedTuple):
    """A plan as rows, made before the transaction to keep that short. New film n stands in as id −n."""

    new_films: list[Film]
    ratings: dict[str | None, list[Rating]]
    marks: dict[Mark, list[int]]


def _writes(planned: Plan, now: int) -> _Writes:
    history, writes = planned.history, _Writes(planned.new_films, defaultdict(list), defaultdict(list))
    stand_ins = {film: -number for number, film in enumerate(writes.new_films, 1)}
    for item, effect, film, stars, _ in paced(planned.changes):
        assert film
        film_id = film.id or stand_ins[film]
        if stars:
            value = f"{item.value:g}/{item.out_of or history.out_of}"
            writes.ratings[item.person].append(
                Rating(film_id, stars, item.dated and min(item.dated, now), history.source, value)
            )
        else:
            writes.marks[Mark[effect.name]].append(film_id)
    for given in writes.ratings.values():
        given.sort()  # in the table's own order, which is the quickest to insert
    return writes


async def _store(sql: Sql, member: Person, history: History, writes: _Writes, now: int) -> None:
    new_ids = await films.add(sql, [film._replace(guild_id=member.guild_id) for film in writes.new_films])
    await lookups.want_facts(sql, new_ids)
    sealed, owners = await nights.sealing(sql, member.guild_id), await _owners(sql, member, history)
    for name, rows in writes.ratings.items():
        owner = owners.get(name) or await people.add_table_name(sql, member.guild_id, name or "", now)
        given = [row if row.film_id > 0 else row._replace(film_id=new_ids[-row.film_id - 1]) for row in rows]
        # A table never overwrites, also where the plan could not see a member's hidden ratings.
        held_back = {row.film_id for row in await ratings.own(sql, owner.id)} if name else sealed.keys()
        await ratings.put(sql, owner.id, [row for row in given if row.film_id not in held_back])
        for row in [] if name else [row for row in given if row.film_id in sealed]:
            await rating.store_imported(sql, owner, sealed[row.film_id], row, now)
    for mark, film_ids in writes.marks.items():
        await marks.add(
            sql, member.id, mark, [film_id if film_id > 0 else new_ids[-film_id - 1] for film_id in film_ids]
        )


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
