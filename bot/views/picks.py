"""What every list of picks says: how the request was read, and what it went by."""

from collections.abc import Iterable

from bot.picks.methods import Method
from bot.picks.query import Query
from bot.picks.wishes import Aspect
from bot.views import text
from bot.views.actions.quiz import QuizAction
from bot.views.controls import GOOD, Button, button


def quiz_button() -> Button:
    return button("Take the quiz", QuizAction.START, style=GOOD)


def how_read(method: Method, query: Query) -> str | None:
    """Show what the filters were taken to mean."""
    catalog = method.snapshot.catalog
    mood = catalog.get(query.like)
    parts = [str(query.wish(catalog)), f"like {text.label(mood)}" if mood else None]
    return f"Looking for: {text.plain(text.lines(parts, ', '), 200)}" if any(parts) else None


def passed_over(words: tuple[str, ...]) -> str | None:
    return f"I don't know “{text.plain(' '.join(words), 60)}”, so I left that out." if words else None


def unknowns(aspects: Iterable[Aspect]) -> list[str]:
    return [f"{aspect.name.lower()} unknown" for aspect in aspects]


def footer(method: Method) -> str:
    return f"By {method.name}, from {method.source}"
