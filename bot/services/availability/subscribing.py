"""A member's country and streaming services."""

import asyncio
from collections.abc import Collection

from bot.core.availability import Country, Subscription
from bot.core.errors import OutOfDate, UserError
from bot.core.person import Person
from bot.filters.places import NO_STREAMING, PlaceReader
from bot.services.availability.streaming_cache import PATIENCE
from bot.services.context import Services
from bot.storage import nights, subscriptions
from bot.storage.streaming import Chart

MOST_READ_AT_ONCE = 4  # services; the rest wait until a pick needs them


async def countries(services: Services) -> dict[str, Country]:
    """Return the countries that streaming is known for, or say that the source hasn't answered yet."""
    cache = services.streaming
    if services.settings.streaming_key and not cache.countries:
        await asyncio.wait(cache.fetch_countries(), timeout=PATIENCE)
    if not cache.countries:
        raise UserError("I can't reach my source on streaming just now. Try again later.")
    return cache.countries


def place_reader(services: Services) -> PlaceReader:
    """Make the reader of `on netflix`, which knows every service that the source has."""
    names = {key: name for country in services.streaming.countries.values() for key, name in country.services.items()}
    return PlaceReader(names) if names else NO_STREAMING


async def chosen_by(services: Services, person: Person) -> Subscription | None:
    return (await subscriptions.in_guild(services.db.read, person.guild_id, with_hidden=True)).get(person.id)


async def of_person(services: Services, person: Person) -> Subscription | None:
    """Return a member's subscription. Until they have chosen, they are taken to live where their server does."""
    found = await chosen_by(services, person)
    found = found or Subscription(await subscriptions.usual_country(services.db.read, person.guild_id) or "")
    return found if found.country in services.streaming.countries else None


async def choose_country(services: Services, person: Person, code: str) -> None:
    """Set a member's country, and keep those of their services that it has."""
    before = await of_person(services, person)
    await choose_services(services, person, code, before.services if before else ())


async def choose_services(services: Services, person: Person, code: str, ticked: Collection[str]) -> None:
    """Save a member's services, and start finding out what is on them."""
    country = (await countries(services)).get(code)
    if country is None:
        raise OutOfDate
    chosen = tuple(service for service in country.services if service in ticked)
    async with services.db.write() as sql:
        await subscriptions.put(sql, person.id, Subscription(code, chosen))
        await nights.show_upcoming_again(sql, person.guild_id)
    await services.streaming.fetch_charts([Chart(code, service) for service in chosen[:MOST_READ_AT_ONCE]])


async def clear(services: Services, person: Person) -> None:
    async with services.db.write() as sql:
        await subscriptions.remove(sql, person.id)
        await nights.show_upcoming_again(sql, person.guild_id)
