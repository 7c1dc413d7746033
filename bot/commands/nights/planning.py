"""/night: starting, scheduling, moving and cancelling."""

import asyncio
from datetime import datetime
from typing import Literal, NamedTuple, Self
from zoneinfo import ZoneInfo

import discord
from discord import app_commands

from bot.call import Call
from bot.commands.nights.base import NightFeature
from bot.commands.recommend import GENRE_CHOICES
from bot.errors import UserError
from bot.hosting import changes
from bot.nights import gathering, schedule
from bot.nights.night import MINUTE, Night, Phase
from bot.router import on, slash
from bot.storage import guilds, nights
from bot.storage.guilds import DEFAULT_VOTE_MINUTES
from bot.views import text
from bot.views.controls import Action
from bot.views.nights import lists, private
from bot.views.paging import Page
from bot.views.reply import Reply
from recommender import GENRES

When = app_commands.Range[str, 1, 40]
Minutes = app_commands.Range[int, 30, 600]
_LIMITS = {"genre": "Only films of this genre", "max_runtime": "The longest film, in minutes"}
_WHICH = "Which night, if there are several"


class Plan(NamedTuple):
    """A night to schedule, or with `night_id` to move. It rides in a button's id while the time zone is asked for."""

    when: str = ""
    night_id: int = 0
    weeks: int = 0
    genre: str | None = None
    max_runtime: int | None = None

    def __str__(self) -> str:
        return f"{self.night_id},{self.weeks},{self.genre or ''},{self.max_runtime or 0},{self.when}"

    @classmethod
    def parse(cls, packed: str) -> Self:
        night_id, weeks, genre, runtime, when = packed.split(",", 4)
        if weeks not in ("0", "1", "2") or genre not in ("", *GENRES) or max(len(night_id), len(runtime)) > 12:
            raise ValueError(packed)
        return cls(when, int(night_id), int(weeks), genre or None, int(runtime) or None)


