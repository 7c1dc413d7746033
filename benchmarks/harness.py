"""What the benchmarks share: the data, timers, and the real bot with nothing but Discord's network taken away."""

import itertools
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import discord
import numpy as np
import psutil

from bot.app import create_bot
from bot.cli.serve import tune_process
from bot.core.settings import Settings
from bot.files import sheets
from bot.sources.movielens.edition import read_edition

ROOT = Path(__file__).parent.parent
_MESSAGE_IDS = itertools.count(1)


def edition_path(name):
    """An unzipped edition: in the folder MOVIELENS_DATA, or where MOVIELENS points."""
    for path in (Path(os.environ.get("MOVIELENS_DATA", "."), name), Path(os.environ.get("MOVIELENS", "."))):
        if path.name == name and path.is_dir():
            return path.resolve()
    sys.exit(f"Set MOVIELENS_DATA to a folder that holds {name}, unzipped.")


def percentile_ms(seconds, percent):
    return round(float(np.percentile(seconds, percent)) * 1000, 1)


def report(figures):
    print(json.dumps(figures, indent=2))


@contextmanager
def stopwatch(times):
    started = time.perf_counter()
    yield
    times.append(time.perf_counter() - started)


def measured(*arguments, data, checkout=None):
    """Run Python with these arguments, on this code or another checkout's. Returns its seconds and peak megabytes."""
    started, peak = time.perf_counter(), 0
    environment = os.environ | {"MOVIENIGHT_DATA": str(data), "MOVIELENS": "none"}
    command = [sys.executable, *map(str, arguments)]
    if checkout:
        environment["PYTHONPATH"] = str(checkout)
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen(command, env=environment, cwd=checkout, stdout=output, stderr=output)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.01)
        if process.returncode:
            output.seek(0)
            raise subprocess.CalledProcessError(process.returncode, arguments, output.read())
    return round(time.perf_counter() - started, 2), round(peak / 2**20)


def figures_of(checkout, script, *arguments):
    """Run a benchmark on a checkout's code and harness, and return what it reports. A bare name is that checkout's."""
    checkout = Path(checkout).resolve()
    command = [sys.executable, "-P", checkout / "benchmarks" / script, *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(checkout), str(checkout / "benchmarks")])}
    return json.loads(subprocess.run(command, env=environment, cwd=checkout, check=True, stdout=subprocess.PIPE).stdout)


def beside(peer, script, *arguments, rounds=1):
    """Run a benchmark here and in another checkout, in turn."""
    runs = {"this": [], "peer": []}
    for _ in range(rounds):
        runs["peer"].append(figures_of(peer, script, *arguments))
        runs["this"].append(figures_of(ROOT, script, *arguments))
    return runs


@contextmanager
def imported(name):
    """A new data folder with this edition in it."""
    with tempfile.TemporaryDirectory() as folder:
        measured("-m", "bot", "import", edition_path(name), data=folder)
        yield Path(folder)


def populate(data, servers, members, ratings_each, seed=0):
    """Servers 1, 2… and users 1, 2… across them, each with a random part of a real ml-1m person's ratings."""
    rng, reference = np.random.default_rng(seed), read_edition(edition_path("ml-1m")).ratings
    histories = [reference.history(p) for p in reference.people[np.diff(reference.matrix.indptr) >= ratings_each]]
    now = int(time.time())
    with closing(sqlite3.connect(data / "movienight.db")) as db, db:
        ours = dict(db.execute("SELECT reference_id, id FROM films"))
        for guild_id in range(1, servers + 1):
            db.execute("INSERT INTO guilds (id) VALUES (?)", (guild_id,))
            for user_id in range((guild_id - 1) * members + 1, guild_id * members + 1):
                person_id = db.execute(
                    "INSERT INTO people (guild_id, user_id, name, active_at) VALUES (?, ?, ?, ?)",
                    (guild_id, user_id, f"member{user_id}", now),
                ).lastrowid
                history = histories[rng.integers(len(histories))]
                kept = rng.choice(len(history), ratings_each, replace=False)
                given = zip(history.films[kept].tolist(), history.stars[kept].tolist(), strict=True)
                db.executemany(
                    "INSERT INTO ratings (person_id, film_id, stars, rated_at, source) VALUES (?, ?, ?, ?, 'discord')",
                    ((person_id, ours[film], stars, now) for film, stars in given if film in ours),
                )


