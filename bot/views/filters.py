"""A filter in words."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from bot.core.content import Content
from bot.core.film import YEARS
from bot.filters.film_filter import (
    ANY_LENGTH,
    SHARED_WATCHLIST,
    Aspect,
    Clause,
    FilmFilter,
    Place,
    TargetAudience,
    Term,
)
from bot.filters.places import service_name
from bot.views import text
from bot.views.controls import Action, Button, button
from bot.views.limits import CONTENT_NAMES
from bot.views.reply import Row

_LONGEST_SHOWN = 400  # characters, which is more than any option's filter takes
_LONGEST_PART = 24  # characters, on a button
_PARTS_A_ROW = 5
_MOST_PARTS = 10
_AUDIENCES = {
    TargetAudience.KIDS: "for kids",
    TargetAudience.ALL_AGES: "for all ages",
    TargetAudience.TEENS: "for teens",
    TargetAudience.ADULTS: "for adults",
}


def wording(film_filter: FilmFilter) -> str:
    """Word a filter so that a member could type it. It isn't escaped."""
    clauses = sorted(film_filter.clauses, key=lambda clause: clause[0].negated)  # so that no `not` seems to run on
    words = list(map(_clause, clauses))
    reads_as_one_list = any(
        len(clause) > 1 and before[-1].aspect == clause[0].aspect for before, clause in pairwise(clauses)
    )  # War, Comedy or Drama
    return ("; " if reads_as_one_list else ", ").join(words)


def shown(film_filter: FilmFilter) -> str:
    """Word a filter for a message."""
    return text.plain(wording(film_filter), _LONGEST_SHOWN)


def parts(film_filter: FilmFilter) -> list[str]:
    return list(map(_clause, film_filter.clauses))


def drop_rows(worded_parts: Sequence[str], action: Action, *arguments: object) -> list[Row]:
    """Make a button that drops each part of a request. Its position is the last argument."""
    buttons = [drop_button(part, action, *arguments, place) for place, part in enumerate(worded_parts[:_MOST_PARTS])]
    return [buttons[start : start + _PARTS_A_ROW] for start in range(0, len(buttons), _PARTS_A_ROW)]


def drop_button(words: str, action: Action, *arguments: object) -> Button:
    return button(f"✕ {text.shorten(words, _LONGEST_PART)}", action, *arguments)


def left_out(words: tuple[str, ...]) -> str | None:
    return f"I don't know “{text.plain(' '.join(words), 60)}”, so I left that out." if words else None


def unknowns(aspects: Iterable[Aspect]) -> list[str]:
    return [f"{aspect} unknown" for aspect in aspects]


def _clause(clause: Clause) -> str:
    words = " or ".join(map(_term, clause))
    return f"ideally {words}" if clause[0].optional else words


def _term(term: Term) -> str:
    match term.aspect:
        case Aspect.YEARS:
            words = _years(*term.span)
        case Aspect.LENGTH:
            words = _length(*term.span)
        case Aspect.AUDIENCE:
            words = _AUDIENCES[TargetAudience(term.name)]
        case Aspect.SUBTITLED:
            words = "subtitled"
        case Aspect.CONTENT if term.name == Content.FRIGHTENING:
            words = "scary"
        case Aspect.CONTENT:
            words = CONTENT_NAMES[Content(term.name)]
            return f"no {words}" if term.negated else words
        case Aspect.WORDS if term.negated:  # a keyword's absence promises no more than that
            words = f"about {term.name}"
        case Aspect.PERIOD:
            words = f"set in the {term.name}"
        case Aspect.LIKE:
            words = f"like {term.name}"
        case Aspect.WATCHLIST:
            words = "on our watchlists" if term.name == SHARED_WATCHLIST else "on my watchlist"
        case Aspect.REWATCH:
            words = "a rewatch"
        case Aspect.AVAILABLE:
            words = term.name if term.name in list(Place) else f"on {service_name(term.name)}"
        case _:
            words = term.name
    return f"not {words}" if term.negated else words


def _years(first: int, last: int) -> str:
    if first == last:
        return str(first)
    if first % 10 == 0 and last == first + 9:
        return f"{first}s"
    if last == YEARS[-1]:
        return f"from {first}"
    return f"up to {last}" if first == YEARS[0] else f"{first}–{last}"


def _length(shortest: int, longest: int) -> str:
    if longest == ANY_LENGTH:
        return f"over {shortest} min"
    return f"{shortest}–{longest} min" if shortest else f"under {longest} min"
