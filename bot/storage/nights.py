"""Nights, each read and written whole, and what Discord is known to show of them."""

import json
from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields
from typing import NamedTuple

from bot.nights.night import OPEN, Entry, Night, Outcome, Phase, Seat, State
from bot.storage.database import Sql

_PARTS = ("seats", "entries", "votes", "sealed")
_NIGHT = [field.name for field in fields(Night) if field.name not in _PARTS]
_SEAT, _ENTRY = ([field.name for field in fields(kind)] for kind in (Seat, Entry))


@dataclass
class Shown:
    """`posting` is set while a message is being sent, so that after a crash it is looked for and not sent twice."""

    message_channel_id: int | None
    message_id: int | None
    shown_post: int
    shown_revision: int
    posting: bool
    event_id: int | None
    shown_event: str | None


class Past(NamedTuple):
    """A revealed night. `scores` are the visible ones, as (stars, predicted)."""

    starts_at: int
    film_id: int
    suggester_id: int | None
    scores: list[tuple[float, float | None]]


def _listed(names: Iterable[str]) -> str:
    return ", ".join(names)


def _marks(names: list[str]) -> str:
    return ", ".join("?" * len(names))


def _rows_as_json(columns: list[str], table: str) -> str:
    return f"(SELECT json_group_array(json_array({_listed(columns)})) FROM {table} WHERE night_id = nights.id)"


# One statement, so that a reader never sees parts of two versions.
_LOAD = f"""SELECT {_listed(_NIGHT)}, {_rows_as_json(["person_id", *_SEAT], "seats")},
    {_rows_as_json(["position", *_ENTRY], "ballot_entries")}, {_rows_as_json(["person_id", "film_id"], "votes")},
    {_rows_as_json(["person_id", "stars"], "sealed_ratings")} FROM nights"""


async def _load(sql: Sql, where: str, *values: object) -> list[Night]:
    found = []
    for row in await sql.rows(f"{_LOAD} WHERE {where} ORDER BY starts_at", *values):
        night = Night(*row[: len(_NIGHT)])
        night.phase, night.outcome = Phase(night.phase), night.outcome and Outcome(night.outcome)
        seats, entries, votes, sealed = map(json.loads, row[len(_NIGHT) :])
        night.seats = {
            person_id: Seat(None if going is None else bool(going), *rest) for person_id, going, *rest in seats
        }
        night.entries = [Entry(*entry[1:]) for entry in sorted(entries, key=lambda entry: entry[0])]
        for entry in night.entries:
            entry.state = State(entry.state)
        for person_id, film_id in votes:
            night.votes.setdefault(person_id, set()).add(film_id)
        night.sealed = dict(sealed)
        found.append(night)
    return found


async def get(sql: Sql, night_id: int) -> Night | None:
    return next(iter(await _load(sql, "id = ?", night_id)), None)


async def open_in(sql: Sql, guild_id: int) -> list[Night]:
    """Soonest first."""
    return await _load(sql, "guild_id = ? AND phase IN (SELECT value FROM json_each(?))", guild_id, json.dumps(OPEN))


async def sealing(sql: Sql, guild_id: int) -> dict[int, int]:
    """The films whose ratings are sealed just now, each with its night."""
    where = "guild_id = ? AND phase IN ('watching', 'rating')"
    return dict(await sql.rows(f"SELECT film_id, id FROM nights WHERE {where}", guild_id))


async def save(sql: Sql, night: Night) -> None:
    """A night with id 0 is new, and is given its id."""
    names, values = [*_NIGHT[1:], "due_at"], [getattr(night, name) for name in (*_NIGHT[1:], "due_at")]
    if night.id:
        await sql.run(f"UPDATE nights SET ({_listed(names)}) = ({_marks(names)}) WHERE id = ?", *values, night.id)
    else:
        night.id = await sql.value(
            f"INSERT INTO nights ({_listed(names)}) VALUES ({_marks(names)}) RETURNING id", *values
        )
    parts: list[tuple[str, list[str], Iterable[tuple[object, ...]]]] = [
        ("seats", ["person_id", *_SEAT], ((person_id, *astuple(seat)) for person_id, seat in night.seats.items())),
        ("ballot_entries", ["position", *_ENTRY], ((n, *astuple(entry)) for n, entry in enumerate(night.entries))),
        ("votes", ["person_id", "film_id"], ((p, film_id) for p, films in night.votes.items() for film_id in films)),
        ("sealed_ratings", ["person_id", "stars"], night.sealed.items()),
    ]
    for table, columns, rows in parts:
        await sql.run(f"DELETE FROM {table} WHERE night_id = ?", night.id)
        await sql.insert(f"INSERT INTO {table} (night_id, {_listed(columns)})", [(night.id, *row) for row in rows])


