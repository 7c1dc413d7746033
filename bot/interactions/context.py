"""One interaction in a server, as a handler sees it: who is asking, and what they chose or typed."""

from contextlib import ExitStack
from functools import partial
from typing import Any

import discord

from bot.catalog.catalog import Catalog
from bot.core.errors import UserError
from bot.core.film import Film
from bot.core.person import Person
from bot.interactions import message_edits, posters
from bot.interactions.responder import Responder
from bot.picks.snapshot import Member, Snapshot
from bot.services.context import Services
from bot.services.servers import members
from bot.storage.database import if_writable
from bot.views.layout import controls_of, for_editing
from bot.views.reply import Reply

_LONGEST_ID = 18  # digits; a longer number may not fit the database


class Context(Responder):
    def __init__(self, interaction: discord.Interaction, services: Services, public: bool = False) -> None:
        assert interaction.guild_id and interaction.channel_id, "the router turns DMs away"
        super().__init__(interaction, public)
        self.services = services
        self.guild_id = interaction.guild_id
        self.channel_id = interaction.channel_id
        self.user = interaction.user
        self.cleanup = ExitStack()  # closed by the router once the interaction has been answered
        self._data: dict[str, Any] = dict(interaction.data or {})
        self._person: Person | None = None

    async def send(self, reply: Reply, public: bool = False) -> discord.Message | None:
        """Send a new message, with its films' posters as they come."""
        reply = await posters.with_cached(self.services, reply)
        message = await super().send(reply, public)
        posters.fetch_missing(self.services, reply, partial(self.amend, message, reply))
        return message

    async def update(self, reply: Reply) -> None:
        """Replace the message that was pressed, with its films' posters as they come."""
        reply = await posters.with_cached(self.services, reply)
        await super().update(reply)
        posters.fetch_missing(self.services, reply, partial(self.amend, None, reply))

    async def edit(self, message: discord.Message, reply: Reply) -> None:
        """Replace another of the bot's public messages, with its films' posters as they come."""

        async def show(shown: Reply) -> None:
            await message.edit(**for_editing(shown))

        async def improve(illustrated: Reply) -> None:
            await message_edits.improve(message.id, reply, partial(show, illustrated))

        reply = await posters.with_cached(self.services, reply)
        async with message_edits.replacing(message.id, reply):
            await show(reply)
        posters.fetch_missing(self.services, reply, improve)

    async def send_as_is(self, reply: Reply, public: bool) -> discord.Message | None:
        """Send a new message whose posters the caller sees to."""
        return await super().send(reply, public)

    async def answer_as_is(self, reply: Reply) -> discord.Message | None:
        """Answer privately with a reply whose posters the caller sees to. A new message is returned as by `send`."""
        if self.interaction.message and not self.on_public_message:
            await super().update(reply)
            return None
        return await super().send(reply)

    async def post(self, reply: Reply) -> discord.Message:
        """Send a public message that the caller will edit later."""
        return await self.send_as_is(reply, public=True) or await self.interaction.original_response()

    async def person(self) -> Person:
        """Return who is asking, adding them to the server's people if they are new."""
        if self._person is None:
            self._person = await members.get_or_create(
                self.services, self.guild_id, self.user.id, self.user.display_name
            )
        return self._person

    async def person_for_reading(self) -> Person:
        """Return who is asking, for a command that only reads. A newcomer who can't be stored has the id 0."""
        with if_writable():
            return await self.person()
        return Person(0, self.guild_id, self.user.id, self.user.display_name, self.services.clock(), False, 0)

    async def catalog(self) -> Catalog:
        return (await self.services.catalogs.catalog(self.guild_id)).seen_by(self.user.id)

    async def snapshot(self) -> Snapshot:
        return await self.services.snapshots.get(self.guild_id)

    async def with_private_member(self) -> tuple[Snapshot, Member]:
        """Return the snapshot and who is asking, hidden or not, for a reply that only they see."""
        return await self.services.snapshots.with_private_member(await self.person_for_reading())

    async def film(self, film_id: int) -> Film:
        return await self.services.catalogs.film(self.guild_id, film_id, self.user.id)

    @property
    def is_admin(self) -> bool:
        permissions = self.interaction.permissions
        return permissions.manage_guild or permissions.administrator

    def require_admin(self) -> None:
        if not self.is_admin:
            raise UserError("That needs the Manage Server permission. Ask an admin.")

    async def require_not_blocked(self) -> None:
        await members.require_not_blocked(self.services.db.read, self.guild_id, self.user.id)

    @property
    def values(self) -> list[str]:
        """What was chosen in a menu."""
        return list(self._data.get("values", ()))

    @property
    def chosen_ids(self) -> list[int]:
        return [int(value) for value in self.values if value.isdecimal() and len(value) <= _LONGEST_ID]

    @property
    def chosen_id(self) -> int:
        """The choice in a menu that allows one. 0 if there was none."""
        return next(iter(self.chosen_ids), 0)

    async def chosen_film(self) -> Film:
        return await self.film(self.chosen_id)

    @property
    def chosen_users(self) -> dict[int, str]:
        """Who was chosen in a member menu, with their display names. Bots are left out."""
        resolved = self._data.get("resolved", {})
        chosen = {}
        for key in self.values:
            user = resolved.get("users", {}).get(key)
            if user and not user.get("bot"):
                nickname = resolved.get("members", {}).get(key, {}).get("nick")
                chosen[int(key)] = nickname or user.get("global_name") or user["username"]
        return chosen

    @property
    def offered_ids(self) -> list[int]:
        """All that could have been chosen in the menu that was used."""
        menus = [menu for menu in self._menus() if menu.custom_id == self._data.get("custom_id")]
        return [int(option.value) for menu in menus for option in menu.options]

    def _menus(self) -> list[discord.SelectMenu]:
        return [item for item in controls_of(self.interaction.message) if isinstance(item, discord.SelectMenu)]

    @property
    def ticks(self) -> dict[str, list[str]]:
        """What was ticked in each of a form's checkbox groups, by the group's id."""
        return {group["custom_id"]: list(group.get("values") or ()) for group in self._inputs()}

    def field(self, key: str) -> str:
        """Return what was typed into one box of a form."""
        return next((box.get("value") or "" for box in self._inputs() if box["custom_id"] == key), "")

    def _inputs(self) -> list[dict[str, Any]]:
        """List a form's boxes and groups, without the text between them."""
        return [row["component"] for row in self._data.get("components", ()) if "component" in row]
