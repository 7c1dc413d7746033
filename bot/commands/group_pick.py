"""The controls on a group's pick. Its message holds all that they need: the request, the people and the films."""

from contextlib import suppress
from dataclasses import replace

import discord

from bot.commands.shared.group_pick import posted_pick, show_pick, show_result
from bot.core.errors import OutOfDate, UserError
from bot.interactions.cog import RoutedCog, on
from bot.interactions.context import Context
from bot.interactions.router import Router
from bot.picks.group_query import GroupQuery
from bot.picks.query import QueryId
from bot.runtime.locks import KeyedLocks
from bot.services.picks import recommending, stored_filters
from bot.services.picks.recommending import GroupPickState
from bot.services.ratings import seen_forms
from bot.views import group_picks as views
from bot.views import seen_form
from bot.views.actions import GroupAction
from bot.views.controls import FilmIds
from bot.views.film_list import listed_in
from bot.views.reply import Reply


class GroupPickCommands(RoutedCog):
    def __init__(self, router: Router) -> None:
        super().__init__(router)
        self._redoing = KeyedLocks()  # by message, so that answers which arrive together build on each other

    @on(GroupAction.CHOOSE)
    async def choose_people(self, ctx: Context, query_id: QueryId, _chosen: bool, rewatches: bool) -> None:
        if not ctx.chosen_users:
            raise UserError("Bots don't watch films. Choose at least one person.")
        state = GroupPickState(ctx.chosen_users, on_screen=listed_in(ctx.interaction.message))
        query = await stored_filters.load_query(self.services.db.read, query_id)
        await show_pick(ctx, ctx.update, GroupQuery(query, chosen=True, rewatches=rewatches), state)

    @on(GroupAction.ANOTHER)
    async def another(self, ctx: Context) -> None:
        request, state = await posted_pick(ctx, ctx.interaction.message)
        turned_down = state._replace(on_screen=())
        result = await recommending.for_group(self.services, await ctx.person_for_reading(), turned_down, request)
        if result.picks:
            await show_result(ctx, ctx.update, result, request)
        else:  # the last pick stays up, since it may be the one after all
            await ctx.send(Reply(views.group(result, request).text))

    @on(GroupAction.SWITCH)
    async def switch(self, ctx: Context, rewatches: bool) -> None:
        request, state = await posted_pick(ctx, ctx.interaction.message)
        await show_pick(ctx, ctx.update, replace(request, rewatches=rewatches), state._replace(again=False))

    @on(GroupAction.DROP_PART)
    async def drop_part(self, ctx: Context, query_id: QueryId, position: int) -> None:
        request, state = await posted_pick(ctx, ctx.interaction.message)
        query = await stored_filters.without_part(self.services.db, query_id, position)
        await show_pick(ctx, ctx.update, replace(request, query=query), state._replace(again=False))

    @on(GroupAction.SEEN_FORM)
    async def ask_seen(self, ctx: Context) -> None:
        self.services.compute_pool.require_capacity()
        request, state = await posted_pick(ctx, ctx.interaction.message)
        films = await recommending.seen_form_films(self.services, await ctx.person(), state, request)
        await ctx.show_form(seen_form.form(films, GroupAction.SEEN))

    @on(GroupAction.SEEN)
    async def take_answers(self, ctx: Context) -> None:
        message = ctx.interaction.message
        if message is None:
            raise OutOfDate
        answers = await seen_forms.store(self.services, await ctx.person(), seen_form.read(ctx.ticks))
        await ctx.defer()
        before: list[int] = []
        after: list[int] = []
        async with self._redoing(message.id):
            with suppress(discord.NotFound):  # it was deleted while the form was open
                request, state = await posted_pick(ctx, await ctx.interaction.original_response())
                before = after = list(state.on_screen)
                if not request.rewatches:
                    result = await recommending.for_group(self.services, await ctx.person(), state, request, before)
                    await ctx.update(views.group(result, request))
                    after = [pick.film.id for pick in result.picks]
        await ctx.send(views.answered(answers, message.id, before, after))

    @on(GroupAction.UNDO_SEEN)
    async def undo_answers(self, ctx: Context, answered_at: int, message_id: int, leader: int, before: FilmIds) -> None:
        """Take back a form. The films from `before` it return, if the pick is still led by the one that it left."""
        person = await ctx.person()
        await seen_forms.undo(self.services, person, answered_at)
        await ctx.answer(Reply(seen_form.UNDONE))
        channel = ctx.interaction.client.get_partial_messageable(ctx.channel_id)
        async with self._redoing(message_id):
            with suppress(discord.NotFound, discord.Forbidden):  # the pick then catches up at its next press
                message = await channel.fetch_message(message_id)
                request, state = await posted_pick(ctx, message)
                if not request.rewatches:
                    keeping = before if leader in state.on_screen[:1] else state.on_screen
                    result = await recommending.for_group(self.services, person, state, request, keeping)
                    await ctx.edit(message, views.group(result, request))
