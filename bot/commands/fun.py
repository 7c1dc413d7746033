"""/taste and /stats."""

import asyncio

import discord
from discord import app_commands

from bot.call import Call
from bot.errors import UserError
from bot.picks import fun
from bot.router import Feature, slash
from bot.storage import nights, people
from bot.views import fun as views
from bot.views import text


class Fun(Feature):
    @slash()
    @app_commands.describe(member="Who to compare yourself with")
    async def taste(self, call: Call, member: discord.User) -> None:
        """See how alike your taste and a member's are"""
        sql, me = self.services.db.read, await call.person()
        call.expects_public = not me.hidden
        other = await people.find(sql, call.guild_id, member.id)
        if other and other.id == me.id:
            raise UserError("You agree with yourself. Choose someone else.")
        watched, server = await nights.watched(sql, call.guild_id), await call.server()
        if other is None or not len(server.member(other).visible):
            raise UserError(f"{text.name(member.display_name)} has no ratings to compare. They can start with `/quiz`.")
        pair = server.member(me), server.member(other)
        result = await asyncio.to_thread(fun.compare, server, *pair, list(watched))
        await call.send(views.comparison(*pair, result), public=not me.hidden)

    @slash(public=True)
    async def stats(self, call: Call) -> None:
        """This server's best films, toughest critic and more"""
        past, server = await nights.history(self.services.db.read, call.guild_id), await call.server()
        await call.send(await asyncio.to_thread(lambda: views.stats(fun.stats(server, past))), public=True)
