"""Runs nights' and date polls' deadlines, tracks who is in voice, and keeps their messages and events up to date."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import NamedTuple

import discord
from cachetools import LRUCache
from discord.ext import commands

from bot.background import direct_messages, events
from bot.background.edit_limits import EditLimits
from bot.background.poll_publisher import PollPublisher
from bot.background.publisher import Publisher
from bot.background.recurring import AFTER_FAILURE, LONGEST_SLEEP, RecurringTasks
from bot.interactions import voice
from bot.interactions.context import Context
from bot.nights import date_poll
from bot.nights.date_poll import DatePoll
from bot.nights.night import Night, Phase
from bot.services.context import Services
from bot.services.nights import planning, polling, recommender_steps
from bot.services.nights.limit_warnings import WITH_A_FILM
from bot.storage import date_polls, nights, people, replaced_messages
from bot.storage.database import StorageError, is_storage_trouble

log = logging.getLogger(__name__)

ADVANCING_AT_ONCE = 8
SHOWING_AT_ONCE = 200  # nearly all of their time is spent waiting for Discord

NightTask = Callable[[int], Awaitable[None]]
"""Does one thing for the night or date poll with this id."""

NightWork = Callable[[discord.Client, Services, Night], Awaitable[None]]

_PASSING_TROUBLE = (discord.HTTPException, StorageError, OSError)
_CONTEXTS_REMEMBERED = 1000


class _Job(NamedTuple):
    """One task for one night or date poll. No job runs twice at once, or soon after it failed."""

    task: NightTask
    night_id: int
    post: int = 0  # showing each of a night's posts is a job of its own, so a new one doesn't wait for the last


class Scheduler(commands.Cog):
    """Each night has its own tasks for its deadlines, its message and its event, so that none holds up another."""

    def __init__(self, client: discord.Client, services: Services, recurring: RecurringTasks) -> None:
        self._client = client
        self._services = services
        edit_limits = EditLimits(services.clock)
        self._publisher = Publisher(client, services, edit_limits)
        self._poll_publisher = PollPublisher(client, services, edit_limits)
        self._poll_reservations: Counter[int] = Counter()
        self._advancing = asyncio.Semaphore(ADVANCING_AT_ONCE)
        self._showing = asyncio.Semaphore(SHOWING_AT_ONCE)
        self._under_way: dict[_Job, asyncio.Task[None]] = {}
        self._retry_at: dict[_Job, int] = {}
        self._reservations: Counter[int] = Counter()  # by night
        self._being_answered: Counter[int] = Counter()  # by night
        self._syncing_events = asyncio.Semaphore(SHOWING_AT_ONCE)
        self._events_to_check: set[int] = set()  # by night
        self._guests_to_check: set[int] = set()  # nights whose guests may need a warning
        self._latest_contexts: LRUCache[int, Context] = LRUCache(_CONTEXTS_REMEMBERED)  # by night
        self._stopped = False
        self._ticker = recurring.create(self._tick)

    async def stop(self) -> None:
        self._stopped = True
        tasks = list(self._under_way.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    @commands.Cog.listener("on_servers_known")  # not before, since a night needs its server's channels and voice states
    async def resume(self) -> None:
        await self._services.db.watch_nights(self._ticker.wake)
        self._events_to_check.update(await nights.with_events_to_check(self._services.db.read))
        self._guests_to_check.update(await nights.in_phases(self._services.db.read, (Phase.VOTING, *WITH_A_FILM)))
        self._ticker.wake()

    @commands.Cog.listener()
    async def on_voice_state_update(
        self, member: discord.Member, old: discord.VoiceState, new: discord.VoiceState
    ) -> None:
        if old.channel == new.channel:
            return
        for night in await nights.open_in(self._services.db.read, member.guild.id):
            await self.record_voice_attendance(night)

    def reserve(self, night_id: int, ctx: Context) -> None:
        """Delay a night's public update while a handler may change it, so that the handler can answer first.

        Whatever is still unshown when the handler ends is shown then.
        """
        self._hold(self._reservations, night_id, ctx)

    def reserve_poll(self, poll_id: int, ctx: Context) -> None:
        """Do for a date poll what `reserve` does for a night."""
        self._hold(self._poll_reservations, poll_id, ctx)

    def _hold(self, reservations: Counter[int], key: int, ctx: Context) -> None:
        def release() -> None:
            reservations[key] -= 1
            if not reservations[key]:
                del reservations[key]
            self._ticker.wake()

        reservations[key] += 1
        ctx.cleanup.callback(release)

    async def show_poll(self, poll: DatePoll, ctx: Context, as_answer: bool = False) -> None:
        """Post or update a date poll's message. Call `reserve_poll` first. If Discord fails, a tick tries again."""
        try:
            await self._poll_publisher.show(poll.id, ctx, as_answer)
        except (discord.HTTPException, OSError) as error:
            log.warning("Date poll %s is saved but can't be shown yet: %s", poll.id, error)

    async def show(self, night: Night, ctx: Context | None = None, as_answer: bool = False) -> None:
        """Post or update a night's message. Call `reserve` first.

        With `as_answer` it is sent as the reply to `ctx`, and awaited. Otherwise it is sent in the background, through
        `ctx` only if the channel can't be reached.
        """
        if night.scheduled:
            self._events_to_check.add(night.id)
        if as_answer:
            await self._answer_with(night, ctx)
            return
        if ctx:
            self._latest_contexts[night.id] = ctx
        else:
            self._latest_contexts.pop(night.id, None)
        job = _Job(self._publish, night.id, night.post)
        self._retry_at.pop(job, None)  # news is worth another try
        if night.id not in self._being_answered:
            self._start(job)

    async def _answer_with(self, night: Night, ctx: Context | None) -> None:
        """Post a night as an interaction's answer. If Discord or the disk fails, the next tick tries again."""
        self._being_answered[night.id] += 1
        self._check_guests(night)
        self._ticker.wake()  # its event must not wait for the post
        try:
            await recommender_steps.record_predictions(self._services, night)
            await self._publisher.show(night, ctx, as_answer=True)
        except _PASSING_TROUBLE as error:
            if isinstance(error, StorageError) and not is_storage_trouble(error):
                raise
            log.warning("Night %s is saved but can't be shown yet: %s", night.id, error)
        finally:
            self._being_answered -= Counter([night.id])
            self._ticker.wake()

    async def record_voice_attendance(self, night: Night) -> Night:
        """Save who is in the host's voice channel, and return the updated night."""
        guild = self._client.get_guild(night.guild_id)
        host = await people.get(self._services.db.read, night.host_id) if night.host_id else None
        if guild is None or host is None or host.user_id is None:
            return night
        in_voice = voice.in_channel_with(guild, host.user_id)
        latest = await planning.record_voice_attendance(self._services, night, in_voice)
        if latest.attendees == night.attendees:
            return latest
        return await recommender_steps.refresh_for_guests(self._services, latest)

    async def _tick(self) -> float:
        """Start every job that is due. Returns the seconds until more will be."""
        sql = self._services.db.read
        now = self._services.clock()
        self._retry_at = {job: moment for job, moment in self._retry_at.items() if moment > now}
        for night_id in await nights.due(sql, now):
            self._start(_Job(self._advance, night_id))
        self._publish_unshown(await nights.unshown(sql))
        for replaced in await replaced_messages.waiting(sql):
            if replaced.night_id not in self._reservations:  # a press on it may be waiting for its answer
                self._start(_Job(self._publisher.retire, replaced.night_id))
        for night_id in self._events_to_check:
            self._start(_Job(self._sync_event, night_id))
        for night_id in self._guests_to_check:
            self._start(_Job(self._warn_guests, night_id))
        for poll_id in await date_polls.due(sql, now):
            self._start(_Job(self._advance_poll, poll_id))
        for poll_id in await date_polls.unshown(sql):
            if poll_id not in self._poll_reservations:
                self._start(_Job(self._poll_publisher.show, poll_id))
        deadlines = [await nights.next_due(sql, after=now), await date_polls.next_due(sql, after=now)]
        moments = [*self._retry_at.values(), *(deadline or now + LONGEST_SLEEP for deadline in deadlines)]
        return min(moments) - self._services.clock()

    def _publish_unshown(self, unshown: list[nights.Unshown]) -> None:
        """Show the nights that nothing else is about to. A series' next night follows the news that one is off."""
        waiting_series = set()
        for night_id, post, series_id, is_called_off in unshown:
            job = _Job(self._publish, night_id, post)
            is_moving_on = _Job(self._advance, night_id) in self._under_way
            is_being_handled = night_id in self._reservations or night_id in self._being_answered
            if not (is_moving_on or is_being_handled or series_id in waiting_series):
                self._start(job)
            if is_called_off and job not in self._retry_at:
                waiting_series.add(series_id)

    def _start(self, job: _Job) -> None:
        if not self._stopped and job not in self._under_way and job not in self._retry_at:
            self._under_way[job] = asyncio.create_task(self._attempt(job))

    async def _attempt(self, job: _Job) -> None:
        try:
            await job.task(job.night_id)
        except Exception as error:
            self._retry_at[job] = self._services.clock() + int(AFTER_FAILURE)
            if isinstance(error, discord.HTTPException | OSError) or is_storage_trouble(error):
                log.warning("Night or poll %s is behind, and will be tried again: %s", job.night_id, error)
            else:
                log.exception("Night or poll %s could not be moved on, and will be tried again", job.night_id)
        finally:
            del self._under_way[job]
        self._ticker.wake()

    async def _advance(self, night_id: int) -> None:
        async with self._advancing:
            now = self._services.clock()
            night = await nights.get(self._services.db.read, night_id)
            if night and night.due_at is not None and night.due_at <= now:
                await recommender_steps.advance(self._services, await self.record_voice_attendance(night), now)

    async def _advance_poll(self, poll_id: int) -> None:
        async with self._advancing:
            if poll := await date_polls.get(self._services.db.read, poll_id):
                await polling.change(self._services, poll, date_poll.advance)

    async def _publish(self, night_id: int) -> None:
        async with self._showing:
            night = await nights.get(self._services.db.read, night_id)
            if night is None:
                return
            self._check_guests(night)
            ctx = self._latest_contexts.pop(night_id, None)
            if ctx and ctx.interaction.is_expired():
                ctx = None
            try:
                await recommender_steps.record_predictions(self._services, night)
                await self._publisher.show(night, ctx)
            finally:
                if night.scheduled:
                    self._events_to_check.add(night_id)

    def _check_guests(self, night: Night) -> None:
        if night.phase in WITH_A_FILM or any(seat.lost_vote for seat in night.seats.values()):
            self._guests_to_check.add(night.id)

    async def _warn_guests(self, night_id: int) -> None:
        await self._work_off(self._guests_to_check, night_id, direct_messages.send)

    async def _sync_event(self, night_id: int) -> None:
        async with self._syncing_events:
            await self._work_off(self._events_to_check, night_id, events.sync)

    async def _work_off(self, waiting: set[int], night_id: int, work: NightWork) -> None:
        """Take a night off a list and do its work, and put it back if that fails."""
        waiting.discard(night_id)  # first, so that a change from here on is checked again
        try:
            if night := await nights.get(self._services.db.read, night_id):
                await work(self._client, self._services, night)
        except Exception:
            waiting.add(night_id)
            raise
