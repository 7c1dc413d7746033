"""Whole-database operations: copying one, and checking one."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from bot.storage.schema import scripts


def copy(source: Path, target: Path) -> None:
    """One consistent moment of the source, even while it is written to. The target is whole, or absent."""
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
    if not path.is_file():
        return "there is no such file"
    try:
        with closing(sqlite3.connect(path)) as db:
            (verdict,), (version,) = (
                db.execute(f"PRAGMA {name}").fetchone() for name in ("integrity_check", "user_version")
            )
            if verdict != "ok" or db.execute("PRAGMA foreign_key_check").fetchone():
                return "it is damaged"
            if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'visible_ratings'").fetchone():
                return "it isn't a Movie Night database"
    except sqlite3.Error as error:
        return str(error)
    return "it was written by a newer Movie Night" if version > len(scripts()) else None
