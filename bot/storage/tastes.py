"""Members' liked kinds of film, and reading all of their taste at once for the recommender."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from bot.storage.database import Sql


class PackedTaste(NamedTuple):
    """One person's ratings, marks and liked kinds, as JSON.

    SQLite packs it without holding Python's lock, which a row for each rating would.
    """

    person_id: int
    is_hidden: bool  # as of this very reading
    # The films that they rated, their stars, those rated in the quiz, their marks and their kinds' filters.
    # A mark is its kind, its film, and whether a form gave it.
    json: str


async def of_people(sql: Sql, person_ids: Iterable[int]) -> list[PackedTaste]:
    rows = await sql.rows(
        """SELECT id, hidden, (
            SELECT json_array(
                json_group_array(film_id), json_group_array(stars),
                json_group_array(film_id) FILTER (WHERE source = 'quiz'),
                json((SELECT json_group_array(json_array(kind, film_id, answered_at NOT NULL))
                    FROM marks WHERE person_id = people.id)),
                json((SELECT json_group_array(clauses) FROM liked_kinds JOIN filters ON filters.id = filter_id
                    WHERE person_id = people.id))
            ) FROM ratings WHERE person_id = people.id)
        FROM people WHERE id IN (SELECT value FROM json_each(?))""",
        json.dumps(list(person_ids)),
    )
    return [PackedTaste(*row) for row in rows]


async def change_liked_kinds(sql: Sql, person_id: int, added: Iterable[int], removed: Iterable[int]) -> None:
    """Change the kinds of film that a person has said they like, given their filters' ids. One in both lists stays."""
    unliked = ((person_id, filter_id) for filter_id in removed)
    await sql.run_many("DELETE FROM liked_kinds WHERE person_id = ? AND filter_id = ?", unliked)
    await sql.insert("INSERT OR IGNORE INTO liked_kinds", [(person_id, filter_id) for filter_id in added])
    await sql.run("UPDATE people SET revision = revision + 1 WHERE id = ?", person_id)
