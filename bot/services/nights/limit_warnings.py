"""Finds who must be warned that a night's films are past their limits."""

from collections.abc import Sequence

from bot.core.film import Film
from bot.core.person import Person
from bot.filters.limits import Breach, Limits
from bot.nights.night import Delivery, Night, Phase
from bot.services.context import Services
from bot.storage import limits, nights, people

WITH_A_FILM = (Phase.PICKED, Phase.WATCHING)


async def on_ballot(services: Services, night: Night, person: Person) -> dict[Film, Breach]:
    """Find how the films of an open vote fail one person's limits."""
    if night.phase != Phase.VOTING:
        return {}
    found = await _breaches(services, night, [person.id], [entry.film_id for entry in night.ballot])
    return found.get(person.id, {})


async def take_for_guest(services: Services, night: Night, person: Person) -> dict[Film, Breach]:
    """Return the warning about a night's film that a guest is still owed, for the caller to give now."""
    seat = night.seats.get(person.id)
    if night.phase not in WITH_A_FILM or not (seat and seat.is_in) or seat.warning == Delivery.GIVEN:
        return {}
    found = await _breaches(services, night, [person.id], [night.film_id or 0])
    if found:
        await note(services, night, person.id, Delivery.GIVEN)
    return found.get(person.id, {})


async def unwarned(services: Services, night: Night) -> dict[Person, dict[Film, Breach]]:
    """Find the guests whom nobody has tried to tell that the chosen film is past their limits."""
    if night.phase not in WITH_A_FILM:
        return {}
    waiting = [person_id for person_id in night.attendees if night.seats[person_id].warning is None]
    found = await _breaches(services, night, waiting, [night.film_id or 0])
    return {
        person: found[person_id] for person_id in found if (person := await people.get(services.db.read, person_id))
    }


async def note(services: Services, night: Night, person_id: int, delivery: Delivery) -> None:
    async with services.db.write() as sql:
        await nights.note_warning(sql, night, person_id, delivery)


async def _breaches(
    services: Services, night: Night, person_ids: Sequence[int], film_ids: Sequence[int]
) -> dict[int, dict[Film, Breach]]:
    """Find which of these films fail whose limits, by person."""
    names_by_person = await limits.by_person(services.db.read, person_ids)
    if not names_by_person:
        return {}
    catalog = await services.catalogs.catalog(night.guild_id)
    films = list(filter(None, map(catalog.get, film_ids)))
    found = {person_id: Limits.of(names).breaches_by(films) for person_id, names in names_by_person.items()}
    return {person_id: breaches for person_id, breaches in found.items() if breaches}
