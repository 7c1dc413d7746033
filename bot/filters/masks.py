"""Applies a filter to films, giving a mask over a shelf."""

import numpy as np

from bot.catalog import series, themes, titles
from bot.catalog.catalog import Catalog
from bot.catalog.film_features import LEAST_AGES, name_key
from bot.catalog.keyword_index import Label
from bot.catalog.keyword_search import Found
from bot.core.content import Content, content_bits
from bot.core.film import AgeGroup, Film
from bot.filters import qualities
from bot.filters.availability import NOTHING_SET_UP, Availability
from bot.filters.film_filter import Aspect, Clause, FilmFilter, Place, Quality, TargetAudience, Term
from bot.filters.limits import NO_LIMITS, Limits, is_free_of
from recommender import Shelf
from recommender.arrays import F32, Floats, Ids, Mask, is_in
from recommender.shelf import FilmPredicate
from recommender.vocabulary import CINEMA, LANGUAGE, NO_TRAIT, PEOPLE, SERIES, THEMES

FIT_WEIGHT = 14.0  # on a film's score, between a perfect fit and none
PER_EARLIER_THEME = 0.065  # off a film's fit, for each of its themes that comes before the one asked for
ONLY_A_KEYWORD = 0.65  # times the fit of a film that has a theme among its keywords alone

# A film lacks a theme if it isn't about it. Whoever rules one of these out means that it has none at all.
_CONTENT_BEHIND = {
    "gory": (Content.GORE,),
    "gritty": (Content.VIOLENCE,),
    "erotic": (Content.SEX,),
    "disturbing": (Content.GORE, Content.SEXUAL_VIOLENCE),
}
_TWISTS = (Aspect.GENRE, Aspect.THEME, Aspect.QUALITY, Aspect.CONTENT, Aspect.AUDIENCE, Aspect.WORDS)
_GRADED = (Aspect.THEME, Aspect.WORDS)


