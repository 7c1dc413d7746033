"""What the cogs of a night share."""

from collections.abc import Callable

import discord

from bot.call import Call
from bot.errors import UserError
from bot.hosting import changes
from bot.nights import gathering
from bot.nights.night import Night
from bot.router import Feature
from bot.storage import people
from bot.views.reply import Reply


class NightFeature(Feature):
    async def night(self, call: Call, night_id: int) -> Night:
        return await self.bot.host.with_voice(await changes.find(self.services.db.read, call.guild_id, night_id))

    async def hosted(self, call: Call, night_id: int) -> Night:
        """The night, if the member may run it. If its host has left the server, they take it over."""
        night, person = await self.night(call, night_id), await call.person()
        if call.is_admin or gathering.may_host(night, person.id):
            return night
        if not await self._host_has_left(call, night):
            raise UserError("Only the host or an admin can do that. Ask one of them.")

        def take_over(night: Night) -> None:
            if night.host_id:
                night.seat(night.host_id).going = False
            night.host_id = person.id

        return await self.bot.host.change(night, take_over)

    async def apply(self, call: Call, night: Night, rule: Callable[[Night], object], done: str | None = None) -> None:
        """Change the night and show it. `done` is said privately, where the public message is not answer enough."""
        night = await self.bot.host.change(night, rule)
        await (call.answer(Reply(done or "Done.")) if done or not call.on_public_message else call.defer())
        await self.bot.host.show(night, call)

    async def _host_has_left(self, call: Call, night: Night) -> bool:
        """Without the members intent, asking is the only way to know."""
        host, guild = await people.get(self.services.db.read, night.host_id or 0), call.interaction.guild
        if host and guild:
            try:
                await guild.fetch_member(host.user_id or 0)
            except discord.NotFound:
                return True
        return False
