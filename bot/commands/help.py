"""/help, and the welcome."""

from contextlib import suppress

import discord
from discord import app_commands

from bot.router import Feature, call_of
from bot.views import help as views


class Help(Feature):
    @app_commands.command()
    async def help(self, interaction: discord.Interaction) -> None:
        """What Movie Night can do"""
        await call_of(interaction).send(views.help_screen())

    @Feature.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        needed = discord.Permissions(view_channel=True, send_messages=True, embed_links=True)
        channels = filter(None, [guild.system_channel, *guild.text_channels])
        if channel := next((c for c in channels if c.permissions_for(guild.me) >= needed), None):
            with suppress(discord.HTTPException):
                await channel.send(**views.welcome().for_sending())
