"""Applies `migrations/NNNN_name.sql` in order, each in one transaction with its version number."""

import json
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from filelock import FileLock

from bot.core.errors import UserError
from bot.nights.night import OPEN
from bot.storage import backups
from bot.storage.schema import scripts

OLDEST_SQLITE = (3, 37)

# An earlier release's buttons may not work, so each open night gets a new message, which pings nobody.
_REPOST_OPEN_NIGHTS = f"""UPDATE nights SET post = post + 1, quiet_post = post + 1, revision = revision + 1
    WHERE shown_post = post AND phase IN (SELECT value FROM json_each('{json.dumps(OPEN)}'));"""


def require_recent_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise UserError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Movie Night needs 3.37 or later. "
            "Use a newer Python or system, or Docker."
        )


def migrate(path: Path) -> None:
    """Create the database or bring it up to date, backing up an older one first."""
    require_recent_sqlite()
    steps = scripts()
    with FileLock(f"{path}.migrating"), closing(sqlite3.connect(path, isolation_level=None)) as connection:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > len(steps):
            raise UserError(f"{path} was written by a newer Movie Night. Upgrade this one, or restore a backup.")
        if 0 < version < len(steps):
            backups.make(path, f"before-version-{len(steps)}", int(time.time()))
        connection.execute("PRAGMA journal_mode = WAL")
        for number, script in enumerate(steps[version:], version + 1):
            repost = _REPOST_OPEN_NIGHTS if number == len(steps) else ""
            # executescript commits any open transaction first, so the transaction goes inside it.
            connection.executescript(f"BEGIN IMMEDIATE;\n{script}\n{repost}\nPRAGMA user_version = {number};\nCOMMIT;")
