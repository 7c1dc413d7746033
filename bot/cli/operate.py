"""`movienight restore` and `movienight leave`."""

import asyncio
import time
from pathlib import Path

import click

from bot.core.settings import BOT_LOCK, IMPORT_LOCK, Settings
from bot.runtime.locks import file_lock
from bot.services.upkeep import housekeeping, restoring
from bot.storage import backups
from bot.storage.database import open_database


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
def restore(file: Path | None) -> None:
    """Replace the database with FILE, or with the latest backup. The replaced one is kept."""
    settings = Settings.from_environment()
    with (
        file_lock(settings.data / BOT_LOCK, "The bot is running. Stop it first."),
        file_lock(settings.data / IMPORT_LOCK, "An import is running. Let it finish first."),
    ):
        file = file or backups.latest(settings.database, int(time.time()))
        kept = asyncio.run(restoring.restore(settings, file, int(time.time())))
    click.echo(f"Restored {file}." + (f" The database that it replaced is kept as {kept}." if kept else ""))


@click.command()
def leave() -> None:
    """Note that the bot has left all its servers. The data of any that doesn't invite it back goes after 30 days."""

    async def run(settings: Settings) -> int:
        async with open_database(settings.database) as db:
            return await housekeeping.leave_all(db, int(time.time()))

    click.echo(f"Servers marked as left: {asyncio.run(run(Settings.from_environment()))}.")
