"""Makes searched words optional, where insisting on all of them would leave next to nothing."""

import numpy as np

from bot.catalog.catalog import Catalog
from bot.filters.film_filter import Aspect, Clause, FilmFilter
from bot.filters.masks import FilterMask

ENOUGH_FILMS = 3
_SUBJECTS = (Aspect.WORDS, Aspect.THEME, Aspect.PERSON, Aspect.SERIES)


def loosened(film_filter: FilmFilter, catalog: Catalog) -> FilmFilter:
    """Give up the vaguest words first. One subject always binds, since a genre alone is not what was asked for.

    So `wedding chaos` goes on to other weddings, while `lighthouse horror` stays at the few films that it has.
    """
    required = [clause for clause in film_filter.clauses if _can_be_counted(clause)]
    words = [clause for clause in required if all(term.aspect == Aspect.WORDS and not term.negated for term in clause)]
    if not words:
        return film_filter
    mask = FilterMask(film_filter, catalog)
    films = catalog.offered()
    passing = {clause: mask.passes_clause(clause, films) for clause in required}

    def vagueness(clause: Clause) -> tuple[bool, int]:
        is_only_in_passing = clause in words and not catalog.shared.search.words(clause[0].name).is_established
        return is_only_in_passing, int(passing[clause].sum())

    subjects = [clause for clause in required if clause[0].aspect in _SUBJECTS and not clause[0].negated]
    has_a_seed = film_filter.asks_for(Aspect.LIKE)
    optional: set[Clause] = set()
    for clause in sorted(words, key=vagueness, reverse=True):
        is_enough = np.logical_and.reduce(list(passing.values())).sum() >= ENOUGH_FILMS
        is_last_subject = len(subjects) - len(optional) == 1
        if has_a_seed or not (is_enough or is_last_subject):
            optional.add(clause)
            passing[clause] = np.ones(len(films), bool)
    return FilmFilter(tuple(_optional(clause) if clause in optional else clause for clause in film_filter.clauses))


def _can_be_counted(clause: Clause) -> bool:
    """Say whether a clause binds, and passes the same films for everyone."""
    return not any(term.optional or term.aspect == Aspect.WATCHLIST for term in clause)


def _optional(clause: Clause) -> Clause:
    return tuple(term._replace(optional=True) for term in clause)
