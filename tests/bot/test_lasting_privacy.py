"""Hiding and forgetting outlast restores, rollbacks and wrong clocks."""

import asyncio
import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.app import create_bot
from bot.core.clock import DAY
from bot.services.startup import open_services
from bot.storage import backups, privacy_log
from testkit import old_databases
from tests.support.cli import run
from tests.support.importing import bring

TABLE = ("club.csv", b"Film,Member A,Member B\nGattaca,4,2\nMemento,3,1")


def back_up(settings, number=0):
    return backups.make(settings.database, "manual", 1_800_000_000 + number)


def stored(settings, query):
    with closing(sqlite3.connect(settings.database)) as db:
        return db.execute(query).fetchall()


def public_raters(settings):
    query = "SELECT DISTINCT name FROM people JOIN visible_ratings ON person_id = id ORDER BY name"
    return [name for (name,) in stored(settings, query)]


async def restore(club, settings, backup, loss="deleted"):
    await club.env.bot.release()
    if loss == "deleted":
        settings.database.unlink()
    else:
        settings.database.write_bytes(b"junk" * 5000)
    await asyncio.to_thread(run, "restore", backup)


async def switch(member, label):
    await member.press(await member.run("privacy"), label)


async def forget(member):
    await member.press(await member.run("forget"), "this server")


@pytest.mark.parametrize("loss", ["deleted", "damaged"])
async def test_the_hidden_stay_hidden_when_the_database_is_lost(club, settings, loss):
    for member in (club.first, club.second, club.third, club.onlooker):
        await member.rate({"Heat": 4})
    backup = back_up(settings)
    await switch(club.first, "Hide")
    await switch(club.second, "Hide")
    await switch(club.second, "Show")
    preview = await club.third.run("import", file=("a.txt", b"Alien - 4/5\nJaws - 3/5"))
    await club.third.press(preview, next(label for label in preview.buttons if "hid" in label.lower()))
    await restore(club, settings, backup, loss)
    assert public_raters(settings) == ["onlooker", "second"]


async def test_someone_whom_the_log_lacks_is_logged_at_the_next_start(club, settings):
    await club.first.rate({"Heat": 4})
    backup = back_up(settings)
    await switch(club.first, "Hide")
    (settings.data / "forgotten.txt").unlink()
    await club.restart()
    await restore(club, settings, backup)
    assert public_raters(settings) == []


@pytest.mark.parametrize("hides_first", [False, True])
async def test_a_hidden_members_name_in_a_table_stays_hidden(club, settings, hides_first):
    names = await bring(club.admin, TABLE)
    backup = back_up(settings)
    if hides_first:
        await switch(club.first, "Hide")
    matched = await club.admin.choose(await club.admin.choose(names, "name", "Member A"), "member", club.first)
    if not hides_first:
        await switch(club.first, "Hide")
    await club.admin.press(matched, "Undo")
    card = await club.second.run("movie", movie="Gattaca")
    assert "Member B" in card and "Member A" not in card
    assert await club.stored("SELECT user_id FROM people WHERE table_name = 'Member A'") == [(None,)]
    await restore(club, settings, backup)
    assert public_raters(settings) == ["Member B"]


@pytest.mark.parametrize("wrong_at", ["rating", "forgetting"])
async def test_a_wrong_clock_neither_brings_back_the_forgotten_nor_costs_their_new_ratings(club, settings, wrong_at):
    year = 365 * DAY if wrong_at == "rating" else -365 * DAY
    club.env.backend.advance_clock(max(year, 0))
    await club.first.rate({"Heat": 4})
    before = shutil.copy(back_up(settings), settings.data.parent / "before.db")
    club.env.backend.advance_clock(-year)
    await forget(club.first)
    club.env.backend.advance_clock(min(year, 0))
    await club.first.rate({"Up": 3})
    await club.restart()
    after = back_up(settings, 1)
    await restore(club, settings, before)
    assert public_raters(settings) == []
    await asyncio.to_thread(run, "restore", after)
    assert stored(settings, "SELECT stars FROM ratings") == [(3,)]


@pytest.mark.parametrize("version", [4, 8])
async def test_upgrading_after_a_rollback_forgets_and_hides_again(settings, version):
    def roll_back():
        shutil.rmtree(settings.data)
        old_databases.create(settings.database, version)
        with closing(sqlite3.connect(settings.database)) as db, db:
            db.execute("UPDATE people SET hidden = 0, active_at = 1900000000")
            db.execute("INSERT INTO people (guild_id, user_id, name, active_at) VALUES (10, 777, 'leaver', 1900000000)")

    roll_back()
    guild_id, user_id = stored(settings, "SELECT guild_id, user_id FROM people WHERE user_id ORDER BY id")[0]
    lines = [
        f"{privacy_log.user_digest(10, 777)} 1800000000 1000 .",
        f"{privacy_log.user_digest(guild_id, user_id)} 1800000001 1000 hidden .",
        f"{privacy_log.user_digest(guild_id, user_id)} 1800000002 1000",  # cut short by a crash
    ]
    (settings.data / "forgotten.txt").write_text("\n".join(lines))
    async with open_services(settings, lambda: 1_900_000_000):
        assert stored(settings, "SELECT id FROM people WHERE user_id = 777") == []
        assert stored(settings, "SELECT guild_id, user_id FROM people WHERE hidden") == [(guild_id, user_id)]


async def test_someone_who_hid_is_still_hidden_after_a_backup_from_before_they_came(club, settings):
    await club.onlooker.rate({"Heat": 4})
    backup = back_up(settings)
    for member in (club.first, club.second, club.third):
        await switch(member, "Hide")
    await switch(club.second, "Show")
    await forget(club.third)
    await restore(club, settings, backup)
    await club.env.restart_bot(create_bot())
    for member in (club.first, club.second, club.third):
        await member.rate({"Up": 2})
    assert public_raters(settings) == ["onlooker", "second", "third"]
