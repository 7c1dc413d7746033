"""The `movie` option: one way to suggest a film while typing, and one to settle which was meant."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import discord
from discord import app_commands

from bot.call import Call
from bot.catalog import rating_text, titles
from bot.catalog.film import MAX_TITLE, Film
from bot.catalog.resolver import MAX_RESULTS, PICKED, Resolution, picked_id
from bot.errors import UserError
from bot.lookups.http import Unavailable
from bot.stars import SCALE
from bot.views import text
from bot.views.controls import Action, Next
from bot.views.films import Choice, which_film

if TYPE_CHECKING:
    from bot.app import MovieNight

Typed = app_commands.Range[str, 1, MAX_TITLE]
HINT = "The film's title. Add the year if several share it"


async def suggest(interaction: discord.Interaction["MovieNight"], typed: str) -> list[app_commands.Choice[str]]:
    catalog = await interaction.client.services.library.catalog(interaction.guild_id or 0)
    return choices((await asyncio.to_thread(catalog.resolve, typed)).films)


async def suggest_with_stars(
    interaction: discord.Interaction["MovieNight"], typed: str
) -> list[app_commands.Choice[str]]:
    """Picking a suggestion for `Inception 4` keeps the 4."""
    catalog = await interaction.client.services.library.catalog(interaction.guild_id or 0)
    readings = await asyncio.to_thread(rating_text.readings, catalog, typed[:MAX_TITLE])
    return [choice for reading in readings for choice in choices(reading.found.films, reading.stars)][:MAX_RESULTS]


def choices(films: Sequence[Film], stars: float | None = None) -> list[app_commands.Choice[str]]:
    shown, kept = (f" {text.stars(stars)}", f" {stars:g}") if stars and stars in SCALE else ("", "")
    labels = text.labels(films, 100, shown)
    return [
        app_commands.Choice(name=name, value=f"{PICKED}{f.id}{kept}") for f, name in zip(films, labels, strict=True)
    ]


async def settle(call: Call, typed: str, then: Action, *arguments: object, strict: bool = False) -> Film | None:
    """The film that was meant. If that is unclear, the member is asked, and their button carries on with `then`.

    `strict` is for commands that store something: they don't forgive a typo without asking.
    """
    require_text(typed)
    if (film_id := picked_id(typed)) is not None:
        return await call.film(film_id)
    found = await asyncio.to_thread((await call.catalog()).resolve, typed)
    if film := found.sure if strict else found.likely:
        return film
    await ask(call, typed, [Choice(film, Next(then, arguments)) for film in found.films], found, Next(then, arguments))
    return None


async def ask(call: Call, typed: str, choices: Sequence[Choice], found: Resolution, then: Next) -> None:
    """Offer the candidates and, for a title that the catalog lacks, what Wikidata has."""
    elsewhere: dict[int, Film] = {}
    if not found.named:
        with suppress(Unavailable):
            elsewhere = await call.services.wikidata.search(typed)
    await call.send(which_film(typed, choices, found.named, then, elsewhere))


def require_text(typed: str) -> None:
    if not titles.tidy(typed):
        raise UserError("Which film? Type its title, such as `Inception`.")
