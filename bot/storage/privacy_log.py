"""Who has been forgotten and who hides their ratings, kept outside the database so that no restore undoes either.

A line holds a hash of a server and a user or a table's name, a stamp, and the highest person's id at that time. Stamps
are times, but always rise, whatever the clock does. A database knows the last stamp that it has applied, so a request
to be forgotten covers only the data from before it, and a member who starts afresh keeps their new ratings.
"""

import asyncio
import hashlib
import os
from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from bot.storage import meta
from bot.storage.database import Sql

_FILE = "forgotten.txt"


class Request(StrEnum):
    """The value ends its line, and the stop shows that the line is whole."""

    FORGET = "."
    HIDE = "hidden ."
    SHOW = "shown ."


class _Line(NamedTuple):
    stamp: int
    highest_id: int
    request: Request


class Differences(NamedTuple):
    """Where a database and the log disagree."""

    to_forget: list[int]  # people's ids
    to_hide: list[int]
    unlogged: list[str]  # the digests of hidden people whom the log doesn't have as hidden

    def __bool__(self) -> bool:
        return any(self)


def user_digest(guild_id: int | None, user_id: int) -> str:
    """Name a Discord user in one server, or with None in all."""
    return _digest(f"{guild_id} user {user_id}")


def table_name_digest(guild_id: int, name: str) -> str:
    return _digest(f"{guild_id} name {name.casefold()}")


async def digests_of(sql: Sql, person_id: int) -> list[str]:
    """Return a person's digests: as a Discord user, and as a name in the club's table."""
    rows = await sql.rows("SELECT guild_id, user_id, table_name FROM people WHERE id = ?", person_id)
    digests = [digest for row in rows for digest in _digests(*row)]
    others = await sql.rows(
        "SELECT guild_id, other_name FROM other_table_names JOIN people ON id = person_id WHERE id = ?", person_id
    )
    return digests + [table_name_digest(*other) for other in others]


async def add(sql: Sql, data: Path, request: Request, digests: Iterable[str], now: int) -> None:
    """Log a request, in the transaction that carries it out."""
    logged = await asyncio.to_thread(_read, data)
    stamp = max(now, await _last_stamp(sql, logged) + 1)
    highest_id = await sql.value("SELECT seq FROM sqlite_sequence WHERE name = 'people'") or 0
    await asyncio.to_thread(_append, data, "".join(f"\n{digest} {stamp} {highest_id} {request}" for digest in digests))
    await meta.put(sql, "privacy_log", stamp)


async def differences(sql: Sql, data: Path) -> Differences:
    """Compare a database with the log."""
    logged = await asyncio.to_thread(_read, data)
    applied_stamp = await meta.get(sql, "privacy_log")
    found = Differences([], [], [])
    for person_id, guild_id, user_id, name, in_table, active_at, is_hidden in await sql.rows(
        """SELECT id, people.guild_id, user_id, name, table_name, active_at, coalesce(hides_by_choice, hidden)
        FROM people LEFT JOIN blocks ON person_id = id"""
    ):
        digests = (
            [user_digest(guild_id, user_id), user_digest(None, user_id)]
            if user_id
            else [table_name_digest(guild_id, name)]
        )
        lines = _lines_of(logged, digests)
        asked_to_hide = _ends_hidden(lines)
        if any(_forgets(line, applied_stamp, person_id, active_at) for line in lines):
            found.to_forget.append(person_id)
        elif asked_to_hide and not is_hidden:
            found.to_hide.append(person_id)
        elif is_hidden and not asked_to_hide:
            found.unlogged.extend(_digests(guild_id, user_id, in_table))
    return found


async def has_asked_to_hide(data: Path, guild_id: int, user_id: int) -> bool:
    """Say whether the last thing that a user asked for in a server was to hide their ratings."""
    logged = await asyncio.to_thread(_read, data)
    return _ends_hidden(_lines_of(logged, [user_digest(guild_id, user_id), user_digest(None, user_id)]))


async def is_applied(sql: Sql, data: Path) -> bool:
    """Say whether a database is marked as having applied the whole log."""
    return await meta.get(sql, "privacy_log") == await _last_stamp(sql, await asyncio.to_thread(_read, data))


async def mark_applied(sql: Sql, data: Path) -> None:
    await meta.put(sql, "privacy_log", await _last_stamp(sql, await asyncio.to_thread(_read, data)))


def _lines_of(logged: dict[str, list[_Line]], digests: Iterable[str]) -> list[_Line]:
    """Return one person's lines, oldest first."""
    return sorted(line for digest in digests for line in logged.get(digest, ()))


def _ends_hidden(lines: list[_Line]) -> bool:
    return bool(lines) and lines[-1].request == Request.HIDE


def _forgets(line: _Line, applied_stamp: int | None, person_id: int, active_at: int) -> bool:
    """Say whether a line asks to forget a person whom the database has had since before it."""
    if line.request != Request.FORGET:
        return False
    if applied_stamp is None:  # a database of version 8 or earlier
        return person_id <= line.highest_id or active_at < line.stamp
    return line.stamp > applied_stamp


async def _last_stamp(sql: Sql, logged: dict[str, list[_Line]]) -> int:
    """Return the highest stamp so far. The database's counts too, since the log may have been lost."""
    stamps = [line.stamp for lines in logged.values() for line in lines]
    return max([await meta.get(sql, "privacy_log") or 0, *stamps])


def _read(data: Path) -> dict[str, list[_Line]]:
    """Return the whole lines, by digest."""
    path = data / _FILE
    logged: dict[str, list[_Line]] = {}
    for text in path.read_text("ascii", "replace").splitlines() if path.exists() else ():
        try:
            digest, stamp, highest_id, request = text.split(maxsplit=3)
            line = _Line(int(stamp), int(highest_id), Request(request))
        except ValueError:
            continue  # blank, or cut short by a crash
        logged.setdefault(digest, []).append(line)
    return logged


def _append(data: Path, lines: str) -> None:
    with (data / _FILE).open("a", encoding="ascii") as file:
        file.write(lines)
        file.flush()
        os.fsync(file.fileno())


def _digests(guild_id: int, user_id: int | None, in_table: str | None) -> Iterator[str]:
    if user_id:
        yield user_digest(guild_id, user_id)
    if in_table:
        yield table_name_digest(guild_id, in_table)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]
