"""A club's library: which sources a server may see, and keeping up with the operator's media servers."""

import logging
from collections.abc import Collection, Sequence

from bot.core.availability import IMPORTED_LIST, LibraryItem
from bot.core.clock import HOUR, MINUTE
from bot.core.settings import Settings
from bot.imports.matcher import identify
from bot.runtime.backoff import Backoff
from bot.services.context import Services
from bot.services.upkeep import outages
from bot.services.upkeep.outages import Source
from bot.services.worker import JobContext
from bot.sources import media_servers
from bot.sources.http import Unavailable
from bot.storage import films, guilds, library, nights

log = logging.getLogger(__name__)


def sources_for(settings: Settings, guild_id: int) -> list[str]:
    """List the sources whose films a server may see."""
    sources = [IMPORTED_LIST]
    if guild_id in settings.library_servers:
        sources += media_servers.names(settings)
    return sources


async def size(services: Services, guild_id: int, sources: Sequence[str] = ()) -> int:
    """Count the films in a server's library, or only those from some sources."""
    return len(await library.film_ids(services.db.read, guild_id, sources or sources_for(services.settings, guild_id)))


async def add_list(services: Services, guild_id: int, film_ids: Collection[int]) -> None:
    """Put films in a library with no import behind them, so with no Undo."""
    async with services.db.write() as sql:
        await library.add_list(sql, guild_id, 0, film_ids, replaces=False)


async def remove_lists(services: Services, guild_id: int) -> None:
    async with services.db.write() as sql:
        await library.remove_lists(sql, guild_id)
        await nights.show_upcoming_again(sql, guild_id)


class LibraryReader:
    """Reads the media servers hourly. A library stays as it was until a whole listing has replaced it."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._servers = media_servers.configured(services.settings, services.http_session)
        self._backoff = Backoff(services.clock, MINUTE, HOUR)
        self._stored: dict[tuple[int, str], int] = {}  # by server and source: a hash of what was last matched

    async def step(self, present: Collection[int]) -> float:
        """Read each media server for the Discord servers that have the bot. Returns the seconds until the next time."""
        guild_ids = self._services.settings.library_servers.intersection(present)
        if not guild_ids:
            return HOUR
        if all([await self._read(server, guild_ids) for server in self._servers]):
            self._backoff.note_success()
            return HOUR
        self._backoff.note_failure()
        return self._backoff.seconds_left

    async def _read(self, server: media_servers.MediaServer, guild_ids: Collection[int]) -> bool:
        services = self._services
        try:
            items = await server.films()
        except Unavailable as error:
            await outages.note(services.db, services.settings, Source(server.name), error, services.clock())
            return False
        await outages.note(services.db, services.settings, Source(server.name), None, services.clock())
        for guild_id in guild_ids:
            await self._store(guild_id, server.name, items)
        return True

    async def _store(self, guild_id: int, source: str, items: Sequence[LibraryItem]) -> None:
        services = self._services
        state = hash((*items, await films.revisions(services.db.read, guild_id)))
        if self._stored.get((guild_id, source)) == state:
            return
        links = await services.worker.run(guild_id, _match, guild_id, items)
        log.info("%s: I know %d of its %d films", source, len(links), len(items))
        if links:
            async with services.db.write() as sql:
                await guilds.add(sql, guild_id)
                await library.replace_media_server(sql, guild_id, source, links)
                await nights.show_upcoming_again(sql, guild_id)
        self._stored[guild_id, source] = state


async def _match(context: JobContext, guild_id: int, items: Sequence[LibraryItem]) -> dict[int, str | None]:
    """Return the links of the films that a server's catalog has, by film. It runs in the worker."""
    film_ids = identify(await context.catalogs.catalog(guild_id), [item.film for item in items])
    return {film_id: item.link for film_id, item in zip(film_ids, items, strict=True) if film_id}
