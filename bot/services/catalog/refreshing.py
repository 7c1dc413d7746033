"""Keeps the catalog fresh from Wikidata: the best-known films' facts, and every notable release since MovieLens ends.

A refresh lists films by their release dates, fetches their facts in small batches, and merges them in a child
process. Each step is one request and one commit, so it resumes wherever it was stopped.
"""

import logging
import math
import time
from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bot.core.clock import DAY, HOUR, MINUTE, date_of
from bot.core.errors import UserError
from bot.services.catalog import catalog_process
from bot.services.context import Services
from bot.services.upkeep import outages
from bot.services.upkeep.outages import Source
from bot.sources.http import Busy, TooSlow, Unavailable
from bot.sources.wikidata.queries import KNOWN_FILM, QueryService
from bot.storage import refresh
from bot.storage.database import Sql
from bot.storage.refresh import RefreshState

log = logging.getLogger(__name__)

INTERVAL = 7 * DAY
BEST_KNOWN = 20_000
LEAST_ARTICLES_IF_NEW = 4
LEAST_ARTICLES_IF_OLD = 8
BATCH = 50
LEAST_PAUSE = 5.0  # seconds between requests; after a slow one the pause is as long as it took
LONGEST_BACKOFF = HOUR
TRIES = 3  # failures in a row, before suspecting the request and not the service
MOST_SKIPS = 5  # in a row; any more is an outage, however well the service answers easy requests
SHORTEST_SPAN = timedelta(days=30)
_DEFAULT_LAST_YEAR = 2023  # where ml-32m ends
_OLD_SPANS = (1888, 1940, 1960, *range(1970, 2100, 5))


