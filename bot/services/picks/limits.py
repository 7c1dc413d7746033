"""Members' limits: setting them, and finding those that bind a pick.

They are private, so no snapshot holds them, and a group's are only ever read all together.
"""

from collections.abc import Collection, Sequence

from bot.core.errors import UserError
from bot.core.film import Film
from bot.core.person import Person
from bot.filters.limits import MOST_BOUND, Limits
from bot.services.context import Services
from bot.storage import limits


async def of_people(services: Services, guild_id: int, person_ids: Collection[int]) -> Limits:
    """Return these people's limits together, with their server's ceiling."""
    return Limits.of(*await limits.combined(services.db.read, guild_id, person_ids))


async def of_person(services: Services, person: Person) -> Limits:
    return await of_people(services, person.guild_id, [person.id])


async def of_server(services: Services, guild_id: int) -> Limits:
    """Return a server's ceiling alone."""
    return await of_people(services, guild_id, [])


async def of_room(services: Services, guild_id: int, person_ids: Sequence[int]) -> Limits:
    """Return the limits that bind a group: its people's if it is small enough, and its server's ceiling."""
    return await of_people(services, guild_id, person_ids if len(person_ids) <= MOST_BOUND else [])


async def choose(services: Services, person: Person, among: Collection[str], chosen: Collection[str]) -> None:
    """Set which of some flags or genres a member rules out."""
    async with services.db.write() as sql:
        await limits.choose(sql, person.id, among, chosen)


async def require_within_ceiling(services: Services, guild_id: int, film: Film) -> None:
    if (await of_server(services, guild_id)).is_above_ceiling(film):
        raise UserError("That film is for an older audience than this server allows in `/settings`. Choose another.")
