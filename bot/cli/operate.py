"""Commands for whoever runs the bot."""

import asyncio
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import click

from bot.core.errors import UserError
from bot.core.settings import BOT_LOCK, IMPORT_LOCK, Settings
from bot.runtime.locks import file_lock
from bot.services.catalog import editions, shared_films
from bot.services.upkeep import housekeeping, restoring
from bot.sources.movielens import download
from bot.storage import backups
from bot.storage.database import open_database
from bot.views.terminal import note, progress_bars


@click.command(name="import")
@click.argument("source")
def import_edition(source: str) -> None:
    """Load MovieLens for all servers, and fit the models.

    SOURCE is an edition's name (ml-32m, ml-latest-small, ml-1m), a zip, a folder or a lone movies file.
    """

    async def run(settings: Settings) -> editions.EditionReport:
        async with open_database(settings.database) as db:
            await shared_films.prepare(db, settings.data)
            with progress_bars() as progress, editions.shortages_explained():
                return await editions.import_for_all(db, settings, source, progress)

    note(download.TERMS)
    outcome = asyncio.run(run(Settings.from_environment()))
    for problem in outcome.problems[: outcome.skipped + 3]:
        note(problem)
    click.echo(
        f"{outcome.films:,} films ({outcome.added:,} new), {outcome.ratings:,} ratings, {outcome.skipped:,} skipped."
    )
    if not outcome.changed:
        click.echo("It was all here already, so nothing changed.")


@click.command()
@click.option("--no-serve", is_flag=True, help="Stop after printing the bot's replies.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The page's port. Any free one by default.")
def demo(no_serve: bool, port: int) -> None:
    """Try the real bot in a browser, with sample members and no token."""
    if not find_spec("simcord"):
        raise UserError('The demo needs an extra. In the project\'s folder, run: pip install ".[demo]"')
    from bot.demo.run import run_demo

    with suppress(KeyboardInterrupt):
        asyncio.run(run_demo(Settings.from_environment(), serve=not no_serve, port=port))


@click.command()
def backup() -> None:
    """Copy the database into the data folder's backups/. The bot may be running."""
    database = Settings.from_environment().database
    if not database.exists():
        raise UserError(f"There is no database at {database}. Check MOVIENIGHT_DATA.")
    click.echo(backups.make(database, "manual", int(time.time())))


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
