"""The `theme` and `genre` options: suggesting themes while typing, and reading what was typed."""

import asyncio
from itertools import islice

import discord
from discord import app_commands

from bot.catalog.catalog import Catalog
from bot.commands.shared.film_option import Completions
from bot.core.clock import date_of
from bot.core.errors import UserError
from bot.filters import options
from bot.filters.completions import completions
from bot.filters.film_filter import NO_FILTER, FilmFilter
from bot.filters.parsing import Parsed
from bot.interactions.context import Context
from bot.interactions.router import router_of
from bot.services.availability import audiences, subscribing
from bot.services.context import Services
from bot.services.picks import stored_filters
from bot.views import filters
from bot.views.controls import LONGEST_OPTION, MOST_OPTIONS
from bot.views.reply import Reply
from recommender import GENRES

TypedTheme = app_commands.Range[str, 1, LONGEST_OPTION]
GENRE_CHOICES = [app_commands.Choice(name=genre, value=genre) for genre in GENRES]
HINT = "Anything: korean thriller, set on a train, like Knives Out but darker, horror with no gore"


async def autocomplete(interaction: discord.Interaction, typed: str) -> Completions:
    catalog, this_year = await _vocabulary(router_of(interaction).services)
    found = completions(typed[:LONGEST_OPTION], catalog, this_year)
    texts = dict.fromkeys(await asyncio.to_thread(lambda: list(islice(found, MOST_OPTIONS))))
    return [app_commands.Choice(name=text, value=text) for text in texts if len(text.encode("utf-16-le")) <= 200]


async def read(ctx: Context, theme: str | None, genre: str | None = None, years: str | None = None) -> Parsed:
    """Read the options of a request for films as one filter. It is not stored yet."""
    if not (theme or genre or years):
        return Parsed(NO_FILTER)
    catalog, this_year = await _vocabulary(ctx.services)
    places = subscribing.place_reader(ctx.services)
    parsed = await asyncio.to_thread(options.from_options, catalog, this_year, theme or "", genre, years or "", places)
    if parsed.film_filter.places:
        await audiences.require_set_up(ctx.services, await ctx.person_for_reading(), parsed.film_filter)
    return parsed


async def made_public(ctx: Context, film_filter: FilmFilter, earlier: FilmFilter = NO_FILTER) -> FilmFilter:
    """Settle what `my` means, since others will press the buttons. An edit keeps a watchlist's owner."""
    film_filter = film_filter.with_our_services()
    if "" not in film_filter.watchlist_names:
        return film_filter
    owners = [name for name in earlier.watchlist_names if name.isdecimal()]
    person = await ctx.person()
    if person.hidden and not owners:
        raise UserError("You hide your ratings, so I don't show others your watchlist. Leave that part out.")
    return film_filter.with_watchlist_of(int(owners[0]) if owners else person.id)


async def read_for_night(
    ctx: Context, theme: str | None, genre: str | None = None, earlier: FilmFilter = NO_FILTER
) -> Parsed:
    """Read and store a night's theme."""
    film_filter, left_out = await read(ctx, theme, genre)
    film_filter = await made_public(ctx, film_filter, earlier)
    await stored_filters.store(ctx.services.db, film_filter)
    return Parsed(film_filter, left_out)


async def read_description(ctx: Context, theme: str | None) -> Parsed:
    """Read and store what a member says that a film is, or that they like."""
    catalog, this_year = await _vocabulary(ctx.services)
    parsed = await asyncio.to_thread(options.from_description, catalog, this_year, theme or "")
    await stored_filters.store(ctx.services.db, parsed.film_filter)
    return parsed


async def report_left_out(ctx: Context, words: tuple[str, ...]) -> None:
    if words:
        await ctx.send(Reply(filters.left_out(words)))


async def _vocabulary(services: Services) -> tuple[Catalog, int]:
    """Return what the parser needs: the shared catalog, and the current year for `new`."""
    return await services.catalogs.catalog(), date_of(services.clock()).year
