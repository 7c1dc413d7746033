"""/import."""

import asyncio

import discord
from discord import app_commands

from bot.commands.shared import uploads
from bot.commands.shared.table_names import show_names
from bot.core.errors import UserError
from bot.imports.draft import NEW_FILM, ButtonAnswer, Topic
from bot.imports.limits import MAX_BYTES
from bot.interactions.call import Call
from bot.interactions.feature import Feature, on, slash
from bot.picks.query import Query
from bot.services.imports import drafts, storing, table_names, undoing
from bot.services.imports.drafts import StoredDraft
from bot.services.picks import own_list
from bot.views.actions import ImportAction
from bot.views.imports import corrections, preview, questions, results, start
from bot.views.own_list import Notice, my_picks
from bot.views.reply import Reply

FIRST_PICKS = 3


class ImportCommands(Feature):
    @slash("import")
    @app_commands.describe(file="Your export or spreadsheet. Leave it out to paste a list, or to undo an import")
    async def import_file(self, call: Call, file: discord.Attachment | None = None) -> None:
        """Bring your ratings from Letterboxd, IMDb, a spreadsheet or a list"""
        person = await call.person()
        if file is None:
            has_names = call.is_admin and bool(await table_names.unclaimed(self.services, call.guild_id))
            imports = await undoing.undoable(self.services, person, call.is_admin)
            claims = await table_names.undoable(self.services, person, call.is_admin)
            await call.send(start.how_to(has_names, imports, claims))
            return
        data = await uploads.read(call, self.router.rate_limiter, file, MAX_BYTES)
        await self._show(call, await drafts.start(self.services, person, file.filename, data))

    @on(ImportAction.PASTE_FORM)
    async def ask_for_list(self, call: Call) -> None:
        await call.show_form(start.paste_form())

    @on(ImportAction.PASTE)
    async def import_pasted(self, call: Call) -> None:
        self.router.rate_limiter.admit_upload(call.user.id)
        data = call.field(start.PASTED).encode("utf-8-sig", "replace")
        await self._show(call, await drafts.start(self.services, await call.person(), "Your paste", data))

    @on(ImportAction.ANSWER)
    async def take_answer(self, call: Call, draft_id: int, topic: Topic, value: int, position: int = 0) -> None:
        kept = await drafts.answer(
            self.services, await call.person(), draft_id, ButtonAnswer(topic, int(value), position)
        )
        await self._show(call, kept)

    @on(ImportAction.SCALE)
    async def set_scale(self, call: Call, draft_id: int, out_of: int) -> None:
        await self.take_answer(call, draft_id, Topic.DEFAULT_SCALE, out_of)

    @on(ImportAction.MEANING)
    async def set_meaning(self, call: Call, draft_id: int, wanted: bool) -> None:
        await self.take_answer(call, draft_id, Topic.UNRATED_ARE_WATCHLIST, wanted)

    @on(ImportAction.WHICH)
    async def set_film(self, call: Call, draft_id: int, position: int) -> None:
        film_id = (await call.chosen_film()).id if call.chosen_id else NEW_FILM
        await self.take_answer(call, draft_id, Topic.FILM, film_id, position)

    @on(ImportAction.CHOOSE_ROLE)
    async def set_role(self, call: Call, draft_id: int, position: int) -> None:
        await self.take_answer(call, draft_id, Topic.COLUMN_ROLE, call.chosen_id, position)

    @on(ImportAction.CHOOSE_PLACE)
    async def answer_about_chosen(self, call: Call, draft_id: int, topic: Topic, value: int) -> None:
        await self.take_answer(call, draft_id, topic, value, call.chosen_id)

    @on(ImportAction.BACK)
    async def go_back(self, call: Call, draft_id: int) -> None:
        await self._show(call, await drafts.answer(self.services, await call.person(), draft_id, None))

    @on(ImportAction.SHOW)
    async def show_again(self, call: Call, draft_id: int) -> None:
        await self._show(call, await drafts.current(self.services, await call.person(), draft_id))

    @on(ImportAction.CORRECT)
    async def show_reading(self, call: Call, draft_id: int, page: int) -> None:
        understood, found = (await drafts.current(self.services, await call.person(), draft_id)).status
        await call.answer(corrections.overview(draft_id, understood, found, page))

    @on(ImportAction.CHOOSE_COLUMN)
    async def ask_role(self, call: Call, draft_id: int) -> None:
        understood, _ = (await drafts.current(self.services, await call.person(), draft_id)).status
        if call.chosen_id >= len(understood.columns):
            raise UserError("That button no longer works. Run `/import` again.")
        await call.answer(corrections.which_role(draft_id, understood, call.chosen_id))

    @on(ImportAction.ASK_DATES)
    async def ask_about_dates(self, call: Call, draft_id: int) -> None:
        understood, _ = (await drafts.current(self.services, await call.person(), draft_id)).status
        await call.answer(questions.ask_date_order(draft_id, understood.ambiguous_date or "its dates"))

    @on(ImportAction.CANCEL)
    async def cancel(self, call: Call, draft_id: int) -> None:
        if await drafts.cancel(self.services, await call.person(), draft_id):
            await call.answer(Reply("Cancelled. Nothing was imported."))
        else:
            await call.answer(Reply("That import is already over. See `/ratings`."))

    @on(ImportAction.CONFIRM)
    async def confirm(self, call: Call, draft_id: int, hide: bool, with_nights: bool = False) -> None:
        person = await call.person()
        order = storing.Confirmation(draft_id, call.channel_id, call.is_admin, hide, with_nights)
        status, import_id = await storing.store_draft(self.services, person, order)
        if import_id is None or status.preview is None:
            await self._show(call, StoredDraft(draft_id, status))
            return
        call.interaction.client.dispatch("imported")
        undo = results.undo_button(import_id)
        if status.interpretation.is_club_table:
            await show_names(call, results.finished(status.preview, with_nights=with_nights), undo)
            return
        page = await own_list.start(self.services, person, Query(), count=FIRST_PICKS)
        news = Notice(results.finished(status.preview, page.member.person.hidden), [undo])
        await call.answer(my_picks(page, news))

    @on(ImportAction.UNDO)
    async def undo(self, call: Call, import_id: int) -> None:
        result = await undoing.undo(self.services, await call.person(), import_id, call.is_admin)
        await call.answer(results.undone(result))

    @on(ImportAction.UNDO_CHOSEN)
    async def undo_chosen(self, call: Call) -> None:
        await self.undo(call, call.chosen_id)

    async def _show(self, call: Call, kept: StoredDraft) -> None:
        """Show the draft's next question, or its preview."""
        understood, found = kept.status
        if understood.question:
            await call.answer(questions.question(kept.id, understood, understood.question))
        elif understood.is_club_table and not call.is_admin:
            await call.answer(questions.needs_an_admin(kept.id, understood))
        elif found:
            await call.answer(await asyncio.to_thread(preview.preview, kept.id, understood, found, await call.person()))
