"""`movienight import`."""

import asyncio

import click

from bot.core.settings import Settings
from bot.services.catalog import editions, shared_films
from bot.sources.movielens import download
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
