"""Nights, each read and written whole, and what Discord is known to show of them."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, fields, replace
from typing import Any, NamedTuple, TypeVar

from bot.nights.night import OPEN, BallotEntry, Delivery, EntryState, Night, Outcome, Phase, SealedRating, Seat
from bot.nights.watching import is_sealing
from bot.storage.database import Sql
from bot.storage.diary import LAST_TURNS

Part = TypeVar("Part")


@dataclass
class Shown:
    """What Discord is known to show of a night.

    `posting` is set while a message is being sent, so that after a crash it is looked for and not sent twice.
    """

    message_channel_id: int | None
    message_id: int | None
    shown_post: int
    shown_revision: int
    posting: bool


class Unshown(NamedTuple):
    night_id: int
    post: int  # the number of its latest
    series_id: int
    is_called_off: bool


class ShownEvent(NamedTuple):
    """A night's Discord event, and what it was last told to say."""

    event_id: int | None
    state: str | None


class _PartTable(NamedTuple):
    """A table that holds one of a night's collections. Each also has a `night_id` column."""

    name: str
    columns: list[str]

    @property
    def insertion(self) -> str:
        return f"INSERT INTO {self.name} (night_id, {_listed(self.columns)})"


def _field_names(kind: type) -> list[str]:
    return [field.name for field in fields(kind)]


_SEATS = _PartTable("seats", ["person_id", *_field_names(Seat)])
_ENTRIES = _PartTable("ballot_entries", ["position", *_field_names(BallotEntry)])
_VOTES = _PartTable("votes", ["person_id", "film_id"])
_SEALED = _PartTable("sealed_ratings", ["person_id", *SealedRating._fields])

_NOT_COLUMNS = ("seats", "entries", "votes", "sealed", "by_turns", "last_turns")
_NIGHT_COLUMNS = [name for name in _field_names(Night) if name not in _NOT_COLUMNS]
_SAVED_COLUMNS = [name for name in _NIGHT_COLUMNS if name != "id"] + ["due_at"]
_SHOWN_COLUMNS = _field_names(Shown)


def _listed(names: Iterable[str]) -> str:
    return ", ".join(names)


def _placeholders(columns: list[str]) -> str:
    return _listed("?" for _ in columns)


def _rows_as_json(table: _PartTable) -> str:
    """Write a subquery that packs a night's rows of the table into one cell."""
    columns = _listed(table.columns)
    return f"(SELECT json_group_array(json_array({columns})) FROM {table.name} WHERE night_id = nights.id)"


# One statement, so that a reader never sees parts of two versions.
_LOAD = f"""SELECT {_listed(_NIGHT_COLUMNS)},
    {_rows_as_json(_SEATS)},
    {_rows_as_json(_ENTRIES)},
    {_rows_as_json(_VOTES)},
    {_rows_as_json(_SEALED)},
    (SELECT choosing IS 'turns' FROM guilds WHERE guilds.id = nights.guild_id),
    iif(due_at IS NULL, '[]', ({LAST_TURNS.format(guild_id="nights.guild_id")}))
    FROM nights"""


async def _load(sql: Sql, where: str, *values: object) -> list[Night]:
    rows = await sql.rows(f"{_LOAD} WHERE {where} ORDER BY starts_at", *values)
    return [_night_from(row) for row in rows]


def _night_from(row: tuple[Any, ...]) -> Night:
    """Build a night from a row of `_LOAD`."""
    *columns, seats, entries, votes, sealed, by_turns, last_turns = row
    night = Night(*columns)
    night.phase = Phase(night.phase)
    if night.outcome:
        night.outcome = Outcome(night.outcome)

    for person_id, *cells in json.loads(seats):
        seat = Seat(*cells)
        if seat.going is not None:
            seat.going = bool(seat.going)  # SQLite gives 0 or 1, and the rules ask `is False`
        night.seats[person_id] = seat
    for _position, *cells in sorted(json.loads(entries), key=lambda cells: cells[0]):
        entry = BallotEntry(*cells)
        entry.state = EntryState(entry.state)
        night.entries.append(entry)
    for person_id, film_id in json.loads(votes):
        night.votes.setdefault(person_id, set()).add(film_id)
    night.sealed = {person_id: SealedRating(*cells) for person_id, *cells in json.loads(sealed)}
    night.by_turns = bool(by_turns)
    night.last_turns = dict(json.loads(last_turns))
    return night


