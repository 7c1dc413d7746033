"""Keeps filters, so that a button, a night, a suggestion or a quiz answer needs only an id."""

import asyncio
from collections.abc import Collection

from bot.catalog.provider import CatalogProvider
from bot.core.clock import DAY, date_of
from bot.core.errors import OutOfDate
from bot.filters import parsing
from bot.filters.film_filter import NO_FILTER, FilmFilter
from bot.picks.query import Query, QueryId
from bot.storage import filters
from bot.storage.database import Database, Sql, if_writable

KEPT_FOR = 30 * DAY  # after it was last typed or held, for the sake of buttons


async def store(db: Database, film_filter: FilmFilter) -> None:
    """Keep a filter. One that is in use costs no write."""
    if film_filter and not await filters.is_in_use(db.read, film_filter.id):
        async with db.write(synced=False) as sql:  # storing anything that refers to it syncs this too
            await add(sql, film_filter)


async def store_if_writable(db: Database, film_filter: FilmFilter) -> None:
    """Keep a filter that only buttons need, so that a full disk stops those and not the reply."""
    with if_writable():
        await store(db, film_filter)


async def add(sql: Sql, film_filter: FilmFilter) -> None:
    """Keep a filter as part of a transaction."""
    if film_filter:
        await filters.add(sql, film_filter.id, film_filter.to_json())


async def load(sql: Sql, filter_id: int) -> FilmFilter:
    return (await load_many(sql, [filter_id]))[filter_id]


async def load_many(sql: Sql, filter_ids: Collection[int]) -> dict[int, FilmFilter]:
    """Return filters by id. A button is out of date if its filter has expired, or a restored backup lacks it."""
    wanted = set(filter_ids) - {NO_FILTER.id}
    stored = await filters.get(sql, wanted) if wanted else {}
    if len(stored) < len(wanted):
        raise OutOfDate
    return {NO_FILTER.id: NO_FILTER} | {filter_id: FilmFilter.from_json(text) for filter_id, text in stored.items()}


async def load_query(sql: Sql, query_id: QueryId) -> Query:
    return Query(query_id.method, await load(sql, query_id.filter_id), query_id.like)


async def without_part(db: Database, query_id: QueryId, position: int) -> Query:
    """Return a stored query less one of its parts, and keep the new filter."""
    query = (await load_query(db.read, query_id)).without_part(position)
    await store_if_writable(db, query.film_filter)
    return query


async def finish_migration(db: Database, catalogs: CatalogProvider, now: int) -> None:
    """Parse the filters that an earlier release stored as words. SQL can't, since it takes the catalog's names."""
    worded = await filters.worded(db.read)
    if not worded:
        return
    catalog = await catalogs.catalog()
    async with db.write() as sql:
        for provisional_id, wording in worded.items():
            parts = wording.replace(",", ";")  # no `not` ran on past a comma
            film_filter, _ = await asyncio.to_thread(parsing.parse, parts, catalog, date_of(now).year)
            await add(sql, film_filter)
            await filters.replace_worded(sql, provisional_id, film_filter.id)
