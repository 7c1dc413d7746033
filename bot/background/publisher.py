"""Makes Discord show a night as the database has it. Running it again is always harmless."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakValueDictionary

import discord

from bot.background import messages
from bot.background.edit_limits import EditLimits
from bot.background.refusals import unless_refused
from bot.core.availability import Wheres
from bot.interactions import posters
from bot.interactions.context import Context
from bot.nights.night import OPEN, Night, Outcome, Phase
from bot.nights.watching import review_window
from bot.runtime.locks import KeyedLocks
from bot.services.availability.viewers import Viewers
from bot.services.context import Services
from bot.services.nights import ballots, changes
from bot.services.picks import stored_filters
from bot.storage import guilds, nights, ratings, replaced_messages
from bot.storage.nights import Shown
from bot.views import layout
from bot.views.nights import stages
from bot.views.nights.presenter import NightPresenter
from bot.views.reply import Reply

log = logging.getLogger(__name__)

_MESSAGES_SEARCHED = 100


class _Edit(NamedTuple):
    """An edit that is waiting or under way."""

    post: int
    task: asyncio.Task[Night | None]


class Publisher:
    """Keeps each night's public message up to date."""

    def __init__(self, client: discord.Client, services: Services, edit_limits: EditLimits) -> None:
        self._client = client
        self._services = services
        self._turns = KeyedLocks()
        self._edit_limits = edit_limits
        self._edits: dict[int, _Edit] = {}  # by night
        self._latest_renders: WeakValueDictionary[int, Reply] = WeakValueDictionary()  # by night, while more loads

    async def show(self, night: Night, ctx: Context | None = None, as_answer: bool = False) -> None:
        """Show a night's latest revision, unless Discord has it already.

        Changes made while an edit is waiting or under way go out together in the next one.
        A new message is posted through `ctx` if the channel is out of reach, or straight away with `as_answer`.
        """
        edit = self._edits.get(night.id)
        if edit and edit.post < night.post:
            edit.task.cancel()  # a new message never waits for an edit of the one that it replaces

        sql = self._services.db.read
        async with self._turns(night.id):
            latest = await nights.get(sql, night.id)
            shown = await nights.shown(sql, night.id)
            if latest is None or shown is None or shown.shown_revision >= latest.revision:
                return
            night = latest
            if night.outcome == Outcome.DELETED:
                shown.message_id = None  # so that it is retired, with nothing in its place
            elif shown.shown_post != night.post:
                await self._post_anew(night, shown, ctx, as_answer)
            elif edited := await self._edit(night, shown):
                night = edited
            elif await self._is_on_same_post(night):  # so its message was deleted
                await self._post_anew(night, shown, ctx, as_answer)
            else:
                return  # the newer post is shown by a call of its own

            shown.shown_revision = night.revision
            shown.shown_post = night.post
            shown.posting = False
            await self._record(night, shown)
        self._client.dispatch("night_shown", night)

    async def retire(self, night_id: int) -> None:
        """Delete a night's replaced messages. One that Discord won't delete loses its buttons instead."""
        for replaced in await replaced_messages.waiting(self._services.db.read):
            if replaced.night_id == night_id:
                channel = self._client.get_partial_messageable(replaced.channel_id)
                message = channel.get_partial_message(replaced.message_id)
                if not await messages.try_delete(message):
                    await self._edit_limits.try_edit(message, stages.out_of_date())
                await changes.note_retired(self._services, replaced.message_id)

    async def _is_on_same_post(self, night: Night) -> bool:
        latest = await nights.get(self._services.db.read, night.id)
        return latest is not None and latest.post == night.post

    async def _show_additions(self, night: Night, bare: Reply) -> None:
        """Show a night again with the posters or places that have arrived, unless it was rendered after `bare`."""
        async with self._turns(night.id):
            if self._latest_renders.get(night.id) is not bare or not await self._is_on_same_post(night):
                return
            shown = await nights.shown(self._services.db.read, night.id)
            if shown and shown.shown_post == night.post:
                with suppress(discord.HTTPException):
                    await self._edit(night, shown)

    async def _edit(self, night: Night, shown: Shown) -> Night | None:
        """Bring the night's message up to date. Returns the night as shown, or None if it needs a new message."""
        task = asyncio.create_task(self._edit_in_turn(night, shown))
        self._edits[night.id] = _Edit(night.post, task)
        try:
            await asyncio.wait([task])
            return None if task.cancelled() else task.result()
        finally:
            task.cancel()
            del self._edits[night.id]

    async def _edit_in_turn(self, night: Night, shown: Shown) -> Night | None:
        message = self._recorded_message(shown)
        if message:
            await self._edit_limits.wait(message)
        latest = await nights.get(self._services.db.read, night.id)  # it may have changed during the wait
        if latest is None or latest.post != night.post:
            return None
        was_edited = await messages.try_edit(message, await self._render(latest))
        if was_edited or latest.phase not in OPEN:  # a night that is over isn't worth posting again
            return latest
        return None

    async def _post_anew(self, night: Night, shown: Shown, ctx: Context | None, as_answer: bool) -> None:
        """Post a new message and note it in `shown`. If there is no way to, the old one is edited instead."""
        reply = await self._render(night)
        old_message = self._recorded_message(shown)
        new_message = await self._recover_unrecorded(night, shown, reply)
        if new_message is None:
            new_message = await self._post(night, shown, reply, ctx, as_answer)

        if new_message:
            shown.message_channel_id = new_message.channel.id
            shown.message_id = new_message.id
        elif not await self._edit_limits.try_edit(old_message, reply):
            log.warning(
                "Can't post in channel %s of server %s; its night goes on unseen", night.channel_id, night.guild_id
            )

    async def _render(self, night: Night) -> Reply:
        services = self._services
        snapshot = await services.snapshots.get(night.guild_id)
        preferences = await guilds.preferences(services.db.read, night.guild_id)
        reviews = {}
        if night.phase == Phase.REVEALED and night.film_id:
            reviews = await ratings.visible_reviews(
                services.db.read, night.guild_id, night.film_id, review_window(night)
            )
        film_filter = await stored_filters.load(services.db.read, night.filter_id)
        watching = await ballots.viewers_of(services, night) if night.films_on_offer else None
        wheres = await watching.where(night.films_on_offer) if watching else {}
        presenter = NightPresenter(night, snapshot, services.clock(), film_filter, reviews, wheres)
        reply = await asyncio.to_thread(stages.stage, presenter, preferences.ping_role_id)
        reply = await posters.with_cached(services, reply)
        self._latest_renders[night.id] = reply
        posters.fetch_missing(services, reply, lambda _: self._show_additions(night, reply))
        if watching and watching.streams:
            services.background_tasks.start(self._look_up_places(night, reply, watching, wheres))
        return reply

    async def _look_up_places(self, night: Night, bare: Reply, watching: Viewers, shown: Wheres) -> None:
        await watching.look_up(list(shown), is_awaited=False)
        if await watching.where(list(shown)) != shown:
            await self._show_additions(night, bare)

    async def _post(
        self, night: Night, shown: Shown, reply: Reply, ctx: Context | None, as_answer: bool
    ) -> discord.Message | None:
        """Send a new message, if there is a way to. The attempt is recorded first, in case the bot stops midway."""
        await self._record(night, replace(shown, posting=True))
        if shown.shown_post == night.post:
            reply = replace(reply, pings=None)  # the message was deleted; its news is not new
        if not as_answer:
            channel = self._client.get_partial_messageable(night.channel_id)
            with unless_refused():
                # For a few minutes Discord itself drops a second message with the same nonce.
                return await channel.send(**layout.for_sending(reply), nonce=f"{night.id}-{night.revision}")
        if ctx:
            return await ctx.post(reply)
        return None

    async def _recover_unrecorded(self, night: Night, shown: Shown, reply: Reply) -> discord.Message | None:
        """Find the message that was being posted when the bot last stopped, and bring it up to date."""
        if not shown.posting:
            return None
        channel = self._client.get_partial_messageable(night.channel_id)
        with unless_refused():
            async for message in channel.history(limit=_MESSAGES_SEARCHED):
                if self._is_unrecorded(message, night, shown) and await messages.try_edit(message, reply):
                    return message
        return None

    def _is_unrecorded(self, message: discord.Message, night: Night, shown: Shown) -> bool:
        """Say whether the bot posted this for the night, later than the message that it has on record."""
        is_ours = message.author == self._client.user
        is_newer = shown.message_id is None or message.id > shown.message_id
        return is_ours and is_newer and stages.night_of(message) == night.id

    def _recorded_message(self, shown: Shown) -> discord.PartialMessage | None:
        return messages.partial(self._client, shown.message_channel_id, shown.message_id)

    async def _record(self, night: Night, shown: Shown) -> None:
        await changes.note_shown(self._services, night, shown)
