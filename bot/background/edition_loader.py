"""Imports MovieLens and fits its models in the background, when either is missing."""

import logging
import math

from bot.catalog.catalog import SharedCatalog
from bot.core.clock import DAY, MINUTE
from bot.core.errors import UserError
from bot.services.catalog import catalog_process
from bot.services.context import Services
from bot.services.upkeep import outages
from bot.services.upkeep.outages import Source
from bot.sources.movielens import download

log = logging.getLogger(__name__)

FIRST_RETRY = 2 * MINUTE  # each failure makes the next wait four times as long
LONGEST_RETRY = DAY


class EditionLoader:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._imported = False  # a lone movies file leaves no edition, and is not to be read again and again
        self._failures = 0
        self._next_try = 0
        self._stage: str | None = None
        self.activity: str | None = None  # for `/catalog status`

    async def ensure_loaded(self) -> float:
        """Import or refit if that is needed. Returns the seconds until the next look."""
        now = self._services.clock()
        if now < self._next_try:
            return self._next_try - now
        shared = await self._shared()
        try:
            if shared.edition and not shared.models:
                await catalog_process.refit(self._services.settings, self._progress)
            elif not shared.edition and self._services.settings.wants_movielens and not self._imported:
                await self._import()
        except UserError as error:
            await self._note(error)
            if shared.edition and not (await self._shared()).edition:
                return 0  # its ratings were damaged too, so it is imported afresh
            return self._back_off()
        finally:
            self.activity = None
        await self._note(None)
        await self._shared()  # load it now, not during a member's command
        return math.inf

    async def _import(self) -> None:
        settings = self._services.settings
        self.activity = "Starting…"
        if not self._failures:
            log.info("Importing %s. %s", settings.movielens, download.TERMS)
        report = await catalog_process.import_edition(settings, settings.movielens, self._progress)
        log.info("MovieLens is ready: %s films and %s ratings", report.films, report.ratings)
        for problem in report.problems[: report.skipped]:
            log.warning("%s", problem)
        self._imported = True

    async def _note(self, error: UserError | None) -> None:
        services = self._services
        await outages.note(services.db, services.settings, Source.MOVIELENS, error, services.clock())

    def _back_off(self) -> int:
        wait = min(FIRST_RETRY * 4**self._failures, LONGEST_RETRY)
        self._failures += 1
        self._next_try = self._services.clock() + wait
        return wait

    async def _progress(self, stage: str, done: float) -> None:
        if stage != self._stage and not self._failures:
            log.info("MovieLens: %s", stage.lower())
        self._stage = stage
        self.activity = f"{stage}… {done:.0%}"

    async def _shared(self) -> SharedCatalog:
        return (await self._services.catalogs.catalog()).shared
