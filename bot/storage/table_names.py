"""The names in a club's table, and matching them to members.

A member has one name at most, so all their ratings from a table, and their seats in its nights, came by that name.
A second name that is matched to them becomes another spelling of the first.
"""

import json
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bot.core.person import Person
from bot.core.rating import Rating
from bot.storage import people
from bot.storage.database import Sql
from bot.storage.imports import SOURCE_JSON_PATH

_COLUMNS = ", ".join(f"people.{column}" for column in Person._fields)
_IMPORTED_NIGHTS = "SELECT id FROM nights WHERE import_id NOT NULL"


class Claim(NamedTuple):
    """The matching of a name in the club's table to a member."""

    id: int
    name: str
    member: Person


async def owners(sql: Sql, guild_id: int) -> dict[str, Person]:
    """Return those who have a name in the club's table, matched to a member or not, by that name in lower case."""
    rows = await sql.rows(
        f"SELECT table_name, {_COLUMNS} FROM people WHERE guild_id = ? AND table_name NOT NULL", guild_id
    )
    return {name.casefold(): Person(*person) for name, *person in rows}


async def spellings(sql: Sql, guild_id: int) -> list[str]:
    """Return the names in the club's table as it spells them, but for those of members who hide their ratings."""
    return await sql.column(
        "SELECT table_name FROM people WHERE guild_id = ? AND table_name NOT NULL AND NOT hidden ORDER BY id", guild_id
    )


async def other_names(sql: Sql, guild_id: int) -> dict[str, str]:
    """Return the name that each second name stands for, by that second name in lower case."""
    rows = await sql.rows(
        "SELECT other_name, table_name FROM other_table_names JOIN people ON id = person_id WHERE guild_id = ?",
        guild_id,
    )
    return {other.casefold(): name for other, name in rows}


async def of_person(sql: Sql, person_id: int) -> list[str]:
    """List all that the club's table calls someone, their own name in it first."""
    return await sql.column(
        """SELECT table_name FROM people WHERE id = ?1 AND table_name NOT NULL
        UNION ALL SELECT other_name FROM other_table_names WHERE person_id = ?1""",
        person_id,
    )


async def add(sql: Sql, guild_id: int, name: str, import_id: int | None, now: int) -> Person:
    """Add a name as a person whom no member has been matched to yet."""
    person = await people.upsert(sql, guild_id, None, name, now)
    await sql.run("UPDATE people SET table_name = name, import_id = ? WHERE id = ?", import_id, person.id)
    return person


async def add_other_name(sql: Sql, person_id: int, other_name: str, import_id: int | None = None) -> None:
    await sql.run("INSERT OR IGNORE INTO other_table_names VALUES (?, ?, ?)", person_id, other_name, import_id)


async def claim(sql: Sql, name: Person, member: Person, now: int) -> Claim:
    """Give a name's ratings and nights to a member. Where both have a rating, the member's own stays."""
    claim_id = await sql.value(
        "INSERT INTO claims VALUES (NULL, ?1, ?2) ON CONFLICT DO UPDATE SET made_at = ?2 RETURNING id", member.id, now
    )
    claimed = await sql.rows(
        """INSERT INTO claimed_ratings SELECT ?1, film_id, stars, rated_at, source_value,
            film_id IN (SELECT film_id FROM ratings WHERE person_id = ?1) FROM ratings WHERE person_id = ?2
        RETURNING film_id, is_set_aside""",
        member.id,
        name.id,
    )
    await sql.run(
        "UPDATE OR IGNORE imported_ratings SET person_id = ?, is_claimed = 1 WHERE person_id = ?", member.id, name.id
    )
    await adopt_history(sql, member.id, [film_id for film_id, is_set_aside in claimed if not is_set_aside])
    for table in ("ratings", "sealed_ratings"):
        await sql.run(f"UPDATE OR IGNORE {table} SET person_id = ? WHERE person_id = ?", member.id, name.id)
    await _hand_over(sql, name.id, member.id)
    await sql.run("DELETE FROM people WHERE id = ?", name.id)
    return Claim(claim_id, name.name, member)


async def shared_films(sql: Sql, name_id: int, member_id: int) -> list[int]:
    """List the films that both a name and a member's own name in the table have scored."""
    return await sql.column(
        """SELECT film_id FROM ratings WHERE person_id = ?1 INTERSECT SELECT film_id FROM (
            SELECT film_id FROM ratings WHERE person_id = ?2 AND source = 'table'
            UNION SELECT film_id FROM claimed_ratings WHERE person_id = ?2)""",
        name_id,
        member_id,
    )


async def make_other_name(sql: Sql, name: Person, member: Person) -> None:
    """Turn a name into a spelling of a member's own, to be claimed next. It loses the scores that both have."""
    shared = json.dumps(await shared_films(sql, name.id, member.id))
    for table in ("ratings", "imported_ratings"):
        await sql.run(
            f"DELETE FROM {table} WHERE person_id = ? AND film_id IN (SELECT value FROM json_each(?))", name.id, shared
        )
    await add_other_name(sql, name.id, name.name)
    await _copy_name(sql, member.id, name.id)


async def claims_since(sql: Sql, guild_id: int, moment: int) -> list[Claim]:
    """Return the matches that can be undone, latest first."""
    rows = await sql.rows(
        f"""SELECT claims.id, table_name, {_COLUMNS} FROM claims JOIN people ON people.id = person_id
        WHERE guild_id = ? AND made_at >= ? ORDER BY claims.id DESC""",
        guild_id,
        moment,
    )
    return [Claim(claim_id, name, Person(*person)) for claim_id, name, *person in rows]


