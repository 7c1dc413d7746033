"""/rate and /unrate."""

import asyncio

import discord
from discord import app_commands

from bot.catalog import rating_text
from bot.catalog.rating_text import ParsedRating
from bot.catalog.resolver import autocomplete_id
from bot.commands.shared import film_option
from bot.commands.shared.film_option import Completions, TypedTitle
from bot.core import stars as scale
from bot.core.film import Film
from bot.core.rating import LONGEST_REVIEW, Rating, checked_review
from bot.interactions.cog import RoutedCog, on, slash
from bot.interactions.context import Context
from bot.services.ratings import rated_films, rating
from bot.services.servers import button_state, members
from bot.views import ratings as views
from bot.views import text
from bot.views.actions import RatingAction
from bot.views.films import MAX_CHOICES, Choice
from bot.views.reply import Reply

Review = app_commands.Range[str, 1, LONGEST_REVIEW]


class RatingCommands(RoutedCog):
    @slash()
    @app_commands.describe(movie=film_option.HINT, stars="1 to 5, halves allowed", review="One line about it")
    @app_commands.autocomplete(movie=film_option.autocomplete_with_stars)
    async def rate(
        self, ctx: Context, movie: TypedTitle, stars: float | None = None, review: Review | None = None
    ) -> None:
        """Rate a film from 1 to 5 stars"""
        film_option.require_text(movie)
        readings, typed_review = await asyncio.to_thread(
            rating_text.parse_with_review, await ctx.catalog(), movie, stars
        )
        review = checked_review(review or typed_review)
        first = readings[0]
        if first.stars is not None:
            scale.checked(first.stars)
        film_id = autocomplete_id(first.text)
        if film_id is not None:
            await self._rate_or_ask(ctx, await ctx.film(film_id), first.stars, review)
        elif first.found.best_guess and len(readings) == 1:
            await self._rate_or_ask(
                ctx, first.found.best_guess, first.stars, review, first.found.chosen_among_namesakes
            )
        else:
            review_id = await button_state.save(self.services, await ctx.person(), review) if review else 0
            may_be_a_sequel = readings[1:] and not first.found.named
            question = views.rating_or_sequel(readings[1].stars) if may_be_a_sequel else ""
            note = views.pending_rating_note(first.stars, review)
            then = views.pending_rating(first.stars, review_id)
            await film_option.ask(
                ctx, first.text, _choices(readings, review_id), first.found.named, then, question, note
            )

    @on(RatingAction.RATE)
    async def rate_pressed(self, ctx: Context, film_id: int, stars: float) -> None:
        await self._rate_or_ask(ctx, await ctx.film(film_id), stars)

    @on(RatingAction.RATE_REVIEWED)
    async def rate_with_review(self, ctx: Context, film_id: int, review_id: int, stars: float) -> None:
        await self._rate_or_ask(ctx, await ctx.film(film_id), stars, await _load_review(ctx, review_id))

    @on(RatingAction.ASK_STARS)
    async def ask_stars(self, ctx: Context, film_id: int, review_id: int = 0) -> None:
        await self._rate_or_ask(ctx, await ctx.film(film_id), None, await _load_review(ctx, review_id))

    @on(RatingAction.UNDO)
    async def undo(
        self,
        ctx: Context,
        film_id: int,
        stars: float,
        old_stars: float,
        old_time: int,
        source: str,
        value: str,
        old_review_id: int = 0,
        review_id: int = 0,
    ) -> None:
        """Go back from `stars` to the old rating. In a button's id, 0 stands for none."""
        film = await ctx.film(film_id)
        before = views.rating_from_arguments(
            film.id, old_stars, old_time, source, value, await _load_review(ctx, old_review_id)
        )
        await rating.undo(
            self.services, await ctx.person(), film.id, stars or None, before, await _load_review(ctx, review_id)
        )
        await ctx.answer(views.undone(film, old_stars))

    @on(RatingAction.NOT_THIS)
    async def not_this(
        self,
        ctx: Context,
        film_id: int,
        stars: float,
        old_stars: float,
        old_time: int,
        source: str,
        value: str,
        old_review_id: int,
        review_id: int,
    ) -> None:
        """Undo a rating that went to the wrong film, and offer the stars to its namesakes."""
        film = await ctx.film(film_id)
        before = views.rating_from_arguments(
            film.id, old_stars, old_time, source, value, await _load_review(ctx, old_review_id)
        )
        review = await _load_review(ctx, review_id)
        await rating.take_back(self.services, await ctx.person(), film.id, stars, before, review)
        await film_option.ask_among_namesakes(ctx, film, views.pending_rating(stars, review_id))

    @slash()
    @app_commands.describe(movie="A film that you have rated")
    async def unrate(self, ctx: Context, movie: TypedTitle) -> None:
        """Remove your rating of a film, or take back Seen it or Not interested"""
        film_option.require_text(movie)
        film_id = autocomplete_id(movie)
        if film_id is None:
            mine = await rated_films.resolve_title(self.services, await ctx.person(), movie)
            if mine.sure is None:
                await ctx.send(views.which_to_unrate(movie, mine.films))
                return
            film_id = mine.sure.id
        await self.unrate_pressed(ctx, film_id)

    @unrate.autocomplete("movie")
    async def suggest_rated(self, interaction: discord.Interaction, typed: str) -> Completions:
        if not interaction.guild_id:
            return []
        person = await members.find(self.services, interaction.guild_id, interaction.user.id)
        if person is None:
            return []
        return film_option.as_completions(await rated_films.matching(self.services, person, typed))

    @on(RatingAction.UNRATE)
    async def unrate_pressed(self, ctx: Context, film_id: int) -> None:
        film = await ctx.film(film_id)
        person = await ctx.person()
        if sealed := await rating.unseal(self.services, person, film.id):
            review_id = await button_state.save(self.services, person, sealed.review)
            await ctx.answer(views.unsealed(film, sealed.stars, review_id))
            return
        change = await rating.remove(self.services, person, film.id)
        review_id = await button_state.save(self.services, person, change.old.review if change.old else None)
        await ctx.answer(views.unrated(film, change, review_id))

    async def _rate_or_ask(
        self,
        ctx: Context,
        film: Film,
        stars: float | None,
        review: str | None = None,
        chosen_among_namesakes: bool = False,
    ) -> None:
        """Store the rating and confirm it, or with no stars ask for them."""
        if stars is None:
            person = await ctx.person()
            old = await rated_films.rating_of(self.services, person, film.id)
            await ctx.answer(
                views.ask_stars(
                    film, old, chosen_among_namesakes, await button_state.save(self.services, person, review)
                )
            )
        else:
            await ctx.answer(await rate_film(ctx, film, stars, review, chosen_among_namesakes))


async def rate_film(
    ctx: Context, film: Film, stars: float, review: str | None = None, chosen_among_namesakes: bool = False
) -> Reply:
    """Store the member's rating, and return its confirmation."""
    services = ctx.services
    person = await ctx.person()
    change = await rating.give(services, person, film.id, stars, review=review)
    review_ids = views.SavedReviewIds(
        old=await button_state.save(services, person, change.old.review if change.old else None),
        new=await button_state.save(services, person, review),
    )
    return views.rated(
        film, Rating(film.id, stars, None, review=review), change, review_ids, person.hidden, chosen_among_namesakes
    )


async def _load_review(ctx: Context, number: int) -> str | None:
    return await button_state.load(ctx.services, await ctx.person(), number)


def _choices(readings: list[ParsedRating], review_id: int) -> list[Choice]:
    """Share the buttons out between the ways of reading the text."""
    choices = []
    for reading in readings:
        stars = reading.stars if reading.stars in scale.SCALE else None  # any other number is asked for again
        ending = f" {text.stars(stars)}" if stars else ""
        for film in reading.found.films[: MAX_CHOICES // len(readings)]:
            choices.append(Choice(film, views.pending_rating(stars, review_id), ending))
    return choices