class Planning(NightFeature):
    group = app_commands.Group(name="night", description="Run a movie night")

    @slash(group=group, public=True)
    @app_commands.describe(**_LIMITS)
    @app_commands.choices(genre=GENRE_CHOICES)
    async def start(self, call: Call, genre: str | None = None, max_runtime: Minutes | None = None) -> None:
        """Start a movie night now"""
        await self._require_host_role(call)
        await self._create(call, Plan(genre=genre, max_runtime=max_runtime), None)

    @slash("schedule", group, public=True)
    @app_commands.describe(when="Such as friday 8pm, or tomorrow 20:30", repeat="Keep it going", **_LIMITS)
    @app_commands.choices(genre=GENRE_CHOICES)
    async def schedule_night(
        self,
        call: Call,
        when: When,
        repeat: Literal["weekly", "fortnightly"] | None = None,
        genre: str | None = None,
        max_runtime: Minutes | None = None,
    ) -> None:
        """Plan a movie night for later"""
        await self._carry_out(call, Plan(when, 0, (None, "weekly", "fortnightly").index(repeat), genre, max_runtime))

    @slash(group=group)
    @app_commands.describe(when="Such as saturday 9pm", night=_WHICH)
    async def move(self, call: Call, when: When, night: int | None = None) -> None:
        """Move a night to another time"""
        await self._carry_out(call, Plan(when, await self._which(call, night)))

    @slash(group=group)
    @app_commands.describe(night=_WHICH)
    async def cancel(self, call: Call, night: int | None = None) -> None:
        """Call a night off"""
        found = await self.hosted(call, await self._which(call, night))
        await call.send(
            Reply(f"Call off the night of {text.moment(found.starts_at)}?", rows=[private.cancel_buttons(found)])
        )

    @slash(group=group, public=True)
    @app_commands.describe(night=_WHICH)
    async def show(self, call: Call, night: int | None = None) -> None:
        """Post the current night again, here"""
        await self.show_here(call, await self._which(call, night))

    @slash(group=group, public=True)
    async def history(self, call: Call) -> None:
        """List past nights"""
        await call.send(await self._history(call, 0), public=True)

    @move.autocomplete("night")
    @cancel.autocomplete("night")
    @show.autocomplete("night")
    async def open_nights(self, interaction: discord.Interaction, _: str) -> list[app_commands.Choice[int]]:
        sql, guild_id = self.services.db.read, interaction.guild_id or 0
        zone = ZoneInfo((await guilds.preferences(sql, guild_id)).timezone or "UTC")
        return [
            app_commands.Choice(
                name=f"{datetime.fromtimestamp(night.starts_at, zone):%a %d %b, %H:%M %Z}", value=night.id
            )
            for night in (await nights.open_in(sql, guild_id))[:25]
        ]

    @on(Action.HISTORY_PAGE)
    async def history_page(self, call: Call, page: int) -> None:
        await call.update(await self._history(call, page))

    @on(Action.NIGHT_SHOW)
    async def show_here(self, call: Call, night_id: int) -> None:
        def repost(night: Night) -> None:
            gathering.require(night, *(set(Phase) - {Phase.CANCELLED}))
            night.channel_id, night.post = call.channel_id, night.post + 1
            night.quiet_post = night.post

        night, guild = await self.night(call, night_id), call.interaction.guild
        moving = night.channel_id != call.channel_id and guild and guild.get_channel_or_thread(night.channel_id)
        if moving and not (call.is_admin or gathering.may_host(night, (await call.person()).id)):
            raise UserError(
                f"That night is in <#{night.channel_id}>. Use `/night show` there; only its host can move it here."
            )
        night = await self.bot.host.change(night, repost)
        await self.bot.host.show(night, call, as_answer=True)

    @on(Action.NIGHT_MOVE_FORM)
    async def ask_when(self, call: Call, night_id: int) -> None:
        await call.show_form(private.move_form(await self.hosted(call, night_id)))

    @on(Action.NIGHT_MOVE)
    async def move_typed(self, call: Call, night_id: int) -> None:
        await self._carry_out(call, Plan(call.fields.get("when", ""), night_id))

    @on(Action.NIGHT_CANCEL)
    async def cancel_pressed(self, call: Call, night_id: int, for_good: bool) -> None:
        def call_off(night: Night) -> None:
            gathering.cancel(night)
            night.repeat_weeks *= not for_good

        await self.apply(call, await self.hosted(call, night_id), call_off, "It's called off.")

    @on(Action.ZONE_FORM)
    async def ask_city(self, call: Call, plan: Plan) -> None:
        await call.show_form(private.zone_form(plan))

    @on(Action.ZONE_CHOSEN)
    async def zone_chosen(self, call: Call, plan: Plan) -> None:
        """Whoever may host can give the first answer. After that only an admin changes it."""
        await self._require_host_role(call)
        zone = await asyncio.to_thread(schedule.find_zone, call.fields.get("zone") or "".join(call.values))
        async with self.services.db.write() as sql:
            zone = (await guilds.preferences(sql, call.guild_id)).timezone or zone
            await guilds.prefer(sql, call.guild_id, {"timezone": zone})
        await call.answer(Reply(f"This server goes by {text.plain(zone)}. An admin can change that in `/settings`."))
        await self._carry_out(call, plan)

    async def _carry_out(self, call: Call, plan: Plan) -> None:
        moving = await self.hosted(call, plan.night_id) if plan.night_id else None
        if not moving:
            await self._require_host_role(call)
        if not (zone := (await guilds.preferences(self.services.db.read, call.guild_id)).timezone):
            await call.send(private.ask_zone(plan))
            return
        now = self.services.clock()
        starts_at = schedule.parse_time(plan.when, ZoneInfo(zone), now)
        if moving:
            await self.apply(
                call, moving, lambda n: gathering.move(n, starts_at, now), f"Moved to {text.moment(starts_at)}."
            )
        else:
            await self._create(call, plan, starts_at)

    async def _create(self, call: Call, plan: Plan, starts_at: int | None) -> None:
        host, chosen = await call.person(), await guilds.preferences(self.services.db.read, call.guild_id)
        guild = call.interaction.guild
        channel_id = chosen.channel_id if guild and guild.get_channel(chosen.channel_id or 0) else None
        night = Night(
            0,
            call.guild_id,
            host.id,
            channel_id or call.channel_id,
            starts_at or self.services.clock(),
            scheduled=starts_at is not None,
            vote_seconds=(chosen.vote_minutes or DEFAULT_VOTE_MINUTES) * MINUTE,
            genre=plan.genre,
            max_runtime=plan.max_runtime,
            repeat_weeks=plan.weeks,
            series_time=schedule.wall_clock(starts_at, ZoneInfo(chosen.timezone))
            if starts_at and chosen.timezone
            else None,
        )
        try:
            await changes.create(self.services, night)
        except changes.AlreadyOn as clash:
            await call.send(private.already_on(clash.night))
            return
        here = night.channel_id == call.channel_id
        if not here:
            await call.send(Reply(f"It's on for {text.moment(night.starts_at)}, in <#{night.channel_id}>."))
        await self.bot.host.show(await self.bot.host.with_voice(night), call, as_answer=here)
        if guild and (warning := private.missing_permissions(guild, night)):
            await call.send(warning)

    async def _require_host_role(self, call: Call) -> None:
        role_id = (await guilds.preferences(self.services.db.read, call.guild_id)).host_role_id
        if (
            role_id
            and not call.is_admin
            and not (isinstance(call.user, discord.Member) and call.user.get_role(role_id))
        ):
            raise UserError(
                f"In this server <@&{role_id}> and admins host the nights. Ask one of them, or `/suggest` a film."
            )

    async def _which(self, call: Call, night_id: int | None) -> int:
        """The one named; else the soonest, passing over any that only waits for ratings."""
        found = sorted(
            await nights.open_in(self.services.db.read, call.guild_id), key=lambda n: n.phase == Phase.RATING
        )
        if not (night_id or found):
            raise UserError("No movie night is planned. Use `/night start` or `/night schedule`.")
        return night_id or found[0].id

    async def _history(self, call: Call, number: int) -> Reply:
        page = Page(await nights.history(self.services.db.read, call.guild_id), number)
        return lists.history(page, [await call.film(night.film_id) for night in page.items])
