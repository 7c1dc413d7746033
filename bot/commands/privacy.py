"""/privacy, /export and /forget."""

import asyncio
from typing import Literal

from discord import app_commands

from bot.interactions.call import Call
from bot.interactions.feature import Feature, on, slash
from bot.services.imports import exporting
from bot.services.servers import members, privacy
from bot.views import privacy as views
from bot.views.actions import PrivacyAction
from bot.views.reply import Attachment, Reply


class PrivacyCommands(Feature):
    @slash("privacy")
    async def show(self, call: Call) -> None:
        """See what is stored about you, and hide your ratings"""
        person = await members.find(self.services, call.guild_id, call.user.id)
        await call.send(views.privacy(hidden=bool(person and person.hidden)))

    @on(PrivacyAction.SET_HIDDEN)
    async def set_hidden(self, call: Call, hidden: bool) -> None:
        await privacy.set_hidden(self.services, await call.person(), hidden)
        await call.answer(views.privacy(hidden))

    @slash()
    @app_commands.describe(what="mine: your own data. server: its nights and queue, for admins")
    async def export(self, call: Call, what: Literal["mine", "server"] = "mine") -> None:
        """Download your ratings and everything else held about you"""
        if what == "server":
            call.require_admin()
            files = await exporting.server_files(self.services, call.guild_id)
        else:
            files = await exporting.member_files(self.services, await call.person())
        attached = [await asyncio.to_thread(Attachment.fitted, name, data) for name, data in files.items()]
        names = [file.name for file in attached]
        message = "This server's nights and queue." if what == "server" else views.exported(names)
        await call.send(Reply(message, files=attached))

    @slash()
    async def forget(self, call: Call) -> None:
        """Delete everything held about you"""
        await call.send(views.confirm_forgetting())

    @on(PrivacyAction.FORGET)
    async def forget_confirmed(self, call: Call, everywhere: bool) -> None:
        await privacy.forget(self.services, call.user.id, None if everywhere else call.guild_id)
        call.interaction.client.dispatch("forgotten")
        await call.answer(views.forgotten(everywhere))

    @on(PrivacyAction.KEEP)
    async def keep(self, call: Call) -> None:
        await call.answer(Reply("Nothing was deleted."))
