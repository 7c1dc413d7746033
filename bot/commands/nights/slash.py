"""The /night commands. Discord wants a group's commands in one cog, so each only reads its options and hands on."""

from typing import Literal

import discord
from discord import app_commands

from bot.background.scheduler import Scheduler
from bot.catalog.titles import tidy
from bot.commands import film_option, theme_option
from bot.commands.film_option import Typed
from bot.commands.nights import diary
from bot.commands.nights.base import NightFeature
from bot.commands.nights.diary import DiaryCommands
from bot.commands.nights.planning import PlanningCommands
from bot.commands.recommend import GENRE_CHOICES
from bot.commands.theme_option import TypedTheme
from bot.core.errors import UserError
from bot.interactions.call import Call
from bot.interactions.feature import slash
from bot.interactions.router import Router
from bot.nights.hosting import LONGEST_NAME
from bot.nights.night import OPEN, UPCOMING, Phase
from bot.nights.request import NightRequest
from bot.services.nights import logbook, planning
from bot.services.servers import members
from bot.storage import guilds, nights
from bot.views.actions import DiaryAction, NightAction
from bot.views.controls import MOST_OPTIONS, Action, FreeText, PendingAction
from bot.views.nights import history, host_tools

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

    def __init__(self, router: Router, scheduler: Scheduler) -> None:
        super().__init__(router, scheduler)
        self._planning = PlanningCommands(router, scheduler)
        self._diary = DiaryCommands(router, scheduler)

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
        await self._planning.create(call, request, starts_at=None)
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
        await self._planning.schedule(call, request)
        await theme_option.report_left_out(call, left_out)

    @slash(group=group)
    @app_commands.describe(when="Such as saturday 9pm", night=_WHICH)
    async def move(self, call: Call, when: When, night: int | None = None) -> None:
        """Move a night to another time"""
        if night_id := night or await self._only_or_ask(call, UPCOMING, NightAction.MOVE_TO, FreeText(when)):
            await self._planning.move_to(call, night_id, when)

    @slash(group=group)
    @app_commands.describe(night=_WHICH)
    async def cancel(self, call: Call, night: int | None = None) -> None:
        """Call a night off"""
        if night_id := night or await self._only_or_ask(call, OPEN, NightAction.ASK_CANCEL):
            await self._planning.ask_cancel(call, night_id)

    @slash(group=group, public=True)
    @app_commands.describe(night=_WHICH)
    async def show(self, call: Call, night: int | None = None) -> None:
        """Post the current night again, here"""
        if night is None:
            found = await planning.open_nights(self.services, call.guild_id, *OPEN)
            not_over = [each for each in found if each.phase != Phase.RATING]
            night = (not_over or found)[0].id
        await self._planning.show_here(call, night)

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
        starts_at = await diary.past_moment(call, when)
        chooser_id = 0
        if chosen_by:
            if chosen_by.bot:
                raise UserError("Bots don't choose films. Name a person, or leave `chosen_by` out.")
            chooser_id = (await members.meet(self.services, call.guild_id, chosen_by.id, chosen_by.display_name)).id
        if found := await film_option.settle(
            call, movie, PendingAction(DiaryAction.LOG, (starts_at, chooser_id)), strict=True
        ):
            await self._diary.log(call, found.film.id, starts_at, chooser_id)

    @slash("history", group, public=True)
    async def list_past(self, call: Call) -> None:
        """List past nights, and correct one"""
        await call.send(await diary.history_page(call, 0), public=True)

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
        zone = await guilds.zone(self.services.db.read, interaction.guild_id)
        found = await nights.open_in(self.services.db.read, interaction.guild_id)
        return [
            app_commands.Choice(name=host_tools.label(night, zone), value=night.id) for night in found[:MOST_OPTIONS]
        ]

    async def _only_or_ask(
        self, call: Call, phases: tuple[Phase, ...], action: Action, *arguments: object
    ) -> int | None:
        """Return the id of the one night in these phases. With several, ask; the answer carries on with `action`."""
        found = await planning.open_nights(self.services, call.guild_id, *phases)
        if len(found) == 1:
            return found[0].id
        zone = await guilds.zone(self.services.db.read, call.guild_id)
        await call.send(host_tools.which_night(found[:10], zone, action, *arguments))
        return None
