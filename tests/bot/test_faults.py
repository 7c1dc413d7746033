import asyncio
import logging
import sqlite3
from contextlib import ExitStack, closing

import pytest
from cachetools import LRUCache

from bot.cli.serve import RedactingFormatter
from bot.core.errors import Overloaded, UserError
from bot.core.settings import Settings
from bot.runtime import rate_limiter
from bot.runtime.compute_pool import MOST_QUEUED_WRITES
from bot.storage import ratings

BIG_IMPORT = ("a.csv", b"Title,Rating /5\n" + b"".join(b"Sample reel %d (2020),4\n" % n for n in range(3000)))


@pytest.mark.parametrize("fault", ["full", "read-only", "locked"])
async def test_when_the_database_cannot_be_written(club, settings, caplog, fault):
    await club.first.rate({"Heat": 4})
    preview = await club.first.run("import", file=BIG_IMPORT)
    writer = club.services.db._writer
    await club.env.advance_time(7200)
    with ExitStack() as trouble:
        if fault == "locked":
            trouble.enter_context(closing(sqlite3.connect(settings.database))).execute("BEGIN IMMEDIATE")
        await writer.execute_fetchall(
            {
                "full": "PRAGMA max_page_count = 1",
                "read-only": "PRAGMA query_only = ON",
                "locked": "PRAGMA busy_timeout = 20",
            }[fault]
        )
        refusal = await club.first.press(preview, "Import")
        assert refusal.private and "wasn't saved" in refusal
        assert "1 film" in await club.first.run("ratings")
    assert await club.stored("SELECT count(*) FROM films WHERE guild_id NOT NULL") == [(0,)]
    assert "movienight doctor" in caplog.text
    caplog.clear()
    await writer.executescript("PRAGMA max_page_count = 1000000; PRAGMA query_only = OFF")
    assert "Imported 3,000" in await club.first.press(preview, "Import")


async def test_a_newcomer_can_read_a_locked_database(club, settings):
    await club.first.rate({"Heat": 4})
    await club.services.db._writer.execute_fetchall("PRAGMA busy_timeout = 20")
    with closing(sqlite3.connect(settings.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        for who in ("me", "each", "group"):
            assert (await club.second.run("recommend", who=who)).films, who
        for command, options in (
            ("predict", {"movie": "Heat"}),
            ("similar", {"movie": "Heat"}),
            ("movie", {"movie": "Heat"}),
            ("ratings", {}),
            ("stats", {}),
            ("help", {}),
        ):
            assert "wasn't saved" not in await club.second.run(command, **options), command
        assert "Time zone" in await club.admin.run("settings")
        assert "Your estimate" in await club.first.press(await club.first.run("movie", movie="Jaws"), "For me")
        assert (await club.second.press(await club.second.run("recommend", who="group"), "Something else")).films
    await club.second.rate({"Heat": 3})


async def test_a_commit_is_synced_to_the_disk_even_after_one_that_was_not(services):
    async with services.db.write(synced=False) as sql:
        assert await sql.value("PRAGMA synchronous") == 1
    async with services.db.write() as sql:
        assert (await sql.value("PRAGMA journal_mode"), await sql.value("PRAGMA synchronous")) == ("wal", 2)


async def test_one_members_flood_slows_only_them(club, monkeypatch):
    monkeypatch.setattr(rate_limiter, "ACTIONS_IN_A_BURST", 5)
    monkeypatch.setattr(rate_limiter, "UPLOADS_IN_A_BURST", 1)
    replies = [await club.first.run("help") for _ in range(6)]
    assert ["Try again in 1 s" in reply for reply in replies] == [False] * 5 + [True]
    assert ["lot of files" in await club.second.run("import", file=BIG_IMPORT) for _ in range(2)] == [False, True]
    await club.env.advance_time(1)
    await club.first.rate({"Heat": 4})


def test_one_member_cannot_fill_every_worker():
    door = rate_limiter.RateLimiter()
    with ExitStack() as under_way:
        for _ in range(rate_limiter.ACTIONS_AT_ONCE):
            under_way.enter_context(door.admit(1))
        with pytest.raises(UserError, match="still working"):
            under_way.enter_context(door.admit(1))
        under_way.enter_context(door.admit(2))


def test_tokens_never_reach_a_log():
    error = ValueError("Bot abc.def, Bearer xyz, /webhooks/1/aW50ZXJhY3Rpb24/messages")
    record = logging.LogRecord("discord", logging.ERROR, "", 0, "sent %s", ("abc.def",), (ValueError, error, None))
    line = RedactingFormatter(Settings(token="abc.def", tmdb_token="xyz")).format(record)
    assert line.count("[token]") == 4


async def test_a_bad_statement_is_no_storage_trouble(club, caplog, monkeypatch):
    monkeypatch.setattr(ratings, "_COLUMNS", "no_such_column")
    assert "went wrong on my side" in await club.first.run("rate", movie="Heat 4")
    assert "Traceback" in caplog.text
    caplog.clear()


async def test_a_long_queue_gets_a_quick_busy_and_then_clears(club, monkeypatch):
    compute_pool = club.services.compute_pool
    monkeypatch.setattr(compute_pool, "_waiting", 500)
    monkeypatch.setattr(compute_pool, "_average_seconds", 0.01)
    busy = await club.first.run("recommend")
    assert busy.private and "very busy" in busy
    await club.first.rate({"Heat": 4})
    assert "Imported 1" in await club.first.press(await club.first.run("import", file=("a.txt", b"Up 3/5")), "Import")
    monkeypatch.setattr(compute_pool, "_waiting", 0)
    assert (await club.first.run("recommend")).films


async def test_picks_give_way_to_a_long_queue_of_writes(services):
    async def write():
        async with services.db.write():
            pass

    async with services.db.write():
        writes = [asyncio.create_task(write()) for _ in range(MOST_QUEUED_WRITES)]
        await asyncio.sleep(0)
        with pytest.raises(Overloaded):
            services.compute_pool.require_capacity()
    await asyncio.gather(*writes)
    services.compute_pool.require_capacity()


def test_all_members_together_have_a_limit_too():
    door = rate_limiter.RateLimiter()
    with ExitStack() as under_way:
        for user_id in range(rate_limiter.ALL_ACTIONS_AT_ONCE):
            under_way.enter_context(door.admit(user_id))
        with pytest.raises(UserError, match="very busy"):
            under_way.enter_context(door.admit(-1))
    with door.admit(-1):
        pass


def test_an_autocomplete_is_stale_once_its_member_types_on():
    door = rate_limiter.RateLimiter()
    with door.admit_keystroke(1) as first, door.admit_keystroke(2) as others, door.admit_keystroke(1) as second:
        assert (first(), others(), second()) == (False, True, True)
    with ExitStack() as typing:
        wanted = [
            typing.enter_context(door.admit_keystroke(n))() for n in range(rate_limiter.AUTOCOMPLETES_AT_ONCE + 1)
        ]
    assert wanted.count(False) == 1


async def test_a_large_own_catalog_outlasts_other_servers_commands(club, monkeypatch):
    monkeypatch.setattr(club.services.catalogs, "_small", LRUCache(1))
    await club.first.press(await club.first.run("import", file=BIG_IMPORT), "Import")
    catalog = await club.services.catalogs.catalog(club.guild.id)
    for other in (await club.another(), await club.another()):
        await other.first.fill(await other.first.run("rate", movie="zzqq", stars=4), "Add")
    await club.first.rate({"Heat": 4})
    assert await club.services.catalogs.catalog(club.guild.id) is catalog
