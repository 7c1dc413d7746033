"""/settings."""

import asyncio
from typing import Literal

import discord
from discord import app_commands

from bot.call import Call
from bot.errors import UserError
from bot.nights import schedule
from bot.router import Feature, slash
from bot.storage import guilds
from bot.views.nights import lists

_RESETS = {
    "channel": "channel_id",
    "ping_role": "ping_role_id",
    "host_role": "host_role_id",
    "vote_minutes": "vote_minutes",
}


class ServerSettings(Feature):
    @slash()
    @app_commands.default_permissions(manage_guild=True)
    @app_commands.describe(
        timezone="The zone that typed times are in. Type a big city",
        channel="Where nights are posted",
        ping_role="A role to ping when a night is announced",
        host_role="Only this role and admins may start nights",
        vote_minutes="How long a vote lasts on a night that starts now",
        country="Two letters, such as US or GB, for where films stream",
        reset="Put one setting back to its default",
    )
    async def settings(
        self,
        call: Call,
        timezone: app_commands.Range[str, 1, 50] | None = None,
        channel: discord.TextChannel | None = None,
        ping_role: discord.Role | None = None,
        host_role: discord.Role | None = None,
        vote_minutes: app_commands.Range[int, 1, 240] | None = None,
        country: app_commands.Range[str, 2, 2] | None = None,
        reset: Literal["channel", "ping_role", "host_role", "vote_minutes"] | None = None,
    ) -> None:
        """See or change this server's settings"""
        call.require_admin()
        if ping_role and ping_role.is_default():
            raise UserError("I never ping everyone. Choose a role that people can join.")
        if country and not (country.isascii() and country.isalpha()):
            raise UserError("The country should be its two-letter code, such as US, GB or DE.")
        given = {
            "country": country and country.upper().replace("UK", "GB"),
            "timezone": timezone and await asyncio.to_thread(schedule.find_zone, timezone),
            "channel_id": channel and channel.id,
            "ping_role_id": ping_role and ping_role.id,
            "host_role_id": host_role and host_role.id,
            "vote_minutes": vote_minutes,
        }
        changes = {name: value for name, value in given.items() if value} | ({_RESETS[reset]: None} if reset else {})
        if host_role and host_role.is_default():
            changes["host_role_id"] = None
        async with self.services.db.write() as sql:
            chosen = await guilds.prefer(sql, call.guild_id, changes)
        await call.send(lists.settings(chosen, bool(changes)))

    @settings.autocomplete("timezone")
    async def zones(self, _: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return [
            app_commands.Choice(name=z, value=z) for z in (await asyncio.to_thread(schedule.zones_matching, typed))[:25]
        ]