class FilterMask:
    """A filter, ready to test the films of one catalog for some people.

    `watchlist` holds the films that they want to see, and `like` is the id of a film named apart from the filter.
    Which films are like `seed_film`, and which are rewatches, is for `picks` to say.
    """

    def __init__(
        self,
        film_filter: FilmFilter,
        catalog: Catalog,
        limits: Limits = NO_LIMITS,
        watchlist: Ids = (),
        like: int = 0,
        availability: Availability = NOTHING_SET_UP,
    ) -> None:
        self._filter = film_filter
        self._required = [clause for clause in film_filter.clauses if not clause[0].optional]
        self._catalog = catalog
        self._limits = limits
        self.watchlist = watchlist
        self.availability = availability
        self.asks_for_rewatches = film_filter.asks_for(Aspect.REWATCH)
        self.asks_for_a_twist = any(term.aspect in _TWISTS for term in film_filter.terms)
        self.seed_film = catalog.get(like) or _named_seed(film_filter, catalog)
        names = {term.name for term in film_filter.terms if term.aspect == Aspect.SERIES}
        self._franchises = {name: series.franchise(catalog.shared.films, name) for name in names}
        self._found = {term: found for term in film_filter.terms if (found := self._search(term)) and len(found.fits)}

    def passes(self, shelf: Shelf) -> Mask:
        """Say which films are known to pass."""
        passing = self._limits.passes(shelf)
        for clause in self._required:
            passing &= self.passes_clause(clause, shelf)
        return passing

    def passes_clause(self, clause: Clause, shelf: Shelf) -> Mask:
        return np.logical_or.reduce([self._passes(term, shelf) for term in clause])

    def may_pass(self, shelf: Shelf) -> Mask:
        """Say which films fail only because their length or audience is unknown."""
        passing = self._limits.passes(shelf)
        for clause in self._required:
            passing &= np.logical_or.reduce([self._passes(term, shelf) | _is_open(term, shelf) for term in clause])
        return passing & ~self.passes(shelf)

    @property
    def tests(self) -> tuple[FilmPredicate, ...]:
        """The tests to try in turn: for the films that are known to fit, then for those that might."""
        may_be_unknown = any(term.aspect in (Aspect.LENGTH, Aspect.AUDIENCE) for term in self._filter.terms)
        return (self.passes, self.may_pass) if may_be_unknown else (self.passes,)

    def relevance(self, shelf: Shelf) -> Floats:
        """Score how much each film is about what was asked for. Eyes Wide Shut is only set at Christmas."""
        scores = np.zeros(len(shelf), F32)
        for clause in self._filter.clauses:
            if any(term.optional or (term.aspect in _GRADED and not term.negated) for term in clause):
                scores -= FIT_WEIGHT * (1 - np.maximum.reduce([self._fit(term, shelf) for term in clause]))
        return scores

    def bonus(self, shelf: Shelf) -> Floats:
        """Give what to add to each film's score, for its relevance and for being playable."""
        return self.relevance(shelf) + self.availability.bonus(shelf)

    @property
    def listed_films(self) -> list[int]:
        """The films of the lists that the request names. None of them is too obscure to offer."""
        library = self.availability.library if Place.LIBRARY in self._filter.places else ()
        return [*self.watchlist, *library]

    def matched_labels(self, film: Film) -> list[Label]:
        """List what the search found of a film, apart from the themes and people that its card shows."""
        shown = (*film.themes, *film.directors, *film.leads)
        searches = [found for term, found in self._found.items() if not term.negated and term.name not in shown]
        return list(
            dict.fromkeys(filter(None, (self._catalog.shared.search.label(found, film.id) for found in searches)))
        )

    def unknown_aspects(self, film_id: int) -> list[Aspect]:
        """List what the filter asks about that isn't known of a film."""
        if len(self.tests) == 1:
            return []
        film = self._catalog.shelf.only([film_id])
        return list(dict.fromkeys(term.aspect for term in self._filter.terms if _is_unknown(term, film)[0]))

    def _search(self, term: Term) -> Found | None:
        search = self._catalog.shared.search
        if term.aspect == Aspect.WORDS:
            return search.words(term.name)
        return search.name(term.name) if _may_be_a_label(term) else None

    def _search_fit(self, term: Term, shelf: Shelf) -> Floats:
        return self._found[term].fit(shelf.films) if term in self._found else np.zeros(len(shelf), F32)

    def _fit(self, term: Term, shelf: Shelf) -> Floats:
        """Say how well each film fits a term, from 0 to about 1."""
        if term.negated or term.aspect not in _GRADED:
            return self._passes(term, shelf).astype(F32)
        if term.aspect == Aspect.WORDS:
            return self._search_fit(term, shelf)
        is_asked = shelf.traits[:, THEMES] == shelf.vocabulary.id_of(THEMES, term.name)
        by_place = 1 - PER_EARLIER_THEME * is_asked.argmax(axis=1)
        return np.where(self._matches(term, shelf), by_place, ONLY_A_KEYWORD * self._search_fit(term, shelf))

    def _passes(self, term: Term, shelf: Shelf) -> Mask:
        if term.aspect == Aspect.AVAILABLE:
            return self.availability.passes(term, shelf)
        matches = self._matches(term, shelf)
        if term in self._found:
            matches = matches | (self._search_fit(term, shelf) > 0)
        passing = (matches != term.negated) & ~_is_unknown(term, shelf)
        if flags := content_ruled_out(term):
            passing &= is_free_of(shelf, flags)
        return passing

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
            case Aspect.PERIOD:  # the search adds the films made later
                is_of_its_day = ~(shelf.has(THEMES, "period drama") | shelf.has(THEMES, "history"))
                return (shelf.years >= first) & (shelf.years <= last) & is_of_its_day
            case Aspect.LENGTH:
                return (shelf.minutes >= first) & (shelf.minutes <= last)
            case Aspect.AUDIENCE:
                return _suits(TargetAudience(term.name), shelf)
            case Aspect.CONTENT:
                return shelf.contains & content_bits([term.name]) > 0
            case Aspect.QUALITY:
                seed = self._catalog.shelf.only([self.seed_film.id]) if self.seed_film else None
                return qualities.have(Quality(term.name), shelf, seed)
            case Aspect.WATCHLIST:
                return is_in(shelf.films, self.watchlist)
            case Aspect.WORDS | Aspect.AVAILABLE:  # the shelf can't tell
                return np.zeros(len(shelf), bool)
            case Aspect.LIKE | Aspect.REWATCH:
                return np.ones(len(shelf), bool)


def content_ruled_out(term: Term) -> tuple[Content, ...]:
    """List the flags that a film must be known to be free of, to pass a term."""
    if term.negated and term.aspect == Aspect.CONTENT:
        return (Content(term.name),)
    return _CONTENT_BEHIND.get(term.name, ()) if term.negated and term.aspect == Aspect.THEME else ()


def _may_be_a_label(term: Term) -> bool:
    """Say whether a keyword or a credit of the same spelling would mean the same. A cult makes no cult film."""
    if term.aspect == Aspect.THEME:
        return themes.is_concrete(term.name)
    return term.aspect in (Aspect.PERSON, Aspect.PERIOD)


def _named_seed(film_filter: FilmFilter, catalog: Catalog) -> Film | None:
    labels = [term.name for term in film_filter.terms if term.aspect == Aspect.LIKE]
    namesakes = catalog.namesakes(*titles.split_bracketed_year(labels[0])) if labels else []
    return max(namesakes, key=lambda film: film.fame, default=None)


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
