"""Answers "can these people play this film, and where?", from their club's library and their streaming services."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from bot.core.availability import Wheres
from bot.filters.availability import NOTHING_SET_UP, Availability
from bot.filters.film_filter import Aspect, FilmFilter
from bot.picks.personal import Picks
from bot.picks.where import Audience
from bot.services.availability.budget import Purpose
from bot.services.availability.libraries import sources_for
from bot.services.availability.streaming_cache import FRESH_FOR, PATIENCE, Fetches
from bot.services.context import Services
from bot.sources.streaming import GENRE_IDS
from bot.storage import library, streaming
from bot.storage.streaming import Chart
from recommender.arrays import Ints

Result = TypeVar("Result")

MOST_CHARTS = 12  # for one group: those of the services that most of them have


@dataclass
class Viewers:
    """Some people of one server, for the length of one reply."""

    services: Services
    guild_id: int
    audience: Audience
    film_filter: FilmFilter
    preference: float
    purpose: Purpose = Purpose.PICK
    moment: int = 0  # when they will watch, if that is later than now
    _waited: float = field(default=0, init=False)  # seconds

    @property
    def is_set_up(self) -> bool:
        """Whether they have a library or services."""
        return self.audience.has_library or self.audience.has_services

    @property
    def streams(self) -> bool:
        """Whether streaming matters to this reply."""
        return bool(self._countries)

    async def choose(
        self, run: Callable[[Availability], Awaitable[Result]], leaders: Callable[[Result], Sequence[int]]
    ) -> Result:
        """Choose films by `run`, look up the leading ones, and choose again if that can change anything."""
        if not self.streams:
            return await run(await self.availability())
        await self._wait(await self.services.streaming.fetch_charts(self._charts()), PATIENCE / 2)
        first = await self.availability()
        is_required = self.film_filter.needs_streaming
        if is_required:
            checked = await streaming.checked(
                self.services.db.read, self._countries, self._now, FRESH_FOR[self.purpose]
            )
            first = replace(first, checked=checked)
        result = await run(first)
        has_news = await self.look_up(leaders(result))
        return await run(await self.availability()) if has_news or is_required else result

    async def look_up(self, film_ids: Sequence[int], is_awaited: bool = True) -> bool:
        """Ask about those films that are due, and say whether any answer came. `is_awaited` is by a member."""
        if not self.streams:
            return False
        catalog = await self.services.catalogs.catalog(self.guild_id)
        films = [catalog[film_id] for film_id in catalog.public_ids(film_ids)]
        fetches = await self.services.streaming.fetch_films(films, self._countries, self.purpose)
        if is_awaited:
            await self._wait(fetches, PATIENCE)
        elif fetches:
            await asyncio.wait(fetches)
        return any(fetch.done() for fetch in fetches)

    async def availability(self) -> Availability:
        """Return which films they are known to be able to play."""
        if not (self.audience.has_library or self.streams):
            return NOTHING_SET_UP
        sql = self.services.db.read
        theirs = set(self._their_services())
        films_on = {
            (country, service): await streaming.films_on(sql, country, service, self._when)
            for country, service in {*theirs, *self._named_services()}
        }

        def films_on_any(services: Sequence[tuple[str, str]]) -> Ints:
            return np.array([film_id for each in services for film_id in films_on[each]], np.int64)

        rules_one_out = any(term.negated and term.aspect == Aspect.AVAILABLE for term in self.film_filter.terms)
        return Availability(
            library=np.array(await library.film_ids(sql, self.guild_id, self._sources), np.int64),
            on_their_services=films_on_any(list(theirs)),
            on_named_services={
                service: films_on_any([(country, service) for country, named in films_on if named == service])
                for service in self.film_filter.services
            },
            has_services=self.audience.has_services,
            known=await streaming.known(sql, self._countries, self._when) if rules_one_out else (),
            preference=self.preference,
        )

    async def where(self, film_ids: Sequence[int]) -> Wheres:
        """Say where each film can be watched, from what is stored."""
        if not (film_ids and (self.audience.has_library or self.streams)):
            return {}
        sql = self.services.db.read
        in_library = (
            await library.offers(sql, self.guild_id, self._sources, film_ids) if self.audience.has_library else {}
        )
        offers = await streaming.offers(sql, self._countries, film_ids, self._when) if self.streams else {}
        known = await streaming.known(sql, self.audience.countries, self._when, film_ids) if self.streams else film_ids
        return {
            film_id: self.audience.where(in_library.get(film_id), offers.get(film_id, {}), film_id in known)
            for film_id in film_ids
        }

    async def labelled(self, picks: Picks) -> Picks:
        return replace(picks, wheres=await self.where(picks.film_ids))

    @property
    def _now(self) -> int:
        return self.services.clock()

    @property
    def _when(self) -> int:
        return max(self._now, self.moment)

    @property
    def _sources(self) -> list[str]:
        return sources_for(self.services.settings, self.guild_id)

    @property
    def _countries(self) -> set[str]:
        return {*self.audience.countries, *(subscription.country for subscription in self.audience.hidden)}

    def _their_services(self) -> list[tuple[str, str]]:
        return [(country, service) for country, ticked in self.audience.subscriptions for service in ticked]

    def _named_services(self) -> list[tuple[str, str]]:
        offered = self.services.streaming.countries
        named = self.film_filter.services
        return [
            (code, service)
            for code in self.audience.countries
            for service in named
            if service in offered[code].services
        ]

    def _charts(self) -> list[Chart]:
        """List the charts worth reading: their services', and within a genre if the request needs one from there."""
        theirs = [each for each, _ in Counter(self._their_services()).most_common(MOST_CHARTS)]
        named = self._named_services()
        charts = [Chart(*each) for each in (*named, *theirs)]
        genres = [term.name for term in self.film_filter.terms if term.name in GENRE_IDS and not term.negated]
        if genres and self.film_filter.needs_streaming:
            charts += [Chart(*each, genres[0]) for each in named or theirs]
        return list(dict.fromkeys(charts))

    async def _wait(self, fetches: Fetches, most_seconds: float) -> None:
        loop = asyncio.get_running_loop()
        started = loop.time()
        if fetches and self._waited < PATIENCE:
            await asyncio.wait(fetches, timeout=min(most_seconds, PATIENCE - self._waited))
            self._waited += loop.time() - started
