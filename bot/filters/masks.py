"""Applies a filter to films, giving a mask over a shelf."""

import numpy as np

from bot.catalog import series
from bot.catalog.catalog import Catalog
from bot.catalog.film_features import LEAST_AGES, name_key
from bot.core.film import AgeGroup
from bot.filters.film_filter import Aspect, FilmFilter, TargetAudience, Term
from recommender import Shelf
from recommender.arrays import F32, Floats, Mask, is_in
from recommender.shelf import FilmPredicate
from recommender.vocabulary import CINEMA, LANGUAGE, NO_TRAIT, PEOPLE, SERIES, THEMES

PENALTY_PER_EARLIER_THEME = 0.9  # off a film's score, for each of its themes that comes before the one asked for


class FilterMask:
    """A filter, ready to test the films of one catalog."""

    def __init__(self, film_filter: FilmFilter, catalog: Catalog) -> None:
        self._filter = film_filter
        self._catalog = catalog
        names = {term.name for term in film_filter.terms if term.aspect == Aspect.SERIES}
        self._franchises = {name: series.franchise(catalog.shared.films, name) for name in names}

    def passes(self, shelf: Shelf) -> Mask:
        """Say which films are known to pass."""
        passing = np.ones(len(shelf), bool)
        for clause in self._filter.clauses:
            passing &= np.logical_or.reduce([self._passes(term, shelf) for term in clause])
        return passing

    def may_pass(self, shelf: Shelf) -> Mask:
        """Say which films fail only because their length or audience is unknown."""
        passing = np.ones(len(shelf), bool)
        for clause in self._filter.clauses:
            passing &= np.logical_or.reduce([self._passes(term, shelf) | _is_open(term, shelf) for term in clause])
        return passing & ~self.passes(shelf)

    @property
    def tests(self) -> tuple[FilmPredicate, ...]:
        """The tests to try in turn: for the films that are known to fit, then for those that might."""
        return (self.passes, self.may_pass) if self._filter else (self.passes,)

    def relevance(self, shelf: Shelf) -> Floats:
        """Score how much each film is about the themes asked for. Eyes Wide Shut is only set at Christmas."""
        scores = np.zeros(len(shelf), F32)
        for clause in self._filter.clauses:
            themes = [term.name for term in clause if term.aspect == Aspect.THEME and not term.negated]
            if themes:
                is_asked = np.isin(shelf.traits[:, THEMES], [shelf.vocabulary.id_of(THEMES, name) for name in themes])
                scores -= PENALTY_PER_EARLIER_THEME * is_asked.argmax(axis=1)
        return scores

    def unknown_aspects(self, film_id: int) -> list[Aspect]:
        """List what the filter asks about that isn't known of a film."""
        if not self._filter:
            return []
        film = self._catalog.shelf.only([film_id])
        return list(dict.fromkeys(term.aspect for term in self._filter.terms if _is_unknown(term, film)[0]))

    def _passes(self, term: Term, shelf: Shelf) -> Mask:
        return (self._matches(term, shelf) != term.negated) & ~_is_unknown(term, shelf)

    def _matches(self, term: Term, shelf: Shelf) -> Mask:
        first, last = term.span
        match term.aspect:
            case Aspect.GENRE:
                return shelf.has_genre(term.name)
            case Aspect.THEME:
                return shelf.has(THEMES, term.name)
            case Aspect.PERSON:
                return shelf.has(PEOPLE, name_key(term.name))
            case Aspect.SERIES:
                return shelf.has(SERIES, name_key(term.name)) | is_in(shelf.films, self._franchises[term.name])
            case Aspect.LANGUAGE:
                return shelf.has(LANGUAGE, term.name)
            case Aspect.CINEMA:
                return shelf.has(CINEMA, term.name)
            case Aspect.SUBTITLED:
                return shelf.traits[:, CINEMA.start] != NO_TRAIT
            case Aspect.YEARS:
                return (shelf.years >= first) & (shelf.years <= last)
            case Aspect.LENGTH:
                return (shelf.minutes >= first) & (shelf.minutes <= last)
            case Aspect.AUDIENCE:
                return _suits(TargetAudience(term.name), shelf)


def _is_unknown(term: Term, shelf: Shelf) -> Mask:
    if term.aspect == Aspect.LENGTH:
        return shelf.minutes == 0
    if term.aspect == Aspect.AUDIENCE:
        return shelf.least_ages == 0
    return np.zeros(len(shelf), bool)


def _is_open(term: Term, shelf: Shelf) -> Mask:
    """Say which films get the benefit of the doubt. For young viewers, only children's films do."""
    unknown = _is_unknown(term, shelf)
    if term.aspect == Aspect.AUDIENCE and term.name in (TargetAudience.KIDS, TargetAudience.ALL_AGES):
        return unknown & shelf.has_genre("Children")
    return unknown


def _suits(target: TargetAudience, shelf: Shelf) -> Mask:
    family, teen, adult = (shelf.least_ages == LEAST_AGES[audience] for audience in AgeGroup)
    match target:
        case TargetAudience.KIDS:  # Casablanca does no harm, but isn't what was meant
            return family & (shelf.has_genre("Children") | shelf.has_genre("Animation"))
        case TargetAudience.ALL_AGES:
            return family
        case TargetAudience.TEENS:
            return family | teen
        case TargetAudience.ADULTS:
            return adult
