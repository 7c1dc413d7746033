"""`movienight backup`."""

import time

import click

from bot.core.errors import UserError
from bot.core.settings import Settings
from bot.storage import backups


@click.command()
def backup() -> None:
    """Copy the database into the data folder's backups/. The bot may be running."""
    database = Settings.from_environment().database
    if not database.exists():
        raise UserError(f"There is no database at {database}. Check MOVIENIGHT_DATA.")
    click.echo(backups.make(database, "manual", int(time.time())))