async def needing_attention(sql: Sql, now: int) -> list[int]:
    """Nights with something due, or that Discord doesn't show as they are."""
    return await sql.column(
        "SELECT id FROM nights WHERE due_at <= ? UNION SELECT id FROM nights WHERE shown_revision < revision", now
    )


async def next_due(sql: Sql, after: int) -> int | None:
    return await sql.value("SELECT min(due_at) FROM nights WHERE due_at > ?", after)


async def shown(sql: Sql, night_id: int) -> Shown | None:
    rows = await sql.rows(f"SELECT {_listed(field.name for field in fields(Shown))} FROM nights WHERE id = ?", night_id)
    return Shown(*rows[0]) if rows else None


async def save_shown(sql: Sql, night_id: int, state: Shown) -> None:
    names = [field.name for field in fields(Shown)]
    await sql.run(f"UPDATE nights SET ({_listed(names)}) = ({_marks(names)}) WHERE id = ?", *astuple(state), night_id)


async def watched(sql: Sql, guild_id: int) -> dict[int, int]:
    """When each film was last watched."""
    rows = await sql.rows(
        """SELECT film_id, max(starts_at) FROM nights
        WHERE guild_id = ? AND phase IN ('watching', 'rating', 'revealed') AND film_id IS NOT NULL GROUP BY film_id""",
        guild_id,
    )
    return dict(rows)


async def recent_scores(sql: Sql, guild_id: int, count: int) -> list[dict[int, float]]:
    """Each person's rating on the latest revealed nights, latest first. Hidden ones too: not for showing."""
    rows = await sql.column(
        """SELECT (SELECT json_group_array(json_array(person_id, stars)) FROM seats WHERE night_id = id AND stars > 0)
        FROM nights WHERE guild_id = ? AND phase = 'revealed' ORDER BY starts_at DESC, id DESC LIMIT ?""",
        guild_id,
        count,
    )
    return [dict(json.loads(row)) for row in rows]


async def history(sql: Sql, guild_id: int) -> list[Past]:
    """Latest first."""
    rows = await sql.rows(
        """SELECT starts_at, film_id,
            (SELECT suggester_id FROM ballot_entries AS e WHERE e.night_id = nights.id AND e.film_id = nights.film_id),
            (SELECT json_group_array(json_array(stars, predicted)) FROM seats JOIN people ON people.id = person_id
                WHERE night_id = nights.id AND stars > 0 AND NOT hidden)
        FROM nights WHERE guild_id = ? AND phase = 'revealed' AND film_id IS NOT NULL
        ORDER BY starts_at DESC, id DESC""",
        guild_id,
    )
    return [
        Past(starts_at, film_id, suggester_id, json.loads(scores)) for starts_at, film_id, suggester_id, scores in rows
    ]


async def remove_score(sql: Sql, person_id: int, film_id: int) -> None:
    await sql.run(
        "UPDATE seats SET stars = NULL WHERE person_id = ? AND night_id IN (SELECT id FROM nights WHERE film_id = ?)",
        person_id,
        film_id,
    )


async def drop_from_view(sql: Sql, person_id: int) -> None:
    """Someone's ratings are hidden or gone. Open nights are shown again, without the estimates that held them."""
    open_nights = (
        "SELECT id FROM nights WHERE due_at NOT NULL AND guild_id = (SELECT guild_id FROM people WHERE id = ?)"
    )
    await sql.run(f"UPDATE ballot_entries SET shown_stars = NULL WHERE night_id IN ({open_nights})", person_id)
    await sql.run(f"UPDATE nights SET revision = revision + 1 WHERE id IN ({open_nights})", person_id)
