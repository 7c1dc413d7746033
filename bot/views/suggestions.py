"""Suggestions as the channel sees them, and as they are confirmed to whoever made one."""

from collections.abc import Sequence

import discord

from bot.core.film import Film
from bot.filters.film_filter import FilmFilter
from bot.services.nights.suggesting import Suggestion
from bot.views import film_list, filters, text
from bot.views.actions import QueueAction
from bot.views.controls import button
from bot.views.layout import controls_of
from bot.views.reply import Block, ButtonBlock, Card, FilmBlock, Reply

MOST_FILMS = 4  # as many as fit a phone's screen
ALL_GONE = "-# These suggestions have left the queue."
_LONGEST_TAGS = 60


def suggestions(found: Sequence[Suggestion]) -> Reply:
    """Show each film with who wants it, and a button to join them."""
    blocks: list[Block] = []
    for suggestion in found:
        blocks += [_film(suggestion), _backing(suggestion)]
    films = [suggestion.film for suggestion in found]
    return Reply(card=Card("", blocks, framed=False), rows=[film_list.open_menu(films)])


def films_in(message: discord.Message | None) -> list[int]:
    """Read back which films a posted message of suggestions has. Any other message has none."""
    control_ids = [(control.custom_id or "").partition(":") for control in controls_of(message)]
    return [int(film_id) for action, _, film_id in control_ids if action == QueueAction.BACK]


def confirmed(film: Film, person_id: int, backers: Sequence[int], theme: FilmFilter) -> str:
    """Tell a member what they did. `backers` are those from before."""
    if not backers:
        news = f"You suggested {text.title(film)}."
    elif person_id in backers:
        news = f"You tagged {text.title(film)}."
    else:
        news = f"You back {text.title(film)}. That makes {len(backers) + 1}."
    if theme:
        news += f" It counts as {filters.shown(theme)} on themed nights."
    return news


def _film(suggestion: Suggestion) -> FilmBlock:
    film = suggestion.film
    facts = text.lines([film_list.length(film), text.plain(", ".join(film.genres[:2]))], " · ")
    tags = f"It counts as {text.plain(filters.wording(suggestion.tags), _LONGEST_TAGS)}" if suggestion.tags else None
    news = f"{text.name(suggestion.backers[0])} suggested {text.title(film)}"
    return FilmBlock(film, text.lines([news, text.small(text.lines([facts, tags]))]))


def _backing(suggestion: Suggestion) -> ButtonBlock:
    others = suggestion.backers[1:]
    words = f"Backed by {text.names(others, most=2)}" if others else "Want to see it too?"
    return ButtonBlock(text.small(words), button("Me too", QueueAction.BACK, suggestion.film.id))
