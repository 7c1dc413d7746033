"""What the cogs of a night share."""

import discord

from bot.background.scheduler import Scheduler
from bot.core.errors import UserError
from bot.interactions.call import Call
from bot.interactions.feature import Feature
from bot.interactions.router import Router
from bot.nights import hosting
from bot.nights.night import Night
from bot.services.nights import changes
from bot.services.servers import members, preferences
from bot.views.reply import Reply


class NightFeature(Feature):
    def __init__(self, router: Router, scheduler: Scheduler) -> None:
        super().__init__(router)
        self.scheduler = scheduler

    async def night(self, call: Call, night_id: int) -> Night:
        """Load one of the server's nights, with whoever is in voice counted in."""
        night = await changes.find(self.services.db.read, call.guild_id, night_id)
        self.scheduler.reserve(night.id, call)
        return await self.scheduler.with_voice(night)

    async def host_or_take_over(self, call: Call, night_id: int) -> Night:
        """Load a night for someone who may run it. If its host has left the server, the member becomes its host."""
        night = await self.night(call, night_id)
        person = await call.person()
        if call.is_admin or hosting.may_host(night, person.id):
            return night
        if not await self._host_has_left(call, night):
            raise UserError("Only the host or an admin can do that. Ask one of them.")
        return await changes.change(self.services, night, lambda night: hosting.take_over(night, person.id))

    async def require_host_role(self, call: Call) -> None:
        role_id = (await preferences.get(self.services, call.guild_id)).host_role_id
        if role_id is None or call.is_admin:
            return
        if not (isinstance(call.user, discord.Member) and call.user.get_role(role_id)):
            raise UserError(
                f"In this server <@&{role_id}> and admins host the nights. Ask one of them, or `/suggest` a film."
            )

    async def apply(self, call: Call, night: Night, rule: changes.Rule, said: str | None = None) -> None:
        """Change the night by a rule, and show the result."""
        await self.show_change(call, await changes.change(self.services, night, rule), said)

    async def show_change(self, call: Call, night: Night, said: Reply | str | None = None) -> None:
        """Answer the call and show the night. `said` is private, for where the public message isn't answer enough."""
        if isinstance(said, Reply):
            await call.answer(said)
        elif said is None and call.on_public_message:
            await call.defer()
        else:
            await call.answer(Reply(said or "Done."))
        await self.scheduler.show(night, call)

    async def _host_has_left(self, call: Call, night: Night) -> bool:
        """Ask Discord, which without the members intent is the only way to know."""
        guild = call.interaction.guild
        host = await members.get(self.services, night.host_id) if night.host_id else None
        if guild and host and host.user_id:
            try:
                await guild.fetch_member(host.user_id)
            except discord.NotFound:
                return True
        return False
