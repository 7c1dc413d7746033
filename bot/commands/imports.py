"""/import."""

import asyncio

import discord
from discord import app_commands

from bot.commands.shared import uploads
from bot.commands.shared.table_names import show_names
from bot.core.availability import IMPORTED_LIST
from bot.core.errors import OutOfDate, UserError
from bot.imports.draft import NEW_FILM, QUEUE_AS_ADMIN, ButtonAnswer, Destination, Topic
from bot.imports.limits import MAX_BYTES
from bot.interactions.cog import RoutedCog, on, slash
from bot.interactions.context import Context
from bot.picks.query import Query
from bot.services.availability import libraries
from bot.services.imports import drafts, feeds, storing, table_names, undoing
from bot.services.imports.drafts import StoredDraft
from bot.services.picks import own_list
from bot.sources.letterboxd import is_member_link
from bot.views import text
from bot.views.actions import ImportAction
from bot.views.imports import corrections, feed, preview, questions, results, start
from bot.views.own_list import my_picks
from bot.views.reply import Notice, Reply

FIRST_PICKS = 3
Profile = app_commands.Range[str, 1, start.LONGEST_PROFILE]


class ImportCommands(RoutedCog):
    @slash("import")
    @app_commands.describe(
        file="Your export or spreadsheet. Leave it out to paste a list, or to undo an import",
        letterboxd="Your Letterboxd username or profile link, to keep up with your diary",
    )
    async def import_file(
        self, ctx: Context, file: discord.Attachment | None = None, letterboxd: Profile | None = None
    ) -> None:
        """Bring your ratings from Letterboxd, IMDb, a spreadsheet or a list"""
        person = await ctx.person()
        if file and letterboxd:
            raise UserError("One at a time: import the file first, and then link Letterboxd.")
        if letterboxd:
            await self._preview_feed(ctx, letterboxd)
            return
        if file is None:
            await self._show_how_to(ctx)
            return
        data = await uploads.read(ctx, self.router.rate_limiter, file, MAX_BYTES)
        await self._show(ctx, await drafts.start(self.services, person, file.filename, data))

    @on(ImportAction.PASTE_FORM)
    async def ask_for_list(self, ctx: Context) -> None:
        await ctx.show_form(start.paste_form())

    @on(ImportAction.PASTE)
    async def import_pasted(self, ctx: Context) -> None:
        if is_member_link(ctx.field(start.PASTED)):
            await self._preview_feed(ctx, ctx.field(start.PASTED))
            return
        self.router.rate_limiter.admit_upload(ctx.user.id)
        data = ctx.field(start.PASTED).encode("utf-8-sig", "replace")
        await self._show(ctx, await drafts.start(self.services, await ctx.person(), "Your paste", data))

    @on(ImportAction.LINK_FORM)
    async def ask_for_profile(self, ctx: Context) -> None:
        await ctx.show_form(start.link_form())

    @on(ImportAction.LINK)
    async def preview_typed_profile(self, ctx: Context) -> None:
        await self._preview_feed(ctx, ctx.field(start.PROFILE))

    @on(ImportAction.CHECK_FEED)
    async def check_waiting(self, ctx: Context) -> None:
        await self._show(ctx, await feeds.preview_waiting(self.services, await ctx.person()))

    @on(ImportAction.EMPTY_LIBRARY)
    async def empty_library(self, ctx: Context, confirmed: bool) -> None:
        ctx.require_admin()
        if confirmed:
            await libraries.remove_lists(self.services, ctx.guild_id)
            await ctx.answer(Reply("The imported lists are out of the library. `/import` takes a new one."))
        else:
            await ctx.answer(start.confirm_emptying(await libraries.size(self.services, ctx.guild_id, [IMPORTED_LIST])))

    @on(ImportAction.ANSWER)
    async def take_answer(self, ctx: Context, draft_id: int, topic: Topic, value: int, position: int = 0) -> None:
        if topic == Topic.DESTINATION and value in (Destination.LIBRARY, QUEUE_AS_ADMIN):
            ctx.require_admin()
        elif topic == Topic.DESTINATION and value == Destination.QUEUE:
            await ctx.require_not_blocked()
            value = QUEUE_AS_ADMIN if ctx.is_admin else value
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
        await ctx.answer(corrections.overview(draft_id, understood, found, page, ctx.is_admin))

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
        await self._store(ctx, storing.Confirmation(draft_id, ctx.channel_id, ctx.is_admin, hide, with_nights))

    @on(ImportAction.CONFIRM_LIST)
    async def confirm_list(self, ctx: Context, draft_id: int, replaces: bool) -> None:
        await self._store(ctx, storing.Confirmation(draft_id, ctx.channel_id, ctx.is_admin, replaces_library=replaces))

    @on(ImportAction.UNDO)
    async def undo(self, ctx: Context, import_id: int) -> None:
        result = await undoing.undo(self.services, await ctx.person(), import_id, ctx.is_admin)
        await ctx.answer(results.undone(result))

    @on(ImportAction.UNDO_CHOSEN)
    async def undo_chosen(self, ctx: Context) -> None:
        await self.undo(ctx, ctx.chosen_id)

    async def _show_how_to(self, ctx: Context) -> None:
        person = await ctx.person()
        has_names = ctx.is_admin and bool(await table_names.unclaimed(self.services, ctx.guild_id))
        imports = await undoing.undoable(self.services, person, ctx.is_admin)
        claims = await table_names.undoable(self.services, person, ctx.is_admin)
        linked = await feeds.status(self.services, person)
        await ctx.send(start.how_to(has_names, imports, claims, linked, can_link=self.services.settings.letterboxd))

    async def _preview_feed(self, ctx: Context, typed: str) -> None:
        self.router.rate_limiter.admit_upload(ctx.user.id)
        await self._show(ctx, await feeds.preview(self.services, await ctx.person(), typed))

    async def _store(self, ctx: Context, order: storing.Confirmation) -> None:
        person = await ctx.person()
        status, import_id = await storing.store_draft(self.services, person, order)
        understood, done = status
        if import_id is None or done is None:
            await self._show(ctx, StoredDraft(order.draft_id, status))
            return
        ctx.interaction.client.dispatch("imported")
        undo = results.undo_button(import_id)
        if understood.destination != Destination.MEMBER:
            news = results.finished_list(done, understood.destination, order.replaces_library)
            await ctx.answer(Reply(news, rows=[[undo]]))
        elif understood.is_club_table:
            await show_names(ctx, results.finished(done, with_nights=order.with_nights), undo)
        else:
            page = await own_list.start(self.services, person, Query(), count=FIRST_PICKS)
            news = results.finished(done, page.member.person.hidden, is_a_feed=bool(understood.feed_of))
            linked = feed.LINKED if understood.links_feed else None
            await ctx.answer(my_picks(page, Notice(text.lines([linked, news]), [undo])))

    async def _show(self, ctx: Context, kept: StoredDraft) -> None:
        """Show the draft's next question, or its preview."""
        understood, found = kept.status
        if understood.question:
            await ctx.answer(questions.question(kept.id, understood, understood.question, ctx.is_admin))
        elif understood.is_club_table and not ctx.is_admin:
            await ctx.answer(questions.needs_an_admin(kept.id, understood))
        elif found:
            listed = await libraries.size(self.services, ctx.guild_id, [IMPORTED_LIST])
            person = await ctx.person()
            importer = preview.Importer(person, ctx.is_admin, listed, await feeds.status(self.services, person))
            await ctx.answer(preview.preview(kept.id, understood, found, importer))
