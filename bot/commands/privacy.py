"""/privacy, /export and /forget."""

import asyncio
from typing import Literal

from discord import app_commands

from bot import exporting
from bot.call import Call
from bot.router import Feature, on, slash
from bot.storage import people, personal
from bot.views import privacy as views
from bot.views.controls import Action
from bot.views.reply import Attachment, Reply


class Privacy(Feature):
    @slash()
    async def privacy(self, call: Call) -> None:
        """See what is stored about you, and hide your ratings"""
        person = await people.find(self.services.db.read, call.guild_id, call.user.id)
        await call.send(views.privacy(bool(person and person.hidden)))

    @on(Action.SET_HIDDEN)
    async def set_hidden(self, call: Call, hidden: bool) -> None:
        person = await call.person()
        async with self.services.db.write() as sql:
            await people.set_hidden(sql, person.id, hidden)
        self.bot.host.alarm.ring()
        await call.answer(views.privacy(hidden))

    @slash()
    @app_commands.describe(what="mine: your own data. server: its nights and queue, for admins")
    async def export(self, call: Call, what: Literal["mine", "server"] = "mine") -> None:
        """Download your ratings and everything else held about you"""
        if what == "server":
            call.require_admin()
            files, message = (
                await exporting.server_files(self.services, call.guild_id),
                "This server's nights and queue.",
            )
        else:
            files = await exporting.member_files(self.services, await call.person())
            message = "Your data in this server. Letterboxd and `/import` both read the CSV."
        attached = await asyncio.to_thread(lambda: [Attachment.fitted(*file) for file in files.items()])
        await call.send(Reply(message, files=attached))

    @slash()
    async def forget(self, call: Call) -> None:
        """Delete everything held about you"""
        await call.send(views.confirm_forgetting())

    @on(Action.FORGET)
    async def forget_confirmed(self, call: Call, everywhere: bool) -> None:
        async with self.services.db.write() as sql:
            guild_ids = await personal.guilds_of(sql, call.user.id) if everywhere else [call.guild_id]
            for guild_id in guild_ids:
                if person := await people.find(sql, guild_id, call.user.id):
                    await personal.forget(sql, person.id)
        self.services.servers.drop(guild_ids)
        self.bot.host.alarm.ring()
        await call.answer(views.forgotten(everywhere))

    @on(Action.KEEP)
    async def keep(self, call: Call) -> None:
        await call.answer(Reply("Nothing was deleted."))
