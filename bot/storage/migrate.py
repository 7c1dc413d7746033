"""Applies `migrations/NNNN_name.sql` in order, each in one transaction with its version number."""

import sqlite3
from contextlib import closing
from importlib.resources import files
from pathlib import Path

from filelock import FileLock

from bot.errors import UserError


def scripts() -> list[str]:
    """Script N takes the schema from version N to N + 1."""
    found = sorted((file for file in files("migrations").iterdir() if file.name.endswith(".sql")), key=str)
    if not found:
        raise UserError("This install has no database migrations. Reinstall Movie Night.")
    return [file.read_text("utf-8") for file in found]


def migrate(path: Path) -> None:
    steps = scripts()
    with FileLock(f"{path}.migrating"), closing(sqlite3.connect(path, isolation_level=None)) as connection:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > len(steps):
            raise UserError(f"{path} was written by a newer Movie Night. Upgrade this one, or restore a backup.")
        connection.execute("PRAGMA journal_mode = WAL")
        for number, script in enumerate(steps[version:], version + 1):
            # executescript commits any open transaction first, so the transaction goes inside it.
            connection.executescript(f"BEGIN IMMEDIATE;\n{script}\nPRAGMA user_version = {number};\nCOMMIT;")
