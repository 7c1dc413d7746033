"""The demo's own data folder. MovieLens stays between runs; what the last visitor did does not."""

import asyncio
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from bot.catalog.provider import CatalogProvider
from bot.core.errors import UserError
from bot.core.facts import Origin
from bot.core.settings import Settings
from bot.services.catalog import editions, shared_films
from bot.services.upkeep import housekeeping
from bot.sources.movielens import download
from bot.storage import films, guilds, meta
from bot.storage.database import Database, open_database
from bot.storage.reference import ReferenceFolder
from bot.views.terminal import note, progress_bars

DOWNLOAD_SECONDS = 8
SMALL_EDITION = "ml-latest-small"
MOST_RATINGS_COPIED = 2_000_000  # ratings; a larger edition would be slow to copy


async def prepare(real: Settings) -> Settings:
    """Fill the demo's folder and return its settings. simcord waits for background work, so this comes first."""
    settings = replace(real, data=real.data / "demo")
    if real.movielens == Settings.movielens:
        settings = replace(settings, movielens=SMALL_EDITION)
    async with open_database(settings.database) as db:
        await shared_films.prepare(db, settings.data)
        await housekeeping.delete_servers(db, await guilds.ids(db.read))
        try:
            await _get_edition(db, settings, real)
        except (UserError, TimeoutError) as error:
            cause = str(error) or "The download was too slow."
            note(f"Going on without MovieLens, on the film guide alone. {cause}")
    without_keys = replace(settings, tmdb_token="", streaming_key="", jellyfin_url="", plex_url="")
    return replace(without_keys, movielens="none", wikidata_refresh=False)


async def _get_edition(db: Database, settings: Settings, real: Settings) -> None:
    """Use the path that MOVIELENS names, else the last run's edition, else the real bot's, else download one."""
    if real.wants_movielens and not download.is_edition_name(real.movielens):
        await _import(db, settings)
        return
    if await meta.edition(db.read) or await _copy_real_edition(db, settings, real):
        return
    if real.wants_movielens:
        await _import(db, settings)


async def _import(db: Database, settings: Settings) -> None:
    with progress_bars() as progress, tempfile.TemporaryDirectory() as scratch:
        source = settings.movielens
        if download.is_edition_name(source) and not Path(source).exists():
            fetch = download.download(settings.movielens_url, source, Path(scratch), progress)
            source = str(await asyncio.wait_for(fetch, DOWNLOAD_SECONDS))
        await editions.import_for_all(db, settings, source, progress)
    note(download.TERMS)


async def _copy_real_edition(db: Database, settings: Settings, real: Settings) -> bool:
    """Copy the real bot's edition, if it has one. Nothing of its servers is read."""
    if not real.database.exists():
        return False
    async with open_database(real.database) as theirs:
        shared = (await CatalogProvider(theirs, real.data).catalog()).shared
        listed = [stored.listing for stored in await films.load(theirs.read, None)]
    if not (shared.edition and shared.models) or shared.edition.ratings > MOST_RATINGS_COPIED:
        return False
    source = ReferenceFolder(real.data, shared.edition.version)
    target = ReferenceFolder(settings.data, shared.edition.version)
    shutil.copytree(source.path, target.path, dirs_exist_ok=True)
    await shared_films.add(db, settings.data, listed, Origin.MOVIELENS, shared.edition)
    return True
