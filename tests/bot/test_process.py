"""The real process, against a stand-in for Discord on loopback."""

import asyncio
import random
import re
import signal
import sqlite3
import sys
from contextlib import closing

import pytest

from testkit import editions, old_databases
from testkit.crashes import KINDS, Crashes
from testkit.loopback_discord import TOKEN, LoopbackDiscord


@pytest.fixture
async def discord():
    async with LoopbackDiscord().serving() as server:
        yield server


async def output_of(process):
    return (await asyncio.wait_for(process.communicate(), 30))[0].decode()


async def test_login_sync_rate_limit_and_resume(discord, settings):
    discord.throttled = 1
    async with discord.process(settings.data) as bot:
        await discord.ready()
        assert "You rated" in await discord.command(1, 1, "rate", movie="Inception 4")
        discord.connected.clear()
        await discord.socket.close(code=4000)
        await discord.ready()
        assert "Inception" in await discord.command(1, 1, "ratings")
        bot.terminate()
        log = await output_of(bot)
    assert [entry for entry in discord.log if entry in ("PUT commands", "IDENTIFY", "RESUME")] == [
        *["PUT commands"] * 2,
        "IDENTIFY",
        "RESUME",
    ]
    assert "discord.com/oauth2/authorize?client_id=1" in log and TOKEN not in log and "Traceback" not in log


async def test_an_invalidated_session_starts_again_at_the_stand_in(discord, settings):
    async with discord.process(settings.data):
        await discord.ready()
        discord.connected.clear()
        await discord.socket.send_json({"op": 9, "d": False})
        await discord.ready()
        assert "You rated" in await discord.command(1, 1, "rate", movie="Inception 4")
    assert discord.log.count("IDENTIFY") == 2


async def test_a_refused_token(discord, settings):
    async with discord.process(settings.data, token="wrong.secret") as bot:
        lines = (await output_of(bot)).splitlines()
    assert (bot.returncode, len(lines)) == (1, 3) and "refused" in lines[0] and "wrong.secret" not in "".join(lines)
    for token, verdict in ((TOKEN, "works, for Movie Night"), ("wrong", "Discord refused it")):
        async with discord.process(settings.data, "doctor", token=token) as doctor:
            assert verdict in await output_of(doctor)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows can't send these signals to one process")
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
async def test_stopping_finishes_what_is_under_way(discord, settings, number):
    async with discord.process(settings.data) as bot:
        await discord.ready()
        with closing(sqlite3.connect(settings.database)) as other:
            other.execute("BEGIN IMMEDIATE")
            rating = asyncio.create_task(discord.command(1, 1, "rate", movie="Inception 4"))
            await asyncio.create_task(discord.command(1, 2, "help"))  # sent second, so the rating has been let in
            bot.send_signal(number)
            async with asyncio.timeout(30):
                while "restarting" not in await discord.command(1, 2, "help"):
                    pass
            assert not rating.done()
        assert "You rated" in await rating
        assert "Traceback" not in await output_of(bot) and bot.returncode == 0


async def test_one_bot_a_folder_but_the_cli_may_work_beside_it(discord, settings, tmp_path):
    async with discord.process(settings.data):
        await discord.ready()
        for arguments, said in (
            ((), "already running"),
            (("restore",), "Stop it first"),
            (("backup",), "backups"),
            (("import", str(editions.write(tmp_path))), "32 films"),
        ):
            async with discord.process(settings.data, *arguments) as other:
                assert said in await output_of(other)
        assert "ml-sample" in await discord.command(1, 1, "similar", movie="Alien", method="svd")


async def test_forged_and_replayed_ids_get_nothing(discord, settings):
    async with discord.process(settings.data) as bot:
        await discord.ready()
        await discord.command(1, 1, "rate", movie="Inception 4")
        await discord.command(1, 1, "night start")
        file = b"Title,Rating /5\nHeat,5\n"
        confirm = re.search(r"import_confirm:\d+:0", await discord.command(1, 1, "import", file=file))[0]
        for guild_id, custom_id, said in (
            (1, confirm, "finished"),
            (1, "night_cancel:1:1", "Only the host"),
            (1, "claim_delete:1", "Manage Server"),
            (1, "remove_film:1:1", "Manage Server"),
            (1, "rate:1:9", "1 to 5"),
            (1, "undo_rating:1:0:99:0::", "1 to 5"),
            (2, "night_going:1:1", "no longer here"),
            (2, "ratings_page:1:0", "no longer here"),
            *(
                (1, junk, "out of date")
                for junk in ("rate:1:nan", f"movie:{10**30}", "my_picks:x:0", "nothing", "rate")
            ),
        ):
            assert said in await discord.press(guild_id, 2, custom_id), custom_id
        assert "Imported 1" in await discord.press(1, 1, confirm) and "finished" in await discord.press(1, 1, confirm)
        bot.terminate()
        assert "Traceback" not in await output_of(bot)


async def test_killed_at_random_it_loses_nothing_that_it_confirmed(discord, tmp_path):
    crashes = Crashes(discord, tmp_path, random.Random(0))
    for kind in KINDS:
        await crashes.crash(kind)
    await crashes.finish()
    assert crashes.ratings and crashes.votes and crashes.imports and crashes.undos and crashes.logs


async def test_another_applications_token_is_refused(discord, tmp_path):
    database = tmp_path / "data" / "movienight.db"
    old_databases.create(database, 4)
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("INSERT INTO meta VALUES ('application', '2')")
    async with discord.process(database.parent) as bot:
        output, _ = await asyncio.wait_for(bot.communicate(), 60)
    assert bot.returncode == 1 and b"isn't in the servers" in output and b"Traceback" not in output
