"""/night, and the buttons that carry its commands on. Discord wants a group's commands in one cog."""

import asyncio
from typing import Literal
from zoneinfo import ZoneInfo

import discord
from discord import app_commands

from bot.catalog.titles import tidy
from bot.commands.shared import film_option, theme_option
from bot.commands.shared.film_option import TypedTitle
from bot.commands.shared.group_pick import posted_pick
from bot.commands.shared.night_cog import NightCog
from bot.commands.shared.theme_option import GENRE_CHOICES, TypedTheme
from bot.core.errors import UserError
from bot.filters.film_filter import FilmFilter
from bot.interactions import permissions
from bot.interactions.cog import on, slash
from bot.interactions.context import Context
from bot.nights import gathering, hosting
from bot.nights.bill import MOST_FILMS
from bot.nights.diary import count_evenings
from bot.nights.hosting import LONGEST_NAME
from bot.nights.night import OPEN, UPCOMING, Night, Phase
from bot.nights.repeats import BY_WEEKDAY, NO_REPEAT, Repeat
from bot.nights.request import NightRequest
from bot.nights.when import schedules, times, zones
from bot.services.nights import ballots, changes, logbook, planning, polling
from bot.services.nights.planning import GroupChoice
from bot.services.picks import limits, recommending
from bot.services.servers import button_state, members, preferences
from bot.views import text
from bot.views.actions import DiaryAction, GroupAction, NightAction, PollAction
from bot.views.controls import MOST_OPTIONS, Action, FreeText, PendingAction, control_id
from bot.views.nights import date_poll, history, host_tools, setup
from bot.views.paging import Page
from bot.views.reply import Reply, decline_button

When = app_commands.Range[str, 1, 40]
Whens = app_commands.Range[str, 1, 100]
Films = app_commands.Range[int, 1, MOST_FILMS]
Minutes = app_commands.Range[int, 30, 600]
Name = app_commands.Range[str, 1, LONGEST_NAME]

_ABOUT = {
    "theme": theme_option.HINT,
    "name": "A name for the night",
    "genre": "Only films of this genre",
    "max_runtime": "The longest film, in minutes",
    "films": "How many: 2 for a double bill",
}
_WHICH = "Which night, if there are several"
_REPEATS = {None: NO_REPEAT, "weekly": Repeat(1), "fortnightly": Repeat(2), "monthly": Repeat(monthly=BY_WEEKDAY)}


