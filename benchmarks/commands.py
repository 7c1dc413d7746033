"""Times every command, main button, form and autocomplete, in a usual server and in one ten times its size.

    python benchmarks/commands.py [PEER]

It runs on 87,585 titles with all facts. PEER is a checkout of another commit, which is timed in the same run on
whatever it has of these; its dependencies must be installed.

Inputs are drawn at random. Before each round someone rates a film, so no cache is fresh.
Figures are medians in milliseconds: CPU until the bot is idle again, and the clock until the member has an answer.
"""

import argparse
import asyncio
import random
import resource
import shutil
import sqlite3
import statistics
import subprocess
import time
from collections import defaultdict
from contextlib import asynccontextmanager, closing, nullcontext, suppress
from pathlib import Path
from types import SimpleNamespace

import harness
from harness import Interaction, attachment, figures_of, imported, letterboxd_csv, measured, report, running_bot

ROUNDS = 15
MEMBERS, RATINGS_EACH, QUEUED, NIGHTS = 20, 50, 20, 25  # in a usual server
SIZES = {"usual": 1, "ten times": 10}
OWN_FILMS = 100_000
THEMES = ("heist", "slow french drama", "90s comedy", "space, not scary", "like Heat but funnier", "courtroom")
TERMINAL = (
    ("--version",),
    ("search", "blade runer"),
    ("similar", "Heat 1995"),
    ("predict", "1", "Heat 1995"),
    ("recommend", "1"),
    ("backup",),
    ("restore",),
    ("leave",),
    ("doctor", "--offline"),
    ("demo", "--no-serve"),
    ("import", harness.edition_path("ml-32m-sample")),  # which is there already
)


class Session:
    """One server's members, using the bot."""

    def __init__(self, driver, films, members, is_peer):
        self.driver, self.films, self.members, self.is_peer = driver, films, members, is_peer
        self.rng, self.user = random.Random(members), 1
        self.cpu, self.clock = defaultdict(list), defaultdict(list)

    def film(self):
        return f"film:{self.rng.choice(self.films).id}"

    def typed(self):
        return self.rng.choice(self.films).label

    def other(self):
        user_id = self.user % self.members + 1
        return SimpleNamespace(id=user_id, display_name=f"member{user_id}", bot=False)

    async def timed(self, label, action):
        cpu, clock = time.process_time(), time.perf_counter()
        answer = await action
        self.clock[label].append(time.perf_counter() - clock)
        while not self.is_peer and self.driver.bot.scheduler._under_way:
            await asyncio.sleep(0.001)
        self.cpu[label].append(time.process_time() - cpu)
        return answer

    async def run(self, name, label="", **options):
        return await self.timed(f"/{name} {label}".strip(), self.driver.run(1, self.user, name, **options))

    async def tap(self, shown, control, label=None, **data):
        custom_id = next(value for name, value in shown.controls.items() if name and name.startswith(control))
        data |= {} if self.is_peer else {"message": shown.as_message()}
        return await self.timed(label or control, self.driver.press(1, self.user, custom_id, **data))

    async def press(self, label, custom_id):
        return await self.timed(label, self.driver.press(1, self.user, custom_id))

    async def submit(self, opened, label):
        """Send a form with its first two boxes ticked."""
        parts = [row["component"] for row in opened.form["components"] if "component" in row]
        rows = [{"component": part | {"values": [each["value"] for each in part["options"][:2]]}} for part in parts[:1]]
        return await self.timed(label, self.driver.press(1, self.user, opened.form["custom_id"], components=rows))

    async def complete(self, name, option, typed):
        command = self.driver._commands[name]
        callback = command._params[option].autocomplete
        owner = [command.binding] if getattr(callback, "pass_command_binding", False) else []
        await self.timed(f"typing {name} {option}", callback(*owner, Interaction(self.driver.bot, 1, self.user), typed))

    async def fill(self, scale):
        await self.driver.run(1, 1, "settings", timezone="London")
        for _ in range(QUEUED * scale):
            await self.driver.run(1, self.rng.randint(1, self.members), "suggest", movie=self.film())

    async def round(self):
        self.user = self.user % self.members + 1  # in turn, which keeps each clear of the rate limit
        for part in (rating, own_list, group, exploring, figures, typing, own_data, night, date_poll):
            await self.driver.run(1, self.user, "rate", movie=self.film(), stars=self.rng.randint(1, 5))
            with suppress(Exception) if self.is_peer else nullcontext():  # the peer lacks some of each part
                await part(self)

    def medians(self):
        return {
            label: [round(1000 * statistics.median(times[label]), 1) for times in (self.cpu, self.clock)]
            for label in self.cpu
        }


