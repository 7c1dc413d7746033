"""Starting, scheduling, moving and cancelling a night."""

import asyncio
from zoneinfo import ZoneInfo

from bot.commands.group_pick import posted_pick
from bot.commands.nights.base import NightFeature
from bot.core.errors import UserError
from bot.interactions import reach
from bot.interactions.call import Call
from bot.interactions.feature import on
from bot.nights import gathering, hosting
from bot.nights.night import OPEN, Night
from bot.nights.request import NightRequest
from bot.nights.when import times, zones
from bot.services.nights import ballots, changes, planning
from bot.services.nights.planning import Decided
from bot.services.picks import recommending
from bot.services.servers import preferences
from bot.storage import guilds
from bot.views import text
from bot.views.actions import GroupAction, NightAction
from bot.views.nights import host_tools, setup
from bot.views.reply import Reply, decline_button


class PlanningCommands(NightFeature):
    async def schedule(self, call: Call, request: NightRequest) -> None:
        await self.require_host_role(call)
        if starts_at := await self._time_or_ask_zone(call, request):
            await self.create(call, request, starts_at)

    async def create(
        self, call: Call, request: NightRequest, starts_at: int | None, decided: Decided | None = None
    ) -> None:
        await self.require_host_role(call)
        channel_id = (await guilds.preferences(self.services.db.read, call.guild_id)).channel_id
        if channel_id is None or not _channel_exists(call, channel_id):
            channel_id = call.channel_id
        try:
            night = await planning.create(self.services, await call.person(), channel_id, request, starts_at, decided)
        except hosting.AlreadyOn as clash:
            await call.send(setup.already_on(clash.night, decided.entries[0].film_id if decided else None))
            return
        self.scheduler.reserve(night.id, call)  # before any await, since its commit has woken the scheduler

        here = channel_id == call.channel_id
        if not here:
            await call.send(Reply(f"It's on for {text.moment(night.starts_at)}, in <#{channel_id}>."))
        await self.scheduler.show(await self.scheduler.with_voice(night), call, as_answer=here)
        if warnings := _what_wont_work(call, night):
            await call.send(Reply(text.lines(warnings)))

    @on(GroupAction.WATCH)
    async def watch_pick(self, call: Call, film_id: int) -> None:
        """Start a night with a group's pick as its film, the runners-up in reserve, and its people going."""
        await self.require_host_role(call)
        film = await call.film(film_id)
        request, watching = await posted_pick(call, call.interaction.message)
        snapshot, group = await recommending.gather(self.services, await call.person(), watching, request)
        runners_up = [other for other in watching.on_screen if other != film.id and snapshot.catalog.get(other)]
        entries = await ballots.entries_for(self.services, call.guild_id, snapshot, group, [film.id, *runners_up])
        decided = Decided([member.id for member in group.members], entries)
        await self.create(call, NightRequest(filter_id=request.query.film_filter.id), None, decided)

    @on(NightAction.SHOW)
    async def show_here(self, call: Call, night_id: int) -> None:
        night = await self.night(call, night_id)
        person = await call.person()
        has_another_channel = night.channel_id != call.channel_id and _channel_exists(call, night.channel_id)
        if has_another_channel and not (call.is_admin or hosting.may_host(night, person.id)):
            raise UserError(
                f"That night is in <#{night.channel_id}>. Use `/night show` there; only its host can move it here."
            )
        night = await changes.change(self.services, night, lambda night: hosting.repost(night, call.channel_id))
        await self.scheduler.show(night, call, as_answer=True)

    @on(NightAction.MOVE_FORM)
    async def ask_when(self, call: Call, night_id: int) -> None:
        await call.show_form(host_tools.move_form(await self.host_or_take_over(call, night_id)))

    @on(NightAction.MOVE)
    async def move_typed(self, call: Call, night_id: int) -> None:
        await self.move_to(call, night_id, call.field("when"))

    @on(NightAction.MOVE_TO)
    async def move_to(self, call: Call, night_id: int, when: str) -> None:
        night = await self.host_or_take_over(call, night_id)
        if starts_at := await self._time_or_ask_zone(call, NightRequest(when, night_id)):
            moved = await planning.move(self.services, night, await call.person(), starts_at)
            await self.show_change(call, moved, f"Moved to {text.moment(starts_at)}.")

    @on(NightAction.ASK_CANCEL)
    async def ask_cancel(self, call: Call, night_id: int) -> None:
        night = await self.host_or_take_over(call, night_id)
        gathering.require(night, *OPEN)
        question = f"Call off the night of {text.moment(night.starts_at)}?"
        await call.answer(Reply(question, rows=[[*host_tools.cancel_buttons(night), decline_button()]]))

    @on(NightAction.CANCEL)
    async def cancel(self, call: Call, night_id: int, end_series: bool) -> None:
        night = await self.host_or_take_over(call, night_id)
        result = await planning.call_off(self.services, night, await call.person(), end_series)
        await self.show_change(call, result.night, host_tools.called_off(result))

    @on(NightAction.ZONE_FORM)
    async def ask_city(self, call: Call, ticket: int) -> None:
        await call.show_form(setup.zone_form(ticket))

    @on(NightAction.ZONE_CHOSEN)
    async def zone_chosen(self, call: Call, ticket: int) -> None:
        """Take the server's first time zone from anyone who may host, and carry on with their request."""
        await self.require_host_role(call)
        request = await planning.recall(self.services, await call.person(), ticket)
        zone = await asyncio.to_thread(zones.find_zone, call.field("zone") or "".join(call.values))
        zone = await preferences.set_first_zone(self.services, call.guild_id, zone)
        await call.answer(Reply(f"This server goes by {text.plain(zone)}. An admin can change that in `/settings`."))
        if request.night_id:
            await self.move_to(call, request.night_id, request.when)
        else:
            await self.schedule(call, request)

    async def _time_or_ask_zone(self, call: Call, request: NightRequest) -> int | None:
        zone = (await guilds.preferences(self.services.db.read, call.guild_id)).timezone
        if zone is None:
            await call.send(setup.ask_zone(await planning.hold(self.services, await call.person(), request)))
            return None
        return await asyncio.to_thread(times.parse_time, request.when, ZoneInfo(zone), self.services.clock())


def _what_wont_work(call: Call, night: Night) -> list[str]:
    interaction = call.interaction
    warnings = []
    if night.channel_id == call.channel_id and reach.is_outside_thread(interaction):
        warnings.append(setup.NOT_IN_THREAD)
    elif not reach.may_post(interaction, night.channel_id):
        warnings.append(setup.cannot_post(night.channel_id))
    if night.scheduled and not reach.may_create_events(interaction.guild):
        warnings.append(setup.NO_EVENTS)
    return warnings


def _channel_exists(call: Call, channel_id: int) -> bool:
    guild = call.interaction.guild
    return guild is not None and guild.get_channel_or_thread(channel_id) is not None