class NightCommands(NightCog):
    group = app_commands.Group(name="night", description="Run a movie night")

    @slash(group=group, public=True)
    @app_commands.describe(**_ABOUT)
    @app_commands.choices(genre=GENRE_CHOICES)
    @app_commands.autocomplete(theme=theme_option.autocomplete)
    async def start(
        self,
        ctx: Context,
        theme: TypedTheme | None = None,
        name: Name | None = None,
        genre: str | None = None,
        max_runtime: Minutes | None = None,
        films: Films = 1,
    ) -> None:
        """Start a movie night now"""
        film_filter, left_out = await theme_option.read_for_night(ctx, theme, genre)
        request = NightRequest(
            filter_id=film_filter.id, max_runtime=max_runtime, name=tidy(name or "") or None, film_count=films
        )
        await _report_theme(ctx, await self._create(ctx, request, starts_at=None), film_filter, left_out)

    @slash(group=group, public=True)
    @app_commands.describe(
        when="friday 8pm · every other saturday · for a poll: this weekend, or fri or sat 8pm",
        repeat="Keep it going",
        **_ABOUT,
    )
    @app_commands.choices(genre=GENRE_CHOICES)
    @app_commands.autocomplete(theme=theme_option.autocomplete)
    async def schedule(
        self,
        ctx: Context,
        when: Whens,
        repeat: Literal["weekly", "fortnightly", "monthly"] | None = None,
        theme: TypedTheme | None = None,
        name: Name | None = None,
        genre: str | None = None,
        max_runtime: Minutes | None = None,
        films: Films = 1,
    ) -> None:
        """Plan a movie night for later, or find its date"""
        film_filter, left_out = await theme_option.read_for_night(ctx, theme, genre)
        request = NightRequest(
            when, filter_id=film_filter.id, max_runtime=max_runtime, name=tidy(name or "") or None, film_count=films
        )
        await _report_theme(ctx, await self._schedule(ctx, request.repeating(_REPEATS[repeat])), film_filter, left_out)

    @slash(group=group)
    @app_commands.describe(when="Such as saturday 9pm", night=_WHICH)
    async def move(self, ctx: Context, when: When, night: int | None = None) -> None:
        """Move a night to another time"""
        if night_id := night or await self._only_or_ask(ctx, UPCOMING, NightAction.MOVE_TO, FreeText(when)):
            await self.move_to(ctx, night_id, when)

    @slash(group=group)
    @app_commands.describe(night=_WHICH)
    async def cancel(self, ctx: Context, night: int | None = None) -> None:
        """Call a night off"""
        if not night and (polls := await polling.open_polls(self.services, ctx.guild_id)):
            zone = await preferences.zone(self.services, ctx.guild_id)
            found = await planning.open_nights(self.services, ctx.guild_id)
            buttons = [date_poll.cancel_button(poll, zone) for poll in polls]
            await ctx.send(
                host_tools.which_night([*host_tools.night_buttons(found, zone, NightAction.ASK_CANCEL), *buttons])
            )
        elif night_id := night or await self._only_or_ask(ctx, OPEN, NightAction.ASK_CANCEL):
            await self.ask_cancel(ctx, night_id)

    @slash(group=group, public=True)
    @app_commands.describe(night=_WHICH)
    async def show(self, ctx: Context, night: int | None = None) -> None:
        """Post the current night again, here"""
        if night is None:
            not_over = [
                each for each in await planning.open_nights(self.services, ctx.guild_id) if each.phase != Phase.RATING
            ]
            polls = await polling.open_polls(self.services, ctx.guild_id)
            if polls and not (not_over and not_over[0].starts_at <= polls[0].times[0]):
                await self.router.dispatch(ctx, control_id(PollAction.SHOW, polls[0].id))
                return
            night = (not_over or await planning.require_nights(self.services, ctx.guild_id, *OPEN))[0].id
        await self.show_here(ctx, night)

    @slash(group=group, public=True)
    @app_commands.describe(
        movie=film_option.HINT,
        when="Such as yesterday, last friday or 5 March; today if left out",
        chosen_by="Who chose it",
    )
    @app_commands.autocomplete(movie=film_option.autocomplete)
    async def log(
        self, ctx: Context, movie: TypedTitle, when: When = "today", chosen_by: discord.User | None = None
    ) -> None:
        """Record a night that you had without me"""
        await self.require_host_role(ctx)
        await logbook.parse_past_time(self.services, ctx.guild_id, when)  # to refuse it before any question
        chooser_id = 0
        if chosen_by:
            if chosen_by.bot:
                raise UserError("Bots don't choose films. Name a person, or leave `chosen_by` out.")
            chooser_id = (
                await members.get_or_create(self.services, ctx.guild_id, chosen_by.id, chosen_by.display_name)
            ).id
        when_id = await button_state.save(self.services, await ctx.person(), when)
        then = PendingAction(DiaryAction.LOG, (when_id, chooser_id))
        if found := await film_option.resolve_or_ask(ctx, movie, then, ask_on_typo=True):
            await self.log_film(ctx, found.film.id, when_id, chooser_id)

    @slash("history", group, public=True)
    async def list_past(self, ctx: Context) -> None:
        """List past nights, and correct one"""
        await ctx.send(await _history_page(ctx, 0), public=True)

    @slash(group=group, public=True)
    async def turns(self, ctx: Context) -> None:
        """See who has waited longest to choose a film"""
        await ctx.send(history.order_of_turns(*await logbook.order_of_turns(self.services, ctx.guild_id)), public=True)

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
        await self._create(ctx, NightRequest(filter_id=request.query.film_filter.id), None, decided)

    @on(NightAction.SHOW)
    async def show_here(self, ctx: Context, night_id: int) -> None:
        night = await self.night(ctx, night_id)
        person = await ctx.person()
        has_another_channel = night.channel_id != ctx.channel_id and _channel_exists(ctx, night.channel_id)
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
        await self.move_to(ctx, night_id, ctx.field("when"))

    @on(NightAction.MOVE_TO)
    async def move_to(self, ctx: Context, night_id: int, when: str) -> None:
        night = await self.host_or_take_over(ctx, night_id)
        if zone := await self._zone_or_ask(ctx, NightRequest(when, night_id)):
            starts_at = await asyncio.to_thread(times.parse_time, when, zone, self.services.clock())
            moved = await planning.move(self.services, night, await ctx.person(), starts_at)
            await self.show_change(ctx, moved, f"Moved to {text.moment(starts_at)}.")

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
            await self.move_to(ctx, request.night_id, request.when)
        else:
            await self._schedule(ctx, request)

    @on(DiaryAction.LOG)
    async def log_film(self, ctx: Context, film_id: int, when_id: int, chooser_id: int) -> None:
        await self.require_host_role(ctx)
        film = await ctx.film(film_id)
        host = await ctx.person()
        chooser = chooser_id if chooser_id in (await ctx.snapshot()).members else None
        when = await button_state.load(self.services, host, when_id) or "today"
        night = await logbook.log(self.services, host, ctx.channel_id, film, when, chooser)
        await self.scheduler.show(night, ctx, as_answer=True)

    @on(NightAction.HISTORY_PAGE)
    async def turn_history_page(self, ctx: Context, page: int) -> None:
        await ctx.update(await _history_page(ctx, page))

    async def _schedule(self, ctx: Context, request: NightRequest) -> Night | None:
        await self.require_host_role(ctx)
        zone = await self._zone_or_ask(ctx, request)
        if zone is None:
            return None
        schedule = await asyncio.to_thread(schedules.parse, request.when, zone, self.services.clock())
        request = request.repeating(schedule.repeat)
        if len(schedule.times) == 1:
            return await self._create(ctx, request, schedule.times[0])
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

    async def _create(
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

    async def _only_or_ask(
        self, ctx: Context, phases: tuple[Phase, ...], action: Action, *arguments: object
    ) -> int | None:
        """Return the id of the one night in these phases. With several, ask; the answer carries on with `action`."""
        found = await planning.require_nights(self.services, ctx.guild_id, *phases)
        if len(found) == 1:
            return found[0].id
        zone = await preferences.zone(self.services, ctx.guild_id)
        await ctx.send(host_tools.which_night(host_tools.night_buttons(found, zone, action, *arguments)))
        return None

    async def _zone_or_ask(self, ctx: Context, request: NightRequest) -> ZoneInfo | None:
        zone = (await preferences.get(self.services, ctx.guild_id)).timezone
        if zone is None:
            await ctx.send(setup.ask_zone(await planning.save_request(self.services, await ctx.person(), request)))
            return None
        return ZoneInfo(zone)


async def _report_theme(ctx: Context, night: Night | None, theme: FilmFilter, left_out: tuple[str, ...]) -> None:
    if night is None:
        await theme_option.report_left_out(ctx, left_out)
    elif reading := host_tools.theme_as_read(night, theme, left_out):
        await ctx.send(reading)


def _what_wont_work(ctx: Context, night: Night) -> str:
    lacks_events = night.scheduled and not permissions.may_create_events(ctx.interaction.guild)
    return text.lines([_why_unseen(ctx, night.channel_id), setup.NO_EVENTS if lacks_events else None])


def _why_unseen(ctx: Context, channel_id: int) -> str | None:
    if channel_id == ctx.channel_id and permissions.is_outside_thread(ctx.interaction):
        return setup.NOT_IN_THREAD
    return None if permissions.may_post(ctx.interaction, channel_id) else setup.cannot_post(channel_id)


async def _nights_channel(ctx: Context) -> int:
    channel_id = (await preferences.get(ctx.services, ctx.guild_id)).channel_id
    return channel_id if channel_id and _channel_exists(ctx, channel_id) else ctx.channel_id


def _channel_exists(ctx: Context, channel_id: int) -> bool:
    guild = ctx.interaction.guild
    return guild is not None and guild.get_channel_or_thread(channel_id) is not None


async def _history_page(ctx: Context, number: int) -> Reply:
    past = await logbook.past_nights(ctx.services, ctx.guild_id)
    page = Page(past, number, history.NIGHTS_A_PAGE)
    zone = await preferences.zone(ctx.services, ctx.guild_id)
    return history.history_page(page, count_evenings(past), await ctx.snapshot(), zone)
