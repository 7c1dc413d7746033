"""Downloads the posters in the bot's messages for the demo's page, as Discord's own servers would."""

import asyncio
from collections.abc import Iterable

import aiohttp
import discord

from bot.demo.page import Page
from bot.files.archives import MB
from bot.runtime.background_tasks import BackgroundTasks
from bot.services.context import Services
from bot.sources.http import TooSlow, read_body, user_agent
from bot.views import layout

LARGEST_POSTER = 2 * MB
DOWNLOADS_AT_ONCE = 2  # as Wikimedia asks of those who fetch its pictures
_TIMEOUT = aiohttp.ClientTimeout(total=10)


class PosterDownloads:
    """Fetches each poster once, in the background, and keeps it in memory alone."""

    def __init__(self, services: Services, page: Page) -> None:
        self._session = services.http_session
        self._headers = {"User-Agent": user_agent(services.settings.wikidata_contact)}
        self._page = page
        self._asked_for: set[str] = set()
        self._at_once = asyncio.Semaphore(DOWNLOADS_AT_ONCE)
        self._tasks = BackgroundTasks()

    def start(self, messages: Iterable[discord.Message]) -> None:
        """Start on the posters that are new. Only the bot can post a thumbnail, so it chose every address."""
        urls = {
            component.media.url
            for message in messages
            for component in layout.components_of(message)
            if isinstance(component, discord.ThumbnailComponent)
        }
        if new_urls := urls - self._asked_for:
            self._asked_for |= new_urls
            self._tasks.start(self._show(list(new_urls)))

    async def aclose(self) -> None:
        await self._tasks.aclose()

    async def _show(self, urls: list[str]) -> None:
        """Hand a list's posters over together, so that the page is redrawn once."""
        posters = await asyncio.gather(*map(self._download, urls))
        for url, poster in zip(urls, posters, strict=True):
            if poster:
                self._page.add_picture(url, poster)

    async def _download(self, url: str) -> bytes | None:
        try:
            async with (
                self._at_once,
                self._session.get(url, headers=self._headers, allow_redirects=False, timeout=_TIMEOUT) as response,
            ):
                return await read_body(response, LARGEST_POSTER) if response.status == 200 else None
        except (aiohttp.ClientError, TimeoutError, TooSlow):
            return None
