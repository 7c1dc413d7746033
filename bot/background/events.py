"""A scheduled night's Discord event. It is a courtesy: the night goes on without it."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Self

import discord

from bot.background.refusals import unless_refused
from bot.nights.night import UPCOMING, Night, Phase
from bot.services.context import Services
from bot.services.nights import changes
from bot.storage import nights
from bot.storage.nights import ShownEvent
from bot.views import text

LENGTH = timedelta(hours=3)
_LONGEST_NAME = 100
_LONGEST_LOCATION = 100
_HIDDEN_NAME = "___hidden___"
_STORED_CANCELLED = "cancelled"


@dataclass(frozen=True)
class _EventState:
    """What an event should say, or was last told to. The default is that of a night with no event yet.

    `ShownEvent.state` holds it as "cancelled" or "<start in Unix seconds> <name>". Existing databases rely on that.
    """

    starts_at: int | None = None
    name: str = ""
    cancelled: bool = False

    @classmethod
    def from_stored(cls, stored: str | None) -> Self:
        if not stored:
            return cls()
        if stored == _STORED_CANCELLED:
            return cls(cancelled=True)
        starts_at, _, name = stored.partition(" ")
        return cls(int(starts_at), name)

    def to_stored(self) -> str:
        return _STORED_CANCELLED if self.cancelled else f"{self.starts_at} {self.name}"


async def sync(client: discord.Client, services: Services, night: Night) -> None:
    """Create, change or delete the night's event, and record that. Running it again is harmless.

    An event that someone deleted stays deleted until the night is moved.
    """
    guild = client.get_guild(night.guild_id)
    if not night.scheduled or guild is None:
        return
    event_id, stored = await nights.shown_event(services.db.read, night.id)
    last = _EventState.from_stored(stored)
    wanted = await _wanted_state(services, night, last)
    if wanted == last:
        return
    is_ahead = night.starts_at > services.clock()

    with unless_refused():
        event = await _find(client, guild, night, event_id, await nights.event_ids(services.db.read, guild.id))
        if wanted.cancelled:
            if event:
                await event.delete()
            event = None
        elif wanted.starts_at != last.starts_at:
            if event:
                event = await _move(event, night, wanted.name)
            if event is None and is_ahead:
                event = await _create(guild, night, wanted.name)
        elif event:
            await event.edit(name=wanted.name)
        event_id = event.id if event else None
    # Recorded even if Discord refused, so that it isn't asked again.
    await changes.note_event(services, night, ShownEvent(event_id, wanted.to_stored()))


async def _wanted_state(services: Services, night: Night, last: _EventState) -> _EventState:
    was_held_at_another_time = night.phase not in UPCOMING and night.starts_at != last.starts_at
    if night.phase == Phase.CANCELLED or was_held_at_another_time:
        return _EventState(cancelled=True)
    catalog = await services.catalogs.catalog(night.guild_id)
    film = catalog.get(night.film_id) if night.film_id else None
    name = text.lines([night.name or "Movie night", text.label(film) if film else None], ": ")
    return _EventState(night.starts_at, text.shorten(name, _LONGEST_NAME))


async def _find(
    client: discord.Client, guild: discord.Guild, night: Night, event_id: int | None, recorded_ids: list[int]
) -> discord.ScheduledEvent | None:
    """Fetch the event on record, or else one that the bot made just before a crash and never recorded."""
    events = await guild.fetch_scheduled_events(with_counts=False)
    event = discord.utils.get(events, id=event_id)
    if event is None and client.user:
        unrecorded = [event for event in events if event.id not in recorded_ids]
        return discord.utils.get(unrecorded, creator_id=client.user.id, start_time=_start(night))
    return event


async def _move(event: discord.ScheduledEvent, night: Night, name: str) -> discord.ScheduledEvent | None:
    """Give an event the night's time and return it. One that has begun can't be moved, so it is deleted."""
    if event.status != discord.EventStatus.scheduled:
        await event.delete()
        return None
    start = _start(night)
    await event.edit(name=name, start_time=start, end_time=start + LENGTH)
    return event


async def _create(guild: discord.Guild, night: Night, name: str) -> discord.ScheduledEvent:
    channel = guild.get_channel_or_thread(night.channel_id)
    # Discord hides the name of a channel that the bot can't view.
    can_be_named = channel and channel.permissions_for(guild.me).view_channel and channel.name != _HIDDEN_NAME
    location = f"#{channel.name}" if channel and can_be_named else "Discord"
    start = _start(night)
    return await guild.create_scheduled_event(
        name=name,
        description=f"Say if you're coming, and vote, in <#{night.channel_id}>.",
        start_time=start,
        end_time=start + LENGTH,
        entity_type=discord.EntityType.external,
        privacy_level=discord.PrivacyLevel.guild_only,
        location=text.shorten(location, _LONGEST_LOCATION),
    )


def _start(night: Night) -> datetime:
    return datetime.fromtimestamp(night.starts_at, UTC)