async def get(sql: Sql, night_id: int) -> Night | None:
    found = await _load(sql, "id = ?", night_id)
    return found[0] if found else None


async def open_in(sql: Sql, guild_id: int) -> list[Night]:
    """Return a server's open nights, soonest first."""
    return await _load(sql, "guild_id = ? AND phase IN (SELECT value FROM json_each(?))", guild_id, json.dumps(OPEN))


async def others_open(sql: Sql, night: Night) -> list[Night]:
    """Return the other open nights of a night's server, soonest first."""
    return [other for other in await open_in(sql, night.guild_id) if other.id != night.id]


async def repeating_after(sql: Sql, moment: int) -> list[Night]:
    """Return the latest night of each series, if its place in the series is later than about a moment."""
    where = (
        "due_at NOT NULL AND (repeat_weeks OR repeat_monthly NOT NULL) AND series_time > date(?, 'unixepoch', '-1 day')"
    )
    return await _load(sql, where, moment)


async def earlier_in_series(sql: Sql, night: Night) -> list[Night]:
    where = "guild_id = ? AND coalesce(series_id, id) = ? AND id < ?"
    return await _load(sql, where, night.guild_id, night.series_id, night.id)


async def same_evening(sql: Sql, night: Night) -> list[Night]:
    """Return the nights of the other films on a night's bill."""
    where = "guild_id = ? AND coalesce(part_of, id) = ? AND id != ?"
    return await _load(sql, where, night.guild_id, night.part_of or night.id, night.id)


async def logged_by(sql: Sql, person_id: int) -> list[Night]:
    """Return the past nights that someone typed in."""
    where = """guild_id = (SELECT guild_id FROM people WHERE id = ?1) AND host_id = ?1
        AND outcome = 'logged' AND started_at IS NULL AND import_id IS NULL"""
    return await _load(sql, where, person_id)


async def sealing(sql: Sql, guild_id: int, now: int) -> dict[int, int]:
    """Return the films whose ratings are sealed, each with its latest night's id."""
    rows = await sql.rows(
        """SELECT film_id, id, phase, starts_at FROM nights
        WHERE guild_id = ? AND phase IN (SELECT value FROM json_each(?)) AND film_id NOT NULL ORDER BY starts_at, id""",
        guild_id,
        json.dumps(OPEN),
    )
    return {film_id: night_id for film_id, night_id, phase, start in rows if is_sealing(Phase(phase), start, now)}


async def with_sealed_rating(sql: Sql, person_id: int, film_id: int) -> int | None:
    """Return the id of the night in which a person's rating of a film is sealed."""
    return await sql.value(
        "SELECT max(id) FROM sealed_ratings JOIN nights ON id = night_id WHERE person_id = ? AND film_id = ?",
        person_id,
        film_id,
    )


async def revealed_since(sql: Sql, guild_id: int, moment: int) -> dict[int, int]:
    """Return the films of the nights revealed since a moment, each with its latest night's id."""
    rows = await sql.rows(
        """SELECT film_id, id FROM nights WHERE guild_id = ? AND phase = 'revealed' AND revealed_at >= ?
        ORDER BY starts_at, id""",
        guild_id,
        moment,
    )
    return dict(rows)


async def save(sql: Sql, night: Night, before: Night | None = None) -> None:
    """Write a new night, which is given its id, or how one differs from what it was `before`."""
    columns = _listed(_SAVED_COLUMNS)
    placeholders = _placeholders(_SAVED_COLUMNS)
    values = [getattr(night, name) for name in _SAVED_COLUMNS]
    if before:
        await sql.run(f"UPDATE nights SET ({columns}) = ({placeholders}) WHERE id = ?", *values, night.id)
    else:
        night.id = await sql.value(f"INSERT INTO nights ({columns}) VALUES ({placeholders}) RETURNING id", *values)

    stored = before or replace(night, seats={}, entries=[], votes={}, sealed={})
    if night.entries != stored.entries:
        await sql.run("DELETE FROM ballot_entries WHERE night_id = ?", night.id)
        await _insert(sql, _ENTRIES, night.id, [(at, *vars(entry).values()) for at, entry in enumerate(night.entries)])
    await _save_by_person(sql, _SEATS, night.id, night.seats, stored.seats, lambda seat: [vars(seat).values()])
    await _save_by_person(sql, _VOTES, night.id, night.votes, stored.votes, lambda films: [[film] for film in films])
    await _save_by_person(sql, _SEALED, night.id, night.sealed, stored.sealed, lambda held: [held])


