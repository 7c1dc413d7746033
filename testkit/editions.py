"""A small sample edition in MovieLens's layout: made-up people, half of whom love science fiction and half romance."""

import asyncio
import csv
import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from bot.core.settings import Settings
from bot.services.catalog import editions, shared_films
from bot.storage.database import open_database

SPACE = [
    "Matrix, The (1999)", "Inception (2010)", "Alien (1979)", "Aliens (1986)", "Blade Runner (1982)", "Dune (1984)",
    "Dune (2000)", "Ghostbusters (a.k.a. Ghost Busters) (1984)", "Ghostbusters (2016)", "Batman Returns (1992)",
    "Batman (1989)", "Rocky (1976)", "Rocky IV (1985)", "Moon (2009)", "Solaris (Solyaris) (1972)", "Tron (1982)",
]  # fmt: skip
HEARTS = [
    "Titanic (1997)", "Amelie (Fabuleux destin d'Amélie Poulain, Le) (2001)", "Notting Hill (1999)", "Ghost (1990)",
    "Before Sunrise (1995)", "Pretty Woman (1990)", "Casablanca (1942)", "Her (2013)", "Once (2006)", "Carol (2015)",
    "Moonstruck (1987)", "Emma (1996)", "Chocolat (2000)", "Sabrina (1954)", "Roxanne (1987)", "Splash (1984)",
]  # fmt: skip
FILMS = [(100 + n, title, "Sci-Fi" if title in SPACE else "Romance") for n, title in enumerate(SPACE + HEARTS)]


def ratings(people=120):
    rng = np.random.default_rng(0)
    quality = {film_id: rng.normal(2.3, 0.25) for film_id, *_ in FILMS}
    for person in range(1, people + 1):
        for film_id, title, _ in FILMS:
            liked = (title in SPACE) == (person % 2 == 0)
            if rng.random() < (0.7 if liked else 0.35) * (0.3 if title == "Ghostbusters (2016)" else 1):
                yield (
                    person,
                    film_id,
                    float(np.clip(round(2 * rng.normal(quality[film_id] + 2 * liked, 0.5)) / 2, 0.5, 5)),
                    0,
                )


def as_csv(header, rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows([header, *rows])
    return text.getvalue().encode()


def files():
    return {
        "movies.csv": as_csv(["movieId", "title", "genres"], FILMS),
        "ratings.csv": as_csv(["userId", "movieId", "rating", "timestamp"], ratings()),
        "links.csv": as_csv(["movieId", "imdbId", "tmdbId"], [(n, f"{98664 + n:07}", n + 7000) for n, *_ in FILMS]),
    }


def zipped(contents):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return data.getvalue()


def write(folder, contents=None):
    path = folder / "ml-sample.zip"
    path.write_bytes(zipped({f"ml-sample/{name}": data for name, data in (contents or files()).items()}))
    return path


def prepare(data, source):
    async def run():
        settings = Settings(data=data)
        async with open_database(settings.database) as db:
            await shared_films.prepare(db, data)
            if source:
                await editions.import_for_all(db, settings, str(source), lambda *_: None)

    with ThreadPoolExecutor() as thread:  # the caller may already be inside an event loop
        thread.submit(asyncio.run, run()).result()
