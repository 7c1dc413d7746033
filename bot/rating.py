"""Giving, removing and taking back a rating."""

from typing import NamedTuple

from bot import stars as scale
from bot.errors import UserError
from bot.hosting import changes
from bot.nights import watching
from bot.nights.night import DAY, Night, Seat
from bot.storage import marks, nights, ratings
from bot.storage.database import Database, Sql
from bot.storage.marks import Mark
from bot.storage.people import Person
from bot.storage.ratings import Rating


class Given(NamedTuple):
    old: Rating | None = None
    first: bool = False  # the person's first rating
    sealed_in: Night | None = None


async def give(db: Database, person: Person, rating: Rating) -> Given:
    """The film of a night that is not yet revealed is sealed, however it is rated."""
    scale.checked(rating.stars)
    async with db.write() as sql:
        if night_id := (await nights.sealing(sql, person.guild_id)).get(rating.film_id):
            night = await changes.find(sql, person.guild_id, night_id)
            return Given(sealed_in=await _seal(sql, person, night, rating.stars, rating.rated_at or 0))
        old = await ratings.get(sql, person.id, rating.film_id)
        first = not old and not await ratings.count(sql, person.id)
        await ratings.put(sql, person.id, [rating])
    return Given(old, first)


async def _seal(sql: Sql, person: Person, night: Night, stars: float, now: int) -> Night:
    return await changes.change_in(sql, night, lambda night: watching.rate(night, person.id, stars), now)


async def store_imported(sql: Sql, person: Person, night_id: int, rating: Rating, now: int) -> None:
    """An imported rating of a night's film. An old one is no secret, and none replaces an answer on the card."""
    night = await changes.find(sql, person.guild_id, night_id)
    if rating.rated_at and rating.rated_at < night.starts_at - DAY:
        await ratings.put(sql, person.id, [rating])
    elif not night.seats.get(person.id, Seat()).answered:
        await _seal(sql, person, night, rating.stars, now)


async def unseal(db: Database, person: Person, film_id: int, now: int) -> Night | None:
    """Take back a sealed rating. Returns its night, if there was one."""
    async with db.write() as sql:
        night = await nights.get(sql, (await nights.sealing(sql, person.guild_id)).get(film_id, 0))
        if night is None or person.id not in night.sealed:
            return None
        return await changes.change_in(sql, night, lambda night: watching.take_back(night, person.id), now)


async def remove(db: Database, person_id: int, film_id: int) -> Rating | None:
    """The rating that was removed, or None if the film was only marked."""
    async with db.write() as sql:
        old = await ratings.get(sql, person_id, film_id)
        if old:
            await ratings.remove(sql, person_id, film_id)
            await nights.remove_score(sql, person_id, film_id)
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
