"""Editing and deleting the bot's own messages, which Discord may refuse."""

from contextlib import suppress

import discord

from bot.background.refusals import unless_refused
from bot.views import layout
from bot.views.reply import Reply


def partial(client: discord.Client, channel_id: int | None, message_id: int | None) -> discord.PartialMessage | None:
    """Return a handle on a message that is on record, if one is."""
    if not (channel_id and message_id):
        return None
    return client.get_partial_messageable(channel_id).get_partial_message(message_id)


async def try_edit(message: discord.PartialMessage | None, reply: Reply) -> bool:
    """Edit a message. Returns False if there is none, or Discord refuses."""
    if message is None:
        return False
    with unless_refused():
        await message.edit(**layout.for_editing(reply))
        return True
    return False


async def try_delete(message: discord.PartialMessage) -> bool:
    """Delete a message, unless it is gone already. Returns False if Discord refuses."""
    with unless_refused():
        with suppress(discord.NotFound):
            await message.delete()
        return True
    return False
