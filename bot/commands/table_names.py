"""The buttons that match a club table's names to members."""

from bot.commands.shared.table_names import show_names
from bot.core.errors import UserError
from bot.interactions.call import Call
from bot.interactions.feature import Feature, on
from bot.services.imports import table_names
from bot.services.ratings import rated_films
from bot.services.servers import members
from bot.views.actions import ImportAction
from bot.views.imports import names as views
from bot.views.reply import Reply


class TableNameCommands(Feature):
    @on(ImportAction.NAMES_PAGE)
    async def list_names(self, call: Call, page: int) -> None:
        await show_names(call, page=page)

    @on(ImportAction.CHOOSE_NAME)
    async def ask_member(self, call: Call) -> None:
        call.require_admin()
        name = await table_names.find(self.services.db.read, call.guild_id, call.chosen_id)
        await call.answer(views.which_member(name))

    @on(ImportAction.CLAIM_NAME)
    async def claim(self, call: Call, name_id: int) -> None:
        call.require_admin()
        if not call.chosen_users:
            raise UserError("Bots don't watch films. Choose a person.")
        user_id, display_name = next(iter(call.chosen_users.items()))
        member = await members.meet(self.services, call.guild_id, user_id, display_name)
        claim = await table_names.claim(self.services, name_id, member)
        if isinstance(claim, table_names.SecondName):
            await call.answer(views.confirm_joining(*claim))
        else:
            await show_names(call, views.matched(claim), views.undo_button(claim))

    @on(ImportAction.JOIN_NAMES)
    async def join_names(self, call: Call, name_id: int, member_id: int) -> None:
        call.require_admin()
        await show_names(
            call, views.matched(await table_names.claim_second_name(self.services, call.guild_id, name_id, member_id))
        )

    @on(ImportAction.RELEASE)
    async def release(self, call: Call, claim_id: int) -> None:
        claim = await table_names.release(self.services, await call.person(), claim_id, call.is_admin)
        if call.is_admin:
            await show_names(call, views.released(claim))
        else:
            await call.answer(Reply(views.released(claim)))

    @on(ImportAction.RELEASE_CHOSEN)
    async def release_chosen(self, call: Call) -> None:
        await self.release(call, call.chosen_id)

    @on(ImportAction.DELETE_NAME)
    async def delete_name(self, call: Call, name_id: int, confirmed: bool = False) -> None:
        call.require_admin()
        if not confirmed:
            name = await table_names.find(self.services.db.read, call.guild_id, name_id)
            await call.answer(views.confirm_deletion(name, await rated_films.count(self.services, name)))
            return
        await show_names(call, views.deleted(await table_names.delete(self.services, call.guild_id, name_id)))
