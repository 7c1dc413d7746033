"""The parts that all lists of picks share: the filter's summary, the footer and the quiz's button."""

from bot.filters.masks import content_ruled_out
from bot.picks.methods import Method, TasteMethod
from bot.picks.query import Query
from bot.views import filters, limits, text
from bot.views.actions import QuizAction
from bot.views.controls import SUCCESS, Action, Button, button
from bot.views.reply import Row


def quiz_button() -> Button:
    return button("Take the quiz", QuizAction.START, style=SUCCESS)


def filter_summary(method: Method, query: Query) -> str | None:
    """Show what the filters were taken to mean."""
    parts = [filters.shown(query.film_filter), text.plain(_like(method, query), 2 * text.TITLE_WIDTH)]
    return f"Looking for: {text.lines(parts, ', ')}" if any(parts) else None


def drop_rows(method: Method, query: Query, has_picks: bool, action: Action) -> list[Row]:
    """Offer to drop each part of a request. A lone part is worth a button only if it found nothing."""
    if has_picks and query.part_count < 2:
        return []
    parts = [*filters.parts(query.film_filter), _like(method, query)]
    return filters.drop_rows(list(filter(None, parts)), action, query.id)


def content_caveat(query: Query) -> str | None:
    """Say how far to trust a request that rules content out."""
    return limits.caveat() if any(map(content_ruled_out, query.film_filter.terms)) else None


def _like(method: Method, query: Query) -> str:
    film = method.snapshot.catalog.get(query.like)
    return f"like {text.label(film)}" if film else ""


def footer(method: Method) -> str:
    """Name the method. A classic one says what it went by, which limits the films that it can offer."""
    if isinstance(method, TasteMethod):
        return "By taste"
    return f"By {method.name}, from {text.plain(method.source)}"
