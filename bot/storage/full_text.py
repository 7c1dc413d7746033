"""A full-text index with stemming: SQLite's FTS5, in a database that lives in memory and is kept as bytes."""

import sqlite3
import threading
from collections.abc import Iterable, Sequence
from contextlib import closing


def build(texts: Iterable[str]) -> bytes:
    """Index texts under their positions."""
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("CREATE VIRTUAL TABLE texts USING fts5(words, tokenize = porter, columnsize = 0)")
        connection.executemany("INSERT INTO texts (rowid, words) VALUES (?, ?)", enumerate(texts))
        connection.commit()
        return connection.serialize()


class FullText:
    """An index from `build`, which any thread may search."""

    def __init__(self, built: bytes) -> None:
        self._connection = sqlite3.connect(":memory:", check_same_thread=False)
        self._connection.deserialize(built)
        self._lock = threading.Lock()

    def __del__(self) -> None:
        self._connection.close()

    def with_phrase(self, words: Sequence[str]) -> list[tuple[int, str]]:
        """Find the texts that have these words in a row, in any inflection. Gives each one's position, and the text."""
        phrase = " ".join(words).replace('"', " ")
        with self._lock:
            found = self._connection.execute("SELECT rowid, words FROM texts WHERE words MATCH ?", [f'"{phrase}"'])
            return found.fetchall()
