"""Tells a night's guests, by direct message, that its film is past their limits."""

import discord

from bot.nights.night import Delivery, Night
from bot.services.context import Services
from bot.services.nights import limit_warnings
from bot.views import layout
from bot.views import limits as views


async def send(client: discord.Client, services: Services, night: Night) -> None:
    """Try each guest once. One who takes no direct messages is warned at their next press on the night."""
    for person, breaches in (await limit_warnings.unwarned(services, night)).items():
        delivery = Delivery.GIVEN
        try:
            channel = await client.create_dm(discord.Object(person.user_id or 0))
            await channel.send(**layout.for_sending(views.direct_warning(breaches, night.channel_id)))
        except (discord.Forbidden, discord.NotFound):
            delivery = Delivery.UNDELIVERED
        await limit_warnings.note(services, night, person.id, delivery)
