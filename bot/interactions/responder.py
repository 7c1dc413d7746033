"""Answering one interaction within Discord's rules."""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from http import HTTPStatus

import discord

from bot.core.errors import UserError
from bot.interactions import message_edits
from bot.storage.database import is_missing_reference, is_storage_trouble
from bot.views import layout
from bot.views.reply import Reply

log = logging.getLogger(__name__)

PATIENCE = 1.5  # seconds before deferring; Discord allows 3, including the network
_NOT_SAVED = "That wasn't saved: I can't write to my database just now. Try again soon, or tell the bot's owner."
_JUST_DELETED = "That wasn't saved: something that it needs was deleted a moment ago. Try again."
_DISCORD_FAILED = "Discord didn't take my answer. Check whether that went through, and try again if not."
_UNKNOWN_MESSAGE = 10008
_UNKNOWN_INTERACTION = 10062
_SORRY = "Sorry, something went wrong on my side. Try again, and tell the bot's owner if it keeps happening."


class Responder:
    """Answers directly when the work is quick, and defers by itself when it is not."""

    def __init__(self, interaction: discord.Interaction, public: bool = False) -> None:
        self.interaction = interaction
        self.expects_public = public  # a deferral fixes who sees the answer
        self._placeholder_is_public: bool | None = None  # None unless a "thinking…" message waits to be filled
        self.answer_id = interaction.message.id if interaction.message else None  # the message that `update` edits
        self._turn = asyncio.Lock()
        self._deferral = asyncio.create_task(self._defer_later())

    @property
    def on_public_message(self) -> bool:
        message = self.interaction.message
        return message is not None and not message.flags.ephemeral

    async def send(self, reply: Reply, public: bool = False) -> discord.Message | None:
        """Send a new message. It is returned unless it was the first response, which Discord doesn't hand back."""
        message = await self._send(reply, public)
        message_edits.note_sent(message.id if message else self.answer_id, reply)
        return message

    async def _send(self, reply: Reply, public: bool) -> discord.Message | None:
        interaction = self.interaction
        async with self._turn:
            self._deferral.cancel()
            placeholder_is_public = self._placeholder_is_public
            self._placeholder_is_public = None
            if not interaction.response.is_done():
                sent = await interaction.response.send_message(**layout.for_sending(reply), ephemeral=not public)
                self.answer_id = sent.message_id
                return None
            if placeholder_is_public is None:
                return await self._follow_up(reply, public)
            if placeholder_is_public == public and not reply.pings:  # an edit pings nobody
                return await interaction.edit_original_response(**layout.for_editing(reply))
            # A follow-up would fill the placeholder and take on its visibility, so that is filled first.
            await interaction.edit_original_response(content="…")
            message = await self._follow_up(reply, public)
            await interaction.delete_original_response()
            return message

    async def update(self, reply: Reply) -> None:
        """Replace the message that was pressed, or the answer already sent."""
        async with message_edits.replacing(self.answer_id, reply), self._turn:
            self._deferral.cancel()
            self._placeholder_is_public = None
            if self.interaction.response.is_done():
                await self.interaction.edit_original_response(**layout.for_editing(reply))
            else:
                await self.interaction.response.edit_message(**layout.for_editing(reply))

    async def amend(self, follow_up: discord.Message | None, sent: Reply, amended: Reply) -> None:
        """Improve an answer, or the message that `send` returned, unless a press has put something else there."""
        edit = follow_up.edit if follow_up else self.interaction.edit_original_response
        message_id = follow_up.id if follow_up else self.answer_id
        await message_edits.improve(message_id, sent, partial(edit, **layout.for_editing(amended)))

    async def answer(self, reply: Reply) -> None:
        """Answer privately: in place of the private message that was pressed, otherwise as a new one."""
        if self.interaction.message and not self.on_public_message:
            await self.update(reply)
        else:
            await self.send(reply)

    async def show_form(self, form: discord.ui.Modal) -> None:
        async with self._turn:
            self._deferral.cancel()
            if self.interaction.response.is_done():
                raise UserError("I was too slow to open the form. Please press it again.")
            await self.interaction.response.send_modal(form)

    async def defer(self) -> None:
        """Acknowledge the interaction, if nothing has yet."""
        async with self._turn:
            if self.interaction.response.is_done():
                return
            if self.interaction.message:
                await self.interaction.response.defer()
            else:
                sent = await self.interaction.response.defer(ephemeral=not self.expects_public, thinking=True)
                self.answer_id = sent.message_id if sent else None
                self._placeholder_is_public = self.expects_public

    async def finish(self) -> None:
        """Close an interaction whose effect may have been shown elsewhere. A command needs words; a press doesn't."""
        unanswered_command = not self.interaction.message and not self.interaction.response.is_done()
        if unanswered_command or self._placeholder_is_public is not None:
            await self.send(Reply("Done."))
        await self.defer()
        self._deferral.cancel()

    async def fail(self, error: BaseException) -> None:
        """Say privately what went wrong. Anything unexpected is logged."""
        if isinstance(error, UserError):
            message = str(error)
        elif is_storage_trouble(error):
            log.error("The database failed (%s). `movienight doctor` may say why", error, exc_info=error)
            message = _NOT_SAVED
        elif is_missing_reference(error):
            log.warning("A write named something that has been deleted", exc_info=error)
            message = _JUST_DELETED
        elif _is_discords_trouble(error):
            log.warning("Discord didn't take an answer: %s", error)
            message = _DISCORD_FAILED
        else:
            log.error("An interaction failed", exc_info=error)
            message = _SORRY
        with suppress(discord.HTTPException):
            await self.send(Reply(message))

    async def _follow_up(self, reply: Reply, public: bool) -> discord.Message:
        return await self.interaction.followup.send(**layout.for_sending(reply), ephemeral=not public, wait=True)

    async def _defer_later(self) -> None:
        await asyncio.sleep(PATIENCE)
        with suppress(discord.HTTPException):
            await self.defer()


def _is_discords_trouble(error: BaseException) -> bool:
    """Say whether Discord failed, or the interaction or its message is gone, through no fault in what was sent."""
    if not isinstance(error, discord.HTTPException):
        return False
    is_gone = error.code in (_UNKNOWN_MESSAGE, _UNKNOWN_INTERACTION)
    return is_gone or error.status >= HTTPStatus.INTERNAL_SERVER_ERROR
