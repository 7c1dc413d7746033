"""/help, and the welcome."""

from contextlib import suppress

import discord

from bot.interactions.cog import RoutedCog, on, slash
from bot.interactions.context import Context
from bot.views import help as views
from bot.views import layout
from bot.views.actions import HelpAction

_TO_POST = discord.Permissions(view_channel=True, send_messages=True, embed_links=True)


class HelpCommands(RoutedCog):
    @slash()
    async def help(self, ctx: Context) -> None:
        """What Movie Night can do"""
        await ctx.send(views.essentials())

    @on(HelpAction.ESSENTIALS)
    async def show_essentials(self, ctx: Context) -> None:
        await ctx.answer(views.essentials())

    @on(HelpAction.TOPIC)
    async def show_topic(self, ctx: Context, topic: views.HelpTopic) -> None:
        await ctx.answer(views.topic_page(topic))

    @RoutedCog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        """Post the welcome in the first channel that allows it."""
        for channel in (guild.system_channel, *guild.text_channels):
            if channel and channel.permissions_for(guild.me) >= _TO_POST:
                with suppress(discord.HTTPException):
                    await channel.send(**layout.for_sending(views.welcome()))
                return
