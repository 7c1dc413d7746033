"""/settings, and its panel."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Literal, TypeVar

import discord
from discord import app_commands

from bot.commands.shared.blocks import NO_BOTS, block_or_offer_to_unblock
from bot.core.errors import OutOfDate, UserError
from bot.core.preferences import MOST_VOTE_MINUTES, TURNS, Preferences
from bot.interactions import permissions
from bot.interactions.cog import RoutedCog, on, slash
from bot.interactions.context import Context
from bot.nights.suggestions import MOST_QUEUED
from bot.nights.when import zones
from bot.services.nights import recommender_steps
from bot.services.servers import preferences
from bot.views import settings as views
from bot.views.actions import SettingsAction
from bot.views.controls import MOST_OPTIONS
from bot.views.nights import setup
from bot.views.reply import Reply
from bot.views.settings import Setting

ChannelOrRole = TypeVar("ChannelOrRole", discord.TextChannel, discord.Role)
OptionName = Literal[
    "timezone", "channel", "ping_role", "host_role", "vote_minutes", "country", "choosing", "audience", "suggestions"
]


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
        audience="The oldest audience that the server's films may be for",
        suggestions="How many films one member may have in the queue",
        block="Keep a member out of nights and suggestions, and clear theirs. Or unblock one",
        reset="Put one setting back to its default",
    )
    async def settings(
        self,
        ctx: Context,
        timezone: app_commands.Range[str, 1, 50] | None = None,
        channel: discord.TextChannel | None = None,
        ping_role: discord.Role | None = None,
        host_role: discord.Role | None = None,
        vote_minutes: app_commands.Range[int, 1, MOST_VOTE_MINUTES] | None = None,
        country: app_commands.Range[str, 2, 2] | None = None,
        choosing: Literal["votes", "turns"] | None = None,
        audience: Literal["family", "teen"] | None = None,
        suggestions: app_commands.Range[int, 1, MOST_QUEUED] | None = None,
        block: discord.User | None = None,
        reset: OptionName | None = None,
    ) -> None:
        """See or change this server's settings"""
        ctx.require_admin()
        if block and block.bot:
            raise UserError(NO_BOTS)
        changes: dict[str, object] = {}
        if timezone:
            changes[Setting.TIMEZONE] = await asyncio.to_thread(zones.find_zone, timezone)
        if channel:
            changes[Setting.CHANNEL] = channel.id
        if ping_role:
            changes[Setting.PING_ROLE] = _ping_role_id(ping_role)
        if host_role:
            changes[Setting.HOST_ROLE] = _host_role_id(host_role)
        if vote_minutes:
            changes[Setting.VOTE_MINUTES] = vote_minutes
        if country:
            changes[Setting.COUNTRY] = await asyncio.to_thread(zones.country_code, country)
        if choosing:
            changes[Setting.CHOOSING] = TURNS if choosing == TURNS else None
        if audience:
            changes[Setting.AUDIENCE] = audience
        if suggestions:
            changes[Setting.SUGGESTIONS] = suggestions
        if reset:
            changes[Setting[reset.upper()]] = None
        if changes or not block:
            await self._change(ctx, changes)
        if block:
            await block_or_offer_to_unblock(ctx, block.id, block.display_name)

    @settings.autocomplete("timezone")
    async def suggest_zones(self, _: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        found = await asyncio.to_thread(zones.zones_matching, typed)
        return [app_commands.Choice(name=label, value=zone) for label, zone in found[:MOST_OPTIONS]]

    @on(SettingsAction.CHANNEL)
    async def set_channel(self, ctx: Context) -> None:
        channels = ctx.interaction.guild.text_channels if ctx.interaction.guild else []
        await self._change(ctx, {Setting.CHANNEL: _chosen(ctx, channels).id})

    @on(SettingsAction.PING_ROLE)
    async def set_ping_role(self, ctx: Context) -> None:
        await self._change(ctx, {Setting.PING_ROLE: _ping_role_id(_chosen_role(ctx))})

    @on(SettingsAction.HOST_ROLE)
    async def set_host_role(self, ctx: Context) -> None:
        await self._change(ctx, {Setting.HOST_ROLE: _host_role_id(_chosen_role(ctx))})

    @on(SettingsAction.TURNS)
    async def set_choosing(self, ctx: Context, by_turns: bool) -> None:
        await self._change(ctx, {Setting.CHOOSING: TURNS if by_turns else None})

    @on(SettingsAction.AUDIENCE)
    async def set_audience(self, ctx: Context) -> None:
        ceiling = "".join(ctx.values)
        if ceiling not in views.CEILINGS:
            raise OutOfDate
        await self._change(ctx, {Setting.AUDIENCE: ceiling})

    @on(SettingsAction.RESET)
    async def reset_chosen(self, ctx: Context) -> None:
        await self._change(ctx, {setting: None for setting in Setting if setting in ctx.values})

    @on(SettingsAction.FORM)
    async def open_form(self, ctx: Context) -> None:
        ctx.require_admin()
        await ctx.show_form(views.typed_settings_form(await preferences.get(self.services, ctx.guild_id)))

    @on(SettingsAction.SAVE_FORM)
    async def save_form(self, ctx: Context) -> None:
        """Save the boxes that can be read, and say what is wrong with the others."""
        readers: dict[Setting, Callable[[str], object]] = {
            Setting.TIMEZONE: zones.find_zone,
            Setting.VOTE_MINUTES: partial(_number, "minutes", MOST_VOTE_MINUTES),
            Setting.SUGGESTIONS: partial(_number, "films", MOST_QUEUED),
            Setting.COUNTRY: zones.country_code,
        }
        changes: dict[str, object] = {}
        mistakes = []
        for setting, read in readers.items():
            typed = ctx.field(setting).strip()
            try:
                changes[setting] = await asyncio.to_thread(read, typed) if typed else None
            except UserError as problem:
                mistakes.append(views.not_changed(setting, str(problem)))
        await self._change(ctx, changes, mistakes)

    async def _change(self, ctx: Context, changes: Mapping[str, object], mistakes: Sequence[str] = ()) -> None:
        """Save an admin's changes, and show the panel. Every change ends here, so each is checked."""
        ctx.require_admin()
        chosen = await preferences.change(self.services, ctx.guild_id, changes)
        is_all_saved = bool(changes) and not mistakes
        await ctx.answer(views.panel(chosen, is_all_saved, [*mistakes, *_what_wont_work(ctx, chosen)]))
        if changes.get(Setting.AUDIENCE) and await recommender_steps.apply_ceiling(self.services, ctx.guild_id):
            await ctx.send(Reply(views.ALREADY_ABOVE_CEILING))


def _chosen(ctx: Context, offered: Sequence[ChannelOrRole]) -> ChannelOrRole:
    """Find a menu's choice among this server's own channels or roles."""
    for each in offered:
        if str(each.id) in ctx.values:
            return each
    raise OutOfDate


def _chosen_role(ctx: Context) -> discord.Role:
    return _chosen(ctx, ctx.interaction.guild.roles if ctx.interaction.guild else [])


def _ping_role_id(role: discord.Role) -> int:
    if role.is_default():
        raise UserError("I never ping everyone. Choose a role that people can join.")
    return role.id


def _host_role_id(role: discord.Role) -> int | None:
    return None if role.is_default() else role.id


def _number(unit: str, most: int, typed: str) -> int:
    if not (typed.isdecimal() and 1 <= int(typed) <= most):
        raise UserError(f"Type a number of {unit} from 1 to {most}.")
    return int(typed)


def _what_wont_work(ctx: Context, chosen: Preferences) -> list[str]:
    guild = ctx.interaction.guild
    warnings = []
    if chosen.channel_id and not permissions.may_post(ctx.interaction, chosen.channel_id):
        warnings.append(setup.cannot_post(chosen.channel_id))
    role = guild.get_role(chosen.ping_role_id) if guild and chosen.ping_role_id else None
    if role and not permissions.may_ping(role):
        warnings.append(setup.cannot_ping(role.id))
    return warnings
