"""Tells a night's guests what only they may hear: that its film is past their limits, or that their vote is lost."""

import discord

from bot.core.person import Person
from bot.nights.night import Delivery, Night
from bot.services.context import Services
from bot.services.nights import limit_warnings, votes
from bot.views import layout, limits
from bot.views.nights import vote_form
from bot.views.reply import Reply


async def send(client: discord.Client, services: Services, night: Night) -> None:
    """Try each guest once. One who takes no direct messages is warned of a film at their next press on the night."""
    for person, breaches in (await limit_warnings.unwarned(services, night)).items():
        delivery = await _deliver(client, person, limits.direct_warning(breaches, night.channel_id))
        await limit_warnings.note(services, night, person.id, delivery)
    for person in await votes.with_lost_votes(services, night):
        await _deliver(client, person, vote_form.lost_vote(night))
        await votes.note_told(services, night, person)


async def _deliver(client: discord.Client, person: Person, reply: Reply) -> Delivery:
    try:
        channel = await client.create_dm(discord.Object(person.user_id or 0))
        await channel.send(**layout.for_sending(reply))
    except (discord.Forbidden, discord.NotFound):
        return Delivery.UNDELIVERED
    return Delivery.GIVEN
