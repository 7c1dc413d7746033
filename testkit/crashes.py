"""Kills the real bot at a random moment of some kind of work, and checks what it left."""

import asyncio
import re
import shutil
import sqlite3
from collections import Counter
from contextlib import closing

from bot.core.film import Film
from bot.storage import refresh
from bot.storage.database import open_database
from testkit import editions, old_databases
from testkit.loopback_discord import ADMINS

KINDS = ("ratings", "votes", "imports", "undos", "logs", "polls", "blocks", "refits", "refreshes", "migrations")
KILLED_WITHIN = {"refits": (0, 1.5), "refreshes": (2, 5)}  # seconds; a refresh starts once the servers are known
REFRESHED = 500  # films
IMPORTED = 300  # rows a file


class Crashes:
    """Every round uses the same data folder and a new server, so each start also follows the last crash."""

    def __init__(self, discord, folder, rng):
        self.discord, self.folder, self.rng = discord, folder, rng
        self.data, self.guild_id = folder / "crashing", 0
        self.ratings, self.votes, self.imports = set(), set(), set()
        self.undos, self.logs, self.refreshes = set(), set(), set()
        self.polls, self.blocks = set(), set()
        editions.prepare(self.data, editions.write(folder))

    async def crash(self, kind):
        self.guild_id += 1
        if kind == "migrations":
            return await self._crash_migrating()
        if kind == "refits":
            for models in self.data.glob("reference/*/models-*"):
                shutil.rmtree(models)
        if kind == "refreshes":
            await self._gather_a_refresh()
        async with self.discord.process(self.data, refreshing=kind == "refreshes") as bot:
            await self.discord.ready()
            works = {"votes": self._vote, "imports": self._import, "undos": self._undo, "logs": self._log}
            works |= {"polls": self._poll, "blocks": self._block}
            work = works.get(kind, self._rate)
            for user_id in (1, 2):  # something of each kind is confirmed, however slow the machine
                await work(self.guild_id, user_id)
            members = [asyncio.create_task(self._keep_on(work, first)) for first in (10_000, 20_000, 30_000)]
            await asyncio.sleep(self.rng.uniform(*KILLED_WITHIN.get(kind, (0, 0.4))))
            bot.kill()
            await bot.wait()
            await asyncio.sleep(0.02)  # for answers already on their way
            for member in members:
                member.cancel()
            outcomes = await asyncio.gather(*members, return_exceptions=True)
            assert all(isinstance(outcome, asyncio.CancelledError | ConnectionError) for outcome in outcomes), outcomes
        return self._check()

    async def finish(self):
        """It starts once more, and rebuilds what it must."""
        async with self.discord.process(self.data, refreshing=True):
            await self.discord.ready()
            async with asyncio.timeout(120):
                while self._stored("SELECT 1 FROM refresh_films"):
                    await asyncio.sleep(0.5)
                while "SVD cosine at" not in await self.discord.command(1, 1, "similar", movie="Alien", method="svd"):
                    await asyncio.sleep(0.5)
        self._check()
        merged = self._stored("SELECT title FROM films WHERE origin = 'wikidata' ORDER BY 1")
        assert merged == [(f"Sample release {number}",) for number in sorted(self.refreshes)]

    async def _keep_on(self, work, first_user):
        for user_id in range(first_user, first_user + 10_000):
            await work(self.guild_id, user_id)

    async def _rate(self, guild_id, user_id):
        stars = self.rng.randint(1, 5)
        assert "You rated" in await self.discord.command(guild_id, user_id, "rate", movie=f"Inception {stars} stars")
        self.ratings.add((guild_id, user_id, stars))

    async def _vote(self, guild_id, user_id):
        if user_id == 1:
            self._night = re.search(r"night_open:(\d+)", await self.discord.command(guild_id, 1, "night start"))[1]
            await self.discord.press(guild_id, 1, f"night_open:{self._night}")
            self._form_id, self._ballot = await self.discord.open_vote_form(guild_id, 1, self._night)
            return
        film = self.rng.choice(self._ballot)
        assert "You voted" in await self.discord.vote(guild_id, user_id, self._form_id, film)
        self.votes.add((guild_id, user_id, film))

    async def _import(self, guild_id, user_id):
        await self._bring_file(guild_id, user_id)
        self.imports.add((guild_id, user_id))

    async def _undo(self, guild_id, user_id):
        button = re.search(r"import_undo:\d+", await self._bring_file(guild_id, user_id))[0]
        assert "Undone" in await self.discord.press(guild_id, user_id, button)
        self.undos.add((guild_id, user_id))

    async def _bring_file(self, guild_id, user_id):
        rows = [("2025-01-05", f"Sample {user_id % 7} {n}", 2020, "", 4) for n in range(IMPORTED)]
        file = editions.as_csv(["Date", "Name", "Year", "Letterboxd URI", "Rating"], rows)
        preview = await self.discord.command(guild_id, user_id, "import", file=file)
        done = await self.discord.press(guild_id, user_id, re.search(r"import_confirm:\d+:0", preview)[0])
        assert f"Imported {IMPORTED}" in done
        return done

    async def _log(self, guild_id, user_id):
        answer = await self.discord.command(
            guild_id, user_id, "night log", movie=f"film:{len(self.logs) + user_id // 10 + 1}"
        )
        if "in the diary already" not in answer:
            assert "The verdict on" in answer, answer
            self.logs.add((guild_id, user_id))

    async def _poll(self, guild_id, user_id):
        """Find a date, and go on to the second film of its double bill. Each host has a server of their own."""
        guild_id, host = 10**6 * guild_id + user_id, user_id
        await self.discord.command(guild_id, ADMINS + user_id, "settings", timezone="UTC")
        poll = await self.discord.command(guild_id, host, "night schedule", when="next weekend", films=2)
        poll_id = re.search(r"poll_tools:(\d+)", poll)[1]
        time = re.search(r"<t:(\d+):F>", poll)[1]
        answer = await self.discord.press(guild_id, host, f"poll_choose:{poll_id}", time)
        assert "It's on" in answer, answer
        self.polls.add((guild_id, int(time)))
        ((night_id,),) = self._stored(f"SELECT id FROM nights WHERE guild_id = {guild_id}")
        for action in ("pick:{}", "start:{}:1", "end:{}"):
            await self.discord.press(guild_id, host, "night_" + action.format(night_id))

    async def _block(self, guild_id, user_id):
        await self.discord.command(guild_id, user_id + 5, "suggest", movie="Inception")
        answer = await self.discord.choose_member(guild_id, ADMINS + user_id, "settings_block", user_id + 5)
        assert "is blocked" in answer, answer
        self.blocks.add((guild_id, user_id + 5))

    async def _gather_a_refresh(self):
        """Leave a refresh with only its merge to do."""
        numbers = range(90_000_000 + len(self.refreshes), 90_000_000 + len(self.refreshes) + REFRESHED)
        films = {number: Film(title=f"Sample release {number}", year=2025, imdb_id=number) for number in numbers}
        async with open_database(self.data / "movienight.db") as db, db.write() as sql:
            await refresh.enqueue(sql, dict.fromkeys(films, 10), is_new=True)
            await refresh.save_fetched(sql, list(films), films)
            await refresh.save_state(sql, refresh.RefreshState(finished_at=1, started_at=2))
        self.refreshes.update(numbers)

    async def _crash_migrating(self):
        """The backup's folder appears just before the first migration runs."""
        data = self.folder / f"upgrading-{self.guild_id}"
        before = old_databases.create(data / "movienight.db", self.rng.choice([4, 8, 8, *old_databases.VERSIONS[:4]]))
        async with self.discord.process(data), asyncio.timeout(60):
            while not (data / "backups").exists():
                await asyncio.sleep(0.001)
            await asyncio.sleep(self.rng.uniform(0, 0.03))
        async with self.discord.process(data):
            await self.discord.ready()
            assert "Sample Reel" in await self.discord.command(10, 20, "ratings")
        old_databases.assert_kept(data / "movienight.db", before)

    def _check(self):
        with closing(sqlite3.connect(self.data / "movienight.db")) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert db.execute("PRAGMA foreign_key_check").fetchall() == []
            theirs = "SELECT guild_id, user_id{} FROM people JOIN {} ON person_id = id"
            assert self.ratings <= set(db.execute(theirs.format(", stars", "ratings")))
            assert self.votes <= set(db.execute(theirs.format(", film_id", "votes")))
            logged = """SELECT nights.guild_id, user_id FROM nights JOIN people ON people.id = host_id
                WHERE outcome = 'logged'"""
            assert self.logs <= set(db.execute(logged))
            imported = Counter(db.execute(theirs.format("", "ratings") + " WHERE source = 'Letterboxd'"))
            assert self.imports <= set(imported) and set(imported.values()) <= {IMPORTED}
            assert self.undos.isdisjoint(imported)
            self._check_polls_and_blocks(db)

    def _check_polls_and_blocks(self, db):
        """Each is whole or not there: a settled poll has its night, an ended film its next, and a block its effects."""
        settled = {guild_id for (guild_id,) in db.execute("SELECT guild_id FROM date_polls WHERE state = 'settled'")}
        from_polls = {guild_id for (guild_id,) in db.execute("SELECT guild_id FROM nights WHERE is_from_poll")}
        assert {guild_id for guild_id, _ in self.polls} <= settled == from_polls
        ended = db.execute("SELECT id FROM nights WHERE film_count > 1 AND phase IN ('rating', 'revealed')").fetchall()
        assert set(ended) == set(db.execute("SELECT part_of FROM nights WHERE part = 2"))
        blocked = db.execute(
            """SELECT people.guild_id, user_id, hidden, (SELECT count(*) FROM suggestions WHERE person_id = people.id)
            FROM blocks JOIN people ON id = person_id"""
        ).fetchall()
        assert self.blocks <= {row[:2] for row in blocked} and all(row[2:] == (1, 0) for row in blocked)

    def _stored(self, query):
        with closing(sqlite3.connect(self.data / "movienight.db")) as db:
            return db.execute(query).fetchall()
