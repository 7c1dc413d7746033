"""Whose library, countries and services count for each kind of reply."""

from collections.abc import Collection, Sequence

from bot.core.errors import UserError
from bot.core.person import Person
from bot.filters.availability import PREFERENCE_ALONE, PREFERENCE_IN_A_GROUP
from bot.filters.film_filter import NO_FILTER, FilmFilter, Place
from bot.filters.places import service_name
from bot.picks.group import MIN_GROUP_FOR_HIDDEN
from bot.picks.snapshot import ACTIVE_SECONDS
from bot.picks.where import Audience
from bot.services.availability import subscribing
from bot.services.availability.budget import Purpose
from bot.services.availability.libraries import sources_for
from bot.services.availability.viewers import Viewers
from bot.services.context import Services
from bot.storage import library, people, subscriptions


async def of_member(services: Services, person: Person, film_filter: FilmFilter) -> Viewers:
    """Gather the viewers of one member's picks. If those say `our`, their friends' services count."""
    named = [person]
    if not {Place.OUR_SERVICES, Place.ANYWHERE}.isdisjoint(film_filter.places):
        others = [other for other in await people.in_guild(services.db.read, person.guild_id) if other.id != person.id]
        named += [other for other in others if not other.hidden and services.clock() - other.active_at < ACTIVE_SECONDS]
    audience = await _audience(services, person.guild_id, named, [], film_filter)
    return Viewers(services, person.guild_id, audience, film_filter, PREFERENCE_ALONE)


async def of_group(services: Services, guild_id: int, persons: Sequence[Person], film_filter: FilmFilter) -> Viewers:
    """Gather the viewers of a reply that others see. A hidden member's services count only among three or more."""
    audience = await _audience(services, guild_id, *_named_and_hidden(persons), film_filter)
    return Viewers(services, guild_id, audience, film_filter, PREFERENCE_IN_A_GROUP)


async def of_night(
    services: Services, guild_id: int, persons: Sequence[Person], film_filter: FilmFilter, starts_at: int
) -> Viewers:
    """Gather a night's viewers. It says where its films stream if anyone has services, since they may yet come."""
    anyones = await _open_countries(services, guild_id, with_services=True)
    audience = await _audience(services, guild_id, *_named_and_hidden(persons), film_filter, or_else=anyones)
    return Viewers(services, guild_id, audience, film_filter, PREFERENCE_IN_A_GROUP, Purpose.NIGHT, starts_at)


async def of_card(services: Services, guild_id: int, owner: Person | None) -> Viewers:
    """Gather the viewers of a film's card: its owner, or with None whoever in the server may look at it."""
    countries = await _open_countries(services, guild_id, with_services=False)
    if services.streaming.countries:
        theirs = await subscribing.of_person(services, owner) if owner else None
        usual = await subscriptions.usual_country(services.db.read, guild_id)
        countries = {theirs.country} if theirs else {*countries, usual or ""}
    audience = await _audience(services, guild_id, [owner] if owner else [], [], NO_FILTER, or_else=countries)
    return Viewers(services, guild_id, audience, NO_FILTER, preference=0)


async def require_set_up(services: Services, person: Person, film_filter: FilmFilter) -> None:
    """Refuse a request for a place that this server can't have any film in, and say how to set it up."""
    places = set(film_filter.places)
    has_key = bool(services.settings.streaming_key)
    if await _has_library(services, person.guild_id):
        places -= {Place.LIBRARY, Place.ANYWHERE}
    if Place.LIBRARY in places or (Place.ANYWHERE in places and not has_key):
        raise UserError("I know of no library here. An admin can give `/import` a list of the films that you have.")
    if places and not has_key:
        raise UserError("I can't tell where films stream until whoever runs me adds a streaming key. Leave that out.")
    if not film_filter.services:
        return
    covered = await subscribing.countries(services)
    theirs = await subscribing.of_person(services, person)
    if theirs is None:
        raise UserError("What streams depends on where you live. Choose your country in `/preferences` first.")
    if covered[theirs.country].services.keys().isdisjoint(film_filter.services):
        name = service_name(film_filter.services[0])
        raise UserError(f"I know of no {name} in your country. `/preferences` lists the services that I do.")


def _named_and_hidden(persons: Sequence[Person]) -> tuple[list[Person], list[Person]]:
    hidden = [person for person in persons if person.hidden and len(persons) >= MIN_GROUP_FOR_HIDDEN]
    return [person for person in persons if not person.hidden], hidden


async def _has_library(services: Services, guild_id: int) -> bool:
    return await library.exists(services.db.read, guild_id, sources_for(services.settings, guild_id))


async def _open_countries(services: Services, guild_id: int, with_services: bool) -> set[str]:
    """Return the countries of a server's members who aren't hidden."""
    if not services.streaming.countries:
        return set()
    chosen = (await subscriptions.in_guild(services.db.read, guild_id)).values()
    return {subscription.country for subscription in chosen if subscription.services or not with_services}


async def _audience(
    services: Services,
    guild_id: int,
    named: Sequence[Person],
    hidden: Sequence[Person],
    film_filter: FilmFilter,
    or_else: Collection[str] = (),
) -> Audience:
    """Find what these people have. Streaming is shown for their countries if they have services, `or_else` those."""
    audience = Audience(await _has_library(services, guild_id), [], [], [], film_filter.services)
    covered = services.streaming.countries
    if not covered:
        return audience
    sql = services.db.read
    stored = await subscriptions.in_guild(sql, guild_id, with_hidden=True)
    stored = {person_id: chosen for person_id, chosen in stored.items() if chosen.country in covered}
    theirs = [(person.name, stored[person.id]) for person in named if person.id in stored]
    unnamed = [stored[person.id] for person in hidden if person.id in stored and stored[person.id].services]

    countries = {subscription.country for _, subscription in theirs}
    if film_filter.services:
        countries = countries or {await subscriptions.usual_country(sql, guild_id) or ""}
    elif not any(subscription.services for _, subscription in theirs):
        countries = set(or_else)
    return audience._replace(named=theirs, hidden=unnamed, countries=sorted(countries & covered.keys()))
