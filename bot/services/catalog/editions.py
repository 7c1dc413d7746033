"""Importing MovieLens: for all servers with its ratings, or as titles for one. Too slow for the bot's process."""

import errno
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from bot.catalog import merging
from bot.catalog.duplicates import DuplicateFinder
from bot.core.edition import EditionInfo
from bot.core.errors import UserError
from bot.core.facts import Origin
from bot.core.film import Film
from bot.core.settings import IMPORT_LOCK, Settings
from bot.runtime.locks import file_lock
from bot.runtime.progress import Progress
from bot.services.catalog import shared_films, training
from bot.services.catalog.shared_films import MergeResult
from bot.services.worker import JobContext
from bot.sources.movielens import download
from bot.sources.movielens.edition import Edition, read_edition
from bot.storage import backups, database_files, films, meta
from bot.storage.database import Database, StorageError
from bot.storage.reference import ReferenceFolder, TrainingData
from recommender.store import DamagedModel

NO_MEMORY = "The machine ran out of memory. ml-32m needs about 800 MB free: add swap, or set MOVIELENS=ml-latest-small."
NO_DISK = "The disk is full. ml-32m needs about 600 MB free: make room, or set MOVIELENS=ml-latest-small."


@dataclass(frozen=True)
class EditionReport:
    """What an import read, and what it changed."""

    name: str
    films: int
    added: int
    ratings: int
    changed: bool
    skipped: int
    problems: list[str]  # the first few skipped rows, and then the odd ones


async def import_for_all(db: Database, settings: Settings, source: str, progress: Progress) -> EditionReport:
    """Import an edition by name or path.

    The arrays are written first and the database switches to them last, so dying midway changes nothing.
    A download is kept until then, so a failed fit doesn't repeat it.
    """
    downloads = settings.data / "download"
    with _import_lock(settings):
        path = Path(source).expanduser()
        if download.is_edition_name(source) and not path.exists():
            downloads.mkdir(exist_ok=True)
            path = await download.download(settings.movielens_url, source, downloads, progress)
        progress("Reading", 0)
        try:
            edition = read_edition(path.resolve())
        except UserError:
            if path.parent == downloads:
                path.unlink()  # it arrived damaged
            raise
        if edition.ratings is None:
            merged = await shared_films.add(db, settings.data, _titles_only(edition), Origin.MOVIELENS)
        else:
            merged = await _switch_to(db, settings, edition, progress)
            shutil.rmtree(downloads, ignore_errors=True)
        return _report(edition, merged)


async def import_for_server(context: JobContext, guild_id: int, path: Path) -> EditionReport:
    """Give one server the titles of an edition that it doesn't have yet. A job for the worker."""
    edition = read_edition(path, with_ratings=False)
    incoming = _titles_only(edition)
    while True:
        revisions = await films.revisions(context.db.read, guild_id)
        catalog = await context.catalogs.catalog(guild_id)
        own = [film for film in catalog.own if film.id not in catalog.private]
        known = DuplicateFinder([*catalog.shared.films, *own])
        duplicates = known.of(incoming)
        adopted = [duplicate.id for duplicate in duplicates.values() if duplicate.guild_id]
        unknown = merging.certainly_new(incoming, known, duplicates)
        # A hidden member's film counts as new, so that the report tells nothing of it.
        private = {film.label: film.id for film in catalog.own if film.id in catalog.private}
        new = []
        for film in unknown:
            if film.label in private:
                adopted.append(private.pop(film.label))
            else:
                new.append(film._replace(guild_id=guild_id))
        merging.check_own_film_limit(len(catalog.own) + len(new))
        async with context.db.write() as sql:
            if await films.revisions(sql, guild_id) == revisions:
                await films.make_server_owned(sql, adopted)
                await films.add(sql, new, Origin.UPLOAD)
                return _report(edition, MergeResult(added=len(unknown), changed=bool(unknown)))


async def refit(db: Database, settings: Settings, progress: Progress) -> None:
    """Rebuild missing or stale models. If the ratings are damaged too, the edition is forgotten."""
    with _import_lock(settings):
        info = await meta.edition(db.read)
        if info is None:
            return
        folder = ReferenceFolder(settings.data, info.version)
        try:
            data = folder.training_data()
        except DamagedModel:
            await shared_films.forget_edition(db, settings.data)
            raise UserError(
                f"The stored copy of {info.name} is missing or damaged. Run `movienight import {info.name}`."
            ) from None
        training.write_missing(folder, data, progress)
        await shared_films.publish(db, settings.data)
        folder.remove_others(backups.editions(settings.database))


def remove_unused(settings: Settings) -> None:
    """Delete the editions that neither the database nor a backup uses, unless one is being imported."""
    with suppress(UserError), _import_lock(settings):
        if version := database_files.edition_version(settings.database):
            ReferenceFolder(settings.data, version).remove_others(backups.editions(settings.database))


@contextmanager
def shortages_explained(no_memory: str = NO_MEMORY, no_disk: str = NO_DISK) -> Iterator[None]:
    """Turn running out of memory or disk into a message that names the way round."""
    try:
        yield
    except MemoryError:
        raise UserError(no_memory) from None
    except (OSError, StorageError) as error:
        if getattr(error, "errno", None) == errno.ENOSPC or getattr(error, "sqlite_errorname", "") == "SQLITE_FULL":
            raise UserError(no_disk) from None
        raise


async def _switch_to(db: Database, settings: Settings, edition: Edition, progress: Progress) -> MergeResult:
    assert edition.ratings is not None
    data = settings.data
    info = EditionInfo(edition.name, edition.fingerprint(), len(edition.ratings.people), len(edition.ratings))
    folder = ReferenceFolder(data, info.version)
    fitted = training.write_missing(folder, TrainingData.of(edition.ratings, edition.films), progress)
    edition.ratings = None  # the merge needs the memory

    progress("Saving", 0)
    merged = await shared_films.add(db, data, edition.films, Origin.MOVIELENS, info)
    if fitted and not merged.changed:
        await shared_films.publish(db, data)
        merged = merged._replace(changed=True)
    folder.remove_others(backups.editions(settings.database))
    return merged


def _import_lock(settings: Settings) -> AbstractContextManager[None]:
    return file_lock(
        settings.data / IMPORT_LOCK, "Another MovieLens import is running. Try again when it has finished."
    )


def _titles_only(edition: Edition) -> list[Film]:
    return [merging.without_rating_stats(film) for film in edition.films]


def _report(edition: Edition, merged: MergeResult) -> EditionReport:
    return EditionReport(
        name=edition.name,
        films=len(edition.films),
        added=merged.added,
        ratings=sum(film.rating_count for film in edition.films),
        changed=merged.changed,
        skipped=edition.report.skipped,
        problems=edition.report.examples,
    )