async def release(sql: Sql, undone: Claim, now: int) -> None:
    """Make a name a person of its own again. The member keeps any rating that they have changed or reviewed."""
    member_id = undone.member.id
    name = await add(sql, undone.member.guild_id, undone.name, None, now)
    if undone.member.hidden:  # the scores may be theirs after all, so they stay hidden until the name is matched again
        await people.set_hidden(sql, name.id, True)
    await sql.run(
        """UPDATE ratings SET person_id = ? WHERE person_id = ? AND source = 'table'
        AND (review IS NULL OR reviewed_at IS rated_at)""",
        name.id,
        member_id,
    )
    await sql.run(
        """INSERT OR IGNORE INTO ratings (person_id, film_id, stars, rated_at, source, source_value)
        SELECT ?, film_id, stars, rated_at, 'table', source_value FROM claimed_ratings WHERE person_id = ?""",
        name.id,
        member_id,
    )
    await _release_history(sql, member_id, name.id)
    await _hand_over(sql, member_id, name.id)
    await sql.run("DELETE FROM claims WHERE id = ?", undone.id)


async def remove_claims_before(sql: Sql, moment: int) -> None:
    await sql.run("DELETE FROM claims WHERE made_at < ?", moment)


async def claimed_ratings(sql: Sql, member_id: int) -> dict[int, Rating]:
    """Return what a member's name had when it was matched, by film. Undoing the match gives it those again."""
    rows = await sql.rows(
        "SELECT film_id, stars, rated_at, 'table', source_value FROM claimed_ratings WHERE person_id = ?", member_id
    )
    return {row[0]: Rating(*row) for row in rows}


async def set_claimed_ratings(sql: Sql, member_id: int, by_film: Mapping[int, Rating | None]) -> None:
    """Change some of those, or with None remove them."""
    where = "WHERE person_id = ? AND film_id = ?"
    gone = [(member_id, film_id) for film_id, rating in by_film.items() if rating is None]
    changed = [(new.stars, new.rated_at, new.source_value, member_id, new.film_id) for new in by_film.values() if new]
    await sql.run_many(f"DELETE FROM claimed_ratings {where}", gone)
    await sql.run_many(f"UPDATE claimed_ratings SET (stars, rated_at, source_value) = (?, ?, ?) {where}", changed)


async def clear_set_aside(sql: Sql, member_id: int, film_ids: Iterable[int]) -> list[Rating]:
    """Stop setting aside a claimed name's ratings of these films, and return the ones that were.

    A name's rating is set aside while the member has their own rating of the film.
    """
    rows = await sql.rows(
        """UPDATE claimed_ratings SET is_set_aside = 0
        WHERE person_id = ? AND is_set_aside AND film_id IN (SELECT value FROM json_each(?))
        RETURNING film_id, stars, rated_at, 'table', source_value""",
        member_id,
        json.dumps(list(film_ids)),
    )
    return [Rating(*row) for row in rows]


async def adopt_history(sql: Sql, member_id: int, film_ids: Iterable[int]) -> None:
    """Copy a claimed name's import history to the member, for the films whose rating came from the name."""
    theirs = "person_id = ?1 AND film_id IN (SELECT value FROM json_each(?2))"
    packed = json.dumps(list(film_ids))
    await sql.run(f"DELETE FROM imported_ratings WHERE {theirs} AND NOT is_claimed", member_id, packed)
    await sql.run(
        f"""INSERT INTO imported_ratings SELECT 0, import_id, person_id, film_id, stars, rated_at, source, source_value,
        review, replaces, earlier FROM imported_ratings WHERE {theirs}""",
        member_id,
        packed,
    )


async def _release_history(sql: Sql, member_id: int, name_id: int) -> None:
    """Move the club tables' import history back to a released name, except rows that met the member's own rating."""
    await sql.run(
        f"""UPDATE OR REPLACE imported_ratings SET person_id = ?, is_claimed = 0 WHERE person_id = ?
        AND source = 'table' AND (earlier IS NULL OR json_extract(earlier, {SOURCE_JSON_PATH}) = 'table')""",
        name_id,
        member_id,
    )
    await sql.run("DELETE FROM imported_ratings WHERE person_id = ? AND source = 'table'", member_id)


async def _hand_over(sql: Sql, old_id: int, new_id: int) -> None:
    """Move the name itself, its part in the table's nights, and what would undo its imports."""
    await sql.run(
        f"UPDATE OR IGNORE seats SET person_id = ? WHERE person_id = ? AND night_id IN ({_IMPORTED_NIGHTS})",
        new_id,
        old_id,
    )
    await sql.run("UPDATE nights SET chooser_id = ? WHERE chooser_id = ? AND import_id NOT NULL", new_id, old_id)
    await sql.run("UPDATE OR IGNORE imported_scores SET person_id = ? WHERE person_id = ?", new_id, old_id)
    await sql.run("UPDATE other_table_names SET person_id = ? WHERE person_id = ?", new_id, old_id)
    await _copy_name(sql, old_id, new_id)
    await sql.run("UPDATE people SET table_name = NULL, import_id = NULL WHERE id = ?", old_id)


async def _copy_name(sql: Sql, from_id: int, to_id: int) -> None:
    await sql.run(
        """UPDATE people SET (table_name, import_id) = (SELECT table_name, import_id FROM people WHERE id = ?)
        WHERE id = ?""",
        from_id,
        to_id,
    )
