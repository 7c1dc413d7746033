"""/import."""

import asyncio

import discord
from discord import app_commands

from bot.commands.shared import uploads
from bot.commands.shared.table_names import show_names
from bot.core.errors import OutOfDate
from bot.imports.draft import NEW_FILM, ButtonAnswer, Topic
from bot.imports.limits import MAX_BYTES
from bot.interactions.cog import RoutedCog, on, slash
from bot.interactions.context import Context
from bot.picks.query import Query
from bot.services.imports import drafts, storing, table_names, undoing
from bot.services.imports.drafts import StoredDraft
from bot.services.picks import own_list
from bot.views.actions import ImportAction
from bot.views.imports import corrections, preview, questions, results, start
from bot.views.own_list import my_picks
from bot.views.reply import Notice, Reply

FIRST_PICKS = 3


class ImportCommands(RoutedCog):
    @slash("import")
    @app_commands.describe(file="Your export or spreadsheet. Leave it out to paste a list, or to undo an import")
    async def import_file(self, ctx: Context, file: discord.Attachment | None = None) -> None:
        """Bring your ratings from Letterboxd, IMDb, a spreadsheet or a list"""
        person = await ctx.person()
        if file is None:
            has_names = ctx.is_admin and bool(await table_names.unclaimed(self.services, ctx.guild_id))
            imports = await undoing.undoable(self.services, person, ctx.is_admin)
            claims = await table_names.undoable(self.services, person, ctx.is_admin)
            await ctx.send(start.how_to(has_names, imports, claims))
            return
        data = await uploads.read(ctx, self.router.rate_limiter, file, MAX_BYTES)
        await self._show(ctx, await drafts.start(self.services, person, file.filename, data))

    @on(ImportAction.PASTE_FORM)
    async def ask_for_list(self, ctx: Context) -> None:
        await ctx.show_form(start.paste_form())

    @on(ImportAction.PASTE)
    async def import_pasted(self, ctx: Context) -> None:
        self.router.rate_limiter.admit_upload(ctx.user.id)
        data = ctx.field(start.PASTED).encode("utf-8-sig", "replace")
        await self._show(ctx, await drafts.start(self.services, await ctx.person(), "Your paste", data))

    @on(ImportAction.ANSWER)
    async def take_answer(self, ctx: Context, draft_id: int, topic: Topic, value: int, position: int = 0) -> None:
        kept = await drafts.answer(
            self.services, await ctx.person(), draft_id, ButtonAnswer(topic, int(value), position)
        )
        await self._show(ctx, kept)

    @on(ImportAction.SCALE)
    async def set_scale(self, ctx: Context, draft_id: int, out_of: int) -> None:
        await self.take_answer(ctx, draft_id, Topic.DEFAULT_SCALE, out_of)

    @on(ImportAction.MEANING)
    async def set_meaning(self, ctx: Context, draft_id: int, wanted: bool) -> None:
        await self.take_answer(ctx, draft_id, Topic.UNRATED_ARE_WATCHLIST, wanted)

    @on(ImportAction.WHICH)
    async def set_film(self, ctx: Context, draft_id: int, position: int) -> None:
        film_id = (await ctx.chosen_film()).id if ctx.chosen_id else NEW_FILM
        await self.take_answer(ctx, draft_id, Topic.FILM, film_id, position)

    @on(ImportAction.CHOOSE_ROLE)
    async def set_role(self, ctx: Context, draft_id: int, position: int) -> None:
        await self.take_answer(ctx, draft_id, Topic.COLUMN_ROLE, ctx.chosen_id, position)

    @on(ImportAction.CHOOSE_PLACE)
    async def answer_about_chosen(self, ctx: Context, draft_id: int, topic: Topic, value: int) -> None:
        await self.take_answer(ctx, draft_id, topic, value, ctx.chosen_id)

    @on(ImportAction.BACK)
    async def go_back(self, ctx: Context, draft_id: int) -> None:
        await self._show(ctx, await drafts.answer(self.services, await ctx.person(), draft_id, None))

    @on(ImportAction.SHOW)
    async def show_again(self, ctx: Context, draft_id: int) -> None:
        await self._show(ctx, await drafts.current(self.services, await ctx.person(), draft_id))

    @on(ImportAction.LIST_ROWS)
    async def list_rows(self, ctx: Context, draft_id: int) -> None:
        understood, found = (await drafts.current(self.services, await ctx.person(), draft_id)).status
        if found is None:
            raise OutOfDate
        if understood.is_club_table:
            ctx.require_admin()
        await ctx.send(await asyncio.to_thread(preview.all_rows, found))

    @on(ImportAction.CORRECT)
    async def show_reading(self, ctx: Context, draft_id: int, page: int) -> None:
        understood, found = (await drafts.current(self.services, await ctx.person(), draft_id)).status
        await ctx.answer(corrections.overview(draft_id, understood, found, page))

    @on(ImportAction.CHOOSE_COLUMN)
    async def ask_role(self, ctx: Context, draft_id: int) -> None:
        understood, _ = (await drafts.current(self.services, await ctx.person(), draft_id)).status
        if ctx.chosen_id >= len(understood.columns):
            raise OutOfDate
        await ctx.answer(corrections.which_role(draft_id, understood, ctx.chosen_id))

    @on(ImportAction.ASK_DATES)
    async def ask_about_dates(self, ctx: Context, draft_id: int) -> None:
        understood, _ = (await drafts.current(self.services, await ctx.person(), draft_id)).status
        await ctx.answer(questions.ask_date_order(draft_id, understood.ambiguous_date or "its dates"))

    @on(ImportAction.CANCEL)
    async def cancel(self, ctx: Context, draft_id: int) -> None:
        if await drafts.cancel(self.services, await ctx.person(), draft_id):
            await ctx.answer(Reply("Cancelled. Nothing was imported."))
        else:
            await ctx.answer(Reply("That import is already over. See `/ratings`."))

    @on(ImportAction.CONFIRM)
    async def confirm(self, ctx: Context, draft_id: int, hide: bool, with_nights: bool = False) -> None:
        person = await ctx.person()
        order = storing.Confirmation(draft_id, ctx.channel_id, ctx.is_admin, hide, with_nights)
        status, import_id = await storing.store_draft(self.services, person, order)
        if import_id is None or status.preview is None:
            await self._show(ctx, StoredDraft(draft_id, status))
            return
        ctx.interaction.client.dispatch("imported")
        undo = results.undo_button(import_id)
        if status.interpretation.is_club_table:
            await show_names(ctx, results.finished(status.preview, with_nights=with_nights), undo)
            return
        page = await own_list.start(self.services, person, Query(), count=FIRST_PICKS)
        news = Notice(results.finished(status.preview, page.member.person.hidden), [undo])
        await ctx.answer(my_picks(page, news))

    @on(ImportAction.UNDO)
    async def undo(self, ctx: Context, import_id: int) -> None:
        result = await undoing.undo(self.services, await ctx.person(), import_id, ctx.is_admin)
        await ctx.answer(results.undone(result))

    @on(ImportAction.UNDO_CHOSEN)
    async def undo_chosen(self, ctx: Context) -> None:
        await self.undo(ctx, ctx.chosen_id)

    async def _show(self, ctx: Context, kept: StoredDraft) -> None:
        """Show the draft's next question, or its preview."""
        understood, found = kept.status
        if understood.question:
            await ctx.answer(questions.question(kept.id, understood, understood.question))
        elif understood.is_club_table and not ctx.is_admin:
            await ctx.answer(questions.needs_an_admin(kept.id, understood))
        elif found:
            await ctx.answer(preview.preview(kept.id, understood, found, await ctx.person()))
