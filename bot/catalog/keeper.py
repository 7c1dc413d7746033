"""Sees to it that the bot has MovieLens and its models, while the bot goes on answering."""

import logging
import math

from bot.catalog import download, worker
from bot.errors import UserError
from bot.services import Services

log = logging.getLogger(__name__)
RETRY_SECONDS = 1800.0


class Keeper:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._last_problem: str | None = None
        self._stage: str | None = None
        self.activity: str | None = None  # for `/catalog status`

    async def tend(self) -> float:
        """Import or refit if that is needed. Returns the seconds until the next look."""
        settings, shared = self._services.settings, (await self._services.library.catalog()).shared
        if shared.models or (shared.edition is None and (not settings.wants_movielens or self._stage == "Done")):
            return math.inf
        try:
            if shared.edition:
                await worker.refit(settings, self._progress)
            else:
                if self._last_problem is None:
                    log.info("Importing %s. %s", settings.movielens, download.TERMS)
                outcome = await worker.import_edition(settings, settings.movielens, None, self._progress)
                log.info("MovieLens is ready: %s films and %s ratings", outcome.films, outcome.ratings)
                for problem in outcome.problems[: outcome.skipped]:
                    log.warning("%s", problem)
                self._stage = "Done"  # a lone movies file leaves no edition, and is not to be read again and again
        except UserError as error:
            if self._last_problem is None:
                log.warning("MovieLens isn't loaded, so I'm carrying on without it and will try again later. %s", error)
            self._last_problem, self.activity = (
                str(error),
                "The last try failed; the bot's log says why. I'll try again later.",
            )
            forgotten = shared.edition and not (await self._services.library.catalog()).shared.edition
            return 0 if forgotten else RETRY_SECONDS  # its ratings were damaged too, so it is imported afresh
        self._last_problem = self.activity = None
        await self._services.library.catalog()  # load it now, not during a member's command
        return math.inf

    async def _progress(self, stage: str, done: float) -> None:
        if stage != self._stage and self._last_problem is None:
            log.info("MovieLens: %s", stage.lower())
        self._stage, self.activity = stage, f"{stage}… {done:.0%}"
