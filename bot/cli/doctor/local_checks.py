"""Checks what is on this machine: the data folder, the database, the catalog, the models and the backups."""

import shutil
import tempfile
import time

from bot.catalog.catalog import SharedCatalog
from bot.catalog.provider import CatalogProvider
from bot.cli.doctor.finding import Finding
from bot.core.clock import DAY, date_of
from bot.core.errors import UserError
from bot.core.settings import Settings
from bot.files.archives import MB
from bot.services.catalog import refreshing
from bot.services.catalog.refreshing import Freshness
from bot.services.upkeep import outages
from bot.storage import backups, database_files
from bot.storage.backups import BackupState
from bot.storage.database import open_database
from bot.storage.migrate import require_recent_sqlite
from bot.storage.reference import ReferenceFolder

LEAST_FREE = 300 * MB


async def check(settings: Settings) -> list[Finding]:
    findings = [_folder(settings), _database(settings)]
    if not any(finding.advice for finding in findings):
        findings += [*await _catalog(settings), _backups(settings)]
    if settings.wikidata and not settings.has_contact:
        advice = "Set it to your email address or a URL. Without one Wikimedia limits requests, or refuses them."
        findings.append(Finding("Contact", "WIKIDATA_CONTACT has no address", advice, is_warning=True))
    return findings


def _folder(settings: Settings) -> Finding:
    nearest = next(folder for folder in (settings.data, *settings.data.parents) if folder.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        return Finding(
            "Data folder", f"{settings.data}: {error.strerror}", "Make it writable, or change MOVIENIGHT_DATA."
        )
    free = shutil.disk_usage(nearest).free
    advice = "Free some disk space." if free < LEAST_FREE else ""
    return Finding("Data folder", f"{settings.data}, {free // MB:,} MB free", advice)


def _database(settings: Settings) -> Finding:
    try:
        require_recent_sqlite()
    except UserError as error:
        return Finding("Database", "SQLite is too old", str(error))
    if not settings.database.exists():
        return Finding("Database", "none yet", "It is made at the first start.", is_warning=True)
    if problem := database_files.problem_with(settings.database):
        return Finding("Database", problem, "Upgrade Movie Night if it is newer; otherwise run `movienight restore`.")
    if database_files.is_outdated(settings.database):  # not ours to migrate: the older bot may still be running on it
        return Finding("Database", "sound, from an older version", "It is upgraded at the next start.", is_warning=True)
    return Finding("Database", f"sound, {settings.database.stat().st_size / MB:.1f} MB")


async def _catalog(settings: Settings) -> list[Finding]:
    async with open_database(settings.database) as db:
        shared = (await CatalogProvider(db, settings.data).catalog()).shared
        fresh = await refreshing.freshness(db.read)
        lasting = await outages.lasting(db.read, settings)
    films = Finding("Catalog", f"{len(shared.films):,} films")
    if not shared.films:
        films = films._replace(advice="Start the bot to load the film guide.", is_warning=True)
    failing = [
        Finding(source, f"failing for the bot since {date_of(outage.first_at)}", outage.explanation, is_warning=True)
        for source, outage in lasting.items()
    ]
    return [films, _models(settings, shared, fresh), _wikidata(settings, fresh), *failing]


def _models(settings: Settings, shared: SharedCatalog, fresh: Freshness) -> Finding:
    upgrade = f"For better picks and newer films, run `movienight import {Settings.movielens}`."
    if not shared.edition:
        if fresh.edition_failure:
            return Finding("Models", "MovieLens failed to load", fresh.edition_failure, is_warning=True)
        return Finding("Models", "no MovieLens", upgrade, is_warning=True)
    again = f"`movienight import {shared.edition.name}`"
    if not ReferenceFolder(settings.data, shared.edition.version).has_training_data():
        return Finding("Models", "the stored MovieLens ratings are missing or damaged", f"Run {again}.")
    if not shared.models:
        return Finding("Models", "missing or damaged", f"The bot rebuilds them at start, and so does {again}.")
    ready = Finding("Models", f"ready, on {shared.edition.name}")
    if shared.edition.name.startswith(Settings.movielens):
        return ready
    return ready._replace(advice=upgrade, is_warning=True)


def _wikidata(settings: Settings, fresh: Freshness) -> Finding:
    if not settings.wikidata:
        return Finding("Wikidata", "off, so the catalog gains no new films")
    state = f"last refreshed on {date_of(fresh.refreshed_at)}" if fresh.refreshed_at else "not refreshed yet"
    if fresh.progress:
        state += "; {:,} of {:,} films fetched".format(*fresh.progress)
    if fresh.trouble:
        return Finding("Wikidata", f"{state}; the last try failed", fresh.trouble, is_warning=True)
    if not fresh.refreshed_at or time.time() - fresh.refreshed_at > 2 * refreshing.INTERVAL:
        return Finding("Wikidata", state, "The running bot refreshes it weekly.", is_warning=True)
    return Finding("Wikidata", state)


def _backups(settings: Settings) -> Finding:
    made = backups.list_all(settings.database).values()
    record = BackupState.load(settings.database)
    now = time.time()
    if record.failure:
        advice = f"Free some disk space, or see that {settings.data} can be written to."
        return Finding("Backups", f"the last one failed ({record.failure})", advice)
    if max([*made, record.ran_at or 0]) > now + DAY:
        return Finding("Backups", "one is dated in the future", "Check this machine's clock, and restart the bot.")
    if now - max(made, default=0) > 2 * DAY:
        advice = "The running bot makes one daily, or run `movienight backup`."
        return Finding("Backups", "none in two days", advice, is_warning=True)
    return Finding("Backups", f"{len(made)} kept")
