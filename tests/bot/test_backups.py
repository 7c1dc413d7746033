import asyncio
import sqlite3
import time
from contextlib import closing

import pytest

from bot.core.clock import DAY
from bot.core.errors import UserError
from bot.services.upkeep import housekeeping
from bot.storage import backups, database_files
from testkit import editions, old_databases
from tests.support.cli import run


@pytest.mark.parametrize("loss", ["deleted rows", "damaged", "missing"])
def test_a_backup_restores(tmp_path, loss):
    database = tmp_path / "data" / "movienight.db"
    before = old_databases.create(database, old_databases.VERSIONS[-1])
    run("backup")
    if loss == "deleted rows":
        with closing(sqlite3.connect(database)) as db, db:
            db.execute("DELETE FROM ratings")
    elif loss == "damaged":
        database.write_bytes(b"junk" * 5000)
        assert "movienight doctor" in run("search", "alien", fails=True)
        assert "movienight restore" in run("doctor", fails=True)
    else:
        database.unlink()
    assert ("is kept as" in run("restore")) == (loss != "missing")
    old_databases.assert_kept(database, before)


def test_a_bad_backup_is_refused(settings, tmp_path):
    before = settings.database.read_bytes()
    (tmp_path / "bad.db").write_bytes(before[: len(before) // 2])
    assert "can't be restored" in run("restore", tmp_path / "bad.db", fails=True)
    assert "no backups" in run("restore", fails=True) and settings.database.read_bytes() == before


async def test_the_bot_backs_up_daily_and_rotates(club, settings):
    await club.first.rate({"Heat": 4})
    for _ in range(20):
        club.env.backend.advance_clock(DAY)
        await club.env.advance_time(1)
    made = backups.list_all(settings.database)
    assert len(made) == backups.KEPT_DAYS - 1 and max(made.values()) > club.env.now().timestamp() - DAY
    with closing(sqlite3.connect(max(made))) as db:
        assert db.execute("SELECT stars FROM ratings").fetchall() == [(4,)]


@pytest.mark.edition("sample")
def test_the_doctor_says_what_to_do(settings, monkeypatch):
    assert "FIX  Token: DISCORD_TOKEN isn't set. Get one" in run("doctor", fails=True)
    monkeypatch.setenv("DISCORD_TOKEN", "sample")
    assert "ready, on ml-sample. For better picks and newer films, run `movienight import ml-32m`" in run(
        "doctor", "--offline"
    )
    next(settings.data.glob("reference/*/models-*/manifest.json")).unlink()
    assert "FIX  Models: missing or damaged" in run("doctor", "--offline", fails=True)


def run_for_days(database, start, days):
    for day in range(days):
        backups.run_daily(database, start + day * DAY)
    return start + days * DAY


@pytest.mark.parametrize("wrong_by", [365 * DAY, 30 * DAY, -30 * DAY, -50 * 365 * DAY])
def test_a_wrong_clock_costs_no_backup(settings, wrong_by):
    now = run_for_days(settings.database, int(time.time()) - 13 * DAY, 13)
    before = list(backups.list_all(settings.database))
    backups.run_daily(settings.database, now + wrong_by)
    assert len(before) == 13 and all(path.exists() for path in before)
    assert ("FIX  Backups" in run("doctor", "--offline", fails=True)) == (wrong_by > 0)

    backups.run_daily(settings.database, now + DAY)
    assert all(path.exists() for path in before[2:])
    assert backups.list_all(settings.database)[backups.latest(settings.database, now + DAY)] == now + DAY
    run_for_days(settings.database, now + 2 * DAY, 45)
    assert len(backups.list_all(settings.database)) == 13


def test_old_copies_go_even_while_new_ones_fail(settings, monkeypatch):
    def fail(*_):
        raise OSError("No space left on device")

    now = run_for_days(settings.database, int(time.time()) - 20 * DAY, 5)
    monkeypatch.setattr(database_files, "copy", fail)
    run_for_days(settings.database, now, 14)
    assert backups.list_all(settings.database) == {}
    assert "FIX  Backups: the last one failed (No space" in run("doctor", "--offline", fails=True)


async def test_a_wrong_clock_costs_no_servers_data(club):
    await club.first.rate({"Heat": 5})
    club.env.backend.emit("GUILD_DELETE", {"id": str(club.guild.id)})
    await club.env.settle()
    for days, left in [(365, 1), (20, 1), (20, 1), (1, 0)]:
        club.env.backend.advance_clock(days * DAY)
        await club.env.advance_time(1)
        assert await club.stored("SELECT count(*) FROM ratings") == [(left,)]


async def test_the_forgotten_leave_the_disk_and_stay_forgotten_after_a_restore(club, settings):
    leaver = club.join("quite-a-rare-name")
    for member in (club.first, leaver):
        await member.rate({"Heat": 4})
    backup = backups.make(settings.database, "manual", 1_800_000_000)
    await leaver.press(await leaver.run("forget"), "this server")
    assert not any(b"quite-a-rare-name" in path.read_bytes() for path in settings.data.glob("*.*") if path.is_file())
    await leaver.rate({"Up": 3})
    later = backups.make(settings.database, "manual", 1_800_000_001)
    await club.env.bot.release()

    for file, names in [(backup, ["first"]), (later, ["first", "quite-a-rare-name"])]:
        await asyncio.to_thread(run, "restore", file)
        with closing(sqlite3.connect(settings.database)) as db:
            assert [name for (name,) in db.execute("SELECT name FROM people ORDER BY id")] == names


@pytest.mark.parametrize("is_lost", [False, True])
def test_no_id_is_used_again_after_a_restore(tmp_path, is_lost):
    database = tmp_path / "data" / "movienight.db"
    old_databases.create(database, 4)
    run("backup")

    def add_film():
        with closing(sqlite3.connect(database)) as db, db:
            columns = [name for _, name, *_ in db.execute("PRAGMA table_info(films)")][1:]
            listed = ", ".join(columns)
            return db.execute(f"INSERT INTO films ({listed}) SELECT {listed} FROM films WHERE id = 1").lastrowid

    used = add_film()
    if is_lost:
        database.unlink()
    run("restore")
    assert add_film() > used


@pytest.mark.edition("sample")
def test_a_backup_from_before_another_edition_still_has_its_own(settings, tmp_path):
    run("backup")
    files = editions.files()
    files["ratings.csv"] = b"\n".join(files["ratings.csv"].splitlines()[:-5])
    run("import", editions.write(tmp_path, files))
    assert len(list(settings.data.glob("reference/*"))) == 2
    run("restore")
    assert run("similar", "Alien", "--method", "svd", "--json")


@pytest.mark.parametrize(("application_id", "present"), [(2, []), (2, [99]), (1, [99])])
async def test_a_bot_that_sees_none_of_its_servers_refuses_and_marks_none(services, application_id, present):
    async with services.db.write() as sql:
        await sql.run("INSERT INTO guilds (id) VALUES (10)")
    await housekeeping.record_servers(services, 1, [10])
    with pytest.raises(UserError, match="movienight leave"):
        await housekeeping.record_servers(services, application_id, present)
    await housekeeping.record_servers(services, 1, [])
    assert await services.db.read.rows("SELECT left_at FROM guilds") == [(None,)]
    assert "left: 1" in await asyncio.to_thread(run, "leave")
    await housekeeping.record_servers(services, application_id, present)


def test_an_old_sqlite_is_refused(settings, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 36, 0))
    assert "3.37" in run("search", "alien", fails=True) and "FIX  Database" in run("doctor", fails=True)


def test_a_bot_that_runs_once_a_week_still_removes_old_copies(settings):
    for week in range(10):
        backups.run_daily(settings.database, 1_800_000_000 + 7 * week * DAY)
    assert len(backups.list_all(settings.database)) == 3


async def test_a_restore_keeps_the_hidden_hidden_and_forgets_those_whom_it_alone_has(club, settings):
    for member in (club.first, club.second):
        await member.rate({"Heat": 4})
    backup = backups.make(settings.database, "manual", 1_800_000_000)
    async with club.services.db.write() as sql:
        await sql.run("DELETE FROM people WHERE user_id = ?", club.second.id)  # as after a lost disk
    await club.env.advance_time(60)
    await club.second.press(await club.second.run("forget"), "every server")
    await club.first.press(await club.first.run("privacy"), "Hide")
    await club.env.bot.release()
    await asyncio.to_thread(run, "restore", backup)
    with closing(sqlite3.connect(settings.database)) as db:
        assert db.execute("SELECT name, hidden FROM people").fetchall() == [("first", 1)]


async def test_another_application_is_refused_though_it_shares_a_server(services):
    async with services.db.write() as sql:
        await sql.run("INSERT INTO guilds (id) VALUES (10), (11)")
    await housekeeping.record_servers(services, 1, [10, 11])
    with pytest.raises(UserError, match="DISCORD_TOKEN"):
        await housekeeping.record_servers(services, 2, [10])


def test_the_backup_state_of_an_earlier_release_is_read(tmp_path):
    stored = '{"ran_at": 500, "made": {"one.db": 400}, "held_until": 900, "held_at": 300, "failure": "disk full"}'
    (tmp_path / "backups.json").write_text(stored)
    state = backups.BackupState.load(tmp_path / "movienight.db")
    assert state == backups.BackupState(500, {"one.db": 400}, 900, 300, "disk full")
