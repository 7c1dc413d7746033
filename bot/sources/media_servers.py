"""Lists the films on the operator's Jellyfin or Plex server."""

import re
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import quote

from aiohttp import ClientSession
from yarl import URL

from bot.core.availability import LibraryItem
from bot.core.film import MAX_TITLE, Film
from bot.core.settings import Settings
from bot.runtime.token_bucket import TokenBucket
from bot.sources.http import (
    Allowance,
    NotFound,
    Service,
    Unavailable,
    checked_link,
    dig,
    dig_list,
    dig_number,
    dig_text,
    number_after,
    user_agent,
)

PAGE_SIZE = 500
MOST_FILMS = 100_000
MOST_PAGES = 2000  # a server may send fewer films a page than were asked for
TIMEOUT = 60.0  # seconds; nobody waits for it


class _Page(NamedTuple):
    entries: list[Any]
    total: int | None


class MediaServer(ABC):
    name: str

    def __init__(self, session: ClientSession, address: str, headers: Mapping[str, str]) -> None:
        self._address = _base_address(address)
        headers = {**headers, "Accept": "application/json", "User-Agent": user_agent("")}
        allowance = Allowance(TokenBucket(2 * MOST_PAGES, 1))
        self._service = Service(session, self._address, headers, allowance, TIMEOUT, is_guarded=True)

    async def films(self) -> list[LibraryItem]:
        """List every film, or raise `Unavailable`. An empty library is taken for a fault, such as a missing disk."""
        items = await self._films()
        if not items:
            raise Unavailable("it lists no films")
        return items

    @abstractmethod
    async def _films(self) -> list[LibraryItem]: ...


class Jellyfin(MediaServer):
    name = "Jellyfin"

    def __init__(self, settings: Settings, session: ClientSession) -> None:
        headers = {"Authorization": f'MediaBrowser Token="{settings.jellyfin_token}"'}
        super().__init__(session, settings.jellyfin_url, headers)

    async def _films(self) -> list[LibraryItem]:
        return await _all_pages(self._page, self._item)

    async def _page(self, start: int) -> _Page:
        reply = await self._service.get(
            "/Items",
            includeItemTypes="Movie",
            recursive="true",
            fields="ProviderIds",
            collapseBoxSetItems="false",
            enableImages="false",
            sortBy="SortName",
            startIndex=start,
            limit=PAGE_SIZE,
        )
        if not isinstance(reply.get("Items"), list):
            raise Unavailable("the reply has the wrong shape")
        return _Page(reply["Items"], dig_number(reply, "TotalRecordCount"))

    def _item(self, entry: Any) -> LibraryItem:
        film = Film(
            title=dig_text(entry, "Name")[:MAX_TITLE],
            year=dig_number(entry, "ProductionYear"),
            imdb_id=number_after("tt", dig_text(entry, "ProviderIds", "Imdb")),
            tmdb_id=number_after("", dig_text(entry, "ProviderIds", "Tmdb")),
        )
        item_id, server_id = (quote(dig_text(entry, key), safe="") for key in ("Id", "ServerId"))
        return LibraryItem(film, checked_link(f"{self._address}/web/#/details?id={item_id}&serverId={server_id}"))


class Plex(MediaServer):
    name = "Plex"

    def __init__(self, settings: Settings, session: ClientSession) -> None:
        headers = {"X-Plex-Token": settings.plex_token, "X-Plex-Client-Identifier": "movienight"}
        super().__init__(session, settings.plex_url, headers)

    async def _films(self) -> list[LibraryItem]:
        machine = dig_text(await self._container("/identity"), "machineIdentifier")
        items = []
        for section in await self._sections():
            if dig_text(section, "type") == "movie":
                pages = partial(self._page, dig_text(section, "key"))
                items += await _all_pages(pages, partial(_plex_item, machine))
        return items

    async def _sections(self) -> list[Any]:
        try:
            container = await self._container("/library/sections/all")
        except NotFound:  # the address that servers had before the API was published
            container = await self._container("/library/sections")
        return dig_list(container, "Directory")

    async def _page(self, section: str, start: int) -> _Page:
        paging = {"X-Plex-Container-Start": start, "X-Plex-Container-Size": PAGE_SIZE}
        container = await self._container(f"/library/sections/{quote(section, safe='')}/all", includeGuids=1, **paging)
        return _Page(dig_list(container, "Metadata"), dig_number(container, "totalSize"))

    async def _container(self, path: str, **query: int) -> dict[str, Any]:
        container = dig(await self._service.get(path, **query), "MediaContainer")
        if not isinstance(container, dict):
            raise Unavailable("the reply has the wrong shape")
        return container


def configured(settings: Settings, session: ClientSession) -> list[MediaServer]:
    servers = [Jellyfin(settings, session), Plex(settings, session)]
    return [server for server in servers if server.name in names(settings)]


def names(settings: Settings) -> list[str]:
    """Name the media servers that are set up."""
    addresses = {Jellyfin.name: settings.jellyfin_url, Plex.name: settings.plex_url}
    return [name for name, address in addresses.items() if address]


def _plex_item(machine: str, entry: Any) -> LibraryItem:
    guids = [dig_text(guid, "id") for guid in dig_list(entry, "Guid")]
    older_guid = re.sub(r"^com\.plexapp\.agents\.|\?.*", "", dig_text(entry, "guid"))
    guids.append(older_guid.replace("themoviedb", "tmdb"))

    def id_after(prefix: str) -> int | None:
        return next(filter(None, (number_after(prefix, guid) for guid in guids)), None)

    film = Film(
        title=dig_text(entry, "title")[:MAX_TITLE],
        year=dig_number(entry, "year"),
        imdb_id=id_after("imdb://tt"),
        tmdb_id=id_after("tmdb://"),
    )
    page = f"https://app.plex.tv/desktop/#!/server/{quote(machine, safe='')}/details"
    link = f"{page}?key={quote(dig_text(entry, 'key'), safe='')}"
    return LibraryItem(film, checked_link(link) if machine else None)


async def _all_pages(fetch: Callable[[int], Awaitable[_Page]], read: Callable[[Any], LibraryItem]) -> list[LibraryItem]:
    """Read a whole listing. A part of one would pass for a smaller library, so it is an error."""
    items: list[LibraryItem] = []
    for _ in range(MOST_PAGES):
        entries, total = await fetch(len(items))
        items += map(read, entries)
        if max(len(items), total or 0) > MOST_FILMS:
            break
        is_last = len(entries) != PAGE_SIZE if total is None else len(items) >= total
        if is_last:
            return [item for item in items if item.film.title]
        if not entries:
            raise Unavailable("the listing stopped short")
    raise Unavailable(f"it lists more than {MOST_FILMS:,} films, which is the limit")


def _base_address(typed: str) -> str:
    """Keep only where the server is. An address from a browser may hold a page, a password or a token."""
    try:
        url = URL(typed if "://" in typed else f"http://{typed}")
        return str(url.origin()) + re.sub(r"/web(/.*)?$", "", url.raw_path).rstrip("/")
    except ValueError:
        return ""
