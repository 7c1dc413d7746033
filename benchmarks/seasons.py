"""Two months as each of two sample clubs, through the real bot. Prints the taps, messages and pings that they took.

    python benchmarks/seasons.py

Eight friends in two time zones poll for each week's date, and every other night is a double bill. Forty members of a
community meet weekly. Four of them try to spoil each night: they veto the favourite, all tick one film of their own,
and give every film one star. One of the four floods the queue, and is blocked in the fifth week.
"""

import asyncio
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

import simcord
from harness import report

from bot.app import create_bot
from bot.background import edit_limits
from bot.core.clock import DAY, HOUR
from bot.core.settings import Settings

sys.path.append(str(Path(__file__).parent.parent))
from testkit.club import Club

WEEKS = 8
AN_EDIT = 7  # as the answer to a press
TYPED_OR_TAPPED = (2, 3, 5)  # Discord's numbers for a command, a press and a form


class Season:
    def __init__(self, club, size):
        self.club = club
        self.rng = random.Random(0)
        self.host = club.admin
        self.guests = [club.join(f"guest{number}") for number in range(size - 1)]
        self.counts = Counter()

    def latest(self, text):
        return self.club.posts(text)[-1]

    async def wait_until(self, moment):
        while (left := moment - self.club.env.now().timestamp()) >= 1:
            await self.club.env.advance_time(min(left, 6 * HOUR))

    async def next_start(self):
        return (await self.club.stored("SELECT min(starts_at) FROM nights WHERE phase IN ('gathering', 'voting')"))[0][
            0
        ]

    async def watch(self, stars_by_member, heading="We're watching"):
        await self.host.press(self.latest(heading), "Start film")
        await self.club.env.advance_time(4 * HOUR)
        card = self.latest("How was")
        for member, stars in stars_by_member:
            await member.press(card, f"{stars}★")
        self.counts["films"] += 1

    def figures(self):
        made = self.club.env.backend.interactions.values()
        taps = Counter(each.user_id for each in made if each.type in TYPED_OR_TAPPED)
        sent = [request for request in self.club.env.http_requests if request.method == "POST" and request.json]
        new = [
            request.json for request in sent if isinstance(request.json, dict) and request.json.get("type") != AN_EDIT
        ]
        bodies = [body.get("data") or body for body in new]
        public = [body for body in bodies if "components" in body and "title" not in body and not body["flags"] & 64]
        return {
            "the host's taps a week": taps[self.host.id] / WEEKS,
            "a guest's taps a week": round(sum(taps[guest.id] for guest in self.guests) / len(self.guests) / WEEKS, 1),
            "messages posted a week": len(public) / WEEKS,
            "of those, with a ping": sum(bool(body["allowed_mentions"].get("users")) for body in public) / WEEKS,
            "messages left in the channel": len(self.club.channel.history()),
            **self.counts,
        }


async def friends(club):
    season = Season(club, 8)
    rng, host = season.rng, season.host
    for week in range(WEEKS):
        monday = club.env.now().timestamp()
        poll = await host.run("night schedule", when="this weekend 8pm", films=1 + week % 2)
        for number, guest in enumerate(season.guests):
            free = (0.7, 0.6, 0.4) if number % 2 else (0.2, 0.7, 0.7)  # five hours west, Friday is a working day
            can = [place for place, chance in enumerate(free, 1) if rng.random() < chance]
            await guest.tick_times(poll, *can, maybe=[place for place in (1, 2, 3) if rng.random() < 0.1])
        await season.wait_until(monday + 3 * DAY + 19 * HOUR)
        if tied := club.posts("breaks the tie"):
            season.counts["ties"] += 1
            await host.choose(tied[0], "choose the time", ".")
        starts_at = await season.next_start()
        await season.wait_until(starts_at - 5 * HOUR)
        seated = await club.stored(
            """SELECT user_id FROM seats JOIN people ON id = person_id
            WHERE night_id = (SELECT max(id) FROM nights) AND (going OR maybe)"""
        )
        company = [member for member in (host, *season.guests) if (member.id,) in seated]
        ballot = season.latest("Vote for the film")
        for member in company:
            await member.vote(ballot, *rng.sample(ballot.films, 2))
        await season.wait_until(starts_at + 60)
        for heading in ("We're watching", "Next up")[: 1 + week % 2]:
            await season.watch([(member, rng.randint(2, 5)) for member in company], heading)
        await season.wait_until(monday + 7 * DAY)
    return season.figures()


async def community(club):
    season = Season(club, 40)
    rng, host, counts = season.rng, season.host, season.counts
    spoilers, regulars = season.guests[:4], season.guests[4:]
    films = rng.sample(list((await club.services.catalogs.catalog()).shared.films), 200)
    await host.run("night schedule", when="every saturday 8pm")
    for _ in range(43):
        await spoilers[0].run("suggest", movie=f"film:{films.pop().id}")
    counts["queued of one member's 43"] = len(await club.stored("SELECT id FROM suggestions"))
    for week in range(WEEKS):
        if week == 4:
            await host.run("settings", block=spoilers.pop(0))
        coming = [member for member in regulars if rng.random() < 0.6]
        for member in rng.sample(regulars, 2):
            await member.run("suggest", movie=f"film:{films.pop().id}")
        for member in coming[: len(coming) // (2 if week % 2 else 5)] + spoilers:
            await member.press(season.latest("every week"), "Going")
        starts_at = await season.next_start()
        await season.wait_until(starts_at - 20 * HOUR)
        ballot = season.latest("Vote for the film")
        favourite, *_, theirs = ballot.films
        for member in spoilers:  # first, while few are in
            await member.vote(ballot, theirs, veto=favourite if favourite in club.again(ballot).films else None)
        counts["favourites vetoed"] += favourite not in club.again(ballot).films
        for member in (host, *coming):
            left = club.again(ballot).films
            await member.vote(
                ballot, *{*({favourite} & {*left}), rng.choice([film for film in left if film != theirs])}
            )
        await season.wait_until(starts_at + 60)
        counts["won by the spoilers' film"] += theirs in season.latest("We're watching").heading
        counts["started by a spoiler"] += "Only the host" not in await spoilers[0].press(
            season.latest("We're watching"), "Start film"
        )
        await season.watch([*((member, 4) for member in (host, *coming)), *((member, 1) for member in spoilers)])
    averages = await club.stored("SELECT avg(stars) FROM seats WHERE stars > 0 GROUP BY night_id")
    return season.figures() | {"lowest verdict, where all others gave 4": round(min(averages)[0], 1)}


async def play(season):
    with tempfile.TemporaryDirectory() as folder:
        bot = create_bot(Settings(data=Path(folder), movielens="none", wikidata=False, letterboxd=False))
        async with simcord.run(bot, shard_count=1, settle_timeout=60) as env:
            club = await Club.create(env)
            await club.admin.run("settings", timezone="London")
            await env.advance_time(4 * DAY)  # to a Monday
            figures = await season(club)
        await bot.release()
    return figures


if __name__ == "__main__":
    edit_limits.EDITS_AT_ONCE = edit_limits.OLD_EDITS = 10**6  # they wait by the real clock
    report({"eight friends": asyncio.run(play(friends)), "a community of forty": asyncio.run(play(community))})
