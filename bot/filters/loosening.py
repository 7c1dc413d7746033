"""Makes searched words optional, where insisting on all of them would leave next to nothing."""

import numpy as np

from bot.catalog import themes
from bot.catalog.catalog import Catalog
from bot.filters.film_filter import Aspect, Clause, FilmFilter, Term
from bot.filters.masks import FilterMask

ENOUGH_FILMS = 3


def loosened(film_filter: FilmFilter, catalog: Catalog) -> FilmFilter:
    """Give up the vaguest words first. One subject always binds, since a genre alone is not what was asked for.

    So `wedding chaos` goes on to other weddings, while `lighthouse horror` stays at the few films that it has.
    A word that only turns up in passing, and is no keyword, binds only if nothing else was asked for.
    """
    required = [clause for clause in film_filter.clauses if _can_be_counted(clause)]
    words = [clause for clause in required if all(term.aspect == Aspect.WORDS and not term.negated for term in clause)]
    if not words:
        return film_filter
    mask = FilterMask(film_filter, catalog)
    films = catalog.offered()
    passing = {clause: mask.passes_clause(clause, films) for clause in required}

    def is_in_passing(clause: Clause) -> bool:
        return not catalog.shared.search.words(clause[0].name).is_established

    asked = [clause for clause in required if not clause[0].negated]
    subjects = [clause for clause in asked if _is_a_subject(clause[0])]
    optional: set[Clause] = set()
    for clause in sorted(words, key=lambda clause: (is_in_passing(clause), passing[clause].sum()), reverse=True):
        is_enough = np.logical_and.reduce(list(passing.values())).sum() >= ENOUGH_FILMS
        is_last_subject = len(subjects) - len(optional) == 1
        is_an_aside = is_in_passing(clause) and len(asked) - len(optional) > 1
        if is_an_aside or film_filter.asks_for(Aspect.LIKE) or not (is_enough or is_last_subject):
            optional.add(clause)
            passing[clause] = np.ones(len(films), bool)
    return FilmFilter(tuple(_optional(clause) if clause in optional else clause for clause in film_filter.clauses))


def _is_a_subject(term: Term) -> bool:
    if term.aspect == Aspect.THEME:
        return themes.is_concrete(term.name)
    return term.aspect in (Aspect.WORDS, Aspect.PERSON, Aspect.SERIES)


def _can_be_counted(clause: Clause) -> bool:
    """Say whether a clause binds, and passes the same films for everyone."""
    return not any(term.optional or term.aspect in (Aspect.WATCHLIST, Aspect.AVAILABLE) for term in clause)


def _optional(clause: Clause) -> Clause:
    return tuple(term._replace(optional=True) for term in clause)
