"""Nights imported from a club's log: updating their scores from a later log, and undoing either import."""

import json
from collections.abc import Iterable, Sequence

from bot.core.imported import ImportedNight
from bot.storage.database import Sql


async def of_guild(sql: Sql, guild_id: int) -> list[ImportedNight]:
    rows = await sql.rows(
        """SELECT id, film_id, starts_at, (SELECT json_group_array(json_array(table_name, stars, going))
            FROM seats JOIN people ON people.id = person_id WHERE night_id = nights.id AND table_name NOT NULL)
        FROM nights WHERE guild_id = ? AND import_id NOT NULL AND phase = 'revealed' AND film_id NOT NULL""",
        guild_id,
    )
    nights = []
    for night_id, film_id, starts_at, packed in rows:
        seats = json.loads(packed)
        scores = {name.casefold(): stars for name, stars, _ in seats if stars}
        absent = [name.casefold() for name, _, going in seats if going == 0]
        nights.append(ImportedNight(night_id, film_id, starts_at, scores, absent))
    return nights


async def scores_revision(sql: Sql, guild_id: int) -> object:
    """Return something that changes whenever the scores on a server's imported nights may have."""
    return await sql.value(
        """SELECT json_array(total(revision), (SELECT json_group_array(id) FROM imports WHERE guild_id = ?1))
        FROM nights WHERE guild_id = ?1 AND import_id NOT NULL""",
        guild_id,
    )


async def link_to_import(sql: Sql, import_id: int, night_ids: Iterable[int]) -> None:
    """Record that an import also lists these existing nights, so that they outlast an earlier import's undo."""
    await sql.insert("INSERT INTO imported_nights", [(import_id, night_id) for night_id in night_ids])


async def set_scores(sql: Sql, import_id: int, scores: Sequence[tuple[int, int, float]]) -> None:
    """Store scores, each a night's id, a person's id and stars, with those that they replace."""
    await sql.insert("INSERT OR REPLACE INTO imported_scores", [(import_id, *score, None) for score in scores])
    await sql.run(
        """UPDATE imported_scores SET earlier = seats.stars FROM seats WHERE import_id = ?
        AND (seats.night_id, seats.person_id) = (imported_scores.night_id, imported_scores.person_id)""",
        import_id,
    )
    await sql.run(
        """INSERT INTO seats (night_id, person_id, stars, going, in_voice, voted, vetoed, answered)
        SELECT night_id, person_id, stars, 1, 0, 0, 0, 0 FROM imported_scores
        WHERE import_id = ? AND stars IS NOT earlier ON CONFLICT DO UPDATE SET stars = excluded.stars""",
        import_id,
    )


async def take_back_scores(sql: Sql, import_id: int) -> int:
    """Undo and count an import's changes to scores, except those that a later import or a member has overwritten."""
    undone = """SELECT * FROM imported_scores AS undone WHERE import_id = ?1 AND stars IS NOT earlier"""
    next_import = """SELECT min(import_id) FROM imported_scores
        WHERE (night_id, person_id) = (undone.night_id, undone.person_id) AND import_id > ?1"""
    restored = await sql.rows(
        f"""UPDATE seats SET stars = undone.earlier FROM ({undone}) AS undone WHERE ({next_import}) IS NULL
        AND (seats.night_id, seats.person_id, seats.stars) = (undone.night_id, undone.person_id, undone.stars)
        RETURNING 1""",
        import_id,
    )
    await sql.run(
        f"""DELETE FROM seats WHERE stars IS NULL AND going AND (night_id, person_id) IN (
            SELECT night_id, person_id FROM ({undone}) WHERE earlier IS NULL)""",
        import_id,
    )
    await sql.run(
        f"""UPDATE imported_scores AS later SET earlier = undone.earlier FROM ({undone}) AS undone
        WHERE (later.night_id, later.person_id, later.earlier) = (undone.night_id, undone.person_id, undone.stars)
        AND later.import_id = ({next_import})""",
        import_id,
    )
    return len(restored)


async def take_back(sql: Sql, import_id: int, guild_id: int) -> int:
    """Delete and count an import's nights, except those that a later import lists or that have been edited."""
    holder = "SELECT min(import_id) FROM imported_nights WHERE night_id = nights.id AND import_id > ?2"
    await sql.run(
        f"UPDATE nights SET import_id = coalesce(({holder}), ?2) WHERE guild_id = ?1 AND import_id = ?2",
        guild_id,
        import_id,
    )
    removed = await sql.rows(
        "DELETE FROM nights WHERE guild_id = ? AND import_id = ? AND revision = 1 RETURNING id", guild_id, import_id
    )
    return len(removed)
