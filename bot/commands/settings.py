"""/settings."""

import asyncio
from typing import Literal

import discord
from discord import app_commands

from bot.core.errors import UserError
from bot.core.preferences import TURNS, Preferences
from bot.interactions import permissions
from bot.interactions.cog import RoutedCog, slash
from bot.interactions.context import Context
from bot.nights.when import zones
from bot.services.servers import preferences
from bot.views.controls import MOST_OPTIONS
from bot.views.nights import setup
from bot.views.settings import settings_list

_FIELD_OF_OPTION = {
    "channel": "channel_id",
    "ping_role": "ping_role_id",
    "host_role": "host_role_id",
    "vote_minutes": "vote_minutes",
}


class SettingsCommands(RoutedCog):
    @slash()
    @app_commands.default_permissions(manage_guild=True)
    @app_commands.describe(
        timezone="The zone that typed times are in. Type a big city",
        channel="Where nights are posted",
        ping_role="A role to ping when a night is announced",
        host_role="Only this role and admins may start nights",
        vote_minutes="How long a vote lasts on a night that starts now",
        country="Two letters, such as US or GB, for where films stream",
        choosing="How a night's film is chosen: by a vote, or by members in turn",
        reset="Put one setting back to its default",
    )
    async def settings(
        self,
        ctx: Context,
        timezone: app_commands.Range[str, 1, 50] | None = None,
        channel: discord.TextChannel | None = None,
        ping_role: discord.Role | None = None,
        host_role: discord.Role | None = None,
        vote_minutes: app_commands.Range[int, 1, 240] | None = None,
        country: app_commands.Range[str, 2, 2] | None = None,
        choosing: Literal["votes", "turns"] | None = None,
        reset: Literal["channel", "ping_role", "host_role", "vote_minutes"] | None = None,
    ) -> None:
        """See or change this server's settings"""
        ctx.require_admin()
        changes: dict[str, object] = {}
        if timezone:
            changes["timezone"] = await asyncio.to_thread(zones.find_zone, timezone)
        if channel:
            changes["channel_id"] = channel.id
        if ping_role:
            if ping_role.is_default():
                raise UserError("I never ping everyone. Choose a role that people can join.")
            changes["ping_role_id"] = ping_role.id
        if host_role:
            changes["host_role_id"] = None if host_role.is_default() else host_role.id
        if vote_minutes:
            changes["vote_minutes"] = vote_minutes
        if country:
            changes["country"] = await asyncio.to_thread(zones.country_code, country)
        if choosing:
            changes["choosing"] = TURNS if choosing == TURNS else None
        if reset:
            changes[_FIELD_OF_OPTION[reset]] = None
        chosen = await preferences.change(self.services, ctx.guild_id, changes)
        await ctx.send(settings_list(chosen, bool(changes), _what_wont_work(ctx, chosen)))

    @settings.autocomplete("timezone")
    async def suggest_zones(self, _: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        found = await asyncio.to_thread(zones.zones_matching, typed)
        return [app_commands.Choice(name=label, value=zone) for label, zone in found[:MOST_OPTIONS]]


def _what_wont_work(ctx: Context, chosen: Preferences) -> list[str]:
    guild = ctx.interaction.guild
    warnings = []
    if chosen.channel_id and not permissions.may_post(ctx.interaction, chosen.channel_id):
        warnings.append(setup.cannot_post(chosen.channel_id))
    role = guild.get_role(chosen.ping_role_id) if guild and chosen.ping_role_id else None
    if role and not permissions.may_ping(role):
        warnings.append(setup.cannot_ping(role.id))
    return warnings
