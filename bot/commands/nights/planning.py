"""/night. Discord wants a group's commands in one cog."""

from typing import Literal

import discord
from discord import app_commands

from bot.catalog.titles import tidy
from bot.commands.shared import film_option, theme_option
from bot.commands.shared.film_option import TypedTitle
from bot.commands.shared.planning_cog import PlanningCog
from bot.commands.shared.theme_option import GENRE_CHOICES, TypedTheme
from bot.core.errors import UserError
from bot.filters.film_filter import FilmFilter
from bot.interactions.cog import on, slash
from bot.interactions.context import Context
from bot.nights.bill import MOST_FILMS
from bot.nights.diary import count_evenings
from bot.nights.hosting import LONGEST_NAME
from bot.nights.night import OPEN, UPCOMING, Night, Phase
from bot.nights.repeats import BY_WEEKDAY, NO_REPEAT, Repeat
from bot.nights.request import NightRequest
from bot.services.nights import logbook, planning, polling
from bot.services.servers import button_state, members, preferences
from bot.views.actions import DiaryAction, NightAction, PollAction
from bot.views.controls import MOST_OPTIONS, Action, FreeText, PendingAction, control_id
from bot.views.nights import date_poll, history, host_tools
from bot.views.paging import Page
from bot.views.reply import Reply

NightId = app_commands.Range[int, 1]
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


class NightCommands(PlanningCog):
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
        await _report_theme(ctx, await self.create_night(ctx, request, starts_at=None), film_filter, left_out)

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
        await _report_theme(
            ctx, await self.schedule_night(ctx, request.repeating(_REPEATS[repeat])), film_filter, left_out
        )

    @slash(group=group)
    @app_commands.describe(when="Such as saturday 9pm", night=_WHICH)
    async def move(self, ctx: Context, when: When, night: NightId | None = None) -> None:
        """Move a night to another time"""
        if night_id := night or await self._only_or_ask(ctx, UPCOMING, NightAction.MOVE_TO, FreeText(when)):
            await self.move_night(ctx, night_id, when)

    @slash(group=group)
    @app_commands.describe(night=_WHICH)
    async def cancel(self, ctx: Context, night: NightId | None = None) -> None:
        """Call a night off"""
        if not night and (polls := await polling.open_polls(self.services, ctx.guild_id)):
            zone = await preferences.zone(self.services, ctx.guild_id)
            found = await planning.open_nights(self.services, ctx.guild_id)
            buttons = [date_poll.cancel_button(poll, zone) for poll in polls]
            await ctx.send(
                host_tools.which_night([*host_tools.night_buttons(found, zone, NightAction.ASK_CANCEL), *buttons])
            )
        elif night_id := night or await self._only_or_ask(ctx, OPEN, NightAction.ASK_CANCEL):
            await self.router.dispatch(ctx, control_id(NightAction.ASK_CANCEL, night_id))

    @slash(group=group, public=True)
    @app_commands.describe(night=_WHICH)
    async def show(self, ctx: Context, night: NightId | None = None) -> None:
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
        await self.router.dispatch(ctx, control_id(NightAction.SHOW, night))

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


async def _report_theme(ctx: Context, night: Night | None, theme: FilmFilter, left_out: tuple[str, ...]) -> None:
    if night is None:
        await theme_option.report_left_out(ctx, left_out)
    elif reading := host_tools.theme_as_read(night, theme, left_out):
        await ctx.send(reading)


async def _history_page(ctx: Context, number: int) -> Reply:
    past = await logbook.past_nights(ctx.services, ctx.guild_id)
    page = Page(past, number, history.NIGHTS_A_PAGE)
    zone = await preferences.zone(ctx.services, ctx.guild_id)
    return history.history_page(page, count_evenings(past), await ctx.snapshot(), zone)
