"""Copies and inspects database files, which may be damaged or from another release."""

import json
import os
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

from bot.core.edition import EditionInfo
from bot.storage.schema import scripts


def copy(source: Path, target: Path) -> None:
    """Copy one consistent moment of the source, even while it is written to. The target is whole, or absent."""
    partial = target.with_name(f"{target.name}.partial")
    partial.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(source)) as original:
            original.execute("VACUUM INTO ?", (str(partial),))
        with partial.open("r+b") as file:
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def problem_with(path: Path) -> str | None:
    """Say why a file can't serve as our database, or return None if it can."""
    if not path.is_file():
        return "there is no such file"
    try:
        with closing(sqlite3.connect(path)) as connection:
            return _problem_in(connection)
    except sqlite3.Error as error:
        return str(error)


def is_outdated(path: Path) -> bool:
    """Say whether opening a database would migrate it."""
    return any(version < len(scripts()) for (version,) in _rows(path, "PRAGMA user_version"))


def edition_version(path: Path) -> str | None:
    """Return the version of the MovieLens edition that a database uses, if it has one and can be read."""
    for (stored,) in _rows(path, "SELECT value FROM meta WHERE key = 'edition' AND value != 'null'"):
        return EditionInfo(*json.loads(stored)).version
    return None


def hidden_members(path: Path) -> list[tuple[int, int]]:
    """Return the server and Discord id of each member who hides their ratings, as far as a database can be read."""
    return _rows(path, "SELECT guild_id, user_id FROM people WHERE hidden")


def a_linked_feed(path: Path) -> str | None:
    """Return one Letterboxd username that a member has linked, if there is any."""
    rows = _rows(path, "SELECT username FROM feeds ORDER BY is_missing, checked_at LIMIT 1")
    return rows[0][0] if rows else None


def continue_ids(path: Path, others: Iterable[Path], margin: int) -> None:
    """Make a database's next ids follow all that these others have used, and `margin` more."""
    with closing(sqlite3.connect(path)) as connection, connection:
        tables = connection.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND sql LIKE '%AUTOINCREMENT%'"
        )
        highest = {name: 0 for (name,) in tables}
        for source in [path, *others]:
            for name, used in _rows(source, "SELECT name, seq FROM sqlite_sequence"):
                if name in highest:
                    highest[name] = max(highest[name], used)
        connection.execute("DELETE FROM sqlite_sequence")
        connection.executemany(
            "INSERT INTO sqlite_sequence VALUES (?, ? + ?)", [(*row, margin) for row in highest.items()]
        )


def _rows(path: Path, query: str) -> list[Any]:
    """Ask a database that may be damaged, in which case it has no rows."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
            return connection.execute(query).fetchall()
    except sqlite3.Error:
        return []


def _problem_in(connection: sqlite3.Connection) -> str | None:
    (verdict,) = connection.execute("PRAGMA integrity_check").fetchone()
    if verdict != "ok" or connection.execute("PRAGMA foreign_key_check").fetchone():
        return "it is damaged"
    if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'visible_ratings'").fetchone():
        return "it isn't a Movie Night database"
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > len(scripts()):
        return "it was written by a newer Movie Night"
    return None
