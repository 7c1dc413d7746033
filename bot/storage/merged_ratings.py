"""Combines a person's two ratings when their films are merged, and separates them when the films are split."""

import json

from bot.core.rating import Rating, RatingSource
from bot.storage import ratings
from bot.storage.database import Sql
from bot.storage.film_tables import Row

_STARS = ("stars", "rated_at", "source")
_IS_AS_MERGED = " AND ".join(
    f"ratings.{column} IS json_extract(coalesce(outcome, old_row), '$.{column}')" for column in (*_STARS, "review")
)
_RECORDS = """merged_rows JOIN film_merges USING (old_id)
    LEFT JOIN ratings ON ratings.person_id = ?1 AND ratings.film_id = ?2
    WHERE table_name = 'ratings' AND merged_rows.person_id = ?1"""


def by_precedence(old: Row, other: Row) -> tuple[Row, Row]:
    """Return the rating whose stars a merge keeps, then the one that it sets aside.

    The newer is kept, but a club's table gives way to a member's own.
    """
    set_aside, kept = sorted(
        (old, other), key=lambda each: (each["source"] != RatingSource.CLUB_TABLE, each["rated_at"] or 0)
    )
    return kept, set_aside


def combined(old: Row, other: Row) -> Row:
    """Keep the stars that take precedence, and the other review if they have none."""
    kept, set_aside = by_precedence(old, other)
    return kept if kept["review"] else kept | _review(set_aside)


def separated(old: Row, other: Row | None, outcome: Row, current: Row) -> tuple[Row, Row | None]:
    """Return the ratings of the old film and of the other, given that the merge's `outcome` has become `current`.

    New stars are the other film's, with any new review. Otherwise a review is edited or deleted where it came from.
    """
    is_rated_again = any(current[column] != outcome[column] for column in _STARS)
    others_review = _review(other)
    if current["review"] != outcome["review"]:
        came_from_old = other is None or (old["review"] and old["review"] == outcome["review"])
        if came_from_old and not (is_rated_again and current["review"]):
            old = old | _review(current)
        else:
            others_review = _review(current)
    if is_rated_again:
        other = current
    return old, other | others_review if other else None


async def take_later_scores(sql: Sql, old_id: int, film_id: int) -> dict[int, Rating]:
    """For a split, remove from the surviving film the scores of the old film's nights revealed since the merge.

    What they had replaced comes back. Returns them by person, as ratings of the old film.
    """
    seats = await sql.rows(
        """SELECT seats.person_id, night_id, replaced FROM nights JOIN seats ON night_id = nights.id
        JOIN ratings ON (ratings.person_id, ratings.film_id, ratings.stars) = (seats.person_id, ?2, seats.stars)
        WHERE nights.film_id = ?1 AND source = 'night' AND rated_at >= revealed_at AND nights.id NOT IN (
            SELECT json_extract(old_row, '$.id') FROM merged_rows
            WHERE old_id = ?1 AND table_name = 'nights' AND json_extract(old_row, '$.revealed_at') NOT NULL)
        GROUP BY seats.person_id""",
        old_id,
        film_id,
    )
    scores = {}
    for person_id, night_id, replaced in seats:
        score = await ratings.get(sql, person_id, film_id)
        assert score
        if replaced:
            earlier = Rating(*json.loads(replaced))._replace(film_id=film_id)
            if score.review == earlier.review:
                score = score._replace(review=None)  # it had only stayed
            await ratings.remove(sql, person_id, [film_id])
            await ratings.put(sql, person_id, [earlier])
            await sql.run("UPDATE seats SET replaced = NULL WHERE night_id = ? AND person_id = ?", night_id, person_id)
        elif not await has_changed(sql, person_id, old_id, film_id):  # or else the record has ratings to put back
            await ratings.remove(sql, person_id, [film_id])
        scores[person_id] = score._replace(film_id=old_id)
    return scores


async def has_changed(sql: Sql, person_id: int, old_id: int, film_id: int) -> bool:
    """Say whether someone has changed or removed the rating that a merge left them on `film_id`."""
    statement = f"SELECT 1 FROM {_RECORDS} AND old_id = ?3 AND NOT ({_IS_AS_MERGED})"
    return bool(await sql.value(statement, person_id, film_id, old_id))


async def is_combined(sql: Sql, person_id: int, film_id: int) -> bool:
    """Say whether someone's rating of a film was combined from two by a merge, and is unchanged since."""
    statement = f"SELECT 1 FROM {_RECORDS} AND film_merges.film_id = ?2 AND NOT moved AND {_IS_AS_MERGED}"
    return bool(await sql.value(statement, person_id, film_id))


def _review(rating: Row | None) -> Row:
    return {column: rating[column] if rating else None for column in ("review", "reviewed_at")}
