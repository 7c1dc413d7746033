"""Adding and removing marks on films: seen, not interested and want to see."""

from bot.core.person import Person
from bot.core.rating import Mark
from bot.services.context import Services
from bot.storage import marks


async def mark(services: Services, person: Person, film_id: int, kind: Mark) -> None:
    async with services.db.write() as sql:
        await marks.add(sql, person.id, kind, [film_id])
        if kind == Mark.WATCHLIST:
            await marks.remove(sql, person.id, film_id, Mark.DISMISSED)  # they have changed their mind


async def unmark(services: Services, person: Person, film_id: int, *kinds: Mark) -> bool:
    """Remove these kinds of mark from a film, and say whether there was any."""
    async with services.db.write() as sql:
        return await marks.remove(sql, person.id, film_id, *kinds)
