"""Loads and caches each server's catalog, and reloads it when the database has changed."""

import asyncio
import logging
from collections.abc import Callable
from pathlib import Path

from cachetools import LRUCache

from bot.catalog import catalog_cache, precedence
from bot.catalog.catalog import NO_FILMS, Catalog, SharedCatalog
from bot.catalog.film_set import FilmSet
from bot.core.clock import Clock, date_of, system_clock
from bot.core.edition import EditionInfo
from bot.core.errors import UserError
from bot.core.facts import Origin
from bot.core.film import Film
from bot.runtime.locks import KeyedLocks
from bot.storage import films, meta, private_films, statements
from bot.storage.database import Database
from bot.storage.reference import Models, ReferenceFolder
from recommender.store import DamagedModel

log = logging.getLogger(__name__)

# Large catalogs take seconds to index, so they have a cache of their own, which the many small ones can't flush.
LARGE_CATALOG = 2000  # films
SMALL_CACHE_BYTES = 30 << 20
LARGE_CACHE_BYTES = 130 << 20
_BYTES_A_CATALOG = 20_000
_BYTES_A_FILM = 600


class CatalogProvider:
    """Hands out catalogs whose films are always current, also after another process has written."""

    def __init__(self, db: Database, data: Path, clock: Clock = system_clock, with_models: bool = True) -> None:
        self._db = db
        self._data = data
        self._clock = clock
        self._with_models = with_models
        self._shared: SharedCatalog | None = None
        self._publication: str | None = None  # the one that `_shared` was loaded from
        self._loading_shared = asyncio.Lock()
        self._shared_only: Catalog | None = None  # for every server that has nothing of its own
        self._small: LRUCache[int | None, Catalog] = LRUCache(SMALL_CACHE_BYTES, _estimated_bytes)
        self._large: LRUCache[int | None, Catalog] = LRUCache(LARGE_CACHE_BYTES, _estimated_bytes)
        self._loading = KeyedLocks()
        self.on_release: Callable[[], None] = lambda: None  # for whoever else holds catalogs to let go of them

    async def catalog(self, guild_id: int | None = None) -> Catalog:
        """Return a server's catalog, or with no server the shared films alone."""
        revisions = await films.revisions(self._db.read, guild_id)
        if self._shared and self._may_serve(revisions.publication):
            shared = self._shared
        else:
            shared = await self._reload_shared()
        if not revisions.own and self._shared_only:
            return self._shared_only
        async with self._loading(guild_id):
            cached = self._small.get(guild_id) or self._large.get(guild_id)
            if cached and cached.shared is shared and cached.revision >= revisions.own:
                return cached
            catalog = await self._load_own(shared, guild_id, revisions.own)
            self._small.pop(guild_id, None)
            self._large.pop(guild_id, None)
            cache = self._large if len(catalog.own) + len(catalog.corrected) >= LARGE_CATALOG else self._small
            if self.is_current(catalog):
                cache[guild_id] = catalog
            return catalog

    def is_current(self, catalog: Catalog) -> bool:
        """Say whether a catalog has the loaded shared films. Caching any other would keep old ones in memory."""
        return catalog.shared is self._shared

    def holds(self, guild_id: int) -> bool:
        """Say whether a server's own catalog is cached, and so counts towards a bound."""
        return guild_id in self._small or guild_id in self._large

    async def film(self, guild_id: int | None, film_id: int, user_id: int | None = None) -> Film:
        """Find the film behind an id from a button or a suggestion, which may be old, merged or another server's."""
        catalog = (await self.catalog(guild_id)).seen_by(user_id)
        film = catalog.get(film_id) or catalog.get(await films.redirect(self._db.read, film_id))
        if film is None or film.id in catalog.withheld:
            raise UserError("That film is no longer in this server's catalog. Look it up again with `/movie`.")
        return film

    def _may_serve(self, latest: str | None) -> bool:
        """Say whether the loaded catalog will do. While new models of the same films load, nobody else waits."""
        if self._publication == latest:
            return True
        return self._loading_shared.locked() and meta.has_same_films(self._publication, latest)

    async def _load_own(self, shared: SharedCatalog, guild_id: int | None, revision: int) -> Catalog:
        stored_films = await films.load(self._db.read, guild_id)
        said = await statements.load(self._db.read, guild_id)
        private = await private_films.holders(self._db.read, guild_id)
        today = date_of(self._clock())

        def build() -> Catalog:
            corrected = []
            for film_id, by_origin in said.items():
                film = shared.films.get(film_id)
                if film:
                    corrected.append(precedence.corrected(film, by_origin[Origin.ADMIN]))
            own = FilmSet.of(precedence.films_of(stored_films), today, not_offered=private, is_shared=False)
            return Catalog(
                shared, own, FilmSet.of(corrected, today, is_shared=False) if corrected else NO_FILMS, revision, private
            )

        return await asyncio.to_thread(build)

    async def _reload_shared(self) -> SharedCatalog:
        async with self._loading_shared:
            latest = (await films.revisions(self._db.read, None)).publication
            if self._shared is None or self._publication != latest:
                if not meta.has_same_films(self._publication, latest):
                    self._release()  # nobody is served meanwhile, so the old and the new needn't both be in memory
                loaded = await self._load_shared()
                self._release()
                self._shared = loaded
                self._publication = latest
                self._shared_only = Catalog(loaded)
            return self._shared

    def _release(self) -> None:
        self._shared = self._shared_only = None
        self._small.clear()
        self._large.clear()
        self.on_release()

    async def _load_shared(self) -> SharedCatalog:
        sql = self._db.read
        publication = await meta.publication(sql)
        packed = await asyncio.to_thread(catalog_cache.load, self._data, publication.pack) if publication else None
        if publication and packed is not None:
            return await asyncio.to_thread(self._with_its_models, packed, publication.edition)
        # The pack has gone, or there is none yet. The next start writes one.
        edition = await meta.edition(sql)
        listed = await asyncio.to_thread(precedence.films_of, await films.load(sql, None))
        unpacked = await asyncio.to_thread(FilmSet.of, listed, date_of(self._clock()))
        return await asyncio.to_thread(self._with_its_models, unpacked, edition)

    def _with_its_models(self, film_set: FilmSet, edition: EditionInfo | None) -> SharedCatalog:
        if not self._with_models:
            return SharedCatalog(film_set, edition)
        shared = SharedCatalog(film_set, edition, self._models(film_set, edition))
        shared.derive_columns()
        return shared

    def _models(self, film_set: FilmSet, edition: EditionInfo | None) -> Models | None:
        if edition is None:
            return None
        try:
            return ReferenceFolder(self._data, edition.version).models(film_set.ids_by_reference_id())
        except DamagedModel as error:
            log.warning("The models for %s need rebuilding (%s)", edition.name, error)
            return None


def _estimated_bytes(catalog: Catalog) -> int:
    return min(_BYTES_A_CATALOG + _BYTES_A_FILM * (len(catalog.own) + len(catalog.corrected)), LARGE_CACHE_BYTES)
