"""Orders the edits of a message, so that a late improvement never overwrites what a press has put there since."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from weakref import WeakValueDictionary

import discord

from bot.runtime.locks import KeyedLocks
from bot.views.reply import Reply

# Both are by message id, and hold an entry only while a task is using it.
_locks = KeyedLocks()
_showing: WeakValueDictionary[int | None, Reply] = WeakValueDictionary()


def note_sent(message_id: int | None, reply: Reply) -> None:
    """Record what a new message shows, unless a press has replaced that already."""
    _showing.setdefault(message_id, reply)


@asynccontextmanager
async def replacing(message_id: int | None, reply: Reply) -> AsyncIterator[None]:
    """Wrap the edit that puts a reply in a message. It waits for an improvement that is on its way to Discord."""
    async with _locks(message_id):
        _showing[message_id] = reply
        yield


async def improve(message_id: int | None, sent: Reply, edit: Callable[[], Awaitable[object]]) -> None:
    """Make an edit only if the message still shows `sent`. Nothing is lost if Discord doesn't take it."""
    async with _locks(message_id):
        if _showing.get(message_id) is sent:
            with suppress(discord.HTTPException):
                await edit()
