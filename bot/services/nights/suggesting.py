"""A server's queue: adding to it, taking back, and ranking it."""

from collections.abc import Collection, Mapping, Sequence
from functools import reduce
from operator import and_
from typing import NamedTuple

from bot.core.errors import UserError
from bot.core.film import Film
from bot.core.person import Person
from bot.core.preferences import DEFAULT_SUGGESTIONS
from bot.filters.film_filter import NO_FILTER, FilmFilter
from bot.nights import suggestions
from bot.nights.suggestions import MOST_QUEUED
from bot.picks.ballot import describe_for_group
from bot.picks.group import MAX_GROUP, Group, GroupPick
from bot.picks.snapshot import Snapshot
from bot.services.context import Services
from bot.services.picks import limits, stored_filters
from bot.services.servers import members
from bot.storage import diary, films, guilds, nights, queue
from bot.storage.database import Sql
from bot.storage.queue import Backing, Queued

MOST_TAGS = 30  # of one member for one film; the latest are kept


class RankedQueue(NamedTuple):
    picks: list[GroupPick]  # best fit first
    suggestions: dict[int, Queued]  # by film, as are the tags
    tags: dict[int, FilmFilter]
    resting: set[int]  # the films that sit out the next ballot
    snapshot: Snapshot


class Suggestion(NamedTuple):
    film: Film
    backers: list[str]  # their names, the suggester's first
    tags: FilmFilter


async def suggest(
    services: Services,
    person: Person,
    film_id: int,
    theme: FilmFilter = NO_FILTER,
    since: int = 0,
    is_admin: bool = False,
) -> list[int]:
    """Queue a film, back one that is queued, or tag one with a theme. Returns who backed it before.

    `since` is the time of a suggestion that is being put back.
    """
    now = services.clock()
    await limits.require_within_ceiling(
        services, person.guild_id, await services.catalogs.film(person.guild_id, film_id, person.user_id)
    )
    async with services.db.write() as sql:
        await members.require_not_blocked(sql, person.guild_id, person.user_id)
        queued = await queue.of_guild(sql, person.guild_id)
        backers = queued[film_id].people if film_id in queued else []
        if person.id in backers and not theme:
            raise UserError("You already back that film. See it in `/queue`.")
        if not backers and len(queued) >= MOST_QUEUED:
            raise UserError(f"The queue holds {MOST_QUEUED:,} films, which is the limit. Remove some in `/queue`.")
        if not (backers or is_admin or since):
            await require_room(sql, person, queued, adding=1)
        earlier = await stored_filters.load(sql, await queue.own_filter_id(sql, person.id, film_id))
        all_tags = FilmFilter((theme & earlier).clauses[:MOST_TAGS])
        await stored_filters.add(sql, all_tags)
        await queue.add(sql, person.id, film_id, min(since or now, now), all_tags.id)
    return backers


async def room_for(sql: Sql, person: Person, queued: Mapping[int, Queued]) -> int:
    """Count the films that a member may still add. One of theirs that someone else backs takes up no room."""
    return await _cap(sql, person.guild_id) - sum(item.people == [person.id] for item in queued.values())


async def require_room(sql: Sql, person: Person, queued: Mapping[int, Queued], adding: int) -> None:
    if adding and await room_for(sql, person, queued) < adding:
        cap = await _cap(sql, person.guild_id)
        raise UserError(
            f"You have as many suggestions as are allowed here ({cap} that nobody else backs). "
            "Withdraw one in `/queue`, or ask an admin to raise that in `/settings`."
        )


async def _cap(sql: Sql, guild_id: int) -> int:
    return (await guilds.preferences(sql, guild_id)).suggestions or DEFAULT_SUGGESTIONS


async def tags(sql: Sql, queued: Collection[Queued]) -> dict[int, FilmFilter]:
    """Return all that each queued film has been tagged with, by film."""
    by_id = await stored_filters.load_many(sql, [filter_id for item in queued for filter_id in item.filter_ids])
    return {item.film_id: reduce(and_, map(by_id.__getitem__, item.filter_ids), NO_FILTER) for item in queued}


async def backers(services: Services, guild_id: int, film_id: int) -> list[int]:
    """List who backs a film, its suggester first."""
    queued = (await queue.of_guild(services.db.read, guild_id)).get(film_id)
    return queued.people if queued else []


async def describe(services: Services, guild_id: int, film_ids: Sequence[int]) -> list[Suggestion]:
    """Look up those of these films that are queued, in the order given. A merged film is found by its old id."""
    queued = await queue.of_guild(services.db.read, guild_id)
    current_ids = dict.fromkeys([await films.redirect(services.db.read, film_id) for film_id in film_ids])
    items = [queued[film_id] for film_id in current_ids if film_id in queued]
    tags_by_film = await tags(services.db.read, items)
    snapshot = await services.snapshots.get(guild_id)
    found = []
    for item in items:
        film = snapshot.catalog.get(item.film_id)
        names = [snapshot.members[person_id].name for person_id in item.people if person_id in snapshot.members]
        if film and names:
            found.append(Suggestion(film, names, tags_by_film[film.id]))
    return found


async def remove(services: Services, person: Person, film_id: int, is_admin: bool) -> None:
    """Take a film off the queue, whoever backs it."""
    async with services.db.write() as sql:
        queued = (await queue.of_guild(sql, person.guild_id)).get(film_id)
        if queued:
            require_may_remove(queued.people, person, is_admin)
            await queue.remove(sql, person.guild_id, film_id)


def require_may_remove(backer_ids: Sequence[int], person: Person, is_admin: bool) -> None:
    if not is_admin and backer_ids[0] != person.id:
        raise UserError("Only its suggester or an admin can remove that film. Ask one of them.")


async def take_back(services: Services, person: Person, film_id: int) -> Backing | None:
    """Remove a member's own suggestion or support, and return it. The film stays queued if others back it."""
    async with services.db.write() as sql:
        return await queue.withdraw(sql, person.id, film_id)


async def watched_before(services: Services, guild_id: int, film_id: int) -> int | None:
    """Return when the server last watched a film, unless someone has queued it again since."""
    when = (await nights.watched(services.db.read, guild_id)).get(film_id)
    if when and film_id not in await queue.of_guild(services.db.read, guild_id):
        return when
    return None


async def ranked(services: Services, guild_id: int) -> RankedQueue:
    """Rank the queue by how well each film suits the whole server."""
    queued = await queue.of_guild(services.db.read, guild_id)
    if not queued:
        return RankedQueue([], {}, {}, set(), Snapshot(await services.catalogs.catalog(guild_id), []))
    snapshot = await services.snapshots.get(guild_id)
    active = snapshot.active_members(services.clock())[:MAX_GROUP] or [snapshot.blank_member(guild_id)]
    picks = await services.compute_pool.run(describe_for_group, snapshot, Group(active), queued)
    picks.sort(key=lambda pick: pick.shown_stars or 0, reverse=True)
    resting = suggestions.films_sitting_out(
        await diary.past_ballots(services.db.read, guild_id, suggestions.REMEMBERED)
    )
    return RankedQueue(picks, queued, await tags(services.db.read, queued.values()), resting, snapshot)
