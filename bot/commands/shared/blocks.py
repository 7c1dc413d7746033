"""Blocking a member, from the settings panel or by `/settings block`."""

from bot.commands.shared import suggestions_message
from bot.core.errors import UserError
from bot.interactions.context import Context
from bot.services.servers import blocking, members
from bot.views import blocks as views

NO_BOTS = "Bots take no part in nights. Choose a person."


async def block_or_offer_to_unblock(ctx: Context, user_id: int, name: str) -> None:
    ctx.require_admin()
    person = await members.get_or_create(ctx.services, ctx.guild_id, user_id, name)
    if await blocking.is_blocked(ctx.services, ctx.guild_id, user_id):
        await ctx.answer(views.already_blocked(person))
        return
    if user_id == ctx.user.id:
        raise UserError("You can't block yourself. Choose someone else.")
    cleared = await blocking.block(ctx.services, await ctx.person(), person)
    await ctx.answer(views.blocked(person, cleared))
    await suggestions_message.refresh(ctx, *(film_id for _, film_id, *_ in cleared.suggestions))
