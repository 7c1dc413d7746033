"""Giving, removing and taking back a rating."""

from bot import stars as scale
from bot.errors import UserError
from bot.storage import marks, ratings
from bot.storage.database import Database
from bot.storage.marks import Mark
from bot.storage.ratings import Rating


async def give(db: Database, person_id: int, rating: Rating) -> tuple[Rating | None, bool]:
    """The rating that it replaced, and whether it is the person's first."""
    scale.checked(rating.stars)
    async with db.write() as sql:
        old = await ratings.get(sql, person_id, rating.film_id)
        first = not old and not await ratings.count(sql, person_id)
        await ratings.put(sql, person_id, [rating])
    return old, first


async def remove(db: Database, person_id: int, film_id: int) -> Rating | None:
    """The rating that was removed, or None if the film was only marked."""
    async with db.write() as sql:
        old = await ratings.get(sql, person_id, film_id)
        if old:
            await ratings.remove(sql, person_id, film_id)
        elif not await marks.remove(sql, person_id, film_id, Mark.SEEN, Mark.DISMISSED):
            raise UserError("You haven't rated that film. `/ratings` lists the ones you have.")
    return old


async def undo(db: Database, person_id: int, expected_stars: float, before: Rating) -> None:
    """Go back to `before`, unless the rating has changed again since. 0 stars stands for no rating."""
    async with db.write() as sql:
        current = await ratings.get(sql, person_id, before.film_id)
        if (current.stars if current else 0) not in (expected_stars, before.stars):
            raise UserError("That rating has changed since, so I left it. Use `/rate` or `/unrate`.")
        if before.stars:
            await ratings.put(sql, person_id, [before._replace(stars=scale.checked(before.stars))])
        else:
            await ratings.remove(sql, person_id, before.film_id)
