"""Finds who must be warned that a night's films are past their limits."""

from collections.abc import Collection
from typing import NamedTuple

from bot.core.film import Film
from bot.core.person import Person
from bot.filters.limits import Breach, Limits
from bot.nights import gathering
from bot.nights.night import Night, Phase
from bot.services.context import Services
from bot.services.nights import changes
from bot.storage import limits, people

WITH_A_FILM = (Phase.PICKED, Phase.WATCHING)


class Unwarned(NamedTuple):
    person: Person
    film: Film
    breach: Breach


async def for_guest(services: Services, night: Night, person: Person) -> dict[Film, Breach]:
    """Find how the night's film, or else those on its ballot, fail one person's limits."""
    theirs = await limits.by_person(services.db.read, [person.id])
    if not theirs:
        return {}
    catalog = await services.catalogs.catalog(night.guild_id)
    film_ids = [night.film_id] if night.film_id else [entry.film_id for entry in night.ballot]
    return Limits.of(theirs[person.id]).breaches_by(filter(None, map(catalog.get, film_ids)))


async def unwarned(services: Services, night: Night) -> list[Unwarned]:
    """List the guests who haven't yet been told that the chosen film is past their limits."""
    if night.phase not in WITH_A_FILM:
        return []
    waiting = [person_id for person_id in night.attendees if not night.seats[person_id].warned]
    film = (await services.catalogs.catalog(night.guild_id)).get(night.film_id or 0)
    found = []
    for person_id, names in (await limits.by_person(services.db.read, waiting)).items():
        breach = Limits.of(names).breach_by(film) if film else None
        person = await people.get(services.db.read, person_id)
        if film and breach and person:
            found.append(Unwarned(person, film, breach))
    return found


async def note_warned(services: Services, night: Night, person_ids: Collection[int]) -> None:
    film_id = night.film_id
    await changes.change(services, night, lambda night: gathering.note_warned(night, film_id, person_ids))
