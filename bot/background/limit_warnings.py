"""Tells a night's guests, by direct message, that its film is past their limits."""

from contextlib import suppress

import discord

from bot.nights.night import Night
from bot.services.context import Services
from bot.services.nights import limit_warnings
from bot.views import layout
from bot.views import limits as views


async def send(client: discord.Client, services: Services, night: Night) -> None:
    """Warn each guest once. One who takes no direct messages is warned when they next press Going, or on the card."""
    for person, film, breach in await limit_warnings.unwarned(services, night):
        with suppress(discord.Forbidden, discord.NotFound):
            channel = await client.create_dm(discord.Object(person.user_id or 0))
            await channel.send(**layout.for_sending(views.direct_warning(film, breach, night.channel_id)))
        await limit_warnings.note_warned(services, night, [person.id])
