"""The `movie` option: autocomplete, and resolving what was typed to one film."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import discord
from discord import app_commands

from bot.catalog import rating_text, titles
from bot.catalog.catalog import Catalog
from bot.catalog.resolver import AUTOCOMPLETE_PREFIX, MAX_RESULTS, autocomplete_id
from bot.core.errors import UserError
from bot.core.film import MAX_TITLE, Film
from bot.core.stars import SCALE
from bot.interactions.context import Context
from bot.interactions.router import router_of
from bot.services.catalog import own_films
from bot.sources.http import Busy, Unavailable
from bot.views import text
from bot.views.controls import PendingAction
from bot.views.films import Choice, WikidataMatches, which_film

TypedTitle = app_commands.Range[str, 1, MAX_TITLE]
Completions = list[app_commands.Choice[str]]

HINT = "The film's title. Add the year if several share it"
_LONGEST_SUGGESTION = 100


class ResolvedFilm(NamedTuple):
    film: Film
    chosen_among_namesakes: bool  # so the reply should offer "Not this one?"


async def autocomplete(interaction: discord.Interaction, typed: str) -> Completions:
    return await _unless_stale(interaction, lambda catalog: as_completions(catalog.resolve(typed).films))


async def autocomplete_with_stars(interaction: discord.Interaction, typed: str) -> Completions:
    """Suggest films for `/rate`, so that picking one for `Inception 4` keeps the 4."""

    def search(catalog: Catalog) -> Completions:
        readings, review = rating_text.parse_with_review(catalog, typed[:MAX_TITLE])
        if review:
            return []  # picking one would drop the review, so the text is sent as typed
        return [each for reading in readings for each in as_completions(reading.found.films, reading.stars)][
            :MAX_RESULTS
        ]

    return await _unless_stale(interaction, search)


def as_completions(films: Sequence[Film], stars: float | None = None) -> Completions:
    """Turn films into autocomplete choices, each carrying the stars if they are on the scale."""
    shown = ""
    kept = ""
    if stars and stars in SCALE:
        shown = f" {text.stars(stars)}"
        kept = f" {stars:g}"
    labels = text.labels(films, _LONGEST_SUGGESTION, shown)
    return [
        app_commands.Choice(name=label, value=f"{AUTOCOMPLETE_PREFIX}{film.id}{kept}")
        for film, label in zip(films, labels, strict=True)
    ]


async def resolve_or_ask(
    ctx: Context, typed: str, then: PendingAction, ask_on_typo: bool = False
) -> ResolvedFilm | None:
    """Return the film that was meant. If that is unclear, ask; the member's button carries on with `then`.

    `ask_on_typo` is for commands that store something: they don't forgive a typo without asking.
    """
    require_text(typed)
    film_id = autocomplete_id(typed)
    if film_id is not None:
        return ResolvedFilm(await ctx.film(film_id), chosen_among_namesakes=False)
    catalog = await ctx.catalog()
    found = await asyncio.to_thread(catalog.resolve, typed)
    film = found.best_guess if ask_on_typo else found.likely
    if film:
        return ResolvedFilm(film, found.chosen_among_namesakes)
    await ask(ctx, typed, [Choice(candidate, then) for candidate in found.films], found.named, then)
    return None


async def ask(
    ctx: Context,
    typed: str,
    choices: Sequence[Choice],
    named: bool,
    then: PendingAction,
    question: str = "",
    note: str | None = None,
) -> None:
    """Offer the candidates and, for a title that the catalog lacks, what Wikidata has."""
    if not named:
        own_ids = [choice.film.id for choice in choices if choice.film.guild_id]
        withheld = await own_films.awaiting_approval(ctx.services, own_ids, ctx.user.id)
        choices = [choice for choice in choices if choice.film.id not in withheld]
    wikidata_matches = WikidataMatches() if named else await _look_elsewhere(ctx, typed)
    reply = which_film(typed, choices, named, then, wikidata_matches)
    await ctx.send(replace(reply, text=text.lines([question or reply.text, note])))


async def ask_among_namesakes(ctx: Context, film: Film, then: PendingAction) -> None:
    """Offer the other films of this one's name, after a wrong guess."""
    catalog = await ctx.catalog()
    others = {other.id: other for name in film.names for other in catalog.namesakes(name, None) if other.id != film.id}
    choices = [Choice(other, then) for other in others.values()]
    await ctx.answer(which_film(film.title, choices, True, then, WikidataMatches()))


def require_text(typed: str) -> None:
    if not titles.tidy(typed):
        raise UserError("Which film? Type its title, such as `Inception`.")


async def _unless_stale(interaction: discord.Interaction, search: Callable[[Catalog], Completions]) -> Completions:
    """Search the member's catalog, unless they have typed on by the time that its turn comes."""
    router = router_of(interaction)
    with router.rate_limiter.admit_keystroke(interaction.user.id) as is_wanted:
        if not is_wanted():
            return []
        catalog = (await router.services.catalogs.catalog(interaction.guild_id)).seen_by(interaction.user.id)
        found = await asyncio.to_thread(lambda: search(catalog) if is_wanted() else [])
        film_ids = [autocomplete_id(choice.value.split()[0]) or 0 for choice in found]
        own_ids = [film_id for film_id in film_ids if catalog.own.get(film_id)]
        withheld = await own_films.awaiting_approval(router.services, own_ids, interaction.user.id)
        return [choice for choice, film_id in zip(found, film_ids, strict=True) if film_id not in withheld]


async def _look_elsewhere(ctx: Context, typed: str) -> WikidataMatches:
    try:
        return WikidataMatches(await ctx.services.wikidata.search(typed))
    except Busy:
        return WikidataMatches(busy=True)
    except Unavailable:
        return WikidataMatches()
