"""The controls on a group's pick. Its message holds all that they need: the request, the people and the films."""

from contextlib import suppress
from dataclasses import replace

import discord

from bot.commands.shared import posters
from bot.commands.shared.group_pick import posted_pick, show_pick, show_result
from bot.core.errors import UserError
from bot.interactions.call import Call
from bot.interactions.feature import Feature, on
from bot.interactions.router import Router
from bot.picks.group import GroupPicks
from bot.picks.group_request import GroupRequest
from bot.picks.query import QueryId
from bot.runtime.locks import KeyedLocks
from bot.services.picks import recommending, stored_filters
from bot.services.picks.recommending import Watching
from bot.services.ratings import seen_forms
from bot.views import group_picks as views
from bot.views import seen_form
from bot.views.actions import GroupAction
from bot.views.controls import FilmIds
from bot.views.film_links import films_with_cards
from bot.views.reply import Reply


class GroupPickCommands(Feature):
    def __init__(self, router: Router) -> None:
        super().__init__(router)
        self._redoing = KeyedLocks()  # by message, so that answers which arrive together build on each other

    @on(GroupAction.CHOOSE)
    async def choose_people(self, call: Call, query_id: QueryId, _chosen: bool, rewatches: bool) -> None:
        if not call.chosen_users:
            raise UserError("Bots don't watch films. Choose at least one person.")
        watching = Watching(call.chosen_users, on_screen=films_with_cards(call.interaction.message))
        query = await stored_filters.load_query(self.services.db.read, query_id)
        await show_pick(call, call.update, GroupRequest(query, chosen=True, rewatches=rewatches), watching)

    @on(GroupAction.ANOTHER)
    async def another(self, call: Call) -> None:
        request, watching = await posted_pick(call, call.interaction.message)
        turned_down = watching._replace(on_screen=())
        result = await recommending.for_group(self.services, await call.person(), turned_down, request)
        if result.picks:
            await show_result(call, call.update, result, request)
        else:  # the last pick stays up, since it may be the one after all
            await call.send(Reply(views.group(result, request).text))

    @on(GroupAction.SWITCH)
    async def switch(self, call: Call, rewatches: bool) -> None:
        request, watching = await posted_pick(call, call.interaction.message)
        await show_pick(call, call.update, replace(request, rewatches=rewatches), watching._replace(again=False))

    @on(GroupAction.SEEN_FORM)
    async def ask_seen(self, call: Call) -> None:
        self.services.compute_pool.require_capacity()
        request, watching = await posted_pick(call, call.interaction.message)
        films = await recommending.questions(self.services, await call.person(), watching, request)
        await call.show_form(seen_form.form(films, GroupAction.SEEN))

    @on(GroupAction.SEEN)
    async def take_answers(self, call: Call) -> None:
        message = call.interaction.message
        if message is None:
            raise UserError("That pick is no longer here. Use `/recommend who:group` for a new one.")
        answers = await seen_forms.store(self.services, await call.person(), seen_form.read(call.ticks))
        await call.defer()
        before: list[int] = []
        after: list[int] = []
        async with self._redoing(message.id):
            with suppress(discord.NotFound):  # it was deleted while the form was open
                request, watching = await posted_pick(call, await call.interaction.original_response())
                before = after = list(watching.on_screen)
                if not request.rewatches:
                    result = await recommending.for_group(self.services, await call.person(), watching, request, before)
                    await call.update(await _with_poster(call, result, request))
                    after = [pick.film.id for pick in result.picks]
        await call.send(views.answered(answers, message.id, before, after))

    @on(GroupAction.UNDO_SEEN)
    async def undo_answers(self, call: Call, answered_at: int, message_id: int, leader: int, before: FilmIds) -> None:
        """Take back a form. The films from `before` it return, if the pick is still led by the one that it left."""
        person = await call.person()
        await seen_forms.undo(self.services, person, answered_at)
        await call.answer(Reply(seen_form.UNDONE))
        channel = call.interaction.client.get_partial_messageable(call.channel_id)
        async with self._redoing(message_id):
            with suppress(discord.NotFound, discord.Forbidden):  # the pick then catches up at its next press
                message = await channel.fetch_message(message_id)
                request, watching = await posted_pick(call, message)
                if not request.rewatches:
                    keeping = before if leader in watching.on_screen[:1] else watching.on_screen
                    result = await recommending.for_group(self.services, person, watching, request, keeping)
                    await message.edit(**(await _with_poster(call, result, request)).for_editing())


async def _with_poster(call: Call, result: GroupPicks, request: GroupRequest) -> Reply:
    """Make the pick's message with the poster that is at hand, for an edit that nothing may follow."""
    reply = views.group(result, request)
    return await posters.with_cached(call, reply, result.picks[0].film) if result.picks else reply
