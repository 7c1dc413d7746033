"""Opens everything that the use cases need, and closes it again."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from functools import partial

from bot.catalog.library import Library
from bot.core.batches import Batches
from bot.core.clock import Clock
from bot.core.desk import Desk
from bot.core.errands import Errands
from bot.core.settings import Settings
from bot.picks.snapshots import Snapshots
from bot.services import outages, privacy, shared_films
from bot.services.context import Services
from bot.services.lookup_cache import LookupCache
from bot.services.nights import changes
from bot.services.outages import Source
from bot.services.worker import Worker
from bot.sources.http import Monitor, wikimedia_allowance
from bot.sources.tmdb import Tmdb
from bot.sources.wikidata.lookup import Wikidata
from bot.sources.wikipedia import Wikipedia
from bot.storage.database import open_database


@asynccontextmanager
async def open_services(settings: Settings, clock: Clock) -> AsyncIterator[Services]:
    async with (
        open_database(settings.database) as db,
        aclosing(Worker(settings.data)) as worker,
        aclosing(Errands()) as errands,
        aclosing(Desk(lambda: db.queued_writes)) as desk,
        aclosing(Batches(partial(changes.apply_batch, db, clock))) as night_changes,
    ):
        await privacy.catch_up(db, settings.data, clock())
        await shared_films.prepare(db, settings.data)
        library = Library(db, settings.data, clock)
        cache = LookupCache(db, clock)
        wikimedia = wikimedia_allowance(settings.has_contact)

        def monitor(source: Source) -> Monitor:
            return lambda error: outages.note(db, settings, source, error, clock())

        yield Services(
            settings=settings,
            clock=clock,
            db=db,
            library=library,
            snapshots=Snapshots(db, library),
            wikidata=Wikidata(settings, cache, wikimedia, monitor(Source.LOOKUPS)),
            wikipedia=Wikipedia(settings, cache, wikimedia, monitor(Source.WIKIPEDIA)),
            tmdb=Tmdb(settings, monitor(Source.TMDB)),
            worker=worker,
            errands=errands,
            desk=desk,
            night_changes=night_changes,
        )
