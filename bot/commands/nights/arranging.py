"""The buttons and forms that start a night, show it again, move it or call it off."""

import asyncio

from bot.commands.shared.group_pick import posted_pick
from bot.commands.shared.planning_cog import PlanningCog, channel_exists
from bot.core.errors import UserError
from bot.interactions.cog import on
from bot.interactions.context import Context
from bot.nights import gathering, hosting
from bot.nights.night import OPEN
from bot.nights.request import NightRequest
from bot.nights.when import zones
from bot.services.nights import ballots, changes, planning
from bot.services.nights.planning import GroupChoice
from bot.services.picks import limits, recommending
from bot.services.servers import preferences
from bot.views import text
from bot.views.actions import GroupAction, NightAction
from bot.views.nights import host_tools, setup
from bot.views.reply import Reply, decline_button


class ArrangingCommands(PlanningCog):
    @on(GroupAction.WATCH)
    async def watch_pick(self, ctx: Context, film_id: int) -> None:
        """Start a night with a group's pick as its film, the runners-up in reserve, and its people going."""
        await self.require_host_role(ctx)
        film = await ctx.film(film_id)
        await limits.require_within_ceiling(self.services, ctx.guild_id, film)
        request, state = await posted_pick(ctx, ctx.interaction.message)
        snapshot, group = await recommending.load_group(self.services, await ctx.person(), state, request)
        runners_up = [other for other in state.on_screen if other != film.id and snapshot.catalog.get(other)]
        entries = await ballots.entries_for(self.services, ctx.guild_id, snapshot, group, [film.id, *runners_up])
        decided = GroupChoice([member.id for member in group.members], entries)
        await self.create_night(ctx, NightRequest(filter_id=request.query.film_filter.id), None, decided)

    @on(NightAction.SHOW)
    async def show_here(self, ctx: Context, night_id: int) -> None:
        night = await self.night(ctx, night_id)
        person = await ctx.person()
        has_another_channel = night.channel_id != ctx.channel_id and channel_exists(ctx, night.channel_id)
        if has_another_channel and not (ctx.is_admin or hosting.may_host(night, person.id)):
            raise UserError(
                f"That night is in <#{night.channel_id}>. Use `/night show` there; only its host can move it here."
            )
        night = await changes.change(self.services, night, lambda night: hosting.repost(night, ctx.channel_id))
        await self.scheduler.show(night, ctx, as_answer=True)

    @on(NightAction.MOVE_FORM)
    async def ask_when(self, ctx: Context, night_id: int) -> None:
        await ctx.show_form(host_tools.move_form(await self.host_or_take_over(ctx, night_id)))

    @on(NightAction.MOVE)
    async def move_typed(self, ctx: Context, night_id: int) -> None:
        await self.move_night(ctx, night_id, ctx.field("when"))

    @on(NightAction.MOVE_TO)
    async def move_to(self, ctx: Context, night_id: int, when: str) -> None:
        await self.move_night(ctx, night_id, when)

    @on(NightAction.ASK_CANCEL)
    async def ask_cancel(self, ctx: Context, night_id: int) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        gathering.require_phase(night, *OPEN)
        question = f"Call off the night of {text.moment(night.starts_at)}?"
        if night.part > 1:
            question = "Stop here, without this film? The earlier ones stay in the diary."
        buttons = host_tools.cancel_buttons(night, await self.may_change_series(ctx, night))
        await ctx.answer(Reply(question, rows=[[*buttons, decline_button()]]))

    @on(NightAction.CANCEL)
    async def call_off(self, ctx: Context, night_id: int, end_series: bool) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        if end_series:
            await self.require_series_host(ctx, night)
        result = await planning.call_off(self.services, night, await ctx.person(), end_series)
        await self.show_change(ctx, result.night, host_tools.called_off(result))

    @on(NightAction.ZONE_FORM)
    async def ask_city(self, ctx: Context, request_id: int) -> None:
        await ctx.show_form(setup.zone_form(request_id))

    @on(NightAction.ZONE_CHOSEN)
    async def zone_chosen(self, ctx: Context, request_id: int) -> None:
        """Take the server's first time zone from anyone who may host, and carry on with their request."""
        await self.require_host_role(ctx)
        request = await planning.load_request(self.services, await ctx.person(), request_id)
        zone = await asyncio.to_thread(zones.find_zone, ctx.field("zone") or "".join(ctx.values))
        zone = await preferences.set_first_zone(self.services, ctx.guild_id, zone)
        await ctx.answer(Reply(f"This server goes by {text.plain(zone)}. An admin can change that in `/settings`."))
        if request.night_id:
            await self.move_night(ctx, request.night_id, request.when)
        else:
            await self.schedule_night(ctx, request)
