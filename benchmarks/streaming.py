"""What a month of a weekly club of ten costs in streaming requests, and how long a reply waits for the source.

    MOVIELENS_DATA=FOLDER python benchmarks/streaming.py [PICKS_A_MEMBER_A_WEEK]

The source is a stand-in, whose services have random shares of the 8,000 best-known films. That is sample data.
"""

import asyncio
import random
import sys
from collections import Counter

import simcord
from harness import imported, percentile_ms, report, running_bot, stopwatch

from bot.app import create_bot
from bot.core.clock import DAY
from bot.core.settings import Settings
from testkit.club import Club
from testkit.stand_ins import HANG, SECRET, StreamingApi

SHARES = {"netflix": 0.12, "prime": 0.22, "disney": 0.06, "sampleflix": 0.05}
THEMES = ["comedy", "horror", "heist", "90s", "korean", "feel-good", "sci-fi", "for kids", "war", "romance", "thriller"]
SLOW_SOURCE = 0.3  # seconds a request


def stock(api, films, rng):
    """Deal the films out. A service's order of popularity follows our own only loosely."""
    films = sorted(films, key=lambda film: -film.fame)[:8000]
    films.sort(key=lambda film: -film.fame + rng.gauss(0, 1.5))
    api.offer(films)
    for country in api.COUNTRIES:
        for service, share in SHARES.items():
            api.offer([film for film in films if rng.random() < share], service, country)
        api.offer([film for film in films if rng.random() < 0.8], "prime", country, kind="rent")
    return films


async def join(club, number, films, rng):
    member = club.join(f"member{number}")
    for film in rng.sample(films[:400], 15):
        await member.run("rate", movie=f"film:{film.id}", stars=rng.choice([2, 3, 4, 4, 5]))
    countries = await member.press(await member.run("preferences"), "my ")
    preferences = await member.choose(countries, "Country", "Kingdom" if number < 7 else "States")
    await member.choose(preferences, "My streaming", *rng.sample(list(StreamingApi.NAMES.values()), rng.randint(1, 2)))
    return member


def note(tally, kind, reply):
    tally[kind].update(films=len(reply.films), playable=reply.text.count("▶"), unknown=reply.text.count("unknown]"))


async def browse(member, tally, rng):
    theme = rng.choice([None, None, rng.choice(THEMES), f"{rng.choice(THEMES)} on netflix"])
    picks = await member.run("recommend", **{"theme": theme} if theme else {})
    note(tally, "picks", picks)
    if rng.random() < 0.3 and "More" in picks.buttons:
        note(tally, "picks", await member.press(picks, "More"))
    if rng.random() < 0.3 and picks.films:
        await member.run("movie", movie=rng.choice(picks.films))


async def hold_a_night(club, members, tally, rng):
    host, *guests = going = rng.sample(members, 7)
    await host.run("night start", **{"theme": rng.choice(THEMES)} if rng.random() < 0.5 else {})
    for guest in guests:
        await guest.press(club.latest, "Going")
    await host.press(club.latest, "Open the vote")
    note(tally, "ballots", club.latest)
    await host.press_host_tool(club.latest, "Deal other films")
    ballot = club.latest
    note(tally, "ballots", ballot)
    for member in going:
        form = await member.open_vote_form(ballot)
        await form.submit(rng.choice(form.options["watch"])["label"])
    await host.press(club.latest, "Start film")
    await host.press(club.latest, "Film's over")
    card = club.latest
    for member in going:
        await member.press(card, "4★")


async def month(settings, api, picks_a_week):
    rng = random.Random(0)
    tally = {kind: Counter() for kind in ("picks", "group picks", "ballots")}
    bot = create_bot(settings)
    async with simcord.run(bot, shard_count=1, settle_timeout=60) as env:
        films = stock(api, list((await bot.services.catalogs.catalog()).shared.films), rng)
        club = await Club.create(env)
        members = [await join(club, number, films, rng) for number in range(10)]
        for day in range(31):
            for _ in range(round(len(members) * picks_a_week / 7)):
                await browse(rng.choice(members), tally, rng)
            if day % 2:
                note(tally, "group picks", await rng.choice(members).run("recommend", who="group"))
            if day % 7 == 0:
                await hold_a_night(club, members, tally, rng)
            await env.advance_time(DAY)
        spent = dict(await club.stored("SELECT purpose, sum(number) FROM streaming_requests GROUP BY 1"))
    await bot.release()
    return {"requests": len(api.exchanges), "by_purpose": spent, **tally}


async def waits(data, api, server):
    """Time lists that need look-ups, and the same lists again, as a member of a new server."""
    first, again = [], []
    async with running_bot(data, streaming_key=SECRET, streaming_url=api.url, streaming_requests=10**6) as driver:
        await driver.press(server, server, "prefer_services:GB", values=["disney"])
        for theme in random.Random(server).sample(THEMES, 5):
            for times in (first, again):
                with stopwatch(times):
                    await driver.run(server, server, "recommend", theme=f"{theme} hidden gem")
                await asyncio.sleep(4 * SLOW_SOURCE)
    return {"longest_ms": percentile_ms(first, 100), "again_median_ms": percentile_ms(again, 50)}


async def main(picks_a_week):
    with imported("ml-32m-sample") as data, StreamingApi().running() as api:
        settings = Settings(
            data=data, movielens="none", wikidata=False, letterboxd=False, streaming_key=SECRET, streaming_url=api.url
        )
        figures = await month(settings, api, picks_a_week)
        api.latency = SLOW_SOURCE
        figures["slow_source"] = await waits(data, api, server=1)
        api.trouble = HANG
        figures["hanging_source"] = await waits(data, api, server=2)
    report(figures)


asyncio.run(main(float(sys.argv[1]) if sys.argv[1:] else 4))
