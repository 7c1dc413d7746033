"""The starter catalog: well-known films that ship in the package. It is model-written."""

import csv
import hashlib
from importlib.resources import files

from bot.catalog import merging
from bot.catalog.film import Film
from bot.storage import meta
from bot.storage.database import Database
from recommender.shelf import Renown


def starter_films() -> list[Film]:
    lines = files("bot.catalog").joinpath("starter.csv").read_text("utf-8").splitlines()
    return [
        Film(
            title=row["title"],
            year=int(row["year"]),
            genres=tuple(sorted(row["genres"].split())),
            runtime_minutes=int(row["runtime"]),
            director=row["director"],
            aliases=(row["also"],) if row["also"] else (),
            renown=Renown.EVERYWHERE if row["everywhere"] else Renown.ACCLAIMED,
        )
        for row in csv.DictReader(lines, delimiter="|")
    ]


async def install(db: Database) -> None:
    """Merge the starter films into the catalog, once for each version of the list."""
    starters = starter_films()
    version = hashlib.sha256(repr(starters).encode()).hexdigest()
    if await meta.get(db.read, "starter") != version:
        await merging.add_shared(db, starters)
        async with db.write() as sql:
            await meta.put(sql, "starter", version)
