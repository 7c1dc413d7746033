"""/night, and the buttons that carry its commands on. Discord wants a group's commands in one cog."""

import asyncio
from typing import Literal
from zoneinfo import ZoneInfo

import discord
from discord import app_commands

from bot.catalog.titles import tidy
from bot.commands.shared import film_option, theme_option
from bot.commands.shared.film_option import Typed
from bot.commands.shared.group_pick import posted_pick
from bot.commands.shared.night_cog import NightFeature
from bot.commands.shared.theme_option import GENRE_CHOICES, TypedTheme
from bot.core.errors import UserError
from bot.interactions import reach
from bot.interactions.call import Call
from bot.interactions.feature import on, slash
from bot.nights import gathering, hosting
from bot.nights.hosting import LONGEST_NAME
from bot.nights.night import OPEN, UPCOMING, Night, Phase
from bot.nights.request import NightRequest
from bot.nights.when import times, zones
from bot.services.nights import ballots, changes, logbook, planning
from bot.services.nights.planning import Decided
from bot.services.picks import recommending
from bot.services.servers import members, preferences
from bot.views import text
from bot.views.actions import DiaryAction, GroupAction, NightAction
from bot.views.controls import MOST_OPTIONS, Action, FreeText, PendingAction
from bot.views.nights import history, host_tools, setup
from bot.views.paging import Page
from bot.views.reply import Reply, decline_button

When = app_commands.Range[str, 1, 40]
Minutes = app_commands.Range[int, 30, 600]
Name = app_commands.Range[str, 1, LONGEST_NAME]

_ABOUT = {
    "theme": theme_option.HINT,
    "name": "A name for the night",
    "genre": "Only films of this genre",
    "max_runtime": "The longest film, in minutes",
}
_WHICH = "Which night, if there are several"
_WEEKS_BETWEEN = {None: 0, "weekly": 1, "fortnightly": 2}


