"""An admin's answers to whether two films are one, reached from `/catalog status` and a film's card."""

from bot.commands.shared.duplicates import as_asked, question_about
from bot.interactions.call import Call
from bot.interactions.feature import Feature, on
from bot.services.catalog import own_duplicates
from bot.views import duplicates as views
from bot.views.actions import FilmAction


class DuplicateCommands(Feature):
    @on(FilmAction.DUPLICATES)
    async def ask_next(self, call: Call) -> None:
        call.require_admin()
        questions = await own_duplicates.unanswered(self.services, call.guild_id)
        if not questions:
            await call.answer(views.nothing_to_check())
            return
        await call.answer(await question_about(call, *questions[0], close=len(own_duplicates.exact_matches(questions))))

    @on(FilmAction.ASK_IF_SAME)
    async def ask(self, call: Call, own_id: int, other_id: int) -> None:
        call.require_admin()
        own, other = await call.film(own_id), await call.film(other_id)
        await call.send(views.nothing_to_check() if own.id == other.id else await question_about(call, own, other))

    @on(FilmAction.MERGE)
    async def merge(self, call: Call, own_id: int, other_id: int) -> None:
        call.require_admin()
        question = await as_asked(call, own_id, other_id)
        await own_duplicates.merge(self.services, call.guild_id, [question])
        await call.answer(views.merged(*question, await self._left(call)))

    @on(FilmAction.MERGE_ALL)
    async def merge_all(self, call: Call, confirmed: bool) -> None:
        call.require_admin()
        close = own_duplicates.exact_matches(await own_duplicates.unanswered(self.services, call.guild_id))
        if not confirmed:
            await call.answer(views.confirm_merging_all([each.own for each in close]))
            return
        await own_duplicates.merge(self.services, call.guild_id, close)
        await call.answer(views.merged_all(len(close), await self._left(call)))

    @on(FilmAction.KEEP_APART)
    async def keep_apart(self, call: Call, own_id: int, other_id: int) -> None:
        call.require_admin()
        question = await as_asked(call, own_id, other_id)
        await own_duplicates.keep_apart(self.services, call.guild_id, question)
        await call.answer(views.kept_apart(await self._left(call)))

    @on(FilmAction.SPLIT_MENU)
    async def ask_which_to_split(self, call: Call, film_id: int) -> None:
        call.require_admin()
        film = await call.film(film_id)
        merged = await own_duplicates.merged_into(self.services, call.guild_id, film.id, call.user.id)
        await call.send(views.which_to_split(film, merged))

    @on(FilmAction.SPLIT)
    async def split(self, call: Call, film_id: int, old_id: int) -> None:
        call.require_admin()
        film = await call.film(film_id)
        await own_duplicates.split(self.services, call.guild_id, film.id, old_id, call.user.id)
        await call.answer(views.split(await call.film(old_id), await call.film(film.id)))

    async def _left(self, call: Call) -> int:
        return len(await own_duplicates.unanswered(self.services, call.guild_id))
