"""The `movienight` command."""

import atexit
import io
import sys
import time
from collections import UserDict
from pkgutil import resolve_name
from typing import Any

import click

from bot.core.errors import UserError

# Each is imported only when it is wanted, since the libraries behind them all take half a second.
_COMMANDS = {
    "backup": "bot.cli.backing_up:backup",
    "demo": "bot.cli.demonstrating:demo",
    "doctor": "bot.cli.doctor:doctor",
    "import": "bot.cli.importing:import_edition",
    "leave": "bot.cli.operate:leave",
    "predict": "bot.cli.queries:predict",
    "recommend": "bot.cli.queries:recommend",
    "restore": "bot.cli.operate:restore",
    "search": "bot.cli.queries:search",
    "similar": "bot.cli.queries:similar",
}


class _LazyCommands(UserDict[str, Any]):
    def __getitem__(self, name: str) -> click.Command:
        return resolve_name(self.data[name])


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        """Turn the failures that a user can mend into a message and exit status 1, with no traceback."""
        try:
            return super().invoke(context)
        except (UserError, OSError) as error:
            click.echo(error, err=True)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except Exception as error:
            if not _is_about_stored_data(error):
                raise
            click.echo(f"The stored data can't be used ({error}). Run `movienight doctor`.", err=True)
        raise click.exceptions.Exit(1)


def _is_about_stored_data(error: Exception) -> bool:
    from bot.storage.database import is_storage_trouble
    from recommender.store import DamagedModel

    return is_storage_trouble(error) or isinstance(error, DamagedModel)


@click.group(
    cls=_Commands,
    commands=_LazyCommands(_COMMANDS),
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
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
    from bot.cli.serve import serve

    try:
        serve()
    except Exception:
        atexit.register(time.sleep, pause_on_failure)  # at exit, so that the error is printed first
        raise
