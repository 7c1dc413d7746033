"""The parts that all lists of picks share: the filter's summary, the footer and the quiz's button."""

from bot.picks.methods import Method, TasteMethod
from bot.picks.query import Query
from bot.views import filters, text
from bot.views.actions import QuizAction
from bot.views.controls import SUCCESS, Button, button


def quiz_button() -> Button:
    return button("Take the quiz", QuizAction.START, style=SUCCESS)


def filter_summary(method: Method, query: Query) -> str | None:
    """Show what the filters were taken to mean."""
    catalog = method.snapshot.catalog
    mood = catalog.get(query.like)
    parts = [filters.shown(query.film_filter), f"like {text.plain_label(mood)}" if mood else None]
    return f"Looking for: {text.lines(parts, ', ')}" if any(parts) else None


def footer(method: Method) -> str:
    """Name the method. A classic one says what it went by, which limits the films that it can offer."""
    if isinstance(method, TasteMethod):
        return "By taste"
    return f"By {method.name}, from {text.plain(method.source)}"
