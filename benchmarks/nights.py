"""Thirteen weekly nights of a sample club of nine, through the real bot. Prints how the ballot places were shared.

    python benchmarks/nights.py [--turns]

One member suggests three films a week. The others suggest one every eight weeks, and two of them come half the time.
Two vote in the first minute, and one never votes.
"""

import asyncio
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import simcord

from bot.app import create_bot
from bot.core.settings import Settings

sys.path.append(str(Path(__file__).parent.parent))
from testkit.club import Club

WEEKS = 13
HOUR = 3600
ATTENDANCE = {"keen": 1, **{f"regular{number}": 0.85 for number in range(6)}, "rare0": 0.5, "rare1": 0.5}


class Season:
    def __init__(self, club, films):
        self.club = club
        self.rng = random.Random(0)
        self.films = self.rng.sample(films, len(films))
        self.members = {name: club.join(name) for name in ATTENDANCE}
        self.places, self.wins, self.came, self.ballots = Counter(), Counter(), Counter(), []

    def latest(self, text):
        return self.club.posts(text)[-1]

    async def suggest(self, name):
        await self.members[name].run("suggest", movie=f"film:{self.films.pop().id}")

    async def week(self, number, by_turns):
        """Play from just after one night's start to the next one's."""
        for name in ["keen"] * 3 + [name for name in ATTENDANCE if name != "keen" and number % 8 == 0]:
            await self.suggest(name)
        coming = [name for name, chance in ATTENDANCE.items() if self.rng.random() < chance]
        self.came.update(coming)
        early = [name for name in coming if self.rng.random() < 0.6]
        for name in early:
            await self.members[name].press(self.latest("every week"), "Going")
        await self.club.env.advance_time(6 * 24 * HOUR)
        await (self.take_turn(coming) if by_turns else self.vote(coming))
        await self.watch(coming)

    async def vote(self, coming):
        ballot = self.latest("Vote for the film")
        self.ballots.append(ballot.films)
        self.places.update(re.findall(r"Suggested by (\w+)", ballot.text))
        for place, name in enumerate(coming[:-1]):
            if place == 2:
                await self.club.env.advance_time(12 * HOUR)
            if self.club.posts("Vote for the film"):
                await self.members[name].vote(self.latest("Vote for the film"), *self.rng.sample(ballot.films, 2))
        await self.club.env.advance_time(12 * HOUR)
        film = self.latest("We're watching").heading.removeprefix("We're watching ")
        self.wins.update(re.findall(r"Suggested by (\w+)", ballot.unlinked.split(film)[1].split("\n")[2]))

    async def take_turn(self, coming):
        for _ in range(8):
            for message in self.club.posts("turn to choose")[-1:]:
                name = re.search(r"It's (\w+)'s turn", message.text)
                if name and name[1] in coming and self.rng.random() < 0.5:
                    shortlist = await self.members[name[1]].press(message, "Choose")
                    await self.members[name[1]].choose(shortlist, "Choose", shortlist.films[0])
                    self.wins[name[1]] += 1
            await self.club.env.advance_time(3 * HOUR)

    async def watch(self, coming):
        host = self.members["keen"]
        for name in coming:
            await self.members[name].press(self.latest("We're watching"), "Going")
        await host.press(self.latest("We're watching"), "Start film")
        await host.press(self.latest("Now showing"), "Film's over")
        for name in coming:
            await self.members[name].press(self.latest("How was"), f"{self.rng.randint(2, 5)}★")

    def longest_run(self):
        runs, longest = Counter(), 0
        for films in self.ballots:
            runs = Counter({film: runs[film] + 1 for film in films})
            longest = max(longest, *runs.values())
        return longest


async def main(by_turns):
    with tempfile.TemporaryDirectory() as folder:
        bot = create_bot(Settings(data=Path(folder), movielens="none", wikidata=False))
        async with simcord.run(bot, shard_count=1, settle_timeout=60) as env:
            club = await Club.create(env)
            catalog = await bot.services.catalogs.catalog()
            season = Season(club, sorted(catalog.shared.films, key=lambda film: film.id)[:400])
            await club.admin.run("settings", timezone="London", **({"choosing": "turns"} if by_turns else {}))
            await season.members["keen"].run("night schedule", when="2026-01-08 00:00", repeat="weekly")
            for number in range(WEEKS):
                await season.week(number, by_turns)
        await bot.release()
    for name in ATTENDANCE:
        print(f"{name}: {season.came[name]} nights, {season.places[name]} places, {season.wins[name]} films watched")
    print(f"The most ballots running for one film: {season.longest_run()}")


if __name__ == "__main__":
    asyncio.run(main("--turns" in sys.argv))
