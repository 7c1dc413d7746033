"""Imports MovieLens: for all servers with its ratings, or as titles for one. Too slow for the bot's process."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bot.catalog import download, merging
from bot.catalog.film import Film
from bot.catalog.movielens import Edition, read_edition
from bot.catalog.reference import EditionInfo, ReferenceFolder, Source
from bot.errors import UserError
from bot.locks import sole_use
from bot.settings import IMPORT_LOCK, Settings
from bot.storage import meta
from bot.storage.database import Database
from recommender import Ratings, Shelf
from recommender.store import DamagedModel

Progress = Callable[[str, float], None]


@dataclass(frozen=True)
class Outcome:
    name: str
    films: int
    added: int
    ratings: int
    changed: bool
    skipped: int
    problems: list[str]


async def import_for_all(db: Database, settings: Settings, source: str, progress: Progress) -> Outcome:
    """The arrays are written first and the database switches to them last, so dying midway changes nothing."""
    with _workshop(settings) as scratch:
        path = Path(source).expanduser()
        if download.is_edition_name(source) and not path.exists():
            path = await download.download(settings.movielens_url, source, scratch, progress)
        progress("Reading", 0)
        edition = read_edition(path.resolve())
        if edition.ratings is None:
            return _outcome(edition, await merging.add_shared(db, _titles_only(edition)))
        ratings = edition.ratings
        info = EditionInfo(edition.name, edition.fingerprint(), len(ratings.people), len(ratings))
        folder = ReferenceFolder(settings.data, info.version)
        shelf = Shelf.of({film.reference_id or 0: (film.year, film.genres) for film in edition.films})
        fitted = folder.complete(Source(ratings, shelf), progress)
        progress("Saving", 0)
        merged = await merging.add_shared(db, _with_figures(edition.films, ratings), info, reload=fitted)
        folder.remove_others()
        return _outcome(edition, merged)


async def import_for_server(db: Database, guild_id: int, path: Path, progress: Progress) -> Outcome:
    progress("Reading", 0)
    edition = read_edition(path, with_ratings=False)
    progress("Saving", 0)
    return _outcome(edition, await merging.add_own(db, guild_id, _titles_only(edition)))


async def refit(db: Database, settings: Settings, progress: Progress) -> None:
    """Rebuild missing or stale models. If the ratings are damaged too, the edition is forgotten."""
    with _workshop(settings):
        info = EditionInfo(*await meta.get(db.read, "edition"))
        folder = ReferenceFolder(settings.data, info.version)
        try:
            source = folder.source()
        except DamagedModel:
            await merging.forget_edition(db)
            raise UserError(
                f"The stored copy of {info.name} is damaged. Run `movienight import {info.name}`."
            ) from None
        folder.complete(source, progress)
        await merging.add_shared(db, [], reload=True)
        folder.remove_others()


@contextmanager
def _workshop(settings: Settings) -> Iterator[Path]:
    """The sole right to change the reference folder, and an empty folder to download into."""
    scratch = settings.data / "download"
    with sole_use(settings.data / IMPORT_LOCK, "Another MovieLens import is running. Try again when it has finished."):
        scratch.mkdir(exist_ok=True)
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _titles_only(edition: Edition) -> list[Film]:
    return [film._replace(reference_id=None) for film in edition.films]


def _with_figures(films: list[Film], ratings: Ratings) -> list[Film]:
    columns = ratings.columns([film.reference_id or 0 for film in films]).tolist()
    counts, means = ratings.film_counts.tolist(), ratings.film_means.tolist()
    return [
        film._replace(rating_count=counts[column], rating_mean=means[column]) if column >= 0 else film
        for film, column in zip(films, columns, strict=True)
    ]


def _outcome(edition: Edition, merged: merging.Merged) -> Outcome:
    ratings, report = len(edition.ratings or ()), edition.report
    return Outcome(
        edition.name, len(edition.films), merged.added, ratings, merged.changed, report.skipped, report.examples
    )
