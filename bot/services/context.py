"""What the use cases work with."""

from collections.abc import Callable
from dataclasses import dataclass

from aiohttp import ClientSession

from bot.catalog.provider import CatalogProvider
from bot.core.clock import Clock
from bot.core.settings import Settings
from bot.nights.night import Night
from bot.picks.snapshot_cache import SnapshotCache
from bot.runtime.background_tasks import BackgroundTasks
from bot.runtime.batches import Batcher
from bot.runtime.compute_pool import ComputePool
from bot.services.availability.streaming_cache import StreamingCache
from bot.services.worker import Worker
from bot.sources.letterboxd import Letterboxd
from bot.sources.tmdb import Tmdb
from bot.sources.wikidata.lookup import Wikidata
from bot.sources.wikipedia import Wikipedia
from bot.storage.database import Database


@dataclass(frozen=True)
class Services:
    settings: Settings
    clock: Clock
    db: Database
    catalogs: CatalogProvider
    snapshots: SnapshotCache
    http_session: ClientSession
    wikidata: Wikidata
    wikipedia: Wikipedia
    tmdb: Tmdb
    letterboxd: Letterboxd
    streaming: StreamingCache
    worker: Worker
    background_tasks: BackgroundTasks
    compute_pool: ComputePool
    night_changes: Batcher[tuple[int, int], Callable[[Night], object], Night]  # by server and night
