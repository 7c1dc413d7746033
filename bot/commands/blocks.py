"""An admin's controls for blocking and unblocking a member."""

from bot.commands.shared.blocks import NO_BOTS, block_or_offer_to_unblock
from bot.core.errors import OutOfDate, UserError
from bot.interactions.cog import RoutedCog, on
from bot.interactions.context import Context
from bot.services.servers import blocking, members
from bot.views import blocks as views
from bot.views.actions import SettingsAction


class BlockCommands(RoutedCog):
    @on(SettingsAction.BLOCKS)
    async def ask_who(self, ctx: Context) -> None:
        ctx.require_admin()
        await ctx.answer(views.choose(await blocking.blocked_names(self.services, ctx.guild_id)))

    @on(SettingsAction.BLOCK)
    async def block_chosen(self, ctx: Context) -> None:
        if not ctx.chosen_users:
            raise UserError(NO_BOTS)
        await block_or_offer_to_unblock(ctx, *ctx.chosen_users.popitem())

    @on(SettingsAction.UNBLOCK)
    async def unblock(self, ctx: Context, person_id: int, puts_back: bool) -> None:
        ctx.require_admin()
        person = await members.get(self.services, person_id)
        if person is None or person.guild_id != ctx.guild_id or person.user_id is None:
            raise OutOfDate
        await blocking.unblock(self.services, person, puts_back)
        await ctx.answer(views.unblocked(person, puts_back))