class Refresher:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._queries = QueryService(services.settings, services.http_session, services.settings.sparql_urls)
        self._batch = BATCH
        self._failures = 0
        self._skips = 0

    async def step(self) -> float:
        """Do the next step, if a refresh is due or under way. Returns the seconds until the one after."""
        if not self._services.settings.refreshes_films:
            return math.inf
        now = self._services.clock()
        state = await refresh.state(self._services.db.read)
        if state.started_at is None:
            if state.finished_at and 0 <= now - state.finished_at < INTERVAL:
                return state.finished_at + INTERVAL - now
            state = await self._begun(state, now)
            await self._save(state)
            settings = self._services.settings
            # The preferred address gets another chance.
            self._queries = QueryService(settings, self._services.http_session, settings.sparql_urls)

        began = time.monotonic()
        try:
            await self._advance(state)
        except (Unavailable, UserError) as error:
            await self._note(error)
            return self._back_off(error)
        await self._note(None)
        self._failures = 0
        return max(LEAST_PAUSE, time.monotonic() - began)

    async def _begun(self, last: RefreshState, now: int) -> RefreshState:
        first_new_year = await self._last_year_of_movielens()
        years = [year for year in _OLD_SPANS if year < first_new_year]
        years += range(first_new_year, max(date_of(now).year, first_new_year) + 2)
        spans = [[f"{first}-01-01", f"{end}-01-01"] for first, end in pairwise(years)]
        spans.reverse()  # the newest first
        return RefreshState(last.finished_at, now, f"{first_new_year}-01-01", spans)

    async def _last_year_of_movielens(self) -> int:
        films = (await self._services.catalogs.catalog()).shared.films
        years = films.index.years[films.reference_ids >= 0]
        if not years.any():
            return _DEFAULT_LAST_YEAR
        return int(np.percentile(years[years > 0], 99.5))  # a few are misdated

    async def _advance(self, state: RefreshState) -> None:
        sql = self._services.db.read
        if state.spans:
            await self._list(state)
        elif numbers := await refresh.next_to_fetch(sql, self._batch, is_new=True):
            await self._fetch(state, numbers)
        elif not state.new_published and state.finished_at is None:
            # The first time, new releases are what members miss most, so they don't wait for the rest.
            await catalog_process.merge_refresh(self._services.settings)
            state.new_published = True
            await self._save(state)
        elif numbers := await refresh.next_to_fetch(sql, self._batch, is_new=False):
            await self._fetch(state, numbers)
        else:
            await catalog_process.merge_refresh(self._services.settings)
            await self._finish()

    async def _list(self, state: RefreshState) -> None:
        is_new = state.spans[0][0] >= state.new_from
        first, end = map(date.fromisoformat, state.spans[0])
        least = LEAST_ARTICLES_IF_NEW if is_new else LEAST_ARTICLES_IF_OLD
        service_works = await self._service_proved_to_work()
        try:
            found = await self._queries.released_between(first, end, least)
        except Unavailable as error:
            at_fault = service_works and not isinstance(error, Busy)
            if end - first > SHORTEST_SPAN and (at_fault or isinstance(error, TooSlow)):
                middle = (first + (end - first) / 2).isoformat()
                state.spans[:1] = [[middle, end.isoformat()], [first.isoformat(), middle]]
                await self._save(state)
                self._failures = 0  # the next request is another one
                raise
            if not at_fault:
                raise
            log.warning(
                "Wikidata can't list the films from %s to %s (%s), so this refresh skips them", first, end, error
            )
            state.skipped_years += range(first.year, (end - timedelta(days=1)).year + 1)
            self._skips += 1
            found = {}
        else:
            self._skips = 0
        del state.spans[0]
        async with self._services.db.write() as sql:
            await refresh.enqueue(sql, found, is_new)
            if not state.spans:
                await refresh.keep_best_known(sql, BEST_KNOWN)
            await refresh.save_state(sql, state)

    async def _fetch(self, state: RefreshState, numbers: list[int]) -> None:
        service_works = await self._service_proved_to_work()
        try:
            found = await self._queries.films(numbers)
        except Unavailable as error:
            at_fault = service_works and not isinstance(error, Busy)
            if len(numbers) > 1 and (at_fault or isinstance(error, TooSlow)):
                self._batch = len(numbers) // 2
                self._failures = 0  # the next request is another one
                raise
            if not at_fault:
                raise
            log.warning("Wikidata can't give item Q%s (%s), so this refresh skips it", numbers[0], error)
            state.skipped_items += numbers
            self._skips += 1
            found = {}
        else:
            self._skips = 0
        self._batch = min(2 * self._batch, BATCH)
        async with self._services.db.write() as sql:
            await refresh.save_fetched(sql, numbers, found)
            await refresh.save_state(sql, state)

    async def _service_proved_to_work(self) -> bool:
        """After repeated failures, test the service with an easy query, so that nothing is skipped for an outage.

        Raises `Unavailable` if that fails too.
        """
        if self._failures < TRIES or self._skips >= MOST_SKIPS:
            return False
        await self._queries.films([KNOWN_FILM])
        return True

    async def _finish(self) -> None:
        async with self._services.db.write() as sql:
            fetched, _ = await refresh.progress(sql)
            await refresh.clear(sql)
            await refresh.save_state(sql, RefreshState(finished_at=self._services.clock()))
        log.info("The catalog is fresh from Wikidata: %s films were checked", fetched)

    async def _note(self, error: Exception | None) -> None:
        services = self._services
        await outages.note(services.db, services.settings, Source.REFRESH, error, services.clock())

    def _back_off(self, error: Exception) -> float:
        self._failures += 1
        pause = min(MINUTE * 2 ** min(self._failures - 1, 20), LONGEST_BACKOFF)
        return max(pause, error.seconds) if isinstance(error, Busy) else pause

    async def _save(self, state: RefreshState) -> None:
        async with self._services.db.write() as sql:
            await refresh.save_state(sql, state)


class Freshness(NamedTuple):
    """How up to date the catalog is, for `/catalog status` and the doctor."""

    refreshed_at: int | None
    progress: tuple[int, int] | None  # films fetched and wanted, while a refresh is under way
    trouble: str | None  # why the last step of the refresh failed
    edition_failure: str | None  # why MovieLens last failed to load


async def freshness(sql: Sql) -> Freshness:
    state = await refresh.state(sql)
    progress = await refresh.progress(sql) if state.started_at else None
    failures = {source: outage.explanation for source, outage in (await outages.current(sql)).items()}
    return Freshness(state.finished_at, progress, failures.get(Source.REFRESH), failures.get(Source.MOVIELENS))
