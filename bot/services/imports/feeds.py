"""A member's Letterboxd link: previewing a feed, the entries that wait for them, and unlinking."""

from typing import NamedTuple

from bot.core.errors import UserError
from bot.core.feed import Feed
from bot.core.person import Person
from bot.core.rating import RatingSource
from bot.imports.draft import Draft
from bot.services.context import Services
from bot.services.imports import drafts
from bot.services.imports.drafts import StoredDraft
from bot.services.upkeep import outages
from bot.sources import letterboxd
from bot.sources.http import Unavailable
from bot.storage import feeds

_USE_THE_EXPORT = "You can still attach your export: on Letterboxd's website, Settings, Data, Export your data."


class FeedStatus(NamedTuple):
    username: str
    is_missing: bool
    is_paused: bool  # since Letterboxd is switched off, or has been failing for a day
    waiting: int  # entries whose film is in doubt


async def preview(services: Services, person: Person, typed: str) -> StoredDraft:
    """Fetch the feed that a member names, and keep it as a draft that links it."""
    if not services.settings.letterboxd:
        raise UserError(f"Whoever runs me has switched Letterboxd links off. {_USE_THE_EXPORT}")
    username = letterboxd.username_in(typed)
    try:
        feed = await services.letterboxd.feed(username)
    except Unavailable:
        raise UserError(f"I can't reach Letterboxd just now, so try again later. {_USE_THE_EXPORT}") from None
    if feed is None:
        raise UserError(f"Letterboxd has no member called `{username}`. Use the name in your profile's address.")
    return await drafts.start_from(services, person, Draft([], RatingSource.LETTERBOXD, feed=feed, links_feed=True))


async def preview_waiting(services: Services, person: Person) -> StoredDraft:
    """Make a draft of the entries that wait for a member to say which films they are."""
    link = await feeds.of_person(services.db.read, person.id)
    entries = await feeds.waiting(services.db.read, person.id)
    if not (link and entries):
        raise UserError("No Letterboxd entry is waiting for you now. See `/ratings`.")
    draft = Draft([], RatingSource.LETTERBOXD, feed=Feed(link.username, entries))
    return await drafts.start_from(services, person, draft)


async def status(services: Services, person: Person) -> FeedStatus | None:
    sql = services.db.read
    link = await feeds.of_person(sql, person.id)
    if link is None:
        return None
    is_failing = outages.Source.LETTERBOXD in await outages.lasting(sql, services.settings)
    is_paused = is_failing or not services.settings.letterboxd
    return FeedStatus(link.username, link.is_missing, is_paused, len(await feeds.waiting(sql, person.id)))


async def unlink(services: Services, person: Person) -> None:
    async with services.db.write() as sql:
        await feeds.unlink(sql, person.id)
