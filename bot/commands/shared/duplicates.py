"""Asking an admin whether two films are one."""

from bot.core.errors import UserError
from bot.core.film import Film
from bot.interactions.call import Call
from bot.services.catalog import own_duplicates
from bot.services.catalog.own_duplicates import PossibleDuplicate
from bot.views import duplicates as views
from bot.views.reply import Reply, Row


async def as_asked(call: Call, own_id: int, other_id: int) -> PossibleDuplicate:
    """Find the films that a button names. If the first has been merged since, its id leads to another film."""
    own = await call.film(own_id)
    if own.id != own_id:
        raise UserError("That film has been merged already. To undo that, use **Split** on its `/movie` card.")
    return PossibleDuplicate(own, await call.film(other_id))


async def question_about(call: Call, own: Film, other: Film, close: int = 0, ticket: int = 0) -> Reply:
    overlaps = await own_duplicates.rated_both(call.services, call.guild_id, own, other)
    return views.question(own, other, overlaps, close, ticket)


async def card_tools(call: Call, film: Film) -> Row:
    """Make the buttons that an admin has on a film's card while it may be a duplicate, or has had one merged in."""
    if not call.is_admin:
        return []
    questions = await own_duplicates.unanswered(call.services, call.guild_id, about=film) if film.guild_id else []
    merged = await own_duplicates.merged_into(call.services, call.guild_id, film.id, call.user.id)
    return views.card_tools(film, [question.other.id for question in questions], has_merges=bool(merged))
