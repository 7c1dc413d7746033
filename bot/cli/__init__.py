"""The `movienight` command."""

from typing import Any

import click

from bot.cli import ask, operate
from bot.errors import UserError


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except (UserError, OSError) as error:
            click.echo(error, err=True)
            raise click.exceptions.Exit(1) from None


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="movienight")
@click.pass_context
def main(context: click.Context) -> None:
    """Movie Night. With no command it runs the Discord bot; `movienight demo` needs no token."""
    if context.invoked_subcommand is None:
        from bot.cli.serve import serve  # discord.py is slow to import, and the other commands don't need it

        serve()


for _command in (operate.demo, operate.import_edition, ask.search, ask.similar, ask.recommend, ask.predict):
    main.add_command(_command)
