"""Adds lists of films to the stored catalog. No film is stored twice, and none is ever dropped."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from bot.catalog.film import Film
from bot.catalog.movielens import MAX_FILMS
from bot.catalog.reference import EditionInfo
from bot.catalog.twins import Twins, combined
from bot.errors import UserError
from bot.storage import films, meta
from bot.storage.database import Database


class Merged(NamedTuple):
    added: int
    changed: bool


async def add_shared(
    db: Database, incoming: Sequence[Film], edition: EditionInfo | None = None, reload: bool = False
) -> Merged:
    """With `edition`, these films' figures replace the old edition's. `reload` makes a running bot load models again.

    The matching is done before the transaction, so that members' ratings wait as briefly as possible.
    """
    while True:
        revision = await films.revisions(db.read, 0)
        known = await films.load(db.read, None)
        changed, new = await asyncio.to_thread(_plan, known, incoming, edition is not None)
        async with db.write() as sql:
            if await films.revisions(sql, 0) != revision:
                continue
            await films.update(sql, changed or known[: int(reload)])
            await films.add(sql, new)
            if edition:
                await meta.put(sql, "edition", edition)
        await _absorb_own_films(db)
        return Merged(len(new), bool(changed or new or reload))


async def add_own(db: Database, guild_id: int, incoming: Sequence[Film]) -> Merged:
    """Give one server the films that it does not have yet."""
    while True:
        revisions = await films.revisions(db.read, guild_id)
        shared, own = await films.load(db.read, None), await films.load(db.read, guild_id)
        twins = await asyncio.to_thread(Twins([*shared, *own]).of, incoming)
        new = [film._replace(guild_id=guild_id) for place, film in enumerate(incoming) if place not in twins]
        check_room(len(own) + len(new))
        async with db.write() as sql:
            if await films.revisions(sql, guild_id) == revisions:
                await films.add(sql, new)
                return Merged(len(new), bool(new))


async def forget_edition(db: Database) -> None:
    known = await films.load(db.read, None)
    async with db.write() as sql:
        await films.update(sql, map(_without_figures, known))
        await meta.put(sql, "edition", None)


def check_room(own_films: int) -> None:
    if own_films > MAX_FILMS:
        raise UserError(
            f"A server can have {MAX_FILMS:,} films of its own, and this would pass that. Nothing was added."
        )


def _plan(known: Sequence[Film], incoming: Sequence[Film], new_figures: bool) -> tuple[list[Film], list[Film]]:
    """The known films that change, and the films that are new."""
    after = {film.id: _without_figures(film) if new_figures else film for film in known}
    twins = Twins(known).of(incoming)
    for place, twin in twins.items():
        film, merged = incoming[place], combined(after[twin.id], incoming[place])
        if new_figures:
            merged = merged._replace(
                movielens_id=film.movielens_id or merged.movielens_id,
                reference_id=film.reference_id,
                rating_count=film.rating_count,
                rating_mean=film.rating_mean,
            )
        after[twin.id] = merged
    new = [film for place, film in enumerate(incoming) if place not in twins]
    return [after[film.id] for film in known if after[film.id] != film], new


async def _absorb_own_films(db: Database) -> None:
    """Merge each server's own films into the shared twins that they now have."""
    if not (guild_ids := await films.guilds_with_own_films(db.read)):
        return
    shared = await asyncio.to_thread(Twins, await films.load(db.read, None))
    for guild_id in guild_ids:
        own = await films.load(db.read, guild_id)
        twins = [(own[place], twin) for place, twin in (await asyncio.to_thread(shared.of, own)).items()]
        # A film that was added although its namesake was already here is another film, unless an id says otherwise.
        pairs = [(film.id, twin.id) for film, twin in twins if twin.id > film.id or _share_an_id(film, twin)]
        if pairs:
            async with db.write() as sql:
                await films.merge(sql, pairs)


def _share_an_id(film: Film, twin: Film) -> bool:
    return any(
        getattr(film, name) and getattr(film, name) == getattr(twin, name) for name in ("movielens_id", "imdb_id")
    )


def _without_figures(film: Film) -> Film:
    return film._replace(reference_id=None, rating_count=0, rating_mean=None)
