"""Keeps every night moving: who is in voice, what is due, and what Discord shows."""

import asyncio
import logging
import math
from collections.abc import Callable

import discord

from bot import voice
from bot.alarm import AFTER_FAILURE, LONGEST_SLEEP, Alarm
from bot.call import Call
from bot.hosting import ballots, changes
from bot.hosting.publisher import Publisher
from bot.nights import gathering, timers
from bot.nights.night import Night, Phase
from bot.services import Services
from bot.storage import nights, people
from bot.storage.database import StorageError

log = logging.getLogger(__name__)
AT_ONCE = 8  # nights tended together, so that one slow channel doesn't hold up the rest


class Host:
    def __init__(self, client: discord.Client, services: Services) -> None:
        self._client, self._services = client, services
        self._publisher = Publisher(client, services)
        self.alarm = Alarm(lambda: self.tick(services.clock()))

    async def change(self, night: Night, rule: Callable[[Night], object]) -> Night:
        return await changes.change(self._services, night.guild_id, night.id, rule)

    async def show(self, night: Night, call: Call | None = None, as_answer: bool = False) -> None:
        """After a change. If Discord or the disk is having trouble, the scheduler tries again."""
        try:
            await self._predict(night)
            await self._publisher.show(night.id, call, as_answer)
        except (discord.DiscordServerError, StorageError, OSError) as error:
            log.warning("Night %s is saved but can't be shown yet: %s", night.id, error)
        finally:
            self.alarm.ring()

    async def with_voice(self, night: Night) -> Night:
        """The night, with whoever sits in its host's voice channel counted in."""
        guild, host = (
            self._client.get_guild(night.guild_id),
            await people.get(self._services.db.read, night.host_id or 0),
        )
        if guild is None or host is None:
            return night
        channel = voice.channel_of(guild, host.user_id or 0)
        # Sitting in the channel today says nothing about next week.
        users = voice.occupants(channel) if night.starts_at - self._services.clock() <= changes.SOON else {}
        present = {(await self._services.meet(guild.id, *user)).id for user in users.items()}
        if present == {person_id for person_id, seat in night.seats.items() if seat.in_voice}:
            return night
        return await self.change(night, lambda night: gathering.sit(night, present))

    async def tick(self, now: int) -> float:
        """Do all that is due by `now`. Returns the seconds until more will be."""
        sql, turns = self._services.db.read, asyncio.Semaphore(AT_ONCE)

        async def tend(night_id: int) -> bool:
            async with turns:
                try:
                    await self._tend(night_id, now)
                except Exception:
                    log.exception("Night %s could not be moved on, and will be tried again", night_id)
                    return False
                return True

        all_well = all(await asyncio.gather(*map(tend, await nights.needing_attention(sql, now))))
        if all_well and await nights.needing_attention(sql, now):
            return 0.05  # a series has its next night, or a member got in first
        due = await nights.next_due(sql, after=now)
        return min(
            LONGEST_SLEEP if all_well else AFTER_FAILURE, math.inf if due is None else due - self._services.clock()
        )

    async def _tend(self, night_id: int, now: int) -> None:
        night = await nights.get(self._services.db.read, night_id)
        if night and (night.due_at or now + 1) <= now:
            night = await self.with_voice(night)
            ballot = await ballots.make(self._services, night) if timers.needs_ballot(night, now) else None

            def advance(night: Night) -> None:
                if ballot and timers.needs_ballot(night, now):
                    night.turn_id = ballot.turn_id
                timers.advance(night, now, ballot.entries if ballot else None)

            await self._predict(await self.change(night, advance))
        await self._publisher.show(night_id)

    async def _predict(self, night: Night) -> None:
        """Put the bot's estimates on record while the film is still to be rated."""
        if night.phase in (Phase.PICKED, Phase.WATCHING) and (
            found := await ballots.predictions(self._services, night)
        ):

            def record(current: Night) -> None:
                for person_id in found.keys() & current.seats.keys() if current.film_id == night.film_id else ():
                    current.seats[person_id].predicted = found[person_id]

            await self.change(night, record)
