"""Fills the cache of where films stream, which all servers share, within the budget.

Each fetch is a task of its own. A caller waits for it as long as it likes, and the answer is stored either way.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Coroutine, Hashable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from bot.catalog import titles
from bot.catalog.matches import in_year
from bot.catalog.provider import CatalogProvider
from bot.core.availability import Country
from bot.core.clock import DAY, HOUR, MINUTE, Clock
from bot.core.film import Film
from bot.imports.matcher import identify
from bot.runtime.backoff import Backoff
from bot.services.availability import budget
from bot.services.availability.budget import MONTH, Purpose
from bot.sources.http import Monitor, Unavailable, monitored
from bot.sources.streaming import Show, StreamingApi
from bot.storage import meta, streaming, subscriptions
from bot.storage.database import Database, if_writable
from bot.storage.streaming import Chart, ChartProgress

log = logging.getLogger(__name__)

Answer = TypeVar("Answer")
Fetch = Callable[[], Awaitable[None]]
Fetches = list[asyncio.Task[None]]

PATIENCE = 1.2  # seconds that one reply waits for the source, in all
BELIEVED_FOR = 60 * DAY
FRESH_FOR = {Purpose.NIGHT: 6 * DAY, Purpose.PICK: MONTH}
CHART_PAGES = 12  # of 20 films
GENRE_CHART_PAGES = 3


class StreamingCache:
    def __init__(
        self, db: Database, clock: Clock, catalogs: CatalogProvider, api: StreamingApi, a_month: int, monitor: Monitor
    ) -> None:
        self._db = db
        self._clock = clock
        self._catalogs = catalogs
        self._api = api
        self._a_month = a_month
        self._monitor = monitor
        self._backoff = Backoff(clock, MINUTE, 6 * HOUR)
        self._fetches: dict[Hashable, asyncio.Task[None]] = {}
        self._planning = asyncio.Lock()  # so that two picks at once don't pay for the same film
        self._countries_at = 0
        self.countries: dict[str, Country] = {}

    async def load(self) -> None:
        self._countries_at, stored = await meta.get(self._db.read, "streaming_countries") or (0, {})
        self.countries = {code: Country(*country) for code, country in stored.items()}

    async def aclose(self) -> None:
        running = list(self._fetches.values())
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)

    def fetch_countries(self) -> Fetches:
        """Start fetching the countries and their services, unless they are fresh."""
        is_fresh = self.countries and abs(self._clock() - self._countries_at) < MONTH
        return [] if is_fresh else [self._start("countries", self._read_countries)]

    async def fetch_charts(self, charts: Collection[Chart]) -> Fetches:
        """Start reading those charts that are unfinished or old. A page tells of twenty films for one request."""
        stored = await streaming.chart_progress(self._db.read, {chart.country for chart in charts})
        now = self._clock()
        fetches = []
        for chart in charts:
            progress = stored.get(chart)
            if progress is None or abs(now - progress.started_at) > MONTH:
                progress = ChartProgress(now)
            if progress.cursor is not None:
                fetches.append(self._start(chart, partial(self._read_chart, chart, progress)))
        return fetches

    async def fetch_films(self, films: Sequence[Film], countries: Collection[str], purpose: Purpose) -> Fetches:
        """Start looking up those films that are due, the first ones first as far as the budget goes."""
        async with self._planning:
            film_ids = [film.id for film in films]
            fresh = await streaming.checked(self._db.read, countries, self._clock(), FRESH_FOR[purpose], film_ids)
            lookups: dict[Hashable, Fetch] = {}
            for film in films:
                if film.id not in fresh:
                    lookups |= self._lookups(film, countries)
            under_way = [self._fetches[key] for key in lookups if key in self._fetches]
            new = [key for key in lookups if key not in self._fetches]
            granted = await self._reserve(purpose, len(new))
            return under_way + [self._start(key, lookups[key]) for key in new[:granted]]

    def _lookups(self, film: Film, countries: Collection[str]) -> dict[Hashable, Fetch]:
        """List the requests that a film takes. One by id answers for every country."""
        if film.imdb_id or film.tmdb_id:
            return {film.id: partial(self._read_by_id, film)}
        if not film.year:
            return {}
        return {(film.id, country): partial(self._read_by_title, film, country) for country in countries}

    def _start(self, key: Hashable, fetch: Fetch) -> asyncio.Task[None]:
        async def run() -> None:
            try:
                with suppress(Unavailable), if_writable():
                    await fetch()
            except Exception:
                log.exception("A look-up of where films stream failed")
            finally:
                del self._fetches[key]

        if key not in self._fetches:
            self._fetches[key] = asyncio.create_task(run())
        return self._fetches[key]

    async def _reserve(self, purpose: Purpose, wanted: int) -> int:
        if self._backoff.seconds_left:
            return 0
        return await budget.reserve(self._db, purpose, wanted, self._a_month, self._clock())

    async def _ask(self, request: Coroutine[Any, Any, Answer]) -> Answer:
        try:
            async with monitored(self._monitor):
                answer = await request
        except Unavailable:
            self._backoff.note_failure()
            raise
        self._backoff.note_success()
        return answer

    async def _read_countries(self) -> None:
        if await self._reserve(Purpose.NIGHT, 1):  # nights can't do without them
            self.countries = await self._ask(self._api.countries())
            self._countries_at = self._clock()
            async with self._db.write() as sql:
                await meta.put(sql, "streaming_countries", (self._countries_at, self.countries))

    async def _read_chart(self, chart: Chart, progress: ChartProgress) -> None:
        most_pages = GENRE_CHART_PAGES if chart.genre else CHART_PAGES
        while progress.cursor is not None and await self._reserve(Purpose.CHART, 1):
            shows, cursor = await self._ask(self._api.chart(*chart, progress.cursor))
            catalog = await self._catalogs.catalog()
            film_ids = await asyncio.to_thread(identify, catalog, [show.film for show in shows])
            offers = {
                film_id: show.offers.get(chart.country, []) for film_id, show in zip(film_ids, shows, strict=True)
            }
            pages = progress.pages + 1
            progress = ChartProgress(progress.started_at, pages, cursor if pages < most_pages else None)
            now = self._clock()
            async with self._db.write() as sql:
                await streaming.put_offers(sql, chart.country, offers, now, now + BELIEVED_FOR)
                await streaming.put_chart_progress(sql, chart, progress)

    async def _read_by_id(self, film: Film) -> None:
        countries = [code for code in await subscriptions.all_countries(self._db.read) if code in self.countries]
        only_country = countries[0] if len(countries) == 1 else None  # which makes the reply far smaller
        await self._store(film, countries, await self._ask(self._api.show(film, only_country)))

    async def _read_by_title(self, film: Film, country: str) -> None:
        shows = await self._ask(self._api.search(film.title, country))
        names = set(map(titles.plain_key, film.names))
        namesakes = [show for show in shows if not names.isdisjoint(map(titles.plain_key, show.film.names))]
        same_year = [show for show in namesakes if show.film.year == film.year]
        candidates = same_year or [show for show in namesakes if show.film.year and in_year(film, show.film.year)]
        await self._store(film, [country], candidates[0] if len(candidates) == 1 else None)

    async def _store(self, film: Film, countries: Sequence[str], show: Show | None) -> None:
        now = self._clock()
        async with self._db.write() as sql:
            for country in countries:
                if show:
                    offers = {film.id: show.offers.get(country, [])}
                    await streaming.put_offers(sql, country, offers, now, now + BELIEVED_FOR)
                else:
                    await streaming.note_not_found(sql, country, film.id, now)
