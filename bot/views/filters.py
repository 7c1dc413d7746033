"""A filter in words."""

from collections.abc import Iterable
from itertools import pairwise

from bot.core.film import YEARS
from bot.filters.film_filter import ANY_LENGTH, Aspect, FilmFilter, TargetAudience, Term
from bot.views import text

_LONGEST_SHOWN = 400  # characters, which is more than any option's filter takes
_AUDIENCES = {
    TargetAudience.KIDS: "for kids",
    TargetAudience.ALL_AGES: "for all ages",
    TargetAudience.TEENS: "for teens",
    TargetAudience.ADULTS: "for adults",
}


def wording(film_filter: FilmFilter) -> str:
    """Word a filter so that a member could type it. It isn't escaped."""
    clauses = sorted(film_filter.clauses, key=lambda clause: clause[0].negated)  # so that no `not` seems to run on
    words = [" or ".join(map(_term, clause)) for clause in clauses]
    reads_as_one_list = any(
        len(clause) > 1 and before[-1].aspect == clause[0].aspect for before, clause in pairwise(clauses)
    )  # War, Comedy or Drama
    return ("; " if reads_as_one_list else ", ").join(words)


def shown(film_filter: FilmFilter) -> str:
    """Word a filter for a message."""
    return text.plain(wording(film_filter), _LONGEST_SHOWN)


def left_out(words: tuple[str, ...]) -> str | None:
    return f"I don't know “{text.plain(' '.join(words), 60)}”, so I left that out." if words else None


def unknowns(aspects: Iterable[Aspect]) -> list[str]:
    return [f"{aspect} unknown" for aspect in aspects]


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