async def rating(s):
    movie = s.typed()
    await s.run("rate", movie=movie, stars=4)
    await s.run("unrate", movie=movie)
    await s.run("ratings")
    await s.run("watchlist", add=s.film())
    await s.run("suggest", movie=s.film())
    await s.run("queue")
    await s.run("quiz")


async def own_list(s):
    listed = await s.run("recommend")
    await s.tap(listed, "More")
    for method in ("baseline", "neighbors", "svd"):
        await s.run("recommend", method, method=method)
    await s.run("recommend", "like", like=s.film())
    card = await s.tap(listed, "Open a film", values=[s.film()[5:]])
    await s.tap(card, "Seen it", "Seen it, from a list")
    await s.submit(await s.tap(listed, "Seen any?"), "Seen any?, sent")
    await s.run("recommend", "theme", theme=s.rng.choice(THEMES))


async def group(s):
    await s.run("recommend", "each", who="each")
    await s.tap(await s.run("recommend", "group", who="group"), "Something else")


async def exploring(s):
    await s.run("similar", movie=s.typed())
    await s.run("predict", movie=s.typed())
    await s.run("taste", member=s.other())
    await s.tap(await s.run("movie", movie=s.film()), "4★", "Stars on a card")


async def figures(s):
    await s.run("stats")
    await s.run("recap")
    await s.run("night history")
    await s.run("night turns")
    await s.run("catalog status")


async def typing(s):
    start = s.typed()[: s.rng.randint(1, 14)]
    await s.complete("rate", "movie", start)
    await s.complete("movie", "movie", start)
    await s.complete("unrate", "movie", start[:2])
    await s.complete("watchlist", "remove", start[:2])
    await s.complete("settings", "timezone", s.rng.choice(("lon", "new y", "syd", "s")))
    await s.complete("recommend", "theme", s.rng.choice(THEMES)[: s.rng.randint(2, 9)])


async def own_data(s):
    for name in ("help", "privacy", "forget", "settings", "export"):
        await s.run(name)
    preview = await s.run("import", "of 200 rows", file=attachment(letterboxd_csv(s.films[:5000], 200, s.rng)))
    await s.tap(await s.tap(preview, "Import"), "Undo", "Undo an import")
    titles = "".join(f"{n},Sample Reel {s.rng.random()} (2024),Drama\n" for n in range(900_000, 900_020))
    await s.run(
        "catalog import", "of 20 films", file=attachment(f"movieId,title,genres\n{titles}".encode(), "movies.csv")
    )
    await s.run("preferences")


