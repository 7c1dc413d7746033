"""Importing and serving synthetic data the size of ml-32m. It says nothing about accuracy.

    python benchmarks/large.py [PEER]

PEER is a checkout of an earlier commit, which imports the same data and starts the demo in the same run.
"""

import asyncio
import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import edition_path, measured, report, running_bot

from bot.catalog import themes
from bot.catalog.provider import CatalogProvider
from bot.core.film import Film
from bot.core.settings import Settings
from bot.picks.query import METHODS
from bot.services.catalog import shared_films
from bot.sources.movielens.edition import read_edition
from bot.storage import refresh
from bot.storage.database import open_database

PEOPLE, FILMS, RATINGS = 200_948, 84_432, 32_000_204
TAGS, REFRESHED = 2_000_000, 26_000


def write_edition(folder):
    """ml-32m's real titles, with long-tailed made-up ratings of low rank."""
    rng = np.random.default_rng(0)
    for name in ("movies.csv", "links.csv"):
        (folder / name).write_bytes((edition_path("ml-32m-sample") / name).read_bytes())
    ids = np.array([film.reference_id for film in read_edition(folder).films][:FILMS])
    popularity = np.cumsum(1 / (np.arange(FILMS) + 400) ** 2)
    lengths = rng.lognormal(0, 1.2, PEOPLE)
    lengths = (20 + lengths * (RATINGS - 20 * PEOPLE) / lengths.sum()).round().astype(int).clip(max=30_000)
    factors, written = rng.normal(0, 0.45, (FILMS, 8)), 0
    with (folder / "ratings.csv").open("w") as file:
        file.write("userId,movieId,rating,timestamp\n")
        for person, length in enumerate(lengths):
            films = {person % FILMS}
            while len(films) < length:
                films.update(np.searchsorted(popularity, rng.random(length - len(films)) * popularity[-1]).tolist())
            films = sorted(films)
            last_active = rng.integers(820_000_000, 1_697_000_000)
            stars = (2 * rng.normal(3.5 + factors[films] @ rng.normal(0, 0.45, 8), 0.8)).round().clip(1, 10) / 2
            file.writelines(
                f"{person + 1},{f},{s},{last_active}\n"
                for f, s in zip(ids[films].tolist(), stars.tolist(), strict=True)
            )
            written += len(films)
    tags = [*themes.vocabulary(), *(f"private note {n}" for n in range(500))]
    tagged = ids[np.searchsorted(popularity, rng.random(TAGS) * popularity[-1])]
    with (folder / "tags.csv").open("w") as file:
        file.write("userId,movieId,tag,timestamp\n")
        file.writelines(
            f"{n // 100},{film},{tags[hash((film, n % 23)) % len(tags)]},0\n" for n, film in enumerate(tagged.tolist())
        )
    return written


async def add_facts():
    """Give as many films as a refresh does made-up facts, by the refresh's own merge."""
    settings = Settings.from_environment()
    async with open_database(settings.database) as db:
        listed = [film for film in (await CatalogProvider(db, settings.data).catalog()).shared.films if film.imdb_id]
        found = {
            n: Film(
                title=film.title, year=film.year, genres=film.genres, imdb_id=film.imdb_id, article=film.label,
                aliases=(f"Sample title {n}",), runtime_minutes=100, language="French", themes=("heist", "witty"),
                directors=(f"Sample director {n // 3}",), fame=2,
                leads=tuple(f"Sample actor {(n * step) % 15000}" for step in (1, 7, 13)),
                translations=tuple(f"{film.title} {language} {n}" for language in ("es", "pt", "fr", "de")),
                tags=tuple(f"sample subject {(n * step) % 9000}" for step in (1, 3, 11)), countries=("France",),
                studios=(f"Sample studio {n % 4000}",), composers=(f"Sample composer {n % 6000}",),
            )
            for n, film in enumerate(listed[:REFRESHED], 1)
        }  # fmt: skip
        async with db.write() as sql:
            await refresh.enqueue(sql, dict.fromkeys(found, 10), is_new=False)
            await refresh.save_fetched(sql, list(found), found)
        del listed, found
        await shared_films.add_refreshed(db, settings.data)


async def restart():
    async with running_bot(Settings.from_environment().data) as driver:
        await driver.run(1, 1, "recommend")


async def serve():
    wishes = Path(__file__).with_name("wishes.txt").read_text("utf-8").splitlines()
    async with running_bot(Settings.from_environment().data) as driver:
        for user, movie in enumerate(
            ("Toy Story 1995", "Heat 1995", "Casino 1995", "Fargo 1996", "Inception 2010") * 4
        ):
            await driver.run(1, user % 3 + 1, "rate", movie=movie, stars=user % 5 + 1)
            for command in ("similar", "predict"):
                await driver.run(1, 1, command, movie=movie)
            for wish in wishes[user * 5 : user * 5 + 5]:
                await driver.run(1, 2, "recommend", theme=wish)
            for method in METHODS:
                await driver.run(1, 1, "recommend", who="group" if user % 2 else "me", method=method)


def main(peer):
    with tempfile.TemporaryDirectory() as scratch:
        edition, data = Path(scratch, "edition"), Path(scratch, "data")
        edition.mkdir()
        figures = {"ratings": write_edition(edition), "units": "seconds and peak MB"}
        for name, checkout in {"": None, **({"the peer's ": peer} if peer else {})}.items():
            folder = Path(scratch, "peer") if checkout else data
            figures[f"{name}import"] = measured("-m", "bot", "import", edition, data=folder, checkout=checkout)
            demo = Path(scratch, f"{name}demo")
            figures[f"{name}first demo"] = measured("-m", "bot", "demo", "--no-serve", data=demo, checkout=checkout)
        for step in STEPS:
            figures[step] = measured(Path(__file__).resolve(), step, data=data)
        report(figures)


STEPS = {"add_facts": add_facts, "restart": restart, "serve": serve}

if __name__ == "__main__":
    argument = sys.argv[1] if sys.argv[1:] else None
    asyncio.run(STEPS[argument]()) if argument in STEPS else main(argument)
