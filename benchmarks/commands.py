"""Importing ml-1m, restarting on it, and commands in a server of 50 members with 200 ratings each."""

import asyncio
import random
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from harness import edition_path, measured, percentile_ms, populate, report, running_bot, stopwatch

from bot.core.settings import Settings
from bot.nights.night import Night, Seat
from bot.picks.query import METHODS
from bot.services.nights import ballots

ROUNDS = 60


async def restart():
    async with running_bot(Settings.from_environment().data) as driver:
        await driver.run(1, 1, "recommend")


async def commands(data):
    """Each command is timed just after a /rate, so that no cache is fresh."""
    rng, times = random.Random(0), defaultdict(list)
    async with running_bot(data) as driver:
        catalog = await driver.bot.services.catalogs.catalog()
        films = [f"film:{film.id}" for film in catalog.shared.films if film.rating_count]
        for movie in rng.sample(films, 200):
            await driver.run(1, rng.randint(1, 50), "suggest", movie=movie)

        async def timed(label, action):
            await driver.run(1, user, "rate", movie=rng.choice(films), stars=rng.randint(1, 5))
            with stopwatch(times[label]):
                await action

        for _ in range(ROUNDS):
            user, twelve = rng.randint(1, 50), rng.sample(range(1, 51), 12)
            users = {str(user_id): {"username": f"member{user_id}"} for user_id in twelve}
            for method in METHODS:
                for who in ("me", "each", "group"):
                    await timed(f"recommend {who} {method}", driver.run(1, user, "recommend", who=who, method=method))
            menu = (await driver.run(1, user, "recommend", who="group")).controls["Who's watching?"]
            await timed("pick for 12", driver.press(1, user, menu, values=list(users), resolved={"users": users}))
            night = Night(0, 1, 1, 1, 0, seats={person_id: Seat(going=True) for person_id in twelve})
            await timed("ballot for 12, queue of 200", ballots.make(driver.bot.services, night))
            await timed("similar", driver.run(1, user, "similar", movie=rng.choice(films)))
            await timed("similar svd", driver.run(1, user, "similar", movie=rng.choice(films), method="svd"))
            await timed("predict", driver.run(1, user, "predict", movie=rng.choice(films)))
    return {f"{label}, p95 ms": percentile_ms(seconds, 95) for label, seconds in times.items()}


def main():
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder)
        figures = {"import, s and MB": measured("-m", "bot", "import", edition_path("ml-1m"), data=data)}
        populate(data, servers=1, members=50, ratings_each=200)
        figures["restart to first answer, s and MB"] = measured(__file__, "restart", data=data)
        report(figures | asyncio.run(commands(data)))


if __name__ == "__main__":
    asyncio.run(restart()) if sys.argv[1:] == ["restart"] else main()
