"""/catalog import and /catalog status."""

import asyncio
import re
import tempfile
from contextlib import suppress
from pathlib import Path

import discord
from discord import app_commands

from bot.archives import MB
from bot.call import Call
from bot.catalog import download, worker
from bot.commands import uploads
from bot.errors import UserError
from bot.router import Feature, slash
from bot.views import catalog as views
from bot.views.reply import Reply

MAX_UPLOAD = 100 * MB


class Catalog(Feature):
    catalog = app_commands.Group(
        name="catalog",
        description="The films that the bot knows",
        default_permissions=discord.Permissions(manage_guild=True),
    )
    _one_at_a_time: asyncio.Lock

    async def cog_load(self) -> None:
        self._one_at_a_time = asyncio.Lock()

    @slash("import", catalog)
    @app_commands.describe(
        file="A movies.csv, movies.dat, u.item or MovieLens zip",
        edition="Bot owner only: a MovieLens edition to load for all servers, such as ml-1m",
        everywhere="Bot owner only: load the file, with its ratings, for all servers",
    )
    async def import_catalog(
        self,
        call: Call,
        file: discord.Attachment | None = None,
        edition: app_commands.Range[str, 1, 40] | None = None,
        everywhere: bool = False,
    ) -> None:
        """Add films from MovieLens"""
        for_all = everywhere or edition is not None
        call.require_admin()
        if for_all and not await self.bot.is_owner(call.user):
            raise UserError(
                "Only the bot's owner can load MovieLens for all servers. Attach a file to add its titles here."
            )
        if (file is None) == (edition is None):
            raise UserError(
                "Attach a movies.csv, movies.dat, u.item or MovieLens zip, or name an edition, but not both."
            )
        if edition and not download.is_edition_name(edition):
            raise UserError("That isn't an edition's name. Try ml-latest-small, ml-1m or ml-32m.")
        await call.person()
        data = await uploads.read(call, file, MAX_UPLOAD) if file else b""
        await call.send(views.progress("Starting", 0))
        with tempfile.TemporaryDirectory() as folder:
            source = edition or ""
            if file:
                path = Path(folder, re.sub(r"[^\w.-]|^\.", "_", file.filename)[-80:])
                await asyncio.to_thread(path.write_bytes, data)
                source = str(path)
            await self._run(call, source, for_all)

    async def _run(self, call: Call, source: str, for_all: bool) -> None:
        shown = ("", 0)

        async def progress(stage: str, done: float) -> None:
            nonlocal shown
            if shown != (shown := (stage, int(done * 4))):
                with suppress(discord.HTTPException):  # the reply expires after 15 minutes; the import goes on
                    await call.update(views.progress(stage, done))

        try:
            async with self._one_at_a_time:
                guild_id = None if for_all else call.guild_id
                reply = views.imported(
                    await worker.import_edition(self.services.settings, source, guild_id, progress), for_all
                )
        except UserError as error:
            reply = Reply(str(error))  # in place of the progress line
        await call.update(reply)

    @slash(group=catalog)
    async def status(self, call: Call) -> None:
        """Count the films and ratings that the bot has"""
        call.require_admin()
        server = await call.server()
        ratings = sum(len(member.visible) for member in server.members.values())
        await call.send(views.status(server.catalog, ratings, self.bot.keeper.activity))
