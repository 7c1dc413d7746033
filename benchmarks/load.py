"""Mixed commands on a clock, through the real handlers and database, while refits and imports go on."""

import argparse
import asyncio
import itertools
import multiprocessing
import random
import shutil
import time
from array import array
from collections import Counter, defaultdict, namedtuple
from contextlib import contextmanager, nullcontext

import numpy as np
import psutil
from harness import (
    ROOT,
    Interaction,
    add_own_films,
    attachment,
    imported,
    letterboxd_csv,
    measured,
    percentile_ms,
    populate,
    report,
    running_bot,
)

from bot.commands.shared import film_option
from bot.core.film import Film
from bot.services.availability.libraries import LibraryReader
from bot.services.catalog import catalog_process, refreshing
from bot.services.imports.feed_reader import FeedReader
from bot.storage import feeds, refresh
from bot.storage.reference import MODELS
from testkit.stand_ins import SECRET, Jellyfin, Letterboxd, StreamingApi

MIX = {"autocomplete": 35, "rate": 30, "recommend": 20, "group": 3, "movie": 5, "similar": 4, "suggest": 2, "queue": 1}
IMPORT_EVERY, IMPORT_ROWS = 60, 5000
OWN_FILMS = 5  # a server, with --full
LIBRARY_SERVERS, LIBRARY_FILMS, DIARIES, SUBSCRIBING = 50, 3000, 600, 0.2  # with --sources

Sources = namedtuple("Sources", "jellyfin letterboxd streaming")


class Load:
    def __init__(self, driver, films, options, sources):
        self.driver, self.films, self.options, self.rng = driver, films, options, random.Random(0)
        self.latencies, self.stalls, self.memory = defaultdict(lambda: array("f")), array("f"), array("f")
        self.confirmed = set()
        self.sources, self.requests = sources, Counter()
        self.refits = self.imports = self.refused = 0

    async def arrivals(self, rate):
        """Servers are chosen evenly, which is the worst case for the caches."""
        start = time.perf_counter()
        async with asyncio.TaskGroup() as requests:
            for number in range(int(rate * self.options.seconds)):
                due = start + number / rate
                await asyncio.sleep(max(due - time.perf_counter(), 0))
                requests.create_task(self.request(self.rng.choices(list(MIX), list(MIX.values()))[0], due))

    async def request(self, kind, due):
        rng, film = self.rng, self.rng.choice(self.films)
        guild_id = rng.randint(1, self.options.servers)
        who = guild_id, (guild_id - 1) * self.options.members + rng.randint(1, self.options.members)
        if kind == "autocomplete":
            await film_option.autocomplete_with_stars(
                Interaction(self.driver.bot, *who), film.title[: rng.randint(1, 14)]
            )
        else:
            name, options = {
                "rate": ("rate", {"movie": f"film:{film.id} {rng.randint(1, 5)}"}),
                "group": ("recommend", {"who": "group"}),
                "recommend": ("recommend", {}),
                "queue": ("queue", {}),
            }.get(kind, (kind, {"movie": f"film:{film.id}"}))
            if "Try again" in (await self.driver.run(*who, name, **options)).answer:
                self.refused += 1
                kind = "refusal"
            elif kind == "rate":
                self.confirmed.add((who[1], film.id))
        self.latencies["recommend" if kind == "group" else kind].append(time.perf_counter() - due)

    async def keep_refitting(self):
        async def ignore(*_):
            pass

        settings = self.driver.bot.services.settings
        while True:
            shutil.rmtree(next(settings.data.glob(f"reference/*/{MODELS}")))
            await catalog_process.refit(settings, ignore)
            self.refits += 1
            await self.driver.bot.services.catalogs.catalog()
            await asyncio.sleep(2)

    async def keep_refreshing(self):
        """Store a batch as often as a refresh may, and after each dozen merge all that it has, as its end does."""
        services = self.driver.bot.services
        while True:
            await catalog_process.merge_refresh(services.settings)
            self.refits += 1
            await services.catalogs.catalog()
            for _ in range(12):
                sampled = self.rng.sample(self.films, refreshing.BATCH)
                batch = {film.id: await services.catalogs.film(None, film.id) for film in sampled}
                async with services.db.write() as sql:
                    await refresh.save_fetched(sql, list(batch), batch)
                await asyncio.sleep(refreshing.LEAST_PAUSE)

    async def keep_importing(self):
        file = attachment(letterboxd_csv(self.films, IMPORT_ROWS, self.rng))
        while True:
            who = self.rng.randint(1, self.options.servers), 10**9 + self.imports
            preview = await self.driver.run(*who, "import", file=file)
            if "Import" in preview.controls:  # or else the bot was too busy
                await self.driver.press(*who, preview.controls["Import"])
                self.imports += 1
            await asyncio.sleep(IMPORT_EVERY)

    async def keep_reading_sources(self):
        """Read a library that changes each minute, and diaries as fast as the bot will."""
        services = self.driver.bot.services
        libraries, diaries = LibraryReader(services), FeedReader(services)
        for minute in itertools.count():
            self.sources.jellyfin.films = self.films[minute : minute + LIBRARY_FILMS]
            await libraries.step({1 + minute % LIBRARY_SERVERS})
            for _ in range(20):
                await asyncio.sleep(min(await diaries.step(), 3))
                for stand_in in self.sources:
                    self.requests[type(stand_in).__name__] += len(stand_in.exchanges)
                    stand_in.exchanges.clear()

    async def set_up_sources(self):
        """Stock the stand-ins, and have members link diaries and tick services."""
        options, rng = self.options, self.rng
        for service in self.sources.streaming.NAMES:
            self.sources.streaming.offer(rng.sample(self.films, 500), service)
        users = range(1, options.servers * options.members + 1)
        async with self.driver.bot.services.db.write() as sql:
            for user in rng.sample(users, DIARIES):
                await feeds.link(sql, user, f"sample{user}", 0, 0)
                for film in rng.sample(self.films, 10):
                    self.sources.letterboxd.log(f"sample{user}", film.title, film.year, rng.randint(1, 5))
            subscribers = [(user, "GB", '["netflix"]') for user in rng.sample(users, int(SUBSCRIBING * len(users)))]
            await sql.insert("INSERT INTO subscriptions", subscribers)
        await asyncio.gather(*self.driver.bot.services.streaming.fetch_countries())

    async def watch(self):
        process = psutil.Process()
        while True:
            for _ in range(50):
                before = time.perf_counter()
                await asyncio.sleep(0.005)
                self.stalls.append(time.perf_counter() - before - 0.005)
            self.memory.append(process.memory_info().rss / 2**20)

    async def run(self, rate):
        if self.sources:
            await self.set_up_sources()
        async with asyncio.TaskGroup() as tasks:
            renewing = self.keep_refreshing if self.options.full else self.keep_refitting
            background = [tasks.create_task(job()) for job in (self.watch, renewing, self.keep_importing)]
            background += [tasks.create_task(self.keep_reading_sources())] if self.sources else []
            await self.arrivals(rate)
            for task in background:
                task.cancel()
        stored = await self.driver.bot.services.db.read.rows(
            "SELECT user_id, film_id FROM people JOIN ratings ON person_id = id"
        )
        started = time.perf_counter()
        await self.driver.run(1, 1, "recommend")
        afterwards = time.perf_counter() - started
        return {
            **{f"{kind}_p99_ms": percentile_ms(times, 99) for kind, times in sorted(self.latencies.items())},
            "recommend_p50_ms": percentile_ms(self.latencies["recommend"], 50),
            "rate_slowest_ms": percentile_ms(self.latencies["rate"], 100),
            "longest_stall_ms": percentile_ms(self.stalls, 100),
            "peak_rss_mb": round(max(self.memory)),
            "rss_mb_by_fifth": [round(float(part.mean())) for part in np.array_split(np.array(self.memory), 5)],
            "cpu_seconds": round(time.process_time()),
            **{name: getattr(self, name) for name in ("refits", "imports", "refused")},
            "confirmed_and_lost": len(self.confirmed.difference(stored)),
            "recommend_afterwards_ms": round(afterwards * 1000, 1),
            **({"source_requests": dict(self.requests)} if self.sources else {}),
        }


