"""`movienight demo`."""

import asyncio
from contextlib import suppress
from importlib.util import find_spec

import click

from bot.core.errors import UserError
from bot.core.settings import Settings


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
