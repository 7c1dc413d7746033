"""The `theme` and `genre` options: suggesting themes while typing, and reading what was typed."""

import asyncio
from itertools import islice

import discord
from discord import app_commands

from bot.catalog.name_index import NameIndex
from bot.commands.shared.film_option import Completions
from bot.core.clock import date_of
from bot.filters import options
from bot.filters.completions import completions
from bot.filters.film_filter import NO_FILTER
from bot.filters.parsing import Parsed
from bot.interactions.context import Context
from bot.interactions.router import router_of
from bot.services.context import Services
from bot.services.picks import stored_filters
from bot.views import filters
from bot.views.controls import LONGEST_OPTION, MOST_OPTIONS
from bot.views.reply import Reply
from recommender import GENRES

TypedTheme = app_commands.Range[str, 1, LONGEST_OPTION]
GENRE_CHOICES = [app_commands.Choice(name=genre, value=genre) for genre in GENRES]
HINT = "Such as christmas, korean thriller, Florence Pugh, for kids, or feel-good under 100 minutes"


async def autocomplete(interaction: discord.Interaction, typed: str) -> Completions:
    names, this_year = await _vocabulary(router_of(interaction).services)
    found = completions(typed[:LONGEST_OPTION], names, this_year)
    texts = dict.fromkeys(await asyncio.to_thread(lambda: list(islice(found, MOST_OPTIONS))))
    return [app_commands.Choice(name=text, value=text) for text in texts if len(text.encode("utf-16-le")) <= 200]


async def read(ctx: Context, theme: str | None, genre: str | None = None, years: str | None = None) -> Parsed:
    """Read the options of a request for films as one filter. It is not stored yet."""
    if not (theme or genre or years):
        return Parsed(NO_FILTER)
    names, this_year = await _vocabulary(ctx.services)
    return await asyncio.to_thread(options.from_options, names, this_year, theme or "", genre, years or "")


async def read_and_store(ctx: Context, theme: str | None, genre: str | None = None) -> Parsed:
    parsed = await read(ctx, theme, genre)
    await stored_filters.store(ctx.services.db, parsed.film_filter)
    return parsed


async def read_tags(ctx: Context, theme: str | None) -> Parsed:
    """Read and store what a member says that a film is."""
    names, this_year = await _vocabulary(ctx.services)
    parsed = await asyncio.to_thread(options.from_theme, names, this_year, theme or "")
    await stored_filters.store(ctx.services.db, parsed.film_filter)
    return parsed


async def report_left_out(ctx: Context, words: tuple[str, ...]) -> None:
    if words:
        await ctx.send(Reply(filters.left_out(words)))


async def _vocabulary(services: Services) -> tuple[NameIndex, int]:
    """Return what the parser needs: the catalog's names, and the current year for `new`."""
    catalog = await services.catalogs.catalog()
    return catalog.shared.films.names, date_of(services.clock()).year
