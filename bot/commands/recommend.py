"""/recommend."""

from dataclasses import replace
from functools import partial
from typing import Literal

from discord import app_commands

from bot.commands.shared import film_option, theme_option
from bot.commands.shared.film_option import TypedTitle
from bot.commands.shared.group_pick import show_pick
from bot.commands.shared.own_list import show_new_list
from bot.commands.shared.theme_option import GENRE_CHOICES, TypedTheme
from bot.interactions import voice
from bot.interactions.cog import RoutedCog, on, slash
from bot.interactions.context import Context
from bot.picks.group_query import GroupQuery
from bot.picks.query import DEFAULT_METHOD, MethodName, Query, QueryId
from bot.services.imports import feeds
from bot.services.picks import recommending, stored_filters
from bot.services.picks.recommending import GroupPickState
from bot.views import filters, group_picks
from bot.views.actions import PickAction
from bot.views.controls import PendingAction
from bot.views.imports import feed
from bot.views.paging import Page
from bot.views.reply import Notice, Reply

MEMBERS_A_PAGE = 5


class RecommendCommands(RoutedCog):
    @slash()
    @app_commands.describe(
        theme=theme_option.HINT,
        who="me: your own list. each: a film for each member. group: one film for everyone",
        like="In the mood for something like this film",
        genre="Only this genre",
        years="Such as 1994, 1990s, 1990-2005 or 2015+",
        method="How to work it out",
    )
    @app_commands.choices(genre=GENRE_CHOICES)
    @app_commands.autocomplete(theme=theme_option.autocomplete, like=film_option.autocomplete)
    async def recommend(
        self,
        ctx: Context,
        theme: TypedTheme | None = None,
        who: Literal["me", "each", "group"] = "me",
        like: TypedTitle | None = None,
        genre: str | None = None,
        years: app_commands.Range[str, 1, 40] | None = None,
        method: MethodName = DEFAULT_METHOD,
    ) -> None:
        """Find a film for you, for each member, or for the group"""
        self.services.compute_pool.require_capacity()
        ctx.expects_public = who != "me"
        film_filter, left_out = await theme_option.read(ctx, theme, genre, years)
        if who != "me":
            film_filter = await theme_option.made_public(ctx, film_filter)
        await stored_filters.store_if_writable(self.services.db, film_filter)
        query = Query(method, film_filter)
        if like is not None:
            found = await film_option.resolve_or_ask(ctx, like, PendingAction(PickAction.LIKE, (who, query.id)))
            if found is None:
                await theme_option.report_left_out(ctx, left_out)
                return
            query = replace(query, like=found.film.id)
        await self._recommend(ctx, who, query, filters.left_out(left_out))

    @on(PickAction.LIKE)
    async def picks_like(self, ctx: Context, film_id: int, who: str, query_id: QueryId) -> None:
        film = await ctx.film(film_id)
        query = await stored_filters.load_query(self.services.db.read, query_id)
        await self._recommend(ctx, who, replace(query, like=film.id))

    @on(PickAction.EACH_PAGE)
    async def each_page(self, ctx: Context, query_id: QueryId, page: int) -> None:
        query = await stored_filters.load_query(self.services.db.read, query_id)
        await ctx.update(await self._each(ctx, query, page))

    @on(PickAction.EACH_DROP_PART)
    async def each_without_part(self, ctx: Context, query_id: QueryId, position: int) -> None:
        await ctx.update(
            await self._each(ctx, await stored_filters.without_part(self.services.db, query_id, position), 0)
        )

    async def _recommend(self, ctx: Context, who: str, query: Query, news: str | None = None) -> None:
        if who == "each":
            await ctx.send(replace(await self._each(ctx, query, 0), text=news), public=True)
        elif who == "group":
            state = GroupPickState(voice.in_channel_with(ctx.interaction.guild, ctx.user.id))
            request = GroupQuery.of(query)
            await stored_filters.store_if_writable(self.services.db, request.query.film_filter)
            await show_pick(ctx, partial(ctx.send, public=True), request, state, news)
        elif news:
            await show_new_list(ctx, query, Notice(news))
        else:
            linked = await feeds.status(self.services, await ctx.person_for_reading())
            await show_new_list(ctx, query, feed.waiting_notice(linked))

    async def _each(self, ctx: Context, query: Query, number: int) -> Reply:
        asker = await ctx.person_for_reading()
        snapshot = await ctx.snapshot()
        everyone = recommending.everyone_with(snapshot, asker, self.services.clock())
        page = Page(sorted(everyone, key=lambda member: member.name.casefold()), number, MEMBERS_A_PAGE)
        tops = await recommending.for_each(self.services, snapshot, page.items, everyone, query)
        return group_picks.each(page, tops, query)
