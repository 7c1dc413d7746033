"""/catalog import and /catalog status."""

import asyncio
import re
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

import discord
from discord import app_commands

from bot.background.edition_loader import EditionLoader
from bot.commands.shared import uploads
from bot.core.availability import IMPORTED_LIST
from bot.core.errors import UserError
from bot.files.archives import MB
from bot.interactions.cog import RoutedCog, slash
from bot.interactions.context import Context
from bot.interactions.router import Router
from bot.services.availability import budget, libraries
from bot.services.catalog import catalog_process, editions, own_duplicates, refreshing
from bot.services.catalog.editions import EditionReport
from bot.services.upkeep import outages
from bot.sources.movielens import download
from bot.views import catalog as views
from bot.views.reply import Reply

MAX_UPLOAD = 100 * MB
UPDATES_A_STAGE = 4


class CatalogCommands(RoutedCog):
    catalog = app_commands.Group(
        name="catalog",
        description="The films that the bot knows",
        default_permissions=discord.Permissions(manage_guild=True),
    )

    def __init__(
        self, router: Router, loader: EditionLoader, is_owner: Callable[[discord.abc.User], Awaitable[bool]]
    ) -> None:
        super().__init__(router)
        self._loader = loader
        self._is_owner = is_owner

    @slash("import", catalog)
    @app_commands.describe(
        file="A movies.csv, movies.dat, u.item or MovieLens zip",
        edition="Bot owner only: a MovieLens edition to load for all servers, such as ml-1m",
        everywhere="Bot owner only: load the file, with its ratings, for all servers",
    )
    async def import_catalog(
        self,
        ctx: Context,
        file: discord.Attachment | None = None,
        edition: app_commands.Range[str, 1, 40] | None = None,
        everywhere: bool = False,
    ) -> None:
        """Add films from MovieLens"""
        for_all = everywhere or edition is not None
        ctx.require_admin()
        if for_all and not await self._is_owner(ctx.user):
            raise UserError(
                "Only the bot's owner can load MovieLens for all servers. Attach a file to add its titles here."
            )
        if file and not edition:
            await self._import_file(ctx, file, for_all)
        elif edition and not file:
            if not download.is_edition_name(edition):
                raise UserError("That isn't an edition's name. Try ml-latest-small, ml-1m or ml-32m.")
            await self._import(ctx, edition, for_all=True)
        else:
            raise UserError(
                "Attach a movies.csv, movies.dat, u.item or MovieLens zip, or name an edition, but not both."
            )

    @slash(group=catalog)
    async def status(self, ctx: Context) -> None:
        """See how many films the bot has, and how fresh they are"""
        ctx.require_admin()
        snapshot = await ctx.snapshot()
        ratings = sum(len(member.history) for member in snapshot.members.values())
        fresh = await refreshing.freshness(self.services.db.read)
        refreshes = self.services.settings.refreshes_films
        failing = await outages.lasting(self.services.db.read, self.services.settings)
        questions = len(await own_duplicates.unanswered(self.services, ctx.guild_id))
        activity = self._loader.activity
        places = await self._places(ctx.guild_id)
        await ctx.send(views.status(snapshot.catalog, ratings, activity, fresh, refreshes, failing, questions, places))

    async def _places(self, guild_id: int) -> views.Places:
        services = self.services
        requests = None
        if services.settings.streaming_key:
            requests = (
                await budget.spent_this_month(services.db, services.clock()),
                services.settings.streaming_requests,
            )
        from_lists = await libraries.size(services, guild_id, [IMPORTED_LIST])
        return views.Places(await libraries.size(services, guild_id), from_lists, requests)

    async def _import_file(self, ctx: Context, file: discord.Attachment, for_all: bool) -> None:
        data = await uploads.read(ctx, self.router.rate_limiter, file, MAX_UPLOAD)
        safe_name = re.sub(r"[^\w.-]|^\.", "_", file.filename)[-80:]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, safe_name)
            await asyncio.to_thread(path.write_bytes, data)
            await self._import(ctx, str(path), for_all)

    async def _import(self, ctx: Context, source: str, for_all: bool) -> None:
        await ctx.person()  # so that the server is stored
        await ctx.send(views.progress("Starting", 0))
        try:
            if for_all:
                report = await self._import_for_all(ctx, source)
            else:
                report = await self.services.worker.run(
                    ctx.guild_id, editions.import_for_server, ctx.guild_id, Path(source)
                )
        except UserError as error:
            await ctx.update(Reply(str(error)))  # in place of the progress line
        else:
            await ctx.update(views.imported(report, for_all))

    async def _import_for_all(self, ctx: Context, source: str) -> EditionReport:
        shown: set[tuple[str, int]] = set()

        async def show_progress(stage: str, done: float) -> None:
            step = (stage, int(done * UPDATES_A_STAGE))
            if step not in shown:
                shown.add(step)
                with suppress(discord.HTTPException):  # the reply expires after 15 minutes; the import goes on
                    await ctx.update(views.progress(stage, done))

        return await catalog_process.import_edition(self.services.settings, source, show_progress)