async def _save_by_person(
    sql: Sql,
    table: _PartTable,
    night_id: int,
    parts: Mapping[int, Part],
    stored: Mapping[int, Part],
    rows_of: Callable[[Part], Iterable[Iterable[object]]],
) -> None:
    """Write the rows of the people whose part differs from the `stored` one."""
    changed = [person_id for person_id in parts.keys() | stored.keys() if parts.get(person_id) != stored.get(person_id)]
    if stored and changed:
        await sql.run(
            f"DELETE FROM {table.name} WHERE night_id = ? AND person_id IN (SELECT value FROM json_each(?))",
            night_id,
            json.dumps(changed),
        )
    rows = [(person_id, *cells) for person_id in changed if person_id in parts for cells in rows_of(parts[person_id])]
    await _insert(sql, table, night_id, rows)


async def add_imported(sql: Sql, past: Sequence[Night], import_id: int) -> None:
    """Write many past nights at once, as if Discord had shown them, so that none is posted."""
    rows = [
        (import_id, night.post, night.revision, *(getattr(night, name) for name in _SAVED_COLUMNS)) for night in past
    ]
    await sql.insert(f"INSERT INTO nights (import_id, shown_post, shown_revision, {_listed(_SAVED_COLUMNS)})", rows)
    last_id = await sql.value("SELECT last_insert_rowid()")
    numbered = list(enumerate(past, last_id - len(past) + 1))
    seats = [(id_, person, *vars(seat).values()) for id_, night in numbered for person, seat in night.seats.items()]
    entries = [(id_, at, *vars(entry).values()) for id_, night in numbered for at, entry in enumerate(night.entries)]
    await sql.insert(_SEATS.insertion, seats)
    await sql.insert(_ENTRIES.insertion, entries)


async def _insert(sql: Sql, table: _PartTable, night_id: int, rows: Iterable[tuple[object, ...]]) -> None:
    new_rows = [(night_id, *row) for row in rows]
    await sql.insert(table.insertion, new_rows)


async def due(sql: Sql, now: int) -> list[int]:
    return await sql.column("SELECT id FROM nights WHERE due_at <= ?", now)


async def unshown(sql: Sql) -> list[Unshown]:
    """List the nights that Discord doesn't show as they are, oldest first."""
    rows = await sql.rows(
        """SELECT id, post, coalesce(series_id, id), phase = 'cancelled' FROM nights
        WHERE shown_revision < revision ORDER BY id"""
    )
    return [Unshown(*row) for row in rows]


async def next_due(sql: Sql, after: int) -> int | None:
    return await sql.value("SELECT min(due_at) FROM nights WHERE due_at > ?", after)


async def shown(sql: Sql, night_id: int) -> Shown | None:
    rows = await sql.rows(f"SELECT {_listed(_SHOWN_COLUMNS)} FROM nights WHERE id = ?", night_id)
    return Shown(*rows[0]) if rows else None


async def save_shown(sql: Sql, night_id: int, state: Shown) -> None:
    columns = _listed(_SHOWN_COLUMNS)
    placeholders = _placeholders(_SHOWN_COLUMNS)
    await sql.run(f"UPDATE nights SET ({columns}) = ({placeholders}) WHERE id = ?", *astuple(state), night_id)


async def watched(sql: Sql, guild_id: int) -> dict[int, int]:
    """Return when each film was last watched."""
    rows = await sql.rows(
        """SELECT film_id, max(starts_at) FROM nights
        WHERE guild_id = ? AND phase IN ('watching', 'rating', 'revealed') AND film_id IS NOT NULL GROUP BY film_id""",
        guild_id,
    )
    return dict(rows)


async def with_typed_dates(sql: Sql, guild_id: int) -> list[tuple[int, str]]:
    return await sql.rows("SELECT id, typed_when FROM nights WHERE guild_id = ? AND typed_when NOT NULL", guild_id)


async def settle_date(sql: Sql, night_id: int, starts_at: int | None) -> None:
    """Fix a past night's time for good: at this one, or with None where it is. The rest of its bill moves too."""
    ((guild_id, evening_id, old),) = await sql.rows(
        "SELECT guild_id, coalesce(part_of, id), starts_at FROM nights WHERE id = ?", night_id
    )
    await sql.run(
        """UPDATE nights SET typed_when = NULL, starts_at = starts_at + ?1, revision = revision + (message_id NOT NULL)
        WHERE id = ?2 OR (?3 AND guild_id = ?4 AND part_of = ?2)""",
        (starts_at or old) - old,
        evening_id,
        await sql.value("SELECT is_followed FROM nights WHERE id = ?", evening_id),
        guild_id,
    )