async def night(s):
    """A night for half of the server."""
    if s.is_peer:
        return
    lobby = await s.run("night start")
    night_id = lobby.controls["Going"].split(":")[1]
    for user in s.rng.sample(range(1, s.members + 1), s.members // 2):
        await s.driver.press(1, user, lobby.controls["Going"])
    await s.tap(lobby, "Going")
    await s.submit(await s.tap(lobby, "Seen any?", "A night's Seen any?"), "A night's Seen any?, sent")
    await s.tap(lobby, "Open the vote")
    await s.run("night show")
    await s.submit(await s.press("Vote", f"night_picker:{night_id}"), "Vote, sent")
    await s.tap(lobby, "Host tools")
    for label, action in (("Close the vote", "close"), ("Start film", "start"), ("Film's over", "end")):
        await s.press(label, f"night_{action}:{night_id}")
    await s.press("Stars on a night", f"night_rate:{night_id}:4")
    await s.press("Reveal now", f"night_reveal:{night_id}")
    await s.run("night log", movie=s.film(), when="yesterday")


async def date_poll(s):
    if s.is_peer:
        return
    poll = await s.run("night schedule", "of a poll", when="next weekend")
    await s.submit(await s.tap(poll, "Tick my times"), "Tick my times, sent")
    await s.driver.press(1, s.user, poll.controls["Host tools"].replace("tools", "cancel") + ":1")
    await s.run("night schedule", when="in 3 days")
    await s.run("night move", when="in 4 days")
    await s.tap(await s.run("night cancel"), "Cancel the night")


@asynccontextmanager
async def serving(data):
    async with running_bot(data) as driver:
        services = driver.bot.services
        catalogs = getattr(services, "catalogs", None) or services.library  # as a peer may call it
        shared = (await catalogs.catalog()).shared
        yield driver, sorted(shared.films, key=lambda film: -film.rating_count)[:20_000]


def add_past_nights(data, count, members):
    """Give the first server a weekly diary, with four scores a night. It suits any version's tables."""
    rng = random.Random(0)

    def insert(table, **values):
        required = db.execute("SELECT name FROM pragma_table_info(?) WHERE [notnull] AND dflt_value IS NULL", (table,))
        row = {name: 0 for (name,) in required} | values
        return db.execute(
            f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", [*row.values()]
        )

    with closing(sqlite3.connect(data / "movienight.db")) as db, db:
        films = db.execute("SELECT id FROM films ORDER BY rating_count DESC LIMIT 3000").fetchall()
        for week, (film_id,) in enumerate(rng.sample(films, count), 1):
            starts_at = int(time.time()) - week * 7 * 86400
            night = insert(
                "nights", guild_id=1, starts_at=starts_at, phase="revealed", outcome="logged", film_id=film_id
            )
            for person_id in rng.sample(range(1, members + 1), 4):
                insert("seats", night_id=night.lastrowid, person_id=person_id, going=1, stars=rng.randint(2, 5))


async def in_a_server(data, scale, is_peer):
    harness.populate(data, servers=1, members=MEMBERS * scale, ratings_each=RATINGS_EACH)
    add_past_nights(data, NIGHTS * scale, MEMBERS * scale)
    async with serving(data) as (driver, films):
        session = Session(driver, films, MEMBERS * scale, is_peer)
        await session.fill(scale)
        for _ in range(ROUNDS):
            await session.round()
    return session.medians()


async def between_large_catalogs(data):
    """Time `/rate` in two servers with many films of their own, in turn, and in a third with none."""
    harness.populate(data, servers=2, members=MEMBERS, ratings_each=RATINGS_EACH)
    harness.add_own_films(data, OWN_FILMS)
    async with serving(data) as (driver, films):
        session = Session(driver, films, MEMBERS, is_peer=False)
        for _ in range(ROUNDS):
            for guild_id in (1, 2, 3):
                label = "/rate" if guild_id == 3 else f"/rate among {OWN_FILMS:,} own films"
                await session.timed(label, driver.run(guild_id, 10**6, "rate", movie=session.typed(), stars=4))
    return session.medians()


def in_a_terminal(data, is_peer):
    times = {}
    for arguments in TERMINAL:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        clock = time.perf_counter()
        try:
            measured("-m", "bot", *arguments, data=data)
        except subprocess.CalledProcessError:
            if is_peer and arguments[0] == "demo":  # which needs the peer's own version of simcord
                continue
            if arguments[0] != "doctor":  # which rightly finds that there is no token
                raise
        seconds = time.perf_counter() - clock
        cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        times[f"movienight {arguments[0]}"] = [round(1000 * cpu), round(1000 * seconds)]
    return times


def measure(is_peer):
    if not is_peer:
        from bot.background import edit_limits

        edit_limits.EDITS_AT_ONCE = edit_limits.OLD_EDITS = 10**6  # Discord's pace is no work of the bot's
    with imported("ml-32m-sample") as empty:
        measured(harness.ROOT / "benchmarks" / "large.py", "add_facts", data=empty)
        found = {size: asyncio.run(in_a_server(copy_of(empty, size), scale, is_peer)) for size, scale in SIZES.items()}
        found["large catalogs"] = asyncio.run(between_large_catalogs(copy_of(empty, "own")))
        return found | {"terminal": in_a_terminal(copy_of(empty, "terminal"), is_peer)}


def copy_of(data, name):
    return shutil.copytree(data, data / "copies" / name, ignore=shutil.ignore_patterns("copies"))


def print_table(ours, theirs):
    print(f"{'':48}{'CPU':>9}{'clock':>9}{'peer CPU':>10}{'ratio':>7}")
    for group, times in ours.items():
        print(f"\n{group}")
        for label, (cpu, clock) in sorted(times.items(), key=lambda item: -item[1][0]):
            peer, _ = theirs.get(group, {}).get(label, (None, None))
            beside = f"{peer:10.1f}{cpu / peer:7.2f}" if peer else ""
            print(f"  {label:46}{cpu:9.1f}{clock:9.1f}{beside}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("peer", nargs="?", type=Path)
    parser.add_argument("--as-peer", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.as_peer:
        report(measure(is_peer=True))
    else:
        theirs = figures_of(options.peer, Path(__file__).resolve(), "--as-peer") if options.peer else {}
        print_table(measure(is_peer=False), theirs)
