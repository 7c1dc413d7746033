"""The demo's own data folder. MovieLens stays between runs; what the last visitor did does not."""

import asyncio
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from bot.catalog import download, editions, merging, starter
from bot.catalog.library import Library
from bot.catalog.reference import ReferenceFolder
from bot.cli.terminal import note, progress_bars
from bot.errors import UserError
from bot.settings import Settings
from bot.storage import guilds, meta
from bot.storage.database import Database, open_database

DOWNLOAD_SECONDS = 8


async def prepare(real: Settings) -> Settings:
    """The demo's settings. It imports before the bot starts, because simcord waits for all background work."""
    settings = replace(real, data=folder(real))
    async with open_database(settings.database) as db:
        await starter.install(db)
        async with db.write() as sql:
            await guilds.remove(sql, await guilds.ids(sql))
        try:
            if (real.wants_movielens and not download.is_edition_name(real.movielens)) or (
                not await meta.get(db.read, "edition") and not await _borrow(db, settings, real)
            ):
                await _import(db, settings)
        except (UserError, TimeoutError) as error:
            note(f"Going on without MovieLens, on the starter catalog. {str(error) or 'The download was too slow.'}")
    return replace(settings, movielens="none", wikidata=False, tmdb_token="")


def folder(real: Settings) -> Path:
    return real.data / "demo"


async def _import(db: Database, settings: Settings) -> None:
    if not settings.wants_movielens:
        return
    with progress_bars() as progress, tempfile.TemporaryDirectory() as scratch:
        source = settings.movielens
        if download.is_edition_name(source) and not Path(source).exists():
            fetch = download.download(settings.movielens_url, source, Path(scratch), progress)
            source = str(await asyncio.wait_for(fetch, DOWNLOAD_SECONDS))
        await editions.import_for_all(db, settings, source, progress)
    note(download.TERMS)


async def _borrow(db: Database, settings: Settings, real: Settings) -> bool:
    """Copy the real bot's edition, if it has one. Nothing of its servers is read."""
    if not real.database.exists():
        return False
    async with open_database(real.database) as theirs:
        shared = (await Library(theirs, real.data).catalog()).shared
    if not (shared.edition and shared.models):
        return False
    source, target = (ReferenceFolder(place.data, shared.edition.version).path for place in (real, settings))
    shutil.copytree(source, target, dirs_exist_ok=True)
    await merging.add_shared(db, list(shared.films.by_id.values()), shared.edition)
    return True
