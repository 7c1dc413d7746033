"""/import."""

import asyncio

import discord
from discord import app_commands

from bot.call import Call
from bot.commands import uploads
from bot.errors import UserError
from bot.imports import importer
from bot.imports.files import MAX_BYTES, read_file
from bot.imports.history import History
from bot.picks.personal import top_films
from bot.picks.query import Query
from bot.router import Feature, on, slash
from bot.storage import drafts, people, personal
from bot.storage.people import Person
from bot.views import imports as views
from bot.views import picks as pick_views
from bot.views.controls import Action, button
from bot.views.paging import Page
from bot.views.reply import Reply


class Imports(Feature):
    @slash("import")
    @app_commands.describe(file="Your export or spreadsheet. Leave it out to see how to get one")
    async def import_file(self, call: Call, file: discord.Attachment | None = None) -> None:
        """Bring your ratings from Letterboxd, IMDb, Trakt or a spreadsheet"""
        if file is None:
            has_names = call.is_admin and await self._unclaimed(call)
            rows = [[button("Match the table's names to members", Action.CLAIM_PAGE, 0)]] if has_names else []
            await call.send(Reply(embed=views.how_to().embed, rows=rows))
            return
        data = await uploads.read(call, file, MAX_BYTES)
        history = await self.services.slow_lane.run(call.guild_id, read_file, file.filename, data)
        if history.is_table and not call.is_admin:
            raise UserError(
                "That looks like a table of several people's ratings, which needs an admin. "
                "For your own, give the sheet a Title and a Rating column."
            )
        await self._ask(call, history)

    @on(Action.IMPORT_SCALE)
    async def set_scale(self, call: Call, draft_id: int, out_of: int) -> None:
        history = await self._draft(call, draft_id)
        history.out_of = out_of if out_of in (5, 10, 100) else None
        await self._ask(call, history)

    @on(Action.IMPORT_MEANING)
    async def set_meaning(self, call: Call, draft_id: int, wanted: bool) -> None:
        history = await self._draft(call, draft_id)
        history.unrated = "watchlist" if wanted else "seen"
        await self._ask(call, history)

    @on(Action.IMPORT_WHICH)
    async def set_film(self, call: Call, draft_id: int, place: int) -> None:
        history, film_id = await self._draft(call, draft_id), call.chosen_id
        if 0 <= place < len(history.items):
            history.answers[history.items[place].key] = film_id and (await call.film(film_id)).id
        await self._ask(call, history)

    @on(Action.IMPORT_CANCEL)
    async def cancel(self, call: Call, draft_id: int) -> None:
        person = await call.person()
        async with self.services.db.write() as sql:
            removed = await drafts.remove(sql, person.id, draft_id)
        await call.answer(
            Reply("Cancelled. Nothing was imported." if removed else "That import is already over. See `/ratings`.")
        )

    @on(Action.IMPORT_CONFIRM)
    async def confirm(self, call: Call, draft_id: int, hide: bool) -> None:
        history, person = await self._draft(call, draft_id), await call.person()
        if history.needs_answer:
            await self._ask(call, history)
            return
        plan = await importer.carry_out(self.services, person, draft_id, history, hide)
        self.bot.dispatch("imported")
        if history.is_table:
            await call.answer(views.unclaimed(Page(await self._unclaimed(call), 0, 25), views.finished(plan, False)))
            return
        server = await call.server()
        member = server.member(person)
        picks = await asyncio.to_thread(top_films, server, member, Query(), 3)
        await call.answer(pick_views.my_picks(member, picks, Query(), 0, views.finished(plan, member.person.hidden)))

    @on(Action.CLAIM_PAGE)
    async def list_names(self, call: Call, page: int) -> None:
        await call.answer(views.unclaimed(Page(await self._unclaimed(call), page, 25), ""))

    @on(Action.CLAIM_NAME)
    async def ask_member(self, call: Call) -> None:
        await call.answer(views.which_member(await self._name(call, call.chosen_id)))

    @on(Action.CLAIM_MEMBER)
    async def claim(self, call: Call, person_id: int) -> None:
        name = await self._name(call, person_id)
        if not call.chosen_users:
            raise UserError("Bots don't watch films. Choose a person.")
        member = await self.services.meet(call.guild_id, *next(iter(call.chosen_users.items())))
        async with self.services.db.write() as sql:
            if member.id in [person.id for person in (await people.by_table_name(sql, call.guild_id)).values()]:
                raise UserError("That member already has a name in the table. Choose another, or delete this name.")
            await people.claim(sql, name.id, member.id)
        await call.answer(views.unclaimed(Page(await self._unclaimed(call), 0, 25), "Done."))

    @on(Action.CLAIM_DELETE)
    async def delete_name(self, call: Call, person_id: int) -> None:
        name = await self._name(call, person_id)
        async with self.services.db.write() as sql:
            await personal.forget(sql, name.id)
        await call.answer(views.unclaimed(Page(await self._unclaimed(call), 0, 25), "Deleted."))

    async def _ask(self, call: Call, history: History) -> None:
        """The next question, or the preview."""
        person = await call.person()
        draft_id = await importer.keep(self.services, person, history)
        if history.needs_answer:
            await call.answer(views.question(draft_id, history))
        else:
            plan = await importer.plan(self.services, person, history)
            await call.answer(await self.services.slow_lane.run(call.guild_id, views.preview, draft_id, plan, person))

    async def _draft(self, call: Call, draft_id: int) -> History:
        history = await importer.draft(self.services, await call.person(), draft_id)
        if history.is_table:
            call.require_admin()
        return history

    async def _unclaimed(self, call: Call) -> list[Person]:
        call.require_admin()
        return [
            person for person in await people.in_guild(self.services.db.read, call.guild_id) if person.user_id is None
        ]

    async def _name(self, call: Call, person_id: int) -> Person:
        found = next((person for person in await self._unclaimed(call) if person.id == person_id), None)
        if found is None:
            raise UserError("That name has been dealt with. Run `/import` with no file to see the rest.")
        return found
