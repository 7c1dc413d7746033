"""The public message that suggestions in a row share. Its buttons say which films it has, so it needs no record."""

from collections.abc import Sequence
from contextlib import suppress

import discord

from bot.core.clock import HOUR
from bot.interactions.context import Context
from bot.runtime.locks import KeyedLocks
from bot.services.nights import suggesting
from bot.views import suggestions as views
from bot.views.reply import Reply

SHARED_FOR = HOUR  # from when it was posted
_MESSAGES_READ = 5  # enough to see past commands that are still "thinking…"
_MESSAGES_SEARCHED = 100  # one request's worth

_turns = KeyedLocks()  # by channel, so that each change starts from the message as Discord then has it


async def add(ctx: Context, film_id: int) -> bool:
    """Show a suggestion in the channel. Returns whether that took a new message, which is then the answer."""
    async with _turns(ctx.channel_id):
        with suppress(discord.HTTPException):  # where the bot may not read or edit, each gets a message
            if message := await _shareable(ctx):
                film_ids = list(dict.fromkeys([*views.films_in(message), film_id]))
                if len(film_ids) <= views.MOST_FILMS and (reply := await _render(ctx, film_ids)):
                    await ctx.edit(message, reply)
                    return False
        await ctx.send(await _render(ctx, [film_id]) or Reply(views.ALL_GONE), public=True)
        return True


async def refresh_pressed(ctx: Context) -> None:
    """Bring the message that was pressed up to date. A film may have joined it since the press."""
    async with _turns(ctx.channel_id):
        message = ctx.interaction.message
        if message:
            with suppress(discord.HTTPException):
                message = await _channel(ctx).fetch_message(message.id)
        await ctx.update(await _render(ctx, views.films_in(message)) or Reply(views.ALL_GONE))


async def refresh(ctx: Context, *film_ids: int) -> None:
    """Bring up to date the channel's recent messages that show these films. One with no queued film left is deleted."""
    async with _turns(ctx.channel_id):
        with suppress(discord.HTTPException):
            async for message in _channel(ctx).history(limit=_MESSAGES_SEARCHED):
                if not (_is_suggestions(ctx, message) and set(film_ids).intersection(views.films_in(message))):
                    continue
                if reply := await _render(ctx, views.films_in(message)):
                    await ctx.edit(message, reply)
                else:
                    await message.delete()


async def _shareable(ctx: Context) -> discord.Message | None:
    """Find the channel's latest message, if it holds suggestions and is recent."""
    async for message in _channel(ctx).history(limit=_MESSAGES_READ):
        if not message.flags.loading:
            is_recent = ctx.services.clock() - message.created_at.timestamp() < SHARED_FOR
            return message if is_recent and _is_suggestions(ctx, message) else None
    return None


def _is_suggestions(ctx: Context, message: discord.Message) -> bool:
    return message.author == ctx.interaction.client.user and bool(views.films_in(message))


def _channel(ctx: Context) -> discord.PartialMessageable:
    return ctx.interaction.client.get_partial_messageable(ctx.channel_id, guild_id=ctx.guild_id)


async def _render(ctx: Context, film_ids: Sequence[int]) -> Reply | None:
    """Show those of the films that are queued, if any are."""
    found = await suggesting.describe(ctx.services, ctx.guild_id, film_ids)
    return views.suggestions(found) if found else None