class NightCommands(NightFeature):
    group = app_commands.Group(name="night", description="Run a movie night")

    @slash(group=group, public=True)
    @app_commands.describe(**_ABOUT)
    @app_commands.choices(genre=GENRE_CHOICES)
    @app_commands.autocomplete(theme=theme_option.suggest)
    async def start(
        self,
        call: Call,
        theme: TypedTheme | None = None,
        name: Name | None = None,
        genre: str | None = None,
        max_runtime: Minutes | None = None,
    ) -> None:
        """Start a movie night now"""
        film_filter, left_out = await theme_option.read_and_store(call, theme, genre)
        request = NightRequest(filter_id=film_filter.id, max_runtime=max_runtime, name=tidy(name or "") or None)
        await self._create(call, request, starts_at=None)
        await theme_option.report_left_out(call, left_out)

    @slash(group=group, public=True)
    @app_commands.describe(when="Such as friday 8pm, or tomorrow 20:30", repeat="Keep it going", **_ABOUT)
    @app_commands.choices(genre=GENRE_CHOICES)
    @app_commands.autocomplete(theme=theme_option.suggest)
    async def schedule(
        self,
        call: Call,
        when: When,
        repeat: Literal["weekly", "fortnightly"] | None = None,
        theme: TypedTheme | None = None,
        name: Name | None = None,
        genre: str | None = None,
        max_runtime: Minutes | None = None,
    ) -> None:
        """Plan a movie night for later"""
        film_filter, left_out = await theme_option.read_and_store(call, theme, genre)
        request = NightRequest(when, 0, _WEEKS_BETWEEN[repeat], film_filter.id, max_runtime, tidy(name or "") or None)
        await self._schedule(call, request)
        await theme_option.report_left_out(call, left_out)

    @slash(group=group)
    @app_commands.describe(when="Such as saturday 9pm", night=_WHICH)
    async def move(self, call: Call, when: When, night: int | None = None) -> None:
        """Move a night to another time"""
        if night_id := night or await self._only_or_ask(call, UPCOMING, NightAction.MOVE_TO, FreeText(when)):
            await self.move_to(call, night_id, when)

    @slash(group=group)
    @app_commands.describe(night=_WHICH)
    async def cancel(self, call: Call, night: int | None = None) -> None:
        """Call a night off"""
        if night_id := night or await self._only_or_ask(call, OPEN, NightAction.ASK_CANCEL):
            await self.ask_cancel(call, night_id)

    @slash(group=group, public=True)
    @app_commands.describe(night=_WHICH)
    async def show(self, call: Call, night: int | None = None) -> None:
        """Post the current night again, here"""
        if night is None:
            found = await planning.require_nights(self.services, call.guild_id, *OPEN)
            not_over = [each for each in found if each.phase != Phase.RATING]
            night = (not_over or found)[0].id
        await self.show_here(call, night)

    @slash(group=group, public=True)
    @app_commands.describe(
        movie=film_option.HINT,
        when="Such as yesterday, last friday or 5 March; today if left out",
        chosen_by="Who chose it",
    )
    @app_commands.autocomplete(movie=film_option.suggest)
    async def log(self, call: Call, movie: Typed, when: When = "today", chosen_by: discord.User | None = None) -> None:
        """Record a night that you had without me"""
        await self.require_host_role(call)
        starts_at = await logbook.parse_past_time(self.services, call.guild_id, when)
        chooser_id = 0
        if chosen_by:
            if chosen_by.bot:
                raise UserError("Bots don't choose films. Name a person, or leave `chosen_by` out.")
            chooser_id = (await members.meet(self.services, call.guild_id, chosen_by.id, chosen_by.display_name)).id
        if found := await film_option.settle(
            call, movie, PendingAction(DiaryAction.LOG, (starts_at, chooser_id)), strict=True
        ):
            await self.log_film(call, found.film.id, starts_at, chooser_id)

    @slash("history", group, public=True)
    async def list_past(self, call: Call) -> None:
        """List past nights, and correct one"""
        await call.send(await _history_page(call, 0), public=True)

    @slash(group=group, public=True)
    async def turns(self, call: Call) -> None:
        """See who has waited longest to choose a film"""
        await call.send(
            history.order_of_turns(*await logbook.order_of_turns(self.services, call.guild_id)), public=True
        )

    @move.autocomplete("night")
    @cancel.autocomplete("night")
    @show.autocomplete("night")
    async def suggest_nights(self, interaction: discord.Interaction, _: str) -> list[app_commands.Choice[int]]:
        if not interaction.guild_id:
            return []
        zone = await preferences.zone(self.services, interaction.guild_id)
        found = await planning.open_nights(self.services, interaction.guild_id)
        return [
            app_commands.Choice(name=host_tools.label(night, zone), value=night.id) for night in found[:MOST_OPTIONS]
        ]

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
        await self._create(call, NightRequest(filter_id=request.query.film_filter.id), None, decided)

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
    async def call_off(self, call: Call, night_id: int, end_series: bool) -> None:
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
            await self._schedule(call, request)

    @on(DiaryAction.LOG)
    async def log_film(self, call: Call, film_id: int, starts_at: int, chooser_id: int) -> None:
        await self.require_host_role(call)
        film = await call.film(film_id)
        host = await call.person()
        chooser = chooser_id if chooser_id in (await call.snapshot()).members else None
        starts_at = min(starts_at, self.services.clock())
        night = await logbook.log(self.services, host, call.channel_id, film, starts_at, chooser)
        await self.scheduler.show(night, call, as_answer=True)

    @on(NightAction.HISTORY_PAGE)
    async def turn_history_page(self, call: Call, page: int) -> None:
        await call.update(await _history_page(call, page))

    async def _schedule(self, call: Call, request: NightRequest) -> None:
        await self.require_host_role(call)
        if starts_at := await self._time_or_ask_zone(call, request):
            await self._create(call, request, starts_at)

    async def _create(
        self, call: Call, request: NightRequest, starts_at: int | None, decided: Decided | None = None
    ) -> None:
        await self.require_host_role(call)
        channel_id = (await preferences.get(self.services, call.guild_id)).channel_id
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

    async def _only_or_ask(
        self, call: Call, phases: tuple[Phase, ...], action: Action, *arguments: object
    ) -> int | None:
        """Return the id of the one night in these phases. With several, ask; the answer carries on with `action`."""
        found = await planning.require_nights(self.services, call.guild_id, *phases)
        if len(found) == 1:
            return found[0].id
        zone = await preferences.zone(self.services, call.guild_id)
        await call.send(host_tools.which_night(found[:10], zone, action, *arguments))
        return None

    async def _time_or_ask_zone(self, call: Call, request: NightRequest) -> int | None:
        zone = (await preferences.get(self.services, call.guild_id)).timezone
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


async def _history_page(call: Call, number: int) -> Reply:
    page = Page(await logbook.past_nights(call.services, call.guild_id), number, history.NIGHTS_A_PAGE)
    return history.history_page(page, await call.snapshot(), await preferences.zone(call.services, call.guild_id))
