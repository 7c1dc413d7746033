"""Makes Discord show a date poll as the database has it. Running it again is always harmless."""

import logging
from dataclasses import replace

import discord

from bot.background import messages
from bot.background.edit_limits import EditLimits
from bot.background.refusals import unless_refused
from bot.interactions.context import Context
from bot.nights.date_poll import DatePoll, PollState
from bot.runtime.locks import KeyedLocks
from bot.services.context import Services
from bot.services.nights import polling
from bot.services.picks import stored_filters
from bot.storage import date_polls, guilds
from bot.storage.date_polls import ShownPoll
from bot.views import layout
from bot.views.nights import date_poll, stages
from bot.views.nights.date_poll import PollPresenter
from bot.views.reply import Reply

log = logging.getLogger(__name__)


class PollPublisher:
    """Keeps each date poll's public message up to date, and deletes it once its night has one."""

    def __init__(self, client: discord.Client, services: Services, edit_limits: EditLimits) -> None:
        self._client = client
        self._services = services
        self._edit_limits = edit_limits
        self._turns = KeyedLocks()

    async def show(self, poll_id: int, ctx: Context | None = None, as_answer: bool = False) -> None:
        """Show a poll's latest revision, unless Discord has it already. `as_answer` posts it as the reply to `ctx`."""
        sql = self._services.db.read
        async with self._turns(poll_id):
            poll = await date_polls.get(sql, poll_id)
            shown = await date_polls.shown(sql, poll_id)
            if poll is None or shown is None or shown.shown_revision >= poll.revision:
                return
            old = messages.partial(self._client, shown.message_channel_id, shown.message_id)
            current: discord.PartialMessage | None = None
            if poll.state != PollState.SETTLED:
                reply = await self._render(poll)
                current = old
                if shown.shown_post != poll.post:
                    current = await self._post(poll, reply, ctx, as_answer) or old
                elif not await self._edit(old, reply, ctx) and not poll.is_over:
                    current = await self._post(poll, replace(reply, pings=None), ctx, as_answer) or old
            if old and old is not current and not await messages.try_delete(old):
                await self._edit_limits.try_edit(old, stages.out_of_date())
            channel_id, message_id = (current.channel.id, current.id) if current else (None, None)
            await polling.note_shown(self._services, poll, ShownPoll(channel_id, message_id, poll.post, poll.revision))
        self._client.dispatch("poll_shown", poll)

    async def _render(self, poll: DatePoll) -> Reply:
        sql = self._services.db.read
        snapshot = await self._services.snapshots.get(poll.guild_id)
        theme = await stored_filters.load(sql, poll.plan.filter_id)
        chosen = await guilds.preferences(sql, poll.guild_id)
        presenter = PollPresenter(poll, snapshot.members, chosen.zone, theme, self._services.clock())
        return date_poll.message(presenter, chosen.ping_role_id)

    async def _edit(self, message: discord.PartialMessage | None, reply: Reply, ctx: Context | None) -> bool:
        """Edit the message, through a press on it if there is one, since Discord doesn't ration those."""
        if message and ctx and ctx.answer_id == message.id:
            with unless_refused():
                await ctx.update(reply)
                return True
        return await self._edit_limits.try_edit(message, reply)

    async def _post(self, poll: DatePoll, reply: Reply, ctx: Context | None, as_answer: bool) -> discord.Message | None:
        if not as_answer:
            channel = self._client.get_partial_messageable(poll.channel_id)
            with unless_refused():
                # For a few minutes Discord itself drops a second message with the same nonce.
                return await channel.send(**layout.for_sending(reply), nonce=f"poll-{poll.id}-{poll.revision}")
        if ctx:
            return await ctx.post(reply)
        log.warning("Can't post in channel %s of server %s; its poll goes on unseen", poll.channel_id, poll.guild_id)
        return None
