"""Asking an admin whether two films are one."""

from bot.core.errors import UserError
from bot.core.film import Film
from bot.interactions.context import Context
from bot.services.catalog import own_duplicates
from bot.services.catalog.own_duplicates import PossibleDuplicate
from bot.views import duplicates as views
from bot.views.reply import Reply, Row


async def load_pair(ctx: Context, own_id: int, other_id: int) -> PossibleDuplicate:
    """Find the films that a button names. If the first has been merged since, its id leads to another film."""
    own = await ctx.film(own_id)
    if own.id != own_id:
        raise UserError("That film has been merged already. To undo that, use **Admin** on its `/movie` card.")
    return PossibleDuplicate(own, await ctx.film(other_id))


async def question_about(ctx: Context, own: Film, other: Film, close: int = 0, form_id: int = 0) -> Reply:
    overlaps = await own_duplicates.rated_both(ctx.services, ctx.guild_id, own, other)
    return views.question(own, other, overlaps, close, form_id)


async def card_tools(ctx: Context, film: Film) -> Row:
    """Make the buttons that an admin has for a film while it may be a duplicate, or has had one merged in."""
    questions = await own_duplicates.unanswered(ctx.services, ctx.guild_id, about=film) if film.guild_id else []
    merged = await own_duplicates.merged_into(ctx.services, ctx.guild_id, film.id, ctx.user.id)
    return views.card_tools(film, [question.other.id for question in questions], has_merges=bool(merged))
