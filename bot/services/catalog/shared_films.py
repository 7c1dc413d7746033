"""Adding to the films that all servers share, and publishing them.

Servers see only what has been published: the films packed into a folder that the database names. So however
much is written, each process loads the catalog once, and that is mapping a few files into memory.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from filelock import AsyncFileLock

from bot.catalog import catalog_cache, guide, merging, precedence, wikidata_changes
from bot.catalog.duplicates import DuplicateFinder
from bot.catalog.film_set import FilmSet
from bot.catalog.wikidata_changes import Refresh
from bot.core.clock import date_of, system_clock
from bot.core.edition import EditionInfo
from bot.core.facts import Origin, Statement
from bot.core.film import Film
from bot.services.catalog import own_duplicates
from bot.storage import films, merges, meta, refresh, statements
from bot.storage.database import Database, Sql
from bot.storage.meta import Publication
from bot.storage.statements import StatementRow
from recommender.arrays import chunks

log = logging.getLogger(__name__)

_ROWS_A_TRANSACTION = 2000  # so that members' ratings never wait long


class MergeResult(NamedTuple):
    added: int
    changed: bool


async def prepare(db: Database, data: Path) -> None:
    """Load this version of the guide and publish the catalog, unless that is done. Run at every start."""
    try:
        await _bring_up_to_date(db, data)
    except catalog_cache.NotSaved as error:
        log.warning("Carrying on with the catalog as it was. %s", error)


async def is_prepared(db: Database, data: Path) -> bool:
    return await meta.get(db.read, "guide") == guide.version() and await _is_published(db.read, data)


async def _bring_up_to_date(db: Database, data: Path) -> None:
    version = guide.version()
    if await meta.get(db.read, "guide") != version:
        await _split_outdated_guide_merges(db, data)
        await add(db, data, guide.films(), Origin.GUIDE)
        async with db.write() as sql:
            await meta.put(sql, "guide", version)
    if not await _is_published(db.read, data):
        await publish(db, data)


async def add(
    db: Database, data: Path, incoming: Sequence[Film], origin: Origin, edition: EditionInfo | None = None
) -> MergeResult:
    """Take in the guide's or MovieLens's films, and publish. With `edition`, its rating stats replace the old."""
    async with _catalog_lock(db, data):
        known = await films.load(db.read, None)
        changes = await asyncio.to_thread(merging.changes_from, known, incoming, origin, edition is not None)
        del known
        await _put_statements(db, origin, changes.statements)
        async with db.write() as sql:  # an edition and its rating stats change together
            await films.relink(sql, changes.relinked)
            await films.add(sql, changes.new, origin)
            if edition:
                await meta.put(sql, "edition", edition)
        result = MergeResult(added=len(changes.new), changed=any(changes))
        to_merge = changes.to_merge
        del changes
        if to_merge or not await _is_published(db.read, data):
            await _publish(db, data, to_merge)
    return result


async def add_refreshed(db: Database, data: Path) -> None:
    """Take in the films that the refresh from Wikidata has gathered."""
    await add_from_wikidata(db, data, await _gathered(db.read))


async def _gathered(sql: Sql) -> Refresh:
    gathered = {item: film for item, film in (await refresh.fetched_films(sql)).items() if film.imdb_id}
    fetched, wanted = await refresh.progress(sql)
    state = await refresh.state(sql)
    is_whole = bool(gathered) and fetched == wanted
    return Refresh(gathered, state.started_at or 0, is_whole, state.skipped_items, state.skipped_years)


async def add_from_wikidata(db: Database, data: Path, latest: Refresh) -> None:
    """Take in a refresh, and publish even if it changes nothing: some films may have come out since the last."""
    async with _catalog_lock(db, data):
        known = await films.load(db.read, None)
        changes = await asyncio.to_thread(wikidata_changes.changes_from, known, latest)
        del known, latest
        await _put_statements(db, Origin.WIKIDATA, changes.statements)
        for batch in chunks(len(changes.new), _ROWS_A_TRANSACTION):
            new_films, claims = zip(*changes.new[batch], strict=True)
            async with db.write() as sql:
                film_ids = await films.add(sql, new_films, Origin.WIKIDATA)
                said = zip(film_ids, claims, strict=True)
                await statements.put(
                    sql, [StatementRow(film_id, None, Origin.WIKIDATA, claim) for film_id, claim in said]
                )
        del changes
        await _publish(db, data)


async def publish(db: Database, data: Path) -> None:
    """Make every process that uses this database load the films and the models again."""
    async with _catalog_lock(db, data):
        await _publish(db, data)


async def forget_edition(db: Database, data: Path) -> None:
    """Drop the edition's rating stats, and keep its films."""
    async with _catalog_lock(db, data):
        known = await films.load(db.read, None)
        async with db.write() as sql:
            await films.relink(sql, (merging.without_rating_stats(stored.listing) for stored in known))
            await meta.put(sql, "edition", None)
        await _publish(db, data)


async def _put_statements(db: Database, origin: Origin, by_film: Mapping[int, Statement]) -> None:
    said = [StatementRow(film_id, None, origin, facts) for film_id, facts in by_film.items()]
    for batch in chunks(len(said), _ROWS_A_TRANSACTION):
        async with db.write() as sql:
            await statements.put(sql, said[batch])


async def _split_outdated_guide_merges(db: Database, data: Path) -> None:
    """Split the shared films whose merge rested on a name that the guide no longer gives."""
    async with _catalog_lock(db, data):
        merged = await merges.automatic(db.read, None)
        if not merged:
            return
        known = {stored.listing.id: stored for stored in await films.load(db.read, None)}
        guide_finder = DuplicateFinder(film._replace(id=position) for position, film in enumerate(guide.films()))
        for merge in merged:
            if not merging.guide_merge_still_holds(merge.old, known[merge.film_id], guide_finder):
                async with db.write() as sql:
                    await merges.split(sql, merge.old.id)


@asynccontextmanager
async def _catalog_lock(db: Database, data: Path) -> AsyncIterator[None]:
    """Lock the catalog. However the work ends, only the published pack stays on the disk."""
    async with AsyncFileLock(data / "catalog.lock"):
        await _remove_unused_caches(db.read, data)  # of a process that was killed
        try:
            yield
        finally:
            await _remove_unused_caches(db.read, data)


async def _remove_unused_caches(sql: Sql, data: Path) -> None:
    last = await meta.publication(sql)
    await asyncio.to_thread(catalog_cache.remove_others, data, last.pack if last else None)


async def _is_published(sql: Sql, data: Path) -> bool:
    last = await meta.publication(sql)
    if last is None or last.revision != await films.shared_revision(sql) or last.edition != await meta.edition(sql):
        return False
    return await asyncio.to_thread(catalog_cache.load, data, last.pack) is not None


async def _publish(db: Database, data: Path, to_merge: Sequence[tuple[int, int]] = ()) -> None:
    """Pack the films and switch to the pack. `to_merge` are merged in that same commit, so no id is ever dead."""
    stored_films = merging.after_merging(await films.load(db.read, None), to_merge)
    listed = await asyncio.to_thread(precedence.films_of, stored_films)
    del stored_films
    pack = await asyncio.to_thread(lambda: catalog_cache.save(data, FilmSet.of(listed, date_of(system_clock()))))
    async with db.write() as sql:
        await merges.merge(sql, to_merge)
        await meta.put(sql, "publication", Publication(pack, await films.shared_revision(sql), await meta.edition(sql)))
    await own_duplicates.reconcile(db, listed)
