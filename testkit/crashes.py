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

KINDS = ("ratings", "votes", "imports", "undos", "logs", "refits", "refreshes", "migrations")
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
        before = old_databases.create(data / "movienight.db", self.rng.choice([4, *old_databases.VERSIONS[:4]]))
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

    def _stored(self, query):
        with closing(sqlite3.connect(self.data / "movienight.db")) as db:
            return db.execute(query).fetchall()
