"""One interaction: who is asking, and how to answer them."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

import discord

from bot.catalog.film import Film
from bot.catalog.library import Catalog
from bot.errors import UserError
from bot.picks.server import Server
from bot.services import Services
from bot.storage.database import StorageError
from bot.storage.people import Person
from bot.views.reply import Reply

log = logging.getLogger(__name__)
PATIENCE = 1.5  # seconds before deferring; Discord allows 3, including the network


class Call:
    """Answers directly when the work is quick, and defers by itself when it is not."""

    def __init__(self, interaction: discord.Interaction, services: Services, public: bool = False) -> None:
        self.interaction, self.services = interaction, services
        self.guild_id, self.user = interaction.guild_id or 0, interaction.user
        self.channel_id = interaction.channel_id or 0
        self.expects_public = public  # a deferral fixes who sees the answer
        self._placeholder: bool | None = None  # whether the unfilled "thinking…" message is public
        self._person: Person | None = None
        self._turn = asyncio.Lock()
        self._deferral = asyncio.create_task(self._defer_later())

    async def person(self) -> Person:
        self._person = self._person or await self.services.meet(self.guild_id, self.user.id, self.user.display_name)
        return self._person

    async def catalog(self) -> Catalog:
        return await self.services.library.catalog(self.guild_id)

    async def server(self) -> Server:
        return await self.services.servers.get(self.guild_id)

    async def film(self, film_id: int) -> Film:
        return await self.services.library.film(self.guild_id, film_id)

    @property
    def is_admin(self) -> bool:
        permissions = self.interaction.permissions
        return permissions.manage_guild or permissions.administrator

    def require_admin(self) -> None:
        if not self.is_admin:
            raise UserError("That needs the Manage Server permission. Ask an admin.")

    @property
    def values(self) -> list[str]:
        """What was chosen in a menu."""
        return list(self._data.get("values", ()))

    @property
    def chosen_ids(self) -> list[int]:
        return [int(value) for value in self.values if value.isdecimal() and len(value) < 19]

    @property
    def chosen_id(self) -> int:
        """For a menu with one choice. 0 if there was none."""
        return next(iter(self.chosen_ids), 0)

    async def chosen_film(self) -> Film:
        return await self.film(self.chosen_id)

    @property
    def chosen_users(self) -> dict[int, str]:
        """Who was chosen in a member menu, with their display names. Bots are left out."""
        resolved = self._data.get("resolved", {})
        users, members = resolved.get("users", {}), resolved.get("members", {})
        return {
            int(key): members.get(key, {}).get("nick") or users[key].get("global_name") or users[key]["username"]
            for key in self.values
            if key in users and not users[key].get("bot")
        }

    @property
    def preselected_users(self) -> list[int]:
        """Who the member menu of the pressed message shows as chosen."""
        rows = self.interaction.message.components if self.interaction.message else []
        items = (item for row in rows if isinstance(row, discord.ActionRow) for item in row.children)
        return [user.id for item in items if isinstance(item, discord.SelectMenu) for user in item.default_values]

    @property
    def fields(self) -> dict[str, str]:
        """What was typed into a form."""
        boxes = (row["component"] for row in self._data.get("components", ()))
        return {box["custom_id"]: box.get("value") or "" for box in boxes}

    @property
    def on_public_message(self) -> bool:
        return self.interaction.message is not None and not self.interaction.message.flags.ephemeral

    async def send(self, reply: Reply, public: bool = False) -> discord.Message | None:
        """A new message. It is returned unless it was the first response, which Discord doesn't hand back."""
        interaction = self.interaction
        async with self._turn:
            self._deferral.cancel()
            placeholder, self._placeholder = self._placeholder, None
            if not interaction.response.is_done():
                await interaction.response.send_message(**reply.for_sending(), ephemeral=not public)
                return None
            if placeholder == public:
                return await interaction.edit_original_response(**reply.for_editing())
            if placeholder is not None:
                # A follow-up would fill the placeholder and take on its visibility, so that is filled first.
                await interaction.edit_original_response(content="…")
            message = await interaction.followup.send(**reply.for_sending(), ephemeral=not public, wait=True)
            if placeholder is not None:
                await interaction.delete_original_response()
            return message

    async def post(self, reply: Reply) -> discord.Message:
        """A public message that the bot will edit later."""
        return await self.send(reply, public=True) or await self.interaction.original_response()

    async def update(self, reply: Reply) -> None:
        """Replace the message that was pressed, or the answer already sent."""
        async with self._turn:
            self._deferral.cancel()
            self._placeholder = None
            if self.interaction.response.is_done():
                await self.interaction.edit_original_response(**reply.for_editing())
            else:
                await self.interaction.response.edit_message(**reply.for_editing())

    async def answer(self, reply: Reply) -> None:
        """Privately: in place of the private message that was pressed, otherwise as a new one."""
        await (self.update(reply) if self.interaction.message and not self.on_public_message else self.send(reply))

    async def show_form(self, form: discord.ui.Modal) -> None:
        async with self._turn:
            self._deferral.cancel()
            if self.interaction.response.is_done():
                raise UserError("I was too slow to open the form. Please press it again.")
            await self.interaction.response.send_modal(form)

    async def defer(self) -> None:
        async with self._turn:
            if self.interaction.response.is_done():
                return
            if self.interaction.message:
                await self.interaction.response.defer()
            else:
                await self.interaction.response.defer(ephemeral=not self.expects_public, thinking=True)
                self._placeholder = self.expects_public

    async def finish(self) -> None:
        """Acknowledge an interaction whose effect was shown elsewhere."""
        if self._placeholder is not None or not (self.interaction.response.is_done() or self.interaction.message):
            await self.send(Reply("Done."))
        await self.defer()
        self._deferral.cancel()

    async def fail(self, error: BaseException) -> None:
        """Say privately what went wrong. Anything unexpected is logged."""
        if isinstance(error, UserError):
            message = str(error)
        elif isinstance(error, StorageError):
            log.error("The database failed (%s). `movienight doctor` may say why", error)
            message = (
                "That wasn't saved: I can't write to my database just now. Try again soon, or tell the bot's owner."
            )
        else:
            log.error("An interaction failed", exc_info=error)
            message = (
                "Sorry, something went wrong on my side. Try again, and tell the bot's owner if it keeps happening."
            )
        with suppress(discord.HTTPException):
            await self.send(Reply(message))

    @property
    def _data(self) -> dict[str, Any]:
        return dict(self.interaction.data or {})

    async def _defer_later(self) -> None:
        await asyncio.sleep(PATIENCE)
        with suppress(discord.HTTPException):
            await self.defer()
