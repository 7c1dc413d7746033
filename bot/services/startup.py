"""Opens everything that the use cases need, and closes it again."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from functools import partial

from bot.catalog.provider import CatalogProvider
from bot.core.clock import Clock
from bot.core.settings import Settings
from bot.picks.snapshot_cache import SnapshotCache
from bot.runtime.background_tasks import BackgroundTasks
from bot.runtime.batches import Batcher
from bot.runtime.compute_pool import ComputePool
from bot.services.availability.streaming_cache import StreamingCache
from bot.services.catalog import catalog_process
from bot.services.catalog.lookup_cache import LookupCache
from bot.services.context import Services
from bot.services.nights import changes
from bot.services.picks import stored_filters
from bot.services.servers import privacy
from bot.services.upkeep import outages
from bot.services.upkeep.outages import Source
from bot.services.worker import Worker
from bot.sources.http import Monitor, open_session, wikimedia_allowance
from bot.sources.letterboxd import Letterboxd
from bot.sources.streaming import StreamingApi
from bot.sources.tmdb import Tmdb
from bot.sources.wikidata.lookup import Wikidata
from bot.sources.wikipedia import Wikipedia
from bot.storage.database import open_database


@asynccontextmanager
async def open_services(settings: Settings, clock: Clock) -> AsyncIterator[Services]:
    async with (
        open_database(settings.database) as db,
        open_session() as http_session,
        aclosing(Worker(settings.data)) as worker,
        aclosing(BackgroundTasks()) as background_tasks,
        aclosing(ComputePool(lambda: db.queued_writes)) as compute_pool,
        aclosing(Batcher(partial(changes.apply_batch, db, clock))) as night_changes,
    ):
        await privacy.apply_privacy_log(db, settings.data, clock())
        await catalog_process.prepare(db, settings)
        catalogs = CatalogProvider(db, settings.data, clock)
        await stored_filters.finish_migration(db, catalogs, clock())
        cache = LookupCache(db, clock)
        wikimedia = wikimedia_allowance(settings.has_contact)

        def monitor(source: Source) -> Monitor:
            return lambda error: outages.note(db, settings, source, error, clock())

        api = StreamingApi(settings, http_session)
        streaming = StreamingCache(db, clock, catalogs, api, settings.streaming_requests, monitor(Source.STREAMING))
        if settings.streaming_key:
            await streaming.load()
        async with aclosing(streaming):
            yield Services(
                settings=settings,
                clock=clock,
                db=db,
                catalogs=catalogs,
                snapshots=SnapshotCache(db, catalogs),
                http_session=http_session,
                wikidata=Wikidata(settings, http_session, cache, wikimedia, monitor(Source.LOOKUPS)),
                wikipedia=Wikipedia(settings, http_session, cache, wikimedia, monitor(Source.WIKIPEDIA)),
                tmdb=Tmdb(settings, http_session, monitor(Source.TMDB)),
                letterboxd=Letterboxd(settings, http_session, monitor(Source.LETTERBOXD)),
                streaming=streaming,
                worker=worker,
                background_tasks=background_tasks,
                compute_pool=compute_pool,
                night_changes=night_changes,
            )
