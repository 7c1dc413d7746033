"""Writing a review from a button, and an admin's removal of one."""

from bot.core.errors import UserError
from bot.interactions.call import Call
from bot.interactions.feature import Feature, on
from bot.services.ratings import reviewing
from bot.services.servers import button_state
from bot.views import ratings as views
from bot.views.actions import RatingAction
from bot.views.reply import Reply


class ReviewCommands(Feature):
    @on(RatingAction.REVIEW_FORM)
    async def ask(self, call: Call, film_id: int) -> None:
        film = await call.film(film_id)
        await call.show_form(
            views.review_form(film, await reviewing.current(self.services, await call.person(), film.id))
        )

    @on(RatingAction.REVIEW)
    async def write(self, call: Call, film_id: int) -> None:
        await self._replace(call, film_id, call.field("review"))

    @on(RatingAction.RESTORE_REVIEW)
    async def restore(self, call: Call, film_id: int, held_review: int) -> None:
        review = await button_state.recall(self.services, await call.person(), held_review)
        await self._replace(call, film_id, review or "")

    @on(RatingAction.REVIEWS_MENU)
    async def list_for_admin(self, call: Call, film_id: int) -> None:
        call.require_admin()
        film = await call.film(film_id)
        reviews = await reviewing.visible(self.services, call.guild_id, film.id)
        if not reviews:
            raise UserError("That film has no review left. `/movie` shows it as it is now.")
        await call.send(views.which_review(film, reviews, await call.snapshot()))

    @on(RatingAction.ASK_REMOVE_REVIEW)
    async def ask_removal(self, call: Call, film_id: int) -> None:
        call.require_admin()
        film = await call.film(film_id)
        reviews = await reviewing.visible(self.services, call.guild_id, film.id)
        if call.chosen_id not in reviews:
            raise UserError("That review is already gone.")
        await call.answer(views.confirm_removal(film, call.chosen_id, reviews[call.chosen_id]))

    @on(RatingAction.REMOVE_REVIEW)
    async def remove(self, call: Call, film_id: int, person_id: int) -> None:
        call.require_admin()
        film = await call.film(film_id)
        await reviewing.remove(self.services, call.guild_id, person_id, film.id)
        await call.answer(
            Reply("That review is removed, and its stars stay. A `/movie` card that is already posted keeps its text.")
        )

    async def _replace(self, call: Call, film_id: int, typed: str) -> None:
        """Store a review, and offer to bring back the one that it replaces."""
        film = await call.film(film_id)
        person = await call.person()
        old = await reviewing.current(self.services, person, film.id)
        is_sealed = await reviewing.write(self.services, person, film.id, typed)
        new = await reviewing.current(self.services, person, film.id)
        held_old = await button_state.hold(self.services, person, old if old != new else None)
        await call.answer(views.reviewed(film, new, is_sealed, held_old))
