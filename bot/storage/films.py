"""Films, shared or one server's own."""

import asyncio
import json
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from bot.core.facts import LISTED_FACTS, Origin, StoredFilm, statement_of
from bot.core.film import Film
from bot.storage import statements, typed_films
from bot.storage.database import Sql

_LISTED = "guild_id, title, year, genres, aliases, runtime_minutes, director"
_LINKS = ("movielens_id", "imdb_id", "tmdb_id", "reference_id", "rating_count", "rating_mean", "recent_count")
_SHARED_SCOPE = 0  # the row of `catalog_revisions` that the triggers keep for films of no server


class Revisions(NamedTuple):
    """Values that change when what a server sees of the catalog does."""

    publication: str | None  # of the shared films
    own: int  # 0 if it has never had a film or a correction of its own


async def load(sql: Sql, guild_id: int | None) -> list[StoredFilm]:
    """Read one server's own films, or with None the shared ones."""
    rows = await sql.rows(
        f"SELECT origin, id, {_LISTED}, {', '.join(_LINKS)} FROM films WHERE guild_id IS ? ORDER BY id", guild_id
    )
    stated = await statements.load(sql, guild_id)

    def stored_films() -> list[StoredFilm]:
        return [StoredFilm(_listing(row), Origin(origin), stated.get(row[0], {})) for origin, *row in rows]

    return await asyncio.to_thread(stored_films)


async def add(
    sql: Sql, films: Sequence[Film], origin: Origin, added_by: int | None = None, import_id: int | None = None
) -> list[int]:
    """Store new films with all their facts. Returns their ids, in order."""
    rows = [(origin, added_by, import_id, *_listed_values(film), *links_of(film)) for film in films]
    await sql.insert(f"INSERT INTO films (origin, added_by, import_id, {_LISTED}, {', '.join(_LINKS)})", rows)
    last_id = await sql.value("SELECT last_insert_rowid()")
    film_ids = list(range(last_id - len(films) + 1, last_id + 1))

    beyond_the_row = []
    for film_id, film in zip(film_ids, films, strict=True):
        facts = statement_of(film)
        if facts.keys() - LISTED_FACTS:
            beyond_the_row.append(statements.StatementRow(film_id, film.guild_id, origin, facts))
    await statements.put(sql, beyond_the_row)
    return film_ids


def links_of(film: Film) -> tuple[object, ...]:
    """Return what ties a film to other catalogs: its ids there, and its figures in the reference edition."""
    return tuple(getattr(film, column) for column in _LINKS)


async def relink(sql: Sql, films: Iterable[Film]) -> None:
    """Store the films' `links_of`, and nothing else of them."""
    await sql.run_many(
        f"UPDATE films SET ({', '.join(_LINKS)}) = ({', '.join('?' * len(_LINKS))}) WHERE id = ?",
        ((*links_of(film), film.id) for film in films),
    )


async def remove(sql: Sql, guild_id: int, film_id: int) -> None:
    await sql.run("DELETE FROM films WHERE id = ? AND guild_id = ?", film_id, guild_id)


async def make_server_owned(sql: Sql, film_ids: Collection[int]) -> None:
    """Make films that a member or an import added the server's, so that no hiding or Undo takes them away."""
    await typed_films.approve(sql, film_ids)
    await sql.run(
        """UPDATE films SET added_by = NULL, import_id = NULL
        WHERE id IN (SELECT value FROM json_each(?)) AND (added_by NOT NULL OR import_id NOT NULL)""",
        json.dumps(list(film_ids)),
    )


async def exists(sql: Sql, film_id: int) -> bool:
    return bool(await sql.value("SELECT 1 FROM films WHERE id = ?", film_id))


async def redirect(sql: Sql, film_id: int) -> int:
    """Return the id that a film has now, after any merges."""
    return await sql.value("SELECT film_id FROM film_redirects WHERE old_id = ?", film_id) or film_id


async def revisions(sql: Sql, guild_id: int | None) -> Revisions:
    (row,) = await sql.rows(
        """SELECT (SELECT value FROM meta WHERE key = 'publication'),
        coalesce((SELECT revision FROM catalog_revisions WHERE scope = ?), 0)""",
        guild_id,
    )
    return Revisions(*row)


async def shared_revision(sql: Sql) -> int:
    """Return a number that moves whenever a shared film is written, published or not."""
    return await sql.value("SELECT revision FROM catalog_revisions WHERE scope = ?", _SHARED_SCOPE) or 0


async def shared_count(sql: Sql) -> int:
    return await sql.value("SELECT count(*) FROM films WHERE guild_id IS NULL")


async def guilds_with_own_films(sql: Sql) -> list[int]:
    return await sql.column("SELECT DISTINCT guild_id FROM films WHERE guild_id IS NOT NULL")


def _listing(row: Sequence[Any]) -> Film:
    film_id, guild_id, title, year, genres, aliases, minutes, directors, *links = row
    return Film(film_id, guild_id, title, year, _lines(genres), _lines(aliases), minutes, _lines(directors), *links)


def _listed_values(film: Film) -> tuple[object, ...]:
    genres, aliases, directors = map("\n".join, (film.genres, film.aliases, film.directors))
    return film.guild_id, film.title, film.year, genres, aliases, film.runtime_minutes, directors or None


@lru_cache(4096)  # so that films with the same genres share one tuple
def _lines(text: str | None) -> tuple[str, ...]:
    return tuple(text.split("\n")) if text else ()
