"""/quiz. It keeps no state of its own: the next question follows from the member's ratings and marks."""

import asyncio

from bot import rating
from bot.call import Call
from bot.commands.ratings import give, unseal
from bot.commands.recommend import my_picks
from bot.picks.methods import TasteMethod
from bot.picks.query import Query
from bot.router import Feature, on, slash
from bot.storage import marks
from bot.storage.marks import Mark
from bot.storage.ratings import Rating
from bot.views import quiz as views
from bot.views.controls import Action
from bot.views.quiz import Progress


class Quiz(Feature):
    @slash()
    async def quiz(self, call: Call) -> None:
        """Teach me your taste in a minute"""
        await self.start(call)

    @on(Action.QUIZ)
    async def start(self, call: Call) -> None:
        await self._ask(call, Progress(0, 0))

    @on(Action.QUIZ_ANSWER)
    async def answer(self, call: Call, asked: int, rated: int, film_id: int, stars: float) -> None:
        """0 stars is "haven't seen"."""
        film, person, db = await call.film(film_id), await call.person(), self.services.db
        if stars:
            if (await give(call, film, stars, "quiz")).sealed_in:
                async with db.write() as sql:
                    await marks.add(sql, person.id, Mark.SEEN, [film.id])  # or it would be asked again
        else:
            async with db.write() as sql:
                await marks.add(sql, person.id, Mark.UNSEEN, [film.id])
        await self._ask(call, Progress(asked + 1, rated + bool(stars)), (film.id, stars))

    @on(Action.QUIZ_BACK)
    async def back(self, call: Call, asked: int, rated: int, film_id: int, stars: float) -> None:
        film, person, db = await call.film(film_id), await call.person(), self.services.db
        if stars and not await unseal(call, film):
            await rating.undo(db, person.id, stars, Rating(film.id, 0, None))
        async with db.write() as sql:
            await marks.remove(sql, person.id, film.id, Mark.UNSEEN, Mark.SEEN)
        await call.answer(views.question(film, Progress(asked - 1, rated - bool(stars)), None))

    async def _ask(self, call: Call, progress: Progress, last: tuple[int, float] | None = None) -> None:
        person, server = await call.person(), await call.server()
        film = (
            None if progress.finished else await asyncio.to_thread(TasteMethod(server).question, server.member(person))
        )
        await call.answer(views.question(film, progress, last) if film else await my_picks(call, Query(), 0))
