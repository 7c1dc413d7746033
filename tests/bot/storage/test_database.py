import asyncio
import sqlite3
from contextlib import closing, suppress

import pytest

from bot.core.errors import UserError
from bot.storage import database, migrate


async def test_a_failed_transaction_takes_nothing_else_with_it(services):
    async def add(guild_id):
        async with services.db.write() as sql:
            await sql.run("INSERT INTO guilds (id) VALUES (?)", guild_id)
            await asyncio.sleep(0)
            if guild_id % 2:
                raise UserError("odd")

    await asyncio.gather(*map(add, range(6)), return_exceptions=True)
    assert await services.db.read.column("SELECT id FROM guilds") == [0, 2, 4]


async def test_of_the_writes_behind_a_lock_only_the_first_waits(services, settings):
    statements = []
    await services.db._writer.execute_fetchall("PRAGMA busy_timeout = 20")
    await services.db._writer.set_trace_callback(statements.append)

    async def write():
        async with services.db.write() as sql:
            return await sql.value("PRAGMA busy_timeout")

    with closing(sqlite3.connect(settings.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        refusals = await asyncio.gather(*(write() for _ in range(6)), return_exceptions=True)
    assert all(map(database.is_storage_trouble, refusals))
    assert statements.count("PRAGMA busy_timeout = 0") == 5
    assert 0 < await write() < 5000


async def test_emptying_the_log_counts_as_a_write(services):
    async with services.db.write():
        emptying = asyncio.create_task(services.db.empty_log())
        await asyncio.sleep(0)
        assert services.db.queued_writes == 2
    assert await emptying and services.db.queued_writes == 0


def test_a_failed_migration_leaves_the_old_version(tmp_path, monkeypatch):
    steps = migrate.scripts()
    monkeypatch.setattr(migrate, "scripts", lambda: [*steps, "CREATE TABLE half (a); NOT SQL;"])
    with pytest.raises(sqlite3.OperationalError):
        migrate.migrate(tmp_path / "db")
    with closing(sqlite3.connect(tmp_path / "db")) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (len(steps),)
        assert db.execute("SELECT * FROM sqlite_master WHERE name = 'half'").fetchall() == []


def test_a_newer_database_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db")) as db:
        db.execute("PRAGMA user_version = 999")
    with pytest.raises(UserError, match="newer Movie Night"):
        migrate.migrate(tmp_path / "db")


async def test_only_a_commit_that_changes_a_night_is_reported(services):
    reports = []
    await services.db.watch_nights(lambda: reports.append(services.db._writer.in_transaction))

    async def commit(statement, fails=False):
        with suppress(UserError):
            async with services.db.write() as sql:
                await sql.run(statement)
                if fails:
                    raise UserError("undone")

    await commit("INSERT INTO guilds (id) VALUES (1)")
    assert reports == []
    await commit(
        """INSERT INTO nights (guild_id, channel_id, starts_at, scheduled, vote_seconds, repeat_weeks, phase, post,
        revision) VALUES (1, 2, 3, 0, 600, 0, 'gathering', 1, 1)"""
    )
    await commit("UPDATE nights SET revision = revision + 1")
    assert reports == [False, False]
    await commit("UPDATE nights SET revision = revision + 1", fails=True)
    await commit("UPDATE nights SET shown_revision = revision")
    assert len(reports) == 2
