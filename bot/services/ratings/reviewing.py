"""A rating's one-line review. It is kept with the rating, so it is sealed, hidden and deleted with it."""

from bot.core.errors import UserError
from bot.core.person import Person
from bot.core.rating import checked_review
from bot.services.context import Services
from bot.services.nights import changes
from bot.services.ratings import rating
from bot.storage import diary, nights, people, ratings

_NO_RATING = "Give it stars first. Then you can add a line about it."


async def visible(services: Services, guild_id: int, film_id: int) -> dict[int, str]:
    """Return the reviews of a film that others may see, by person."""
    return await ratings.visible_reviews(services.db.read, guild_id, film_id)


async def current(services: Services, person: Person, film_id: int) -> str | None:
    """Return someone's own review of a film that they have rated, sealed or not."""
    given = await rating.own(services.db.read, person, film_id)
    if given is None or (not given.is_sealed and await _is_sealing(services, person, film_id)):
        raise UserError(_NO_RATING)
    return given.review


async def write(services: Services, person: Person, film_id: int, typed: str) -> bool:
    """Set someone's review, or with no text remove it. Returns whether it is sealed."""
    review = checked_review(typed)
    now = services.clock()
    async with services.db.write() as sql:
        night = await rating.night_that_seals(sql, person, film_id)
        if night:
            async with changes.changing(sql, night, now):
                night.sealed[person.id] = night.sealed[person.id]._replace(review=review, is_imported=False)
            return True
        if review and await _is_sealing(services, person, film_id):
            raise UserError(_NO_RATING)
        if not await ratings.set_review(sql, person.id, film_id, review, now):
            raise UserError(_NO_RATING)
        await diary.mark_verdicts_stale(sql, person.id, [film_id])
    return False


async def undo(services: Services, person: Person, film_id: int, undone: str | None, before: str | None) -> None:
    """Go back from the review `undone` to the one `before` it, unless it has changed again since."""
    if await current(services, person, film_id) not in (undone, before):
        raise UserError("Your review has changed since, so I left it. Change it on the film's card.")
    await write(services, person, film_id, before or "")


async def remove(services: Services, guild_id: int, person_id: int, film_id: int) -> None:
    """Remove a review on an admin's word. The stars stay."""
    async with services.db.write() as sql:
        author = await people.get(sql, person_id)
        if author is None or author.guild_id != guild_id:
            raise UserError("That review is already gone.")
        await ratings.set_review(sql, person_id, film_id, None, services.clock())
        await diary.mark_verdicts_stale(sql, person_id, [film_id])


async def _is_sealing(services: Services, person: Person, film_id: int) -> bool:
    return film_id in await nights.sealing(services.db.read, person.guild_id, services.clock())