async def move_series_to(sql: Sql, guild_id: int, channel_id: int) -> None:
    """Post each series' coming night again in another channel, pinging nobody."""
    await sql.run(
        """UPDATE nights SET channel_id = ?1, post = post + 1, quiet_post = post + 1, revision = revision + 1
        WHERE guild_id = ?2 AND (repeat_weeks OR repeat_monthly NOT NULL) AND channel_id != ?1""",
        channel_id,
        guild_id,
    )


async def shown_event(sql: Sql, night_id: int) -> ShownEvent:
    rows = await sql.rows("SELECT event_id, shown_event FROM nights WHERE id = ?", night_id)
    return ShownEvent(*rows[0]) if rows else ShownEvent(None, None)


async def save_event(sql: Sql, night_id: int, event: ShownEvent) -> None:
    await sql.run("UPDATE nights SET event_id = ?, shown_event = ? WHERE id = ?", *event, night_id)


async def note_warning(sql: Sql, night: Night, person_id: int, delivery: Delivery) -> None:
    """Record a warning about a night's film, if that still is its film.

    The revision stays, since an edit of the public message would tell that someone was warned.
    """
    await sql.run(
        """UPDATE seats SET warning = ?
        WHERE person_id = ? AND night_id = (SELECT id FROM nights WHERE id = ? AND film_id = ?)""",
        delivery,
        person_id,
        night.id,
        night.film_id,
    )


async def note_told_of_lost_vote(sql: Sql, night_id: int, person_id: int) -> None:
    await sql.run("UPDATE seats SET lost_vote = 0 WHERE night_id = ? AND person_id = ?", night_id, person_id)


async def in_phases(sql: Sql, phases: Sequence[Phase]) -> list[int]:
    """List the ids of every server's nights that are in these phases."""
    return await sql.column("SELECT id FROM nights WHERE phase IN (SELECT value FROM json_each(?))", json.dumps(phases))


async def with_events_to_check(sql: Sql) -> list[int]:
    """Return the ids of nights whose event may be out of date: open ones, and those called off or held early."""
    return await sql.column(
        """SELECT id FROM nights WHERE scheduled AND (due_at NOT NULL
        OR event_id NOT NULL AND (phase = 'cancelled' OR CAST(shown_event AS INTEGER) != starts_at))"""
    )


async def event_ids(sql: Sql, guild_id: int) -> list[int]:
    return await sql.column("SELECT event_id FROM nights WHERE guild_id = ? AND event_id NOT NULL", guild_id)


async def show_lobbies_again(sql: Sql, guild_id: int) -> None:
    await sql.run("UPDATE nights SET revision = revision + 1 WHERE guild_id = ? AND phase = 'gathering'", guild_id)


async def show_upcoming_again(sql: Sql, guild_id: int) -> None:
    """Have the nights that say where their films can be watched shown again."""
    await sql.run(
        "UPDATE nights SET revision = revision + 1 WHERE guild_id = ? AND phase IN ('voting', 'picked', 'watching')",
        guild_id,
    )


async def clear_estimates_of(sql: Sql, person_id: int) -> None:
    """Clear and redraw the open nights' estimates that used someone's ratings, now hidden or deleted."""
    # A scheduled night's ballot may have been made for everyone whose taste is known.
    open_nights = """SELECT id FROM nights WHERE due_at NOT NULL
        AND guild_id = (SELECT guild_id FROM people WHERE id = ?1)
        AND (id IN (SELECT night_id FROM seats WHERE person_id = ?1)
            OR scheduled AND (EXISTS (SELECT 1 FROM ratings WHERE person_id = ?1)
                OR EXISTS (SELECT 1 FROM marks WHERE person_id = ?1)
                OR EXISTS (SELECT 1 FROM subscriptions WHERE person_id = ?1)
                OR EXISTS (SELECT 1 FROM liked_kinds WHERE person_id = ?1)))"""
    await sql.run(f"UPDATE ballot_entries SET shown_stars = NULL WHERE night_id IN ({open_nights})", person_id)
    await sql.run(f"UPDATE nights SET revision = revision + 1 WHERE id IN ({open_nights})", person_id)
