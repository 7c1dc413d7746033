"""Showing a film's card: to everyone, or to one member with their own state."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

import discord

from bot.core.film import Film
from bot.core.rating import Rater
from bot.interactions.context import Context
from bot.services.availability import audiences
from bot.services.catalog import artwork
from bot.services.ratings import own_state, rated_films
from bot.services.ratings.own_state import OwnState
from bot.services.servers import preferences
from bot.views import card_controls, film_card
from bot.views.controls import Button
from bot.views.film_card import FilmCard
from bot.views.reply import NO_NOTICE, Notice, Reply, Row

Deliver = Callable[[Reply], Awaitable[discord.Message | None]]


async def post_card(ctx: Context, film: Film, extra: Row = ()) -> None:
    """Post the card for everyone. It holds nothing of the asker's own."""
    card = await _card(ctx, film, own=None)
    rows = card_controls.public_rows(film, [*_extras(ctx, film, card.raters), *extra])
    await _deliver(ctx, partial(ctx.send_as_is, public=True), card, None, rows)


async def open_own_card(ctx: Context, film: Film, way_back: str) -> None:
    """Open a member's own card from a list: in its place if there is a way back to it, otherwise beside it."""
    deliver = ctx.answer_as_is if way_back else partial(ctx.send_as_is, public=False)
    await _show_own(ctx, deliver, film, way_back, NO_NOTICE, with_halves=False)


async def show_own_card(ctx: Context, film: Film, notice: Notice = NO_NOTICE, with_halves: bool = False) -> None:
    """Answer a card's button with the member's own card, which keeps its way back."""
    way_back = card_controls.way_back_in(ctx.interaction.message)
    await _show_own(ctx, ctx.answer_as_is, film, way_back, notice, with_halves)


async def _show_own(
    ctx: Context, deliver: Deliver, film: Film, way_back: str, notice: Notice, with_halves: bool
) -> None:
    own = await own_state.of_film(ctx.services, await ctx.person_for_reading(), film)
    card = await _card(ctx, film, own)
    back = [card_controls.back_button(way_back)] if way_back else []
    last_row = [*back, *notice.buttons, *_extras(ctx, film, card.raters)]
    await _deliver(ctx, deliver, card, notice.text, card_controls.own_rows(film, own, with_halves, last_row))


async def _card(ctx: Context, film: Film, own: OwnState | None) -> FilmCard:
    raters = await rated_films.visible_raters(ctx.services, ctx.guild_id, film.id)
    country = (await preferences.get(ctx.services, ctx.guild_id)).country
    return FilmCard(film, raters, country, ctx.services.settings.tmdb_logo_url, own)


def _extras(ctx: Context, film: Film, raters: Sequence[Rater]) -> list[Button]:
    buttons = [] if film_card.shows_all(raters) else [card_controls.all_ratings_button(film)]
    if ctx.is_admin:
        buttons.append(card_controls.admin_button(film))
    return buttons


async def _deliver(ctx: Context, deliver: Deliver, card: FilmCard, news: str | None, rows: Sequence[Row]) -> None:
    """Deliver the card at once, and add the poster, the summary and where it streams when they arrive."""
    services = ctx.services
    film = card.film
    watching = await audiences.of_card(services, ctx.guild_id, await ctx.person_for_reading() if card.own else None)

    async def as_known() -> Reply:
        content = card.content(await artwork.cached(services, film, card.country), await watching.where([film.id]))
        return Reply(news, content, rows)

    reply = await as_known()
    message = await deliver(reply)

    async def add_the_rest() -> None:
        fetches = artwork.fetch(services, film, card.country), watching.look_up([film.id], is_awaited=False)
        if any(await asyncio.gather(*fetches)):
            await ctx.amend(message, reply, await as_known())

    services.background_tasks.start(add_the_rest())
