"""What commands work with, opened and closed together."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from bot.catalog import starter
from bot.catalog.library import Library
from bot.gate import Gate
from bot.lookups.tmdb import Tmdb
from bot.lookups.wikidata import Wikidata
from bot.pace import SlowLane
from bot.picks.server import Servers
from bot.settings import Settings
from bot.storage import people
from bot.storage.database import Database, StorageError, open_database
from bot.storage.people import Person

Clock = Callable[[], int]  # Unix seconds
ACTIVITY_GRAIN = 3600  # seconds; recording activity more often would make every command a write


@dataclass(frozen=True)
class Services:
    settings: Settings
    clock: Clock
    db: Database
    library: Library
    servers: Servers
    wikidata: Wikidata
    tmdb: Tmdb
    gate: Gate
    slow_lane: SlowLane

    async def meet(self, guild_id: int, user_id: int, name: str) -> Person:
        """The person behind a Discord user, whose name and activity are kept up to date. An empty name is unknown."""
        now, person = self.clock(), await people.find(self.db.read, guild_id, user_id)
        name = name or (person.name if person else "A guest")
        if person and person.name == name and now - person.active_at < ACTIVITY_GRAIN:
            return person
        try:
            async with self.db.write() as sql:
                return await people.meet(sql, guild_id, user_id, name, now)
        except StorageError:
            if person is None:
                raise
            return person  # a full disk needn't stop commands that only read


@asynccontextmanager
async def open_services(settings: Settings, clock: Clock) -> AsyncIterator[Services]:
    async with open_database(settings.database) as db:
        await starter.install(db)
        library, gate = Library(db, settings.data), Gate()
        yield Services(
            settings,
            clock,
            db,
            library,
            Servers(db, library),
            Wikidata(settings, db, clock),
            Tmdb(settings),
            gate,
            SlowLane(lambda: gate.total),
        )
