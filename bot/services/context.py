"""What the use cases work with."""

from collections.abc import Callable
from dataclasses import dataclass

from bot.catalog.library import Library
from bot.core.batches import Batches
from bot.core.clock import Clock
from bot.core.desk import Desk
from bot.core.errands import Errands
from bot.core.settings import Settings
from bot.nights.night import Night
from bot.picks.snapshots import Snapshots
from bot.services.worker import Worker
from bot.sources.tmdb import Tmdb
from bot.sources.wikidata.lookup import Wikidata
from bot.sources.wikipedia import Wikipedia
from bot.storage.database import Database


@dataclass(frozen=True)
class Services:
    settings: Settings
    clock: Clock
    db: Database
    library: Library
    snapshots: Snapshots
    wikidata: Wikidata
    wikipedia: Wikipedia
    tmdb: Tmdb
    worker: Worker
    errands: Errands
    desk: Desk
    night_changes: Batches[tuple[int, int], Callable[[Night], object], Night]  # by server and night
