"""The base of the cogs that put a night or a date poll in the calendar."""

import asyncio
from zoneinfo import ZoneInfo

from bot.commands.shared.night_cog import NightCog
from bot.interactions import permissions
from bot.interactions.context import Context
from bot.nights import hosting
from bot.nights.night import Night
from bot.nights.request import NightRequest
from bot.nights.when import schedules, times
from bot.services.nights import planning, polling
from bot.services.nights.planning import GroupChoice
from bot.services.servers import preferences
from bot.views import text
from bot.views.nights import setup
from bot.views.reply import Reply


class PlanningCog(NightCog):
    async def schedule_night(self, ctx: Context, request: NightRequest) -> Night | None:
        await self.require_host_role(ctx)
        zone = await self._zone_or_ask(ctx, request)
        if zone is None:
            return None
        schedule = await asyncio.to_thread(schedules.parse, request.when, zone, self.services.clock())
        request = request.repeating(schedule.repeat)
        if len(schedule.times) == 1:
            return await self.create_night(ctx, request, schedule.times[0])
        await self._open_poll(ctx, request, schedule.times)
        return None

    async def _open_poll(self, ctx: Context, plan: NightRequest, options: list[int]) -> None:
        channel_id = await _nights_channel(ctx)
        poll = await polling.create(self.services, await ctx.person(), channel_id, plan, options)
        self.scheduler.reserve_poll(poll.id, ctx)
        here = channel_id == ctx.channel_id
        if not here:
            await ctx.send(Reply(f"The poll is in <#{channel_id}>."))
        await self.scheduler.show_poll(poll, ctx, as_answer=here)
        if warning := _why_unseen(ctx, channel_id):
            await ctx.send(Reply(warning))

    async def create_night(
        self, ctx: Context, request: NightRequest, starts_at: int | None, decided: GroupChoice | None = None
    ) -> Night | None:
        await self.require_host_role(ctx)
        channel_id = await _nights_channel(ctx)
        try:
            night = await planning.create(self.services, await ctx.person(), channel_id, request, starts_at, decided)
        except hosting.AlreadyOn as clash:
            await ctx.send(setup.already_on(clash.night, decided.entries[0].film_id if decided else None))
            return None
        self.scheduler.reserve(night.id, ctx)  # before any await, since its commit has woken the scheduler

        here = channel_id == ctx.channel_id
        if not here:
            await ctx.send(Reply(f"It's on for {text.moment(night.starts_at)}, in <#{channel_id}>."))
        await self.scheduler.show(await self.scheduler.record_voice_attendance(night), ctx, as_answer=here)
        if warnings := _what_wont_work(ctx, night):
            await ctx.send(Reply(warnings))
        return night

    async def move_night(self, ctx: Context, night_id: int, when: str) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        if zone := await self._zone_or_ask(ctx, NightRequest(when, night_id)):
            starts_at = await asyncio.to_thread(times.parse_time, when, zone, self.services.clock())
            moved = await planning.move(self.services, night, await ctx.person(), starts_at)
            await self.show_change(ctx, moved, f"Moved to {text.moment(starts_at)}.")

    async def _zone_or_ask(self, ctx: Context, request: NightRequest) -> ZoneInfo | None:
        zone = (await preferences.get(self.services, ctx.guild_id)).timezone
        if zone is None:
            await ctx.send(setup.ask_zone(await planning.save_request(self.services, await ctx.person(), request)))
            return None
        return ZoneInfo(zone)


def _what_wont_work(ctx: Context, night: Night) -> str:
    lacks_events = night.scheduled and not permissions.may_create_events(ctx.interaction.guild)
    return text.lines([_why_unseen(ctx, night.channel_id), setup.NO_EVENTS if lacks_events else None])


def _why_unseen(ctx: Context, channel_id: int) -> str | None:
    if channel_id == ctx.channel_id and permissions.is_outside_thread(ctx.interaction):
        return setup.NOT_IN_THREAD
    return None if permissions.may_post(ctx.interaction, channel_id) else setup.cannot_post(channel_id)


async def _nights_channel(ctx: Context) -> int:
    channel_id = (await preferences.get(ctx.services, ctx.guild_id)).channel_id
    return channel_id if channel_id and channel_exists(ctx, channel_id) else ctx.channel_id


def channel_exists(ctx: Context, channel_id: int) -> bool:
    guild = ctx.interaction.guild
    return guild is not None and guild.get_channel_or_thread(channel_id) is not None