def add_own_films(data, each):
    """Give every server some films of its own, which its first member has rated."""
    with closing(sqlite3.connect(data / "movienight.db")) as db, db:
        for guild_id, person_id in db.execute("SELECT guild_id, min(id) FROM people GROUP BY 1").fetchall():
            for number in range(each):
                film_id = db.execute(
                    """INSERT INTO films (guild_id, title, year, genres, aliases, rating_count, origin, added_by)
                    VALUES (?, ?, 2025, 'Drama', '', 0, 'upload', ?)""",
                    (guild_id, f"Sample reel {guild_id} {number}", person_id),
                ).lastrowid
                db.execute(
                    "INSERT INTO ratings (person_id, film_id, stars, source) VALUES (?, ?, 4, 'discord')",
                    (person_id, film_id),
                )


def letterboxd_csv(films, rows, rng):
    """A tenth of its films are in no catalog."""
    films = [film for film in films if film.year]
    chosen = (rng.sample(films, len(films)) * (rows // len(films) + 1))[:rows]
    named = [
        (f.title, f.year + 2 * (n // len(films))) if n % 10 else (f"Sample film {n}", 2025)
        for n, f in enumerate(chosen)
    ]
    listed = (("2025-01-05", title, year, "", rng.randint(1, 10) / 2) for title, year in named)
    return sheets.to_csv(("Date", "Name", "Year", "Letterboxd URI", "Rating"), listed)


def attachment(data, name="ratings.csv"):
    async def read():
        return data

    return SimpleNamespace(filename=name, size=len(data), read=read)


class Interaction:
    """Stands in for Discord's. The answer is turned into JSON, as for sending, and kept."""

    message = None
    permissions = discord.Permissions(manage_guild=True)

    def __init__(self, bot, guild_id, user_id, data=None):
        self.client, self.guild_id, self.channel_id, self.data = bot, guild_id, guild_id, data
        self.user = SimpleNamespace(id=user_id, display_name=f"member{user_id}", roles=[])
        self.response = self.followup = self
        self.guild, self.answer, self.controls, self._done = None, "", {}, False
        self.id, self.channel, self.view, self.form = next(_MESSAGE_IDS), None, None, None
        self.app_permissions = discord.Permissions.all()
        here = SimpleNamespace(id=guild_id)
        self._sent = SimpleNamespace(id=self.id, message_id=self.id, channel=here, edit=self.send)

    def is_expired(self):
        return False

    async def original_response(self):
        return self._sent

    async def send_modal(self, form):
        self._done, self.form = True, form.to_dict()
        self.answer = json.dumps(self.form, ensure_ascii=False)

    def as_message(self):
        """Its answer, as a later press on it has it."""
        parts = [discord.components._component_factory(part) for part in self.view.to_components()]
        return SimpleNamespace(id=self.id, components=parts, flags=discord.MessageFlags(ephemeral=self._is_private))

    def is_done(self):
        return self._done

    async def defer(self, **_):
        self._done = True
        return self._sent

    async def send(self, view=None, ephemeral=True, **_):
        self.view, self._is_private = view, ephemeral
        self._done, self.answer = True, json.dumps(view.to_components() if view else [], ensure_ascii=False)
        items = view.walk_children() if view else ()
        self.controls = {_name(item): item.custom_id for item in items if getattr(item, "custom_id", None)}
        return self._sent

    send_message = edit_message = edit_original_response = send


def _name(control):
    return control.label if isinstance(control, discord.ui.Button) else control.placeholder


class Driver:
    def __init__(self, bot):
        self.bot = bot
        self._commands = {command.qualified_name: command for command in bot.tree.walk_commands()}

    async def run(self, guild_id, user_id, name, **options):
        command, interaction = self._commands[name], Interaction(self.bot, guild_id, user_id)
        await command.callback(command.binding, interaction, **options)
        return _checked(interaction)

    async def press(self, guild_id, user_id, custom_id, message=None, **data):
        interaction = Interaction(self.bot, guild_id, user_id, {"custom_id": custom_id, **data})
        interaction.message = message
        await self.bot.router.on_control(interaction)
        if message and interaction.is_done() and not interaction.answer:
            return interaction  # the public message is its answer
        return _checked(interaction)


def _checked(interaction):
    if not interaction.answer or "something went wrong" in interaction.answer:
        raise RuntimeError(f"The bot failed: {interaction.answer}")
    return interaction


async def _empty_history(*_, **__):
    return []


async def _posted(channel_id, *_, **__):
    author = {"id": 1, "username": "bot", "discriminator": "0", "avatar": None}
    return {"id": next(_MESSAGE_IDS), "channel_id": channel_id, "type": 0, "content": "", "author": author}


@asynccontextmanager
async def running_bot(data, **settings):
    tune_process()
    bot = create_bot(Settings(data=data, movielens="none", wikidata=False, **{"letterboxd": False, **settings}))
    bot.http.logs_from = _empty_history
    bot.http.send_message = bot.http.edit_message = bot.http.delete_message = _posted
    try:
        await bot._async_setup_hook()
        await bot.prepare()
        yield Driver(bot)
    finally:
        await bot.release()
