"""The catalog that each server sees, kept in memory and in step with the database."""

import asyncio
import copy
import logging
from functools import cached_property
from pathlib import Path

from cachetools import LRUCache

from bot.catalog.film import Film, shelf_of
from bot.catalog.reference import EditionInfo, Models, ReferenceFolder
from bot.catalog.resolver import FilmSet, Resolver
from bot.errors import UserError
from bot.locks import KeyedLocks
from bot.storage import films, meta
from bot.storage.database import Database
from recommender import Shelf
from recommender.store import DamagedModel
from recommender.taste import Prior, WithoutReference
from recommender.taste.similar import Audiences

log = logging.getLogger(__name__)
CACHE_BYTES = 30 << 20  # over all servers; one catalog that is larger by itself is still kept, alone


class Shared:
    """What all servers have in common. `models` is None with no edition, and while its models are being rebuilt."""

    def __init__(
        self, revision: int, stored: list[Film], edition: EditionInfo | None, data: Path, before: "Shared | None" = None
    ) -> None:
        self.revision, self.edition = revision, edition
        same = before if before and stored == before.films.index.films else None  # only the models are new
        self.films: FilmSet = same.films if same else FilmSet(stored)
        self.shelf: Shelf = same.shelf if same else shelf_of(stored)
        self.models: Models | None = None
        self.prior: Prior = WithoutReference()
        self.audiences: Audiences | None = None
        if edition:
            try:
                self.models = ReferenceFolder(data, edition.version).models(stored)
                self.prior, self.audiences = self.models.taste.calibrated(self.shelf), Audiences(self.models.svd)
            except DamagedModel as error:
                log.warning("The models for %s need rebuilding (%s)", edition.name, error)

    def without_models(self) -> "Shared":
        alone = copy.copy(self)
        alone.edition = alone.models = alone.audiences = None
        alone.prior = WithoutReference()
        return alone


class Catalog(Resolver):
    """The shared films and one server's own. It never changes; a change makes a new one."""

    def __init__(self, shared: Shared, own: FilmSet, revision: int = 0) -> None:
        super().__init__(shared.films, own)
        self.shared, self.own, self.revision = shared, own, revision

    def __getitem__(self, film_id: int) -> Film:
        return self.shared.films.by_id.get(film_id) or self.own.by_id[film_id]

    @property
    def bytes(self) -> int:
        """Roughly what it adds to the shared films: its own, their index, and a shelf of both."""
        return 1000 + (1000 * len(self.own) + 32 * len(self.shared.films) if self.own else 0)

    @cached_property
    def shelf(self) -> Shelf:
        return self.shared.shelf + shelf_of(self.own.by_id.values()) if self.own else self.shared.shelf


class Library:
    def __init__(self, db: Database, data: Path) -> None:
        self._db, self._data = db, data
        self._shared: Shared | None = None
        self._catalogs: LRUCache[int, Catalog] = LRUCache(CACHE_BYTES, lambda catalog: min(catalog.bytes, CACHE_BYTES))
        self._loading = KeyedLocks()

    async def catalog(self, guild_id: int = 0) -> Catalog:
        """Always current, also after another process has imported. Server 0 has no films of its own."""
        shared_revision, revision = await films.revisions(self._db.read, guild_id)
        cached = self._catalogs.get(guild_id)
        # While a new edition loads, the old one serves, unless this server's films may have been merged into it.
        unaffected = revision == (cached.revision if cached else 0)
        old = unaffected and self._loading("shared").locked() and self._shared
        shared = old or await self._load_shared(shared_revision)
        async with self._loading(guild_id):
            cached = self._catalogs.get(guild_id)
            if cached and cached.shared is shared and cached.revision >= revision:
                return cached
            own = await asyncio.to_thread(FilmSet, await films.load(self._db.read, guild_id)) if revision else _NONE
            self._catalogs[guild_id] = catalog = Catalog(shared, own, revision)
            return catalog

    async def film(self, guild_id: int, film_id: int) -> Film:
        """The film behind an id from a button or a suggestion, which may be old, merged or another server's."""
        catalog = await self.catalog(guild_id)
        film = catalog.get(film_id) or catalog.get(await films.redirect(self._db.read, film_id))
        if film is None:
            raise UserError("That film is no longer in this server's catalog. Look it up again with `/movie`.")
        return film

    async def _load_shared(self, revision: int) -> Shared:
        async with self._loading("shared"):
            while self._shared is None or self._shared.revision < revision:
                stored, edition = await films.load(self._db.read, None), await meta.get(self._db.read, "edition")
                before, (revision, _) = revision, await films.revisions(self._db.read, 0)
                if before == revision:  # otherwise an import landed between the two reads
                    info = edition and EditionInfo(*edition)
                    self._shared = await asyncio.to_thread(Shared, revision, stored, info, self._data, self._shared)
                    self._catalogs.clear()
            return self._shared


_NONE = FilmSet([])