@contextmanager
def running_sources():
    """Stand-ins for the outside services, and the settings that point at them."""
    with Jellyfin().running() as jellyfin, Letterboxd().running() as letterboxd, StreamingApi().running() as streaming:
        settings = {
            "jellyfin_url": jellyfin.url,
            "jellyfin_token": SECRET,
            "library_servers": frozenset(range(1, LIBRARY_SERVERS + 1)),
            "letterboxd": True,
            "letterboxd_url": letterboxd.url,
            "streaming_url": streaming.url,
            "streaming_key": SECRET,
            "streaming_requests": 100_000,
        }
        yield Sources(jellyfin, letterboxd, streaming), settings


async def measure(data, options, sources, settings):
    async with running_bot(data, **settings) as driver:
        # Only their names are kept, or their facts would count as the bot's memory.
        films = [
            Film(film.id, title=film.title, year=film.year, imdb_id=film.imdb_id)
            for film in (await driver.bot.services.catalogs.catalog()).shared.films
            if film.rating_count
        ]
        return await Load(driver, films, options, sources).run(options.rate)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"seconds": 60, "rate": 50, "servers": 2500, "members": 20, "ratings": 20}.items():
        parser.add_argument(f"--{name}", type=int, default=default, help=f"default {default}")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--full", action="store_true", help="87,585 titles, all facts, own films and a refresh")
    parser.add_argument("--sources", action="store_true", help="a media server, streaming and Letterboxd diaries")
    options = parser.parse_args()
    with imported("ml-32m-sample" if options.full else "ml-1m") as data:
        if options.full:
            measured(ROOT / "benchmarks" / "large.py", "add_facts", data=data)
        with multiprocessing.Pool(1) as pool:  # so that its memory isn't counted as the bot's
            pool.apply(populate, (data, options.servers, options.members, options.ratings))
            pool.apply(add_own_films, (data, OWN_FILMS * options.full))
        with running_sources() if options.sources else nullcontext((None, {})) as (sources, settings):
            figures = asyncio.run(measure(data, options, sources, settings))
    report(figures) if options.json else print("\n".join(f"{name:24}{value}" for name, value in figures.items()))


if __name__ == "__main__":
    main()
