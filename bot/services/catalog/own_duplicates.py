"""Merges and splits a server's own films that duplicate shared ones: by itself if certain, else by an admin."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bot.catalog import merging
from bot.catalog.duplicates import DuplicateFinder, differ_in_length, title_and_year_agree
from bot.core.errors import UserError
from bot.core.film import Film
from bot.services.context import Services
from bot.storage import duplicates, films, merges
from bot.storage.database import Database
from recommender.arrays import chunks

_MERGES_A_TRANSACTION = 500  # so that members' ratings never wait long


class PossibleDuplicate(NamedTuple):
    own: Film
    other: Film


async def reconcile(db: Database, listed: Sequence[Film]) -> None:
    """Recheck every server's own films for duplicates, against the shared films that have just been published."""
    guild_ids = {*await films.guilds_with_own_films(db.read), *await merges.guilds_with_merges(db.read)}
    if not guild_ids:
        return
    shared = await asyncio.to_thread(DuplicateFinder, listed)
    by_id = {film.id: film for film in listed}
    for guild_id in guild_ids:
        for merge in await merges.automatic(db.read, guild_id):
            if merge.film_id in by_id and not merging.is_certain_duplicate(merge.old, by_id[merge.film_id]):
                async with db.write() as sql:
                    await merges.split(sql, merge.old.id)

        own = await films.load(db.read, guild_id)
        certain, possible = await asyncio.to_thread(merging.find_own_duplicates, own, shared)
        for batch in chunks(len(certain), _MERGES_A_TRANSACTION):
            async with db.write() as sql:
                kept_apart = set(await duplicates.pairs(sql, guild_id, kept_apart=True))
                await merges.merge(sql, [pair for pair in certain[batch] if pair not in kept_apart])
        async with db.write() as sql:
            await duplicates.add(sql, possible)


async def unanswered(services: Services, guild_id: int, about: Film | None = None) -> list[PossibleDuplicate]:
    """List the possible duplicates that await an admin. A hidden member's private film is never among them."""
    catalog = await services.catalogs.catalog(guild_id)
    pairs = await duplicates.pairs(services.db.read, guild_id)

    def still_possible() -> list[PossibleDuplicate]:
        found = []
        for own_id, other_id in pairs:
            if own_id in catalog.private or (about and own_id != about.id):
                continue
            own, other = catalog.get(own_id), catalog.get(other_id)
            if own and other and title_and_year_agree(own, other) and not differ_in_length(own, other):
                found.append(PossibleDuplicate(own, other))
        return found

    return await asyncio.to_thread(still_possible)


def exact_matches(asked: Sequence[PossibleDuplicate]) -> list[PossibleDuplicate]:
    """Keep the pairs that can be merged in bulk: a film with just one other of its title and year."""
    close = [question for question in asked if merging.same_title_and_year(*question)]
    matches = Counter(question.own.id for question in close)
    return [question for question in close if matches[question.own.id] == 1]


async def merge(services: Services, guild_id: int, answered: Sequence[PossibleDuplicate]) -> None:
    """Merge a server's own films into the films that an admin says they are."""
    if any(own.guild_id != guild_id or own.id == other.id for own, other in answered):
        raise UserError("Those are one film already. See it with `/movie`.")
    pairs = list({own.id: other.id for own, other in answered}.items())
    for batch in chunks(len(pairs), _MERGES_A_TRANSACTION):
        async with services.db.write() as sql:
            await merges.merge(sql, pairs[batch], by_admin=True)


async def merged_into(services: Services, guild_id: int, film_id: int, user_id: int) -> list[Film]:
    """Return the films that were merged into this one, and that this admin could split off again."""
    return [merge.old for merge in await merges.merged_into(services.db.read, guild_id, film_id, user_id)]


async def rated_both(services: Services, guild_id: int, own: Film, other: Film) -> list[tuple[str, float, float]]:
    """List who has openly rated both films: their name, the stars that a merge keeps, and those that it sets aside."""
    return await merges.overlaps(services.db.read, guild_id, own.id, other.id)


async def keep_apart(services: Services, guild_id: int, question: PossibleDuplicate) -> None:
    if question.own.guild_id != guild_id or question.own.id == question.other.id:
        raise UserError("Those have been merged. To undo that, use **Split** on the film's `/movie` card.")
    async with services.db.write() as sql:
        await duplicates.keep_apart(sql, (question.own.id, question.other.id))


async def split(services: Services, guild_id: int, film_id: int, old_id: int, user_id: int) -> None:
    """Reverse the merge of a server's own film, for good: no source merges the two again."""
    async with services.db.write() as sql:
        if old_id not in [merge.old.id for merge in await merges.merged_into(sql, guild_id, film_id, user_id)]:
            raise UserError("Those films have changed since. Use **Split** on the `/movie` card, if it is there.")
        await merges.split(sql, old_id)
        await duplicates.keep_apart(sql, (old_id, film_id))
