"""Adding to the queue, and taking back."""

from bot.errors import UserError
from bot.storage import queue
from bot.storage.database import Database
from bot.storage.people import Person

MOST_QUEUED = 1000


async def suggest(db: Database, person: Person, film_id: int, now: int) -> int:
    """How many now back the film."""
    async with db.write() as sql:
        queued = await queue.of_guild(sql, person.guild_id)
        backers = queued[film_id].people if film_id in queued else []
        if person.id in backers:
            raise UserError("You already back that film. See it in `/queue`.")
        if not backers and len(queued) >= MOST_QUEUED:
            raise UserError(f"The queue holds {MOST_QUEUED:,} films, which is the limit. Remove some in `/queue`.")
        await queue.add(sql, person.id, film_id, now)
    return len(backers) + 1


async def withdraw(db: Database, person: Person, film_id: int, is_admin: bool) -> bool:
    """Whether the film left the queue. Its suggester or an admin removes it; a supporter only their support."""
    async with db.write() as sql:
        item = (await queue.of_guild(sql, person.guild_id)).get(film_id)
        if item is None or is_admin or item.people[0] == person.id:
            await queue.remove(sql, person.guild_id, film_id)
            return True
        if person.id not in item.people:
            raise UserError("Only its suggester or an admin can remove that film. Ask one of them.")
        await queue.withdraw(sql, person.id, film_id)
        return False
