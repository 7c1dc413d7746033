"""Looking up ratings: what one member has rated, and who has rated one film."""

import asyncio

from bot.catalog.resolver import MAX_RESULTS, Resolution
from bot.core.film import Film
from bot.core.person import Person
from bot.core.rating import Mark, Rater, Rating
from bot.services.context import Services
from bot.storage import nights, ratings


async def rating_of(services: Services, person: Person, film_id: int) -> Rating | None:
    """Return someone's own rating of a film. One that is still sealed doesn't count."""
    return await ratings.get(services.db.read, person.id, film_id)


async def count(services: Services, person: Person) -> int:
    return await ratings.count(services.db.read, person.id)


async def visible_raters(services: Services, guild_id: int, film_id: int) -> list[Rater]:
    """Return the ratings of a film that others may see, highest first."""
    return await ratings.visible_raters(services.db.read, guild_id, film_id)


async def resolve_title(services: Services, person: Person, typed: str) -> Resolution:
    """Resolve a title among the films that the member has rated or marked, or whose rating may be sealed."""
    snapshot, member = await services.snapshots.with_private_member(person)
    theirs = {*member.seen.tolist(), *member.marked(Mark.DISMISSED).tolist()}
    theirs.update(await nights.sealing(services.db.read, person.guild_id, services.clock()))
    found = await asyncio.to_thread(snapshot.catalog.seen_by(person.user_id).resolve, typed)
    called = [film for film in found.named_films if film.id in theirs]
    if len(called) == 1:
        return Resolution(called, called, called[0])
    return Resolution(called or [film for film in found.films if film.id in theirs])


async def matching(services: Services, person: Person, typed: str) -> list[Film]:
    """Return the member's rated films that fit half-typed text, or with no text the latest."""
    given = await ratings.own(services.db.read, person.id)
    catalog = (await services.catalogs.catalog(person.guild_id)).seen_by(person.user_id)
    if not typed.strip():
        given.sort(key=lambda rating: rating.rated_at or 0, reverse=True)
        return [catalog[rating.film_id] for rating in given[:MAX_RESULTS]]
    rated = {rating.film_id for rating in given}
    found = await asyncio.to_thread(catalog.resolve, typed)
    return [film for film in found.films if film.id in rated]
