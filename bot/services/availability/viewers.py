"""Answers "can these people play this film, and where?", from their club's library and their streaming services."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from bot.core.availability import Wheres
from bot.core.errors import UserError
from bot.core.person import Person
from bot.filters.availability import NOTHING_SET_UP, PREFERENCE_ALONE, PREFERENCE_IN_A_GROUP, Availability
from bot.filters.film_filter import NO_FILTER, Aspect, FilmFilter, Place
from bot.filters.places import service_name
from bot.picks.group import MIN_GROUP_FOR_HIDDEN
from bot.picks.personal import Picks
from bot.picks.where import Audience
from bot.services.availability.budget import Purpose
from bot.services.availability.libraries import sources_for
from bot.services.availability.streaming_cache import FRESH_FOR, PATIENCE, Fetches
from bot.services.availability.subscribing import countries
from bot.services.context import Services
from bot.sources.streaming import GENRE_IDS
from bot.storage import library, people, streaming, subscriptions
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
        is_required = bool(set(self.film_filter.places) - {Place.LIBRARY})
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
        films = [film for film_id in film_ids if film_id not in catalog.private and (film := catalog.get(film_id))]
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
        if genres and set(self.film_filter.places) - {Place.LIBRARY}:
            charts += [Chart(*each, genres[0]) for each in named or theirs]
        return list(dict.fromkeys(charts))

    async def _wait(self, fetches: Fetches, most_seconds: float) -> None:
        loop = asyncio.get_running_loop()
        started = loop.time()
        if fetches and self._waited < PATIENCE:
            await asyncio.wait(fetches, timeout=min(most_seconds, PATIENCE - self._waited))
            self._waited += loop.time() - started


async def of_group(
    services: Services, guild_id: int, persons: Sequence[Person], film_filter: FilmFilter = NO_FILTER
) -> Viewers:
    """Gather the viewers of a reply that others see. A hidden member's services count only among three or more."""
    named = [person for person in persons if not person.hidden]
    hidden = [person for person in persons if person.hidden and len(persons) >= MIN_GROUP_FOR_HIDDEN]
    preference = PREFERENCE_IN_A_GROUP if len(persons) > 1 else PREFERENCE_ALONE
    return await _viewers(services, guild_id, named, hidden, film_filter, preference)


async def of_member(services: Services, person: Person, film_filter: FilmFilter = NO_FILTER) -> Viewers:
    """Gather the viewers of a reply that one member alone sees. If it says `our`, their friends' services count."""
    named = [person]
    if not {Place.OUR_SERVICES, Place.ANYWHERE}.isdisjoint(film_filter.places):
        everyone = await people.in_guild(services.db.read, person.guild_id)
        named += [other for other in everyone if not other.hidden and other.id != person.id]
    return await _viewers(services, person.guild_id, named, [], film_filter, PREFERENCE_ALONE)


async def of_card(services: Services, guild_id: int, owner: Person | None) -> Viewers:
    """Gather the viewers of a film's card, which says where it streams even to those with no services."""
    return await _viewers(services, guild_id, [owner] if owner else [], [], NO_FILTER, 0, wants_streaming=True)


async def require_set_up(services: Services, person: Person, film_filter: FilmFilter) -> None:
    """Refuse a request for a place that this server can't have any film in, and say how to set it up."""
    sql = services.db.read
    places = set(film_filter.places)
    has_library = await library.exists(sql, person.guild_id, sources_for(services.settings, person.guild_id))
    if has_library:
        places -= {Place.LIBRARY, Place.ANYWHERE}
    if Place.LIBRARY in places or (Place.ANYWHERE in places and not services.settings.streaming_key):
        raise UserError("I know of no library here. An admin can give `/import` a list of the films that you have.")
    if places and not services.settings.streaming_key:
        raise UserError("I can't tell where films stream until whoever runs me adds a streaming key. Leave that out.")
    if not film_filter.services:
        return
    covered = await countries(services)
    own = await subscriptions.in_guild(sql, person.guild_id)
    code = own[person.id].country if person.id in own else await subscriptions.usual_country(sql, person.guild_id)
    if code not in covered:
        raise UserError("What streams depends on where you live. Choose your country in `/preferences` first.")
    if covered[code].services.keys().isdisjoint(film_filter.services):
        name = service_name(film_filter.services[0])
        raise UserError(f"I know of no {name} in your country. `/preferences` lists the services that I do.")


async def _viewers(
    services: Services,
    guild_id: int,
    named: Sequence[Person],
    hidden: Sequence[Person],
    film_filter: FilmFilter,
    preference: float,
    wants_streaming: bool = False,
) -> Viewers:
    sql = services.db.read
    has_library = await library.exists(sql, guild_id, sources_for(services.settings, guild_id))
    audience = Audience(has_library, [], [], [], film_filter.services)
    if covered := services.streaming.countries:
        stored = {
            key: each for key, each in (await subscriptions.in_guild(sql, guild_id)).items() if each.country in covered
        }
        theirs = [(person.name, stored[person.id]) for person in named if person.id in stored]
        unnamed = [stored[person.id] for person in hidden if person.id in stored and stored[person.id].services]
        codes = {subscription.country for _, subscription in theirs}
        if wants_streaming or film_filter.services:
            codes = codes or {await subscriptions.usual_country(sql, guild_id) or ""} & covered.keys()
        elif not any(subscription.services for _, subscription in theirs):
            codes = set()
        audience = audience._replace(named=theirs, hidden=unnamed, countries=sorted(codes))
    return Viewers(services, guild_id, audience, film_filter, preference)
