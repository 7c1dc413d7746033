"""The SQLite connections, and transactions over them."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

import aiosqlite

from bot.storage.migrate import migrate

BUSY_SECONDS = 4.0  # for another process's lock, so that a member has their answer within five
_CHECKPOINT_SECONDS = 0.2  # that members' writes may wait for one
_WRITER_CACHE_KB = 16_000
_ROWS_A_BATCH = 2000  # few enough to pack without holding up the event loop
# On the writing connection alone, so that no statement can change a night unnoticed.
_NIGHT_TRIGGERS = """
    CREATE TEMP TRIGGER night_added AFTER INSERT ON nights
    WHEN NEW.shown_revision < NEW.revision OR NEW.due_at NOT NULL BEGIN SELECT note_night_change(); END;
    CREATE TEMP TRIGGER night_changed AFTER UPDATE OF revision, due_at ON nights BEGIN SELECT note_night_change(); END;
    CREATE TEMP TRIGGER poll_added AFTER INSERT ON date_polls BEGIN SELECT note_night_change(); END;
    CREATE TEMP TRIGGER poll_changed AFTER UPDATE OF revision ON date_polls BEGIN SELECT note_night_change(); END;
"""
StorageError = aiosqlite.DatabaseError
_TROUBLES = (
    "BUSY",
    "CANTOPEN",
    "CORRUPT",
    "FULL",
    "IOERR",
    "LOCKED",
    "NOMEM",
    "NOTADB",
    "PERM",
    "PROTOCOL",
    "READONLY",
)


def is_storage_trouble(error: BaseException) -> bool:
    """Say whether the disk or the file is at fault, and not a statement of ours."""
    return getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_").startswith(_TROUBLES)


@contextmanager
def if_writable() -> Iterator[None]:
    """Skip the rest of the block if the disk or the file fails it. For a write that an answer can do without."""
    try:
        yield
    except StorageError as error:
        if not is_storage_trouble(error):
            raise


def is_missing_reference(error: BaseException) -> bool:
    """Say whether a write named a row that is gone, such as a member who was forgotten a moment before."""
    return getattr(error, "sqlite_errorname", "") == "SQLITE_CONSTRAINT_FOREIGNKEY"


class Sql:
    """Statements on one connection."""

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection

    async def rows(self, statement: str, *values: object) -> list[Any]:
        return list(await self._connection.execute_fetchall(statement, values))

    async def column(self, statement: str, *values: object) -> list[Any]:
        """Return the first cell of each row."""
        return [row[0] for row in await self.rows(statement, *values)]

    async def value(self, statement: str, *values: object) -> Any:
        """Return the first cell, or None if there is no row."""
        cells = await self.column(statement, *values)
        return cells[0] if cells else None

    async def run(self, statement: str, *values: object) -> None:
        await self.rows(statement, *values)

    async def run_many(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        await self._connection.executemany(statement, rows)

    @asynccontextmanager
    async def savepoint(self) -> AsyncIterator[None]:
        """Undo the block's writes if it raises, and keep the rest of the transaction."""
        await self.run("SAVEPOINT part")
        try:
            yield
        except Exception:
            if self._connection.in_transaction:  # a full disk ends it
                await self.run("ROLLBACK TO part")
                await self.run("RELEASE part")
            raise
        await self.run("RELEASE part")

    async def insert(self, into: str, rows: Sequence[Sequence[object]]) -> None:
        """Insert many rows, where `into` is an INSERT up to its values.

        They go in batches of JSON, since `run_many` would take Python's lock for each row.
        """
        if not rows:
            return
        width = len(rows[0])
        cells = ", ".join(f"json_extract(value, '$[{place}]')" for place in range(width))
        for start in range(0, len(rows), _ROWS_A_BATCH):
            batch = json.dumps(rows[start : start + _ROWS_A_BATCH])
            await self.run(f"{into} SELECT {cells} FROM json_each(?)", batch)


