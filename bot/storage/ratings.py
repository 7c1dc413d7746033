"""Members' ratings."""

import json
from collections.abc import Iterable
from operator import itemgetter

from bot.core.rating import Rater, Rating
from bot.storage.database import Sql

_COLUMNS = ", ".join(Rating._fields)


async def get(sql: Sql, person_id: int, film_id: int) -> Rating | None:
    rows = await sql.rows(f"SELECT {_COLUMNS} FROM ratings WHERE person_id = ? AND film_id = ?", person_id, film_id)
    return Rating(*rows[0]) if rows else None


async def put(sql: Sql, person_id: int, ratings: Iterable[Rating]) -> None:
    """Store ratings in place of earlier ones. One with no review keeps the earlier one's."""
    earlier = await sql.rows(
        "SELECT film_id, review, reviewed_at FROM ratings WHERE person_id = ? AND review NOT NULL", person_id
    )
    reviews = {film_id: (review, reviewed_at) for film_id, review, reviewed_at in earlier}
    rows = []
    for rating in ratings:
        review = (rating.review, rating.rated_at) if rating.review else reviews.get(rating.film_id, (None, None))
        rows.append((person_id, *rating[:-1], *review))
    rows.sort(key=itemgetter(1))  # by film, the order in which they are stored
    await sql.insert(f"INSERT OR REPLACE INTO ratings (person_id, {_COLUMNS}, reviewed_at)", rows)


async def set_review(sql: Sql, person_id: int, film_id: int, review: str | None, now: int) -> bool:
    """Change a rating's review. Returns False if there is no such rating."""
    changed = await sql.rows(
        "UPDATE ratings SET review = ?, reviewed_at = ? WHERE person_id = ? AND film_id = ? RETURNING 1",
        review,
        now if review else None,
        person_id,
        film_id,
    )
    return bool(changed)


async def visible_reviews(sql: Sql, guild_id: int, film_id: int, written: range | None = None) -> dict[int, str]:
    """Return the reviews of a film that others may see, by person. `written` narrows them to a span of time."""
    rows = await sql.rows(
        """SELECT person_id, review, reviewed_at FROM visible_ratings
        WHERE guild_id = ? AND film_id = ? AND review NOT NULL""",
        guild_id,
        film_id,
    )
    return {person_id: review for person_id, review, when in rows if written is None or (when or 0) in written}


async def visible_raters(sql: Sql, guild_id: int, film_id: int) -> list[Rater]:
    """Return the ratings of a film that others may see, highest first."""
    rows = await sql.rows(
        """SELECT name, stars, review FROM people CROSS JOIN visible_ratings ON person_id = id
        WHERE people.guild_id = ? AND film_id = ? ORDER BY stars DESC, id""",
        guild_id,
        film_id,
    )
    return [Rater(*row) for row in rows]


async def of_film(sql: Sql, guild_id: int, film_id: int) -> dict[int, Rating]:
    """Return a server's ratings of a film by person, hidden ones too: not for showing."""
    rows = await sql.rows(
        f"SELECT person_id, {_COLUMNS} FROM people JOIN ratings ON person_id = id WHERE guild_id = ? AND film_id = ?",
        guild_id,
        film_id,
    )
    return {person_id: Rating(*cells) for person_id, *cells in rows}


async def remove(sql: Sql, person_id: int, film_ids: Iterable[int]) -> None:
    await sql.run(
        "DELETE FROM ratings WHERE person_id = ? AND film_id IN (SELECT value FROM json_each(?))",
        person_id,
        json.dumps(list(film_ids)),
    )


async def count(sql: Sql, person_id: int) -> int:
    return await sql.value("SELECT count(*) FROM ratings WHERE person_id = ?", person_id)


async def visible(sql: Sql, person_id: int) -> list[Rating]:
    """Return one person's ratings as others may see them."""
    rows = await sql.rows(f"SELECT {_COLUMNS} FROM visible_ratings WHERE person_id = ?", person_id)
    return [Rating(*row) for row in rows]


async def own(sql: Sql, person_id: int) -> list[Rating]:
    """Return all of one person's ratings, hidden or not: for their eyes only."""
    rows = await sql.rows(f"SELECT {_COLUMNS} FROM ratings WHERE person_id = ?", person_id)
    return [Rating(*row) for row in rows]
