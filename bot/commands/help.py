"""/help, and the welcome."""

from contextlib import suppress

import discord

from bot.call import Call
from bot.router import Feature, slash
from bot.views import help as views


class Help(Feature):
    @slash()
    async def help(self, call: Call) -> None:
        """What Movie Night can do"""
        await call.send(views.help_screen())

    @Feature.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        needed = discord.Permissions(view_channel=True, send_messages=True, embed_links=True)
        channels = filter(None, [guild.system_channel, *guild.text_channels])
        if channel := next((c for c in channels if c.permissions_for(guild.me) >= needed), None):
            with suppress(discord.HTTPException):
                await channel.send(**views.welcome().for_sending())
