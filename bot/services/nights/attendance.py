"""Counting in whoever sits in the host's voice channel."""

from collections.abc import Mapping

from bot.nights import gathering
from bot.nights.night import Night
from bot.services.context import Services
from bot.services.nights import changes
from bot.services.servers import members


async def record_voice_attendance(services: Services, night: Night, users: Mapping[int, str]) -> Night:
    """Record that these Discord users, given with their names, are the ones in the call."""
    present = set()
    if gathering.starts_soon(night, services.clock()):  # sitting in the channel today says nothing about next week
        for user_id, name in users.items():
            person = await members.get_or_create(services, night.guild_id, user_id, name)
            present.add(person.id)
    if present == {person_id for person_id, seat in night.seats.items() if seat.in_voice}:
        return night
    return await changes.change(services, night, lambda night: gathering.set_in_voice(night, present))
