"""/movie, and the controls on a film's card. A press on a public card is answered with the presser's own."""

from discord import app_commands

from bot.commands.shared import duplicates, film_option, suggestions_message
from bot.commands.shared.film_card import open_own_card, post_card, show_own_card
from bot.commands.shared.film_option import TypedTitle
from bot.core.errors import OutOfDate
from bot.core.rating import Mark, checked_review
from bot.interactions.cog import RoutedCog, on, slash
from bot.interactions.context import Context
from bot.services.catalog import own_films
from bot.services.nights import suggesting
from bot.services.picks import stored_filters
from bot.services.ratings import film_lists, marking, rated_films, rating, reviewing
from bot.services.servers import button_state
from bot.views import card_controls as views
from bot.views import film_card, limits
from bot.views.actions import CardAction, FilmAction, QueueAction
from bot.views.controls import PendingAction, control_id
from bot.views.films import not_this_one
from bot.views.ratings import SavedReviewIds, rating_from_arguments, review_form
from bot.views.reply import NO_NOTICE, Notice, Reply

_UNDONE = Notice("Undone.")


class FilmCardCommands(RoutedCog):
    @slash(public=True)
    @app_commands.describe(movie=film_option.HINT)
    @app_commands.autocomplete(movie=film_option.autocomplete)
    async def movie(self, ctx: Context, movie: TypedTitle) -> None:
        """Show a film, and what this server gave it"""
        then = PendingAction(FilmAction.CARD)
        if found := await film_option.resolve_or_ask(ctx, movie, then):
            others = [not_this_one(FilmAction.NAMESAKES, found.film.id, then)] if found.chosen_among_namesakes else []
            await post_card(ctx, found.film, others)

    @on(FilmAction.CARD)
    async def post(self, ctx: Context, film_id: int) -> None:
        await post_card(ctx, await ctx.film(film_id))

    @on(FilmAction.OPEN)
    async def open_from_list(self, ctx: Context, way_back: str = "") -> None:
        self.services.compute_pool.require_capacity()
        await open_own_card(ctx, await ctx.chosen_film(), way_back)

    @on(FilmAction.NAMESAKES)
    async def show_namesakes(self, ctx: Context, film_id: int, then: PendingAction) -> None:
        await film_option.ask_among_namesakes(ctx, await ctx.film(film_id), then)

    @on(CardAction.SHOW)
    async def show(self, ctx: Context, film_id: int) -> None:
        self.services.compute_pool.require_capacity()
        await show_own_card(ctx, await ctx.film(film_id))

    @on(CardAction.CONTENT)
    async def show_content(self, ctx: Context, film_id: int) -> None:
        await ctx.send(limits.content_flags(await ctx.film(film_id)))

    @on(CardAction.HALVES)
    async def show_halves(self, ctx: Context, film_id: int) -> None:
        await show_own_card(ctx, await ctx.film(film_id), views.ASKING_STARS, with_halves=True)

    @on(CardAction.RATE)
    async def rate(self, ctx: Context, film_id: int, stars: float) -> None:
        film = await ctx.film(film_id)
        person = await ctx.person()
        change = await rating.give(self.services, person, film.id, stars)
        await show_own_card(ctx, film, views.rated(film, stars, change, person.hidden))

    @on(CardAction.RESEAL)
    async def reseal(self, ctx: Context, film_id: int, stars: float, old_stars: float) -> None:
        """Undo a change to a sealed rating."""
        film = await ctx.film(film_id)
        await rating.reseal(self.services, await ctx.person(), film.id, stars, old_stars)
        await show_own_card(ctx, film, _UNDONE)

    @on(CardAction.UNRATE)
    async def unrate(self, ctx: Context, film_id: int) -> None:
        film = await ctx.film(film_id)
        person = await ctx.person()
        old = await rated_films.rating_of(self.services, person, film.id)
        notice = NO_NOTICE
        if old:
            review_id = await button_state.save(self.services, person, old.review)
            await rating.remove(self.services, person, film.id)
            notice = views.unrated(film, old, review_id)
        await show_own_card(ctx, film, notice)

    @on(CardAction.UNDO_RATING)
    async def undo_rating(
        self,
        ctx: Context,
        film_id: int,
        stars: float,
        old_stars: float,
        old_time: int,
        source: str,
        value: str,
        old_review_id: int,
    ) -> None:
        """Go back from `stars` to the old rating. In a button's id, 0 stands for none."""
        film = await ctx.film(film_id)
        person = await ctx.person()
        review = await button_state.load(self.services, person, old_review_id)
        before = rating_from_arguments(film.id, old_stars, old_time, source, value, review)
        if stars:
            await rating.take_back(self.services, person, film.id, stars, before)
        else:
            await rating.undo(self.services, person, film.id, None, before)
        await show_own_card(ctx, film, _UNDONE)

    @on(CardAction.REVIEW_FORM)
    async def ask_review(self, ctx: Context, film_id: int) -> None:
        film = await ctx.film(film_id)
        review = await reviewing.current(self.services, await ctx.person(), film.id)
        await ctx.show_form(review_form(film, review, CardAction.REVIEW))

    @on(CardAction.REVIEW)
    async def review(self, ctx: Context, film_id: int) -> None:
        film = await ctx.film(film_id)
        person = await ctx.person()
        old = await reviewing.current(self.services, person, film.id)
        new = checked_review(ctx.field("review"))
        review_ids = SavedReviewIds(
            old=await button_state.save(self.services, person, old),
            new=await button_state.save(self.services, person, new),
        )
        await reviewing.write(self.services, person, film.id, new or "")
        await show_own_card(ctx, film, views.reviewed(film, review_ids))

    @on(CardAction.RESTORE_REVIEW)
    async def restore_review(self, ctx: Context, film_id: int, old_review_id: int, review_id: int) -> None:
        film = await ctx.film(film_id)
        person = await ctx.person()
        before = await button_state.load(self.services, person, old_review_id)
        undone = await button_state.load(self.services, person, review_id)
        await reviewing.undo(self.services, person, film.id, undone, before)
        await show_own_card(ctx, film, _UNDONE)

    @on(CardAction.MARK)
    async def mark(self, ctx: Context, film_id: int, mark: Mark) -> None:
        """Mark a film. A mark that was there already gets no Undo, which would remove it."""
        if mark == Mark.UNSEEN:
            raise OutOfDate
        film = await ctx.film(film_id)
        person = await ctx.person()
        _, member = await ctx.with_private_member()
        if mark == Mark.WATCHLIST:
            film_lists.require_unseen(member, film.id)
            is_marked = film.id in film_lists.still_wanted(member)
        else:
            is_marked = film.id in member.marked(mark)
        notice = NO_NOTICE
        if not is_marked:
            await marking.mark(self.services, person, film.id, mark)
            notice = views.marked(film, mark, was_dismissed=film.id in member.marked(Mark.DISMISSED))
        await show_own_card(ctx, film, notice)

    @on(CardAction.UNMARK)
    async def unmark(self, ctx: Context, film_id: int, mark: Mark) -> None:
        film = await ctx.film(film_id)
        was_marked = await marking.unmark(self.services, await ctx.person(), film.id, mark)
        await show_own_card(ctx, film, views.unmarked(film, mark) if was_marked else NO_NOTICE)

    @on(CardAction.UNDO_MARK)
    async def undo_mark(self, ctx: Context, film_id: int, mark: Mark, was_marked: bool, was_dismissed: bool) -> None:
        film = await ctx.film(film_id)
        person = await ctx.person()
        if was_marked:
            await marking.mark(self.services, person, film.id, mark)
        else:
            await marking.unmark(self.services, person, film.id, mark)
        if was_dismissed and mark == Mark.WATCHLIST:  # wanting it removed that mark
            await marking.mark(self.services, person, film.id, Mark.DISMISSED)
        await show_own_card(ctx, film, _UNDONE)

    @on(CardAction.SUGGEST)
    async def suggest(self, ctx: Context, film_id: int) -> None:
        film = await ctx.film(film_id)
        await ctx.defer()  # so that the announcement is a message of its own, and the card can still be changed
        await self.router.dispatch(ctx, control_id(QueueAction.SUGGEST, film.id, False))
        await show_own_card(ctx, film)

    @on(CardAction.WITHDRAW)
    async def withdraw(self, ctx: Context, film_id: int) -> None:
        film = await ctx.film(film_id)
        backing = await suggesting.take_back(self.services, await ctx.person(), film.id)
        notice = views.withdrawn(film, backing.suggested_at, backing.filter_id) if backing else NO_NOTICE
        await show_own_card(ctx, film, notice)
        await suggestions_message.refresh(ctx, film.id)

    @on(CardAction.BACK_AGAIN)
    async def back_again(self, ctx: Context, film_id: int, since: int, filter_id: int) -> None:
        film = await ctx.film(film_id)
        theme = await stored_filters.load(self.services.db.read, filter_id)
        await suggesting.suggest(self.services, await ctx.person(), film.id, theme, since, ctx.is_admin)
        await show_own_card(ctx, film, _UNDONE)
        await suggestions_message.refresh(ctx, film.id)

    @on(CardAction.ALL_RATINGS)
    async def list_ratings(self, ctx: Context, film_id: int) -> None:
        await ctx.send(await _page_of_ratings(ctx, film_id, 0))

    @on(CardAction.RATINGS_PAGE)
    async def turn_ratings(self, ctx: Context, film_id: int, page: int) -> None:
        await ctx.answer(await _page_of_ratings(ctx, film_id, page))

    @on(CardAction.ADMIN_TOOLS)
    async def show_admin_tools(self, ctx: Context, film_id: int) -> None:
        ctx.require_admin()
        film = await ctx.film(film_id)
        reviews = await reviewing.visible(self.services, ctx.guild_id, film.id)
        is_unapproved = bool(await own_films.awaiting_approval(self.services, [film.id]))
        await ctx.send(views.admin_tools(film, bool(reviews), is_unapproved, await duplicates.card_tools(ctx, film)))


async def _page_of_ratings(ctx: Context, film_id: int, page: int) -> Reply:
    film = await ctx.film(film_id)
    return film_card.all_ratings(film, await rated_films.visible_raters(ctx.services, ctx.guild_id, film.id), page)
