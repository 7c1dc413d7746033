"""The base class of a night's cogs: loading a night, checking who may run it, and showing a change."""

import discord

from bot.background.scheduler import Scheduler
from bot.commands.shared.limit_warning import warn
from bot.core.errors import UserError
from bot.interactions.cog import RoutedCog
from bot.interactions.context import Context
from bot.interactions.router import Router
from bot.nights import hosting
from bot.nights.night import Night
from bot.services.nights import changes, limit_warnings
from bot.services.servers import members, preferences
from bot.views.reply import Reply

HOSTS_ONLY = "Only the host or an admin can do that. Ask one of them."


class NightCog(RoutedCog):
    def __init__(self, router: Router, scheduler: Scheduler) -> None:
        super().__init__(router)
        self.scheduler = scheduler

    async def night(self, ctx: Context, night_id: int) -> Night:
        """Load one of the server's nights, with whoever is in voice counted in."""
        await ctx.require_not_blocked()
        night = await changes.find(self.services.db.read, ctx.guild_id, night_id)
        self.scheduler.reserve(night.id, ctx)
        return await self.scheduler.record_voice_attendance(night)

    async def host_or_take_over(self, ctx: Context, night_id: int) -> Night:
        """Load a night for someone who may run it. If its host has left the server, the member becomes its host."""
        night = await self.night(ctx, night_id)
        person = await ctx.person()
        if ctx.is_admin or night.host_id == person.id:
            return night
        if hosting.may_host(night, person.id):
            if night.is_a_crowd:  # where not everyone is a friend
                await self.require_host_role(ctx)
            return night
        if not await self.has_left(ctx, night.host_id):
            raise UserError(HOSTS_ONLY)
        return await changes.change(self.services, night, lambda night: hosting.take_over(night, person.id))

    async def may_change_series(self, ctx: Context, night: Night) -> bool:
        """Say whether someone who may run a night also has a say over its series, which a stand-in has not."""
        person = await ctx.person()
        is_its_host = not hosting.is_stand_in(night, person.id) or await self.has_left(ctx, night.host_id)
        return ctx.is_admin or (is_its_host and await self._has_host_role(ctx))

    async def require_series_host(self, ctx: Context, night: Night) -> None:
        if not await self.may_change_series(ctx, night):
            raise UserError("You're running this night only. Its series is for its host or an admin to change.")

    async def require_host_role(self, ctx: Context) -> None:
        await ctx.require_not_blocked()
        if not await self._has_host_role(ctx):
            role_id = (await preferences.get(self.services, ctx.guild_id)).host_role_id
            raise UserError(
                f"In this server <@&{role_id}> and admins host the nights. Ask one of them, or `/suggest` a film."
            )

    async def _has_host_role(self, ctx: Context) -> bool:
        role_id = (await preferences.get(self.services, ctx.guild_id)).host_role_id
        if role_id is None or ctx.is_admin:
            return True
        return isinstance(ctx.user, discord.Member) and ctx.user.get_role(role_id) is not None

    async def apply(self, ctx: Context, night: Night, rule: changes.Rule, said: str | None = None) -> None:
        """Change the night by a rule, and show the result."""
        await self.show_change(ctx, await changes.change(self.services, night, rule), said)

    async def show_change(self, ctx: Context, night: Night, said: Reply | str | None = None) -> None:
        """Answer the call and show the night. `said` is private, for where the public message isn't answer enough."""
        if isinstance(said, Reply):
            await ctx.answer(said)
        elif said is None and ctx.on_public_message:
            await ctx.defer()
        else:
            await ctx.answer(Reply(said or "Done."))
        if night.phase in limit_warnings.WITH_A_FILM:
            await warn(ctx, await limit_warnings.take_for_guest(self.services, night, await ctx.person()))
        await self.scheduler.show(night, ctx)

    async def has_left(self, ctx: Context, person_id: int | None) -> bool:
        """Say whether someone has left the server. Without the members intent, that takes a request to Discord."""
        guild = ctx.interaction.guild
        person = await members.get(self.services, person_id) if person_id else None
        if guild and person and person.user_id:
            try:
                await guild.fetch_member(person.user_id)
            except discord.NotFound:
                return True
        return False
