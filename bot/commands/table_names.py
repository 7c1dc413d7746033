"""The buttons that match a club table's names to members."""

from bot.commands.shared.table_names import show_names
from bot.core.errors import UserError
from bot.interactions.cog import RoutedCog, on
from bot.interactions.context import Context
from bot.services.imports import table_names
from bot.services.ratings import rated_films
from bot.services.servers import members
from bot.views.actions import ImportAction
from bot.views.imports import names as views
from bot.views.reply import Reply


class TableNameCommands(RoutedCog):
    @on(ImportAction.NAMES_PAGE)
    async def list_names(self, ctx: Context, page: int) -> None:
        await show_names(ctx, page=page)

    @on(ImportAction.CHOOSE_NAME)
    async def ask_member(self, ctx: Context) -> None:
        ctx.require_admin()
        name = await table_names.find(self.services.db.read, ctx.guild_id, ctx.chosen_id)
        await ctx.answer(views.which_member(name))

    @on(ImportAction.CLAIM_NAME)
    async def claim(self, ctx: Context, name_id: int) -> None:
        ctx.require_admin()
        if not ctx.chosen_users:
            raise UserError("Bots don't watch films. Choose a person.")
        user_id, display_name = next(iter(ctx.chosen_users.items()))
        member = await members.get_or_create(self.services, ctx.guild_id, user_id, display_name)
        claim = await table_names.claim(self.services, name_id, member)
        if isinstance(claim, table_names.SecondName):
            await ctx.answer(views.confirm_joining(*claim))
        else:
            await show_names(ctx, views.matched(claim), views.undo_button(claim))

    @on(ImportAction.JOIN_NAMES)
    async def join_names(self, ctx: Context, name_id: int, member_id: int) -> None:
        ctx.require_admin()
        await show_names(
            ctx, views.matched(await table_names.claim_second_name(self.services, ctx.guild_id, name_id, member_id))
        )

    @on(ImportAction.RELEASE)
    async def release(self, ctx: Context, claim_id: int) -> None:
        claim = await table_names.release(self.services, await ctx.person(), claim_id, ctx.is_admin)
        if ctx.is_admin:
            await show_names(ctx, views.released(claim))
        else:
            await ctx.answer(Reply(views.released(claim)))

    @on(ImportAction.RELEASE_CHOSEN)
    async def release_chosen(self, ctx: Context) -> None:
        await self.release(ctx, ctx.chosen_id)

    @on(ImportAction.DELETE_NAME)
    async def delete_name(self, ctx: Context, name_id: int, confirmed: bool = False) -> None:
        ctx.require_admin()
        if not confirmed:
            name = await table_names.find(self.services.db.read, ctx.guild_id, name_id)
            await ctx.answer(views.confirm_deletion(name, await rated_films.count(self.services, name)))
            return
        await show_names(ctx, views.deleted(await table_names.delete(self.services, ctx.guild_id, name_id)))
