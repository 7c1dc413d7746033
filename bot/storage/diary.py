"""A server's past nights."""

import json
from collections.abc import Sequence
from typing import Any

from bot.nights.diary import PastNight, Score
from bot.nights.night import Outcome
from bot.nights.suggestions import PastEntry
from bot.storage.database import Sql

# When each person last chose a night's film, as one cell of JSON pairs.
LAST_TURNS = """SELECT json_group_array(json_array(chooser_id, latest)) FROM (
    SELECT chooser_id, max(starts_at) AS latest FROM nights AS other
    WHERE other.guild_id = {guild_id} AND chooser_id NOT NULL AND phase IN ('picked', 'watching', 'rating', 'revealed')
    GROUP BY chooser_id)"""


async def past_nights(sql: Sql, guild_id: int) -> list[PastNight]:
    """Return a server's revealed nights, latest first."""
    rows = await sql.rows(
        """SELECT nights.id, starts_at, nights.film_id, outcome, coalesce(chooser_id, suggester_id), runtime_minutes,
            (SELECT json_group_array(person_id) FROM seats JOIN people ON people.id = person_id
                WHERE night_id = nights.id AND coalesce(going, in_voice OR voted OR (stars > 0 AND NOT hidden))),
            (SELECT json_group_array(json_array(person_id, stars, predicted)) FROM seats
                JOIN people ON people.id = person_id WHERE night_id = nights.id AND stars > 0 AND NOT hidden),
            part_of
        FROM nights LEFT JOIN ballot_entries AS entry ON entry.night_id = nights.id AND entry.film_id = nights.film_id
        WHERE guild_id = ? AND phase = 'revealed' AND nights.film_id IS NOT NULL
        ORDER BY starts_at DESC, nights.id DESC""",
        guild_id,
    )
    return [_past(row) for row in rows]


async def past_ballots(sql: Sql, guild_id: int, count: int) -> list[list[PastEntry]]:
    """Return the places on a server's latest ballots whose vote was closed, earliest first."""
    cells = await sql.column(
        """SELECT (SELECT json_group_array(json_array(film_id, suggester_id, film_id IS nights.film_id))
            FROM ballot_entries WHERE night_id = nights.id AND (votes NOT NULL OR state = 'vetoed'))
        FROM nights WHERE guild_id = ? AND voters NOT NULL ORDER BY starts_at DESC, id DESC LIMIT ?""",
        guild_id,
        count,
    )
    return [[PastEntry(*place) for place in json.loads(cell)] for cell in reversed(cells)]


async def showings(sql: Sql, guild_id: int) -> list[tuple[int, int]]:
    """Return the film and the start of each night that has a film, whether it is over or not."""
    return await sql.rows(
        "SELECT film_id, starts_at FROM nights WHERE guild_id = ? AND film_id NOT NULL AND phase != 'cancelled'",
        guild_id,
    )


async def last_turns(sql: Sql, guild_id: int) -> dict[int, int]:
    return dict(json.loads(await sql.value(LAST_TURNS.format(guild_id="?"), guild_id)))


async def mark_verdicts_stale(sql: Sql, person_id: int, film_ids: Sequence[int] | None = None) -> None:
    """Have the revealed nights that show someone's score redrawn: those of these films, or with None all."""
    if film_ids is None or film_ids:
        await sql.run(
            """UPDATE nights SET revision = revision + 1
            WHERE id IN (SELECT night_id FROM seats WHERE person_id = ?1 AND stars > 0) AND message_id NOT NULL
            AND (?2 = 'null' OR film_id IN (SELECT value FROM json_each(?2)))""",
            person_id,
            json.dumps(film_ids),
        )


def _past(row: tuple[Any, ...]) -> PastNight:
    night_id, starts_at, film_id, outcome, picker_id, minutes, came, scores, part_of = row
    return PastNight(
        id=night_id,
        starts_at=starts_at,
        film_id=film_id,
        outcome=Outcome(outcome) if outcome else None,
        picker_id=picker_id,
        minutes=minutes,
        came=json.loads(came),
        scores={person_id: Score(stars, predicted) for person_id, stars, predicted in json.loads(scores)},
        part_of=part_of,
    )
