"""/privacy, /export and /forget."""

import asyncio
from typing import Literal

from discord import app_commands

from bot.interactions.cog import RoutedCog, on, slash
from bot.interactions.context import Context
from bot.services.imports import exporting
from bot.services.servers import members, privacy
from bot.views import privacy as views
from bot.views.actions import PrivacyAction
from bot.views.reply import Attachment, Reply


class PrivacyCommands(RoutedCog):
    @slash("privacy")
    async def show(self, ctx: Context) -> None:
        """See what is stored about you, and hide your ratings"""
        person = await members.find(self.services, ctx.guild_id, ctx.user.id)
        if person and await privacy.is_hidden_by_a_block(self.services, person):
            await ctx.send(views.privacy(hidden=False, is_blocked=True))
        else:
            await ctx.send(views.privacy(hidden=bool(person and person.hidden)))

    @on(PrivacyAction.SET_HIDDEN)
    async def set_hidden(self, ctx: Context, hidden: bool) -> None:
        await privacy.set_hidden(self.services, await ctx.person(), hidden)
        await ctx.answer(views.privacy(hidden))

    @slash()
    @app_commands.describe(what="mine: your own data. server: its nights and queue, for admins")
    async def export(self, ctx: Context, what: Literal["mine", "server"] = "mine") -> None:
        """Download your ratings and everything else held about you"""
        if what == "server":
            ctx.require_admin()
            files = await exporting.server_files(self.services, ctx.guild_id)
        else:
            files = await exporting.member_files(self.services, await ctx.person())
        attached = [await asyncio.to_thread(Attachment.fitted, name, data) for name, data in files.items()]
        if what == "server":
            await ctx.send(Reply("This server's nights and queue.", files=attached))
        else:
            await ctx.send(views.exported(attached))

    @slash()
    async def forget(self, ctx: Context) -> None:
        """Delete everything held about you"""
        await ctx.send(views.confirm_forgetting())

    @on(PrivacyAction.FORGET)
    async def forget_confirmed(self, ctx: Context, everywhere: bool) -> None:
        await privacy.forget(self.services, ctx.user.id, None if everywhere else ctx.guild_id)
        ctx.interaction.client.dispatch("forgotten")
        await ctx.answer(views.forgotten(everywhere))

    @on(PrivacyAction.KEEP)
    async def keep(self, ctx: Context) -> None:
        await ctx.answer(Reply("Nothing was deleted."))
