"""A server of 5,000 members, a member with 10,000 ratings, and 300 voters at once.

It uses only what every release's harness has, so `against.py` can run it on another checkout.
"""

import asyncio
import random
import re
import sqlite3
import statistics
import sys
import time
from contextlib import closing
from pathlib import Path

from harness import imported, percentile_ms, populate, report, running_bot, stopwatch

sys.path.append(str(Path(__file__).parent.parent))
from testkit.loopback_discord import LoopbackDiscord

ROUNDS = 30
VOTERS = 300


async def picks_after_rating(data, user_ids):
    rng, times = random.Random(0), []
    async with running_bot(data) as driver:
        with closing(sqlite3.connect(data / "movienight.db")) as db:
            film_ids = [film_id for (film_id,) in db.execute("SELECT id FROM films WHERE rating_count")]
        for _ in range(ROUNDS):
            user_id = rng.choice(user_ids)
            await driver.run(1, user_id, "rate", movie=f"film:{rng.choice(film_ids)}", stars=rng.randint(1, 5))
            with stopwatch(times):
                await driver.run(1, user_id, "recommend")
    return {"median ms": percentile_ms(times, 50), "first ms": round(times[0] * 1000)}


def rate_many(data, count):
    """Have the first member rate the most-rated films."""
    with closing(sqlite3.connect(data / "movienight.db")) as db, db:
        db.execute(
            """INSERT OR IGNORE INTO ratings (person_id, film_id, stars, source)
            SELECT 1, id, 1 + id % 5, 'IMDb' FROM films ORDER BY rating_count DESC LIMIT ?""",
            (count,),
        )


async def voting(data):
    """Time the real process, over loopback, until the last voter has an answer."""
    times = []
    async with LoopbackDiscord().serving() as discord, discord.process(data):
        await discord.ready()
        await asyncio.sleep(5)  # for its first backup
        for guild_id in (101, 102, 103):
            night = re.search(r"night_open:(\d+)", await discord.command(guild_id, 1, "night start"))[1]
            await discord.press(guild_id, 1, f"night_open:{night}")
            form_id, ballot = await discord.open_vote_form(guild_id, 1, night)
            started = time.perf_counter()
            votes = [discord.vote(guild_id, 2 + n, form_id, ballot[n % 5]) for n in range(VOTERS)]
            assert all("You voted" in answer for answer in await asyncio.gather(*votes))
            times.append(time.perf_counter() - started)
            await asyncio.sleep(3)
    return {"median ms": round(statistics.median(times) * 1000)}


if __name__ == "__main__":
    figures = {}
    with imported("ml-1m") as folder:
        figures[f"{VOTERS} voters"] = asyncio.run(voting(folder))
    with imported("ml-1m") as folder:
        populate(folder, servers=1, members=5000, ratings_each=200)
        figures["5,000 members"] = asyncio.run(picks_after_rating(folder, range(1, 5001)))
    with imported("ml-32m-sample") as folder:
        with closing(sqlite3.connect(folder / "movienight.db")) as connection, connection:
            connection.execute("INSERT INTO guilds (id) VALUES (1)")
            connection.execute("INSERT INTO people (guild_id, user_id, name, active_at) VALUES (1, 1, 'member1', 0)")
        rate_many(folder, 10_000)
        figures["10,000 ratings"] = asyncio.run(picks_after_rating(folder, [1]))
    report(figures)