class Database:
    """One connection for writing and one for reading, so that a read never sees half a transaction."""

    def __init__(self, reader: aiosqlite.Connection, writer: aiosqlite.Connection) -> None:
        self.read = Sql(reader)
        self._writer = writer
        self._turn = asyncio.Lock()
        self.queued_writes = 0  # the one under way included
        self._impatient_until = 0.0  # on the monotonic clock
        self._night_changed = False  # by the transaction under way
        self._on_night_change: Callable[[], None] | None = None

    async def watch_nights(self, callback: Callable[[], None]) -> None:
        """Have `callback` called after each commit of this process that adds or changes a night or a date poll."""
        async with self._queued_turn():
            if self._on_night_change is None:
                await self._writer.create_function("note_night_change", 0, self._note_night_change)
                await self._writer.executescript(_NIGHT_TRIGGERS)
            self._on_night_change = callback

    def _note_night_change(self) -> None:
        self._night_changed = True

    @asynccontextmanager
    async def write(self, synced: bool = True) -> AsyncIterator[Sql]:
        """Run the block as one transaction, which is undone if the block raises.

        Once it ends it survives a crash, and if `synced` a power cut too. Only what can be worked out again should
        be spared that wait for the disk.
        """
        async with self._queued_turn():
            sql = Sql(self._writer)
            self._night_changed = False
            try:
                await self._begin(sql, synced)
                yield sql
                await self._writer.commit()
            except BaseException:
                await self._writer.rollback()
                raise
            if self._night_changed and self._on_night_change:
                self._on_night_change()

    async def _begin(self, sql: Sql, synced: bool) -> None:
        """Take SQLite's write lock. Once one write has waited in vain the next ones only try, or waits would add up."""
        begin = f"PRAGMA synchronous = {'FULL' if synced else 'NORMAL'}; BEGIN IMMEDIATE"
        try:
            if time.monotonic() < self._impatient_until:
                async with _waiting_at_most(sql, 0):
                    await self._writer.executescript(begin)
            else:
                await self._writer.executescript(begin)
        except StorageError:
            self._impatient_until = time.monotonic() + BUSY_SECONDS
            raise
        self._impatient_until = 0.0

    @asynccontextmanager
    async def _queued_turn(self) -> AsyncIterator[None]:
        self.queued_writes += 1
        try:
            async with self._turn:
                yield
        finally:
            self.queued_writes -= 1

    async def empty_log(self) -> bool:
        """Empty the write-ahead log, which still holds deleted rows. Returns False if a reader was in the way."""
        sql = Sql(self._writer)
        async with self._queued_turn(), _waiting_at_most(sql, _CHECKPOINT_SECONDS):
            return not await sql.value("PRAGMA wal_checkpoint(TRUNCATE)")


@asynccontextmanager
async def _waiting_at_most(sql: Sql, seconds: float) -> AsyncIterator[None]:
    """Shorten the wait for other processes' locks during the block."""
    try:
        await sql.run(f"PRAGMA busy_timeout = {int(seconds * 1000)}")
        yield
    finally:
        await sql.run(f"PRAGMA busy_timeout = {int(BUSY_SECONDS * 1000)}")


@asynccontextmanager
async def open_database(path: Path) -> AsyncIterator[Database]:
    """Create or upgrade the database, and keep it open for the block."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    await asyncio.to_thread(migrate, path)
    async with _connect(path) as reader, _connect(path) as writer:
        await reader.executescript("PRAGMA query_only = ON")
        await writer.executescript("PRAGMA foreign_keys = ON; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON")
        # With room for all that an import changes, no page is written twice while members wait for the writer.
        await writer.executescript(f"PRAGMA cache_size = -{_WRITER_CACHE_KB}; PRAGMA temp_store = MEMORY")
        yield Database(reader, writer)


def _connect(path: Path) -> aiosqlite.Connection:
    return aiosqlite.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
