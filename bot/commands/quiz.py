"""/quiz. In its buttons, 0 stars is "haven't seen"."""

from bot.commands.shared.own_list import show_new_list
from bot.core.stars import SCALE
from bot.interactions.call import Call
from bot.interactions.feature import Feature, on, slash
from bot.picks.query import Query
from bot.picks.quiz import QuizProgress
from bot.services.ratings import quiz
from bot.services.ratings.quiz import Favourites
from bot.views import quiz as views
from bot.views.actions import QuizAction
from bot.views.quiz import LastAnswer
from bot.views.ratings import rating_from_arguments


class QuizCommands(Feature):
    @slash("quiz")
    async def command(self, call: Call) -> None:
        """Teach me your taste in a minute"""
        await self.start(call)

    @on(QuizAction.START)
    async def start(self, call: Call) -> None:
        tally = await quiz.so_far(self.services, await call.person())
        if tally.asked:
            await self._ask(call, tally, news="Carrying on where you left off.")
        else:
            await self._open(call)

    @on(QuizAction.OPENING)
    async def reopen(self, call: Call) -> None:
        await self._open(call)

    @on(QuizAction.KINDS)
    async def choose_kinds(self, call: Call) -> None:
        await quiz.choose_kinds(self.services, await call.person(), call.chosen_ids)
        await self._open(call)

    @on(QuizAction.FAVOURITES_FORM)
    async def ask_favourites(self, call: Call) -> None:
        await call.show_form(views.favourites_form())

    @on(QuizAction.FAVOURITES)
    async def take_favourites(self, call: Call) -> None:
        typed = map(call.field, views.FAVOURITE_BOXES)
        await self._open(call, await quiz.take_favourites(self.services, await call.person(), typed))

    @on(QuizAction.CHOOSE_FAVOURITES)
    async def choose_favourites(self, call: Call) -> None:
        films = [await call.film(film_id) for film_id in call.chosen_ids]
        await self._open(call, await quiz.rate_favourites(self.services, await call.person(), films))

    @on(QuizAction.DROP_FAVOURITE)
    async def drop_favourite(self, call: Call) -> None:
        wrong = await call.chosen_film()
        await quiz.take_back(self.services, await call.person(), wrong.id, SCALE[-1], None)
        others = [await call.film(film_id) for film_id in call.offered_ids if film_id != wrong.id]
        await self._open(call, Favourites(others, [], [], []))

    @on(QuizAction.ASK)
    async def first_question(self, call: Call) -> None:
        await self._ask(call, await quiz.so_far(self.services, await call.person()))

    @on(QuizAction.ANSWER)
    async def answer(self, call: Call, asked: int, rated: int, film_id: int, stars: float) -> None:
        film = await call.film(film_id)
        given = await quiz.answer(self.services, await call.person(), film.id, stars or None)
        if given:
            rated += 1
        await self._ask(call, QuizProgress(asked + 1, rated), LastAnswer(film.id, stars, given.old if given else None))

    @on(QuizAction.BACK)
    async def back(
        self,
        call: Call,
        asked: int,
        rated: int,
        film_id: int,
        stars: float,
        old_stars: float = 0,
        old_time: int = 0,
        source: str = "",
        value: str = "",
    ) -> None:
        film = await call.film(film_id)
        before = rating_from_arguments(film.id, old_stars, old_time, source, value)
        await quiz.take_back(self.services, await call.person(), film.id, stars or None, before)
        if stars:
            rated -= 1
        await call.answer(views.question(film, QuizProgress(asked - 1, rated), last=None))

    async def _open(self, call: Call, favourites: Favourites | None = None) -> None:
        _, member = await call.for_own_screen()
        await call.answer(views.opening(member.kinds, favourites))

    async def _ask(
        self, call: Call, tally: QuizProgress, last: LastAnswer | None = None, news: str | None = None
    ) -> None:
        """Ask the next question, or if there is none show the member's picks."""
        film = None if tally.finished else await quiz.next_question(self.services, await call.person())
        if film:
            await call.answer(views.question(film, tally, last, news))
        else:
            await show_new_list(call, Query(), views.finished(tally))
