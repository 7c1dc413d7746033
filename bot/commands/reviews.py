"""Writing a review from a button, and an admin's removal of one."""

from bot.core.errors import UserError
from bot.interactions.cog import RoutedCog, on
from bot.interactions.context import Context
from bot.services.ratings import reviewing
from bot.services.servers import button_state
from bot.views import ratings as views
from bot.views.actions import RatingAction
from bot.views.reply import Reply


class ReviewCommands(RoutedCog):
    @on(RatingAction.REVIEW_FORM)
    async def ask(self, ctx: Context, film_id: int) -> None:
        film = await ctx.film(film_id)
        await ctx.show_form(
            views.review_form(film, await reviewing.current(self.services, await ctx.person(), film.id))
        )

    @on(RatingAction.REVIEW)
    async def write(self, ctx: Context, film_id: int) -> None:
        await self._replace(ctx, film_id, ctx.field("review"))

    @on(RatingAction.RESTORE_REVIEW)
    async def restore(self, ctx: Context, film_id: int, review_id: int) -> None:
        review = await button_state.load(self.services, await ctx.person(), review_id)
        await self._replace(ctx, film_id, review or "")

    @on(RatingAction.REVIEWS_MENU)
    async def list_for_admin(self, ctx: Context, film_id: int) -> None:
        ctx.require_admin()
        film = await ctx.film(film_id)
        reviews = await reviewing.visible(self.services, ctx.guild_id, film.id)
        if not reviews:
            raise UserError("That film has no review left. `/movie` shows it as it is now.")
        await ctx.send(views.which_review(film, reviews, await ctx.snapshot()))

    @on(RatingAction.ASK_REMOVE_REVIEW)
    async def ask_removal(self, ctx: Context, film_id: int) -> None:
        ctx.require_admin()
        film = await ctx.film(film_id)
        reviews = await reviewing.visible(self.services, ctx.guild_id, film.id)
        if ctx.chosen_id not in reviews:
            raise UserError("That review is already gone.")
        await ctx.answer(views.confirm_removal(film, ctx.chosen_id, reviews[ctx.chosen_id]))

    @on(RatingAction.REMOVE_REVIEW)
    async def remove(self, ctx: Context, film_id: int, person_id: int) -> None:
        ctx.require_admin()
        film = await ctx.film(film_id)
        await reviewing.remove(self.services, ctx.guild_id, person_id, film.id)
        await ctx.answer(
            Reply("That review is removed, and its stars stay. A `/movie` card that is already posted keeps its text.")
        )

    async def _replace(self, ctx: Context, film_id: int, typed: str) -> None:
        """Store a review, and offer to bring back the one that it replaces."""
        film = await ctx.film(film_id)
        person = await ctx.person()
        old = await reviewing.current(self.services, person, film.id)
        is_sealed = await reviewing.write(self.services, person, film.id, typed)
        new = await reviewing.current(self.services, person, film.id)
        old_review_id = await button_state.save(self.services, person, old if old != new else None)
        await ctx.answer(views.reviewed(film, new, is_sealed, old_review_id))
