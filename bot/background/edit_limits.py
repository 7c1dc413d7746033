"""Pacing edits to stay within Discord's limits."""

import asyncio
import time
from collections import deque

import discord
from cachetools import LRUCache

from bot.background import messages
from bot.core.clock import MINUTE, Clock
from bot.runtime.token_bucket import TokenBucket
from bot.views.reply import Reply

# Discord allows about five edits in five seconds.
EDITS_AT_ONCE = 4
EDITS_A_SECOND = 0.8

# Messages over an hour old get three edits in six seconds, for all of a channel's together. These leave a margin.
OLD_AFTER = 59 * MINUTE
OLD_EDITS = 3
OLD_EDITS_SECONDS = 6.5

_REMEMBERED = 5000


class EditLimits:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._allowances: LRUCache[int, TokenBucket] = LRUCache(_REMEMBERED)  # by message id
        self._old_edits: LRUCache[int, deque[float]] = LRUCache(_REMEMBERED)  # the latest turns, by channel id

    async def wait(self, message: discord.PartialMessage) -> None:
        """Sleep until a message may be edited once more."""
        await self._allowances.setdefault(message.id, TokenBucket(EDITS_AT_ONCE, EDITS_A_SECOND)).wait()
        if self._clock() - message.created_at.timestamp() >= OLD_AFTER:
            await asyncio.sleep(self._book_old_edit(message.channel.id))

    async def try_edit(self, message: discord.PartialMessage | None, reply: Reply) -> bool:
        """Edit a message in its turn. Returns False if there is none, or Discord refuses."""
        if message:
            await self.wait(message)
        return await messages.try_edit(message, reply)

    def _book_old_edit(self, channel_id: int) -> float:
        """Take the channel's next free turn, and return the seconds until it."""
        turns = self._old_edits.setdefault(channel_id, deque(maxlen=OLD_EDITS))
        now = time.monotonic()
        turn = now
        if len(turns) == OLD_EDITS:
            turn = max(now, turns[0] + OLD_EDITS_SECONDS)
        turns.append(turn)
        return turn - now
