"""The `movienight` command."""

import atexit
import io
import sys
import time
from typing import Any

import click

from bot.cli import operate, queries
from bot.cli.doctor import doctor
from bot.core.errors import UserError
from bot.storage.database import StorageError, is_storage_trouble
from recommender.store import DamagedModel


class _Commands(click.Group):
    """Turns the failures that a user can mend into a message and exit status 1, with no traceback."""

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except (UserError, OSError) as error:
            click.echo(error, err=True)
        except (StorageError, DamagedModel) as error:
            if isinstance(error, StorageError) and not is_storage_trouble(error):
                raise
            click.echo(f"The stored data can't be used ({error}). Run `movienight doctor`.", err=True)
        raise click.exceptions.Exit(1)


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="movienight")
@click.option(
    "--pause-on-failure",
    type=click.IntRange(0),
    default=0,
    metavar="SECONDS",
    help="Wait before exiting with an error.",
)
@click.pass_context
def main(context: click.Context, pause_on_failure: int) -> None:
    """Movie Night. With no command it runs the Discord bot; `movienight demo` needs no token."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal has ★ or é
    if context.invoked_subcommand is None:
        _run_bot(pause_on_failure)


def _run_bot(pause_on_failure: int) -> None:
    from bot.cli.serve import serve  # discord.py is slow to import, and the other commands don't need it

    try:
        serve()
    except Exception:
        atexit.register(time.sleep, pause_on_failure)  # at exit, so that the error is printed first
        raise


main.add_command(operate.demo)
main.add_command(operate.import_edition)
main.add_command(queries.search)
main.add_command(queries.similar)
main.add_command(queries.recommend)
main.add_command(queries.predict)
main.add_command(operate.backup)
main.add_command(operate.restore)
main.add_command(operate.leave)
main.add_command(doctor)
