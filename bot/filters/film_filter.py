"""A filter as plain data. It is parsed once, and from then on is passed around or stored under its id."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from typing import NamedTuple, Self

Span = tuple[int, int]  # both ends are included

ANY_LENGTH = 9999  # minutes: the end of a span that has no upper limit
SHARED_WATCHLIST = "shared"  # the films that several people want to see
_ID_BYTES = 7  # which SQLite and a control's id both hold with room to spare


class Aspect(StrEnum):
    GENRE = auto()
    THEME = auto()
    PERSON = auto()
    SERIES = auto()
    LANGUAGE = auto()
    CINEMA = auto()
    SUBTITLED = auto()
    YEARS = auto()
    AUDIENCE = auto()
    LENGTH = auto()
    WORDS = auto()  # searched for in keywords, premises and names
    PERIOD = auto()  # the decade that it is set in, as both a name and a span
    CONTENT = auto()
    QUALITY = auto()
    LIKE = auto()  # a film, by its title and year
    WATCHLIST = auto()  # named by its owner's id, or `SHARED_WATCHLIST`; with no name, that of whoever a list is for
    REWATCH = auto()
    AVAILABLE = auto()  # named by a `Place`, or by a streaming service's id


class Place(StrEnum):
    """The names of `Aspect.AVAILABLE` that are no single service. Each has a space, which no service's id does."""

    LIBRARY = "in our library"
    OUR_SERVICES = "on our services"
    MY_SERVICES = "on my services"
    ANYWHERE = "what we can play"


class TargetAudience(StrEnum):
    """The names of `Aspect.AUDIENCE`."""

    KIDS = auto()
    ALL_AGES = auto()
    TEENS = auto()
    ADULTS = auto()


class Quality(StrEnum):
    """The names of `Aspect.QUALITY`. A comparative is measured against the film that picks should be like."""

    HIDDEN_GEM = "hidden gem"
    ACCLAIMED = auto()
    POPULAR = auto()
    DARK = auto()
    DARKER = auto()
    LIGHTER = auto()
    SHORTER = auto()
    LONGER = auto()
    NEWER = auto()
    OLDER = auto()


class Term(NamedTuple):
    """One thing asked for. Years and lengths have a `span`, and most others a `name`."""

    aspect: Aspect
    name: str = ""
    span: Span = (0, 0)
    negated: bool = False
    optional: bool = False  # every film passes it, and those that it is true of come first

    def opposite(self) -> "Term":
        return self._replace(negated=not self.negated)


Clause = tuple[Term, ...]  # alternatives, of which a film must pass one


@dataclass(frozen=True)
class FilmFilter:
    """A film must pass every clause. The empty filter passes all films, and its id is 0."""

    clauses: tuple[Clause, ...] = ()

    @classmethod
    def any_of(cls, aspect: Aspect, *names: str) -> Self:
        return cls((tuple(Term(aspect, name) for name in names),))

    @classmethod
    def of(cls, term: Term) -> Self:
        return cls(((term,),))

    def __bool__(self) -> bool:
        return bool(self.clauses)

    def __and__(self, other: "FilmFilter") -> "FilmFilter":
        return FilmFilter(tuple(dict.fromkeys(self.clauses + other.clauses)))

    @property
    def terms(self) -> list[Term]:
        return [term for clause in self.clauses for term in clause]

    @property
    def watchlist_names(self) -> list[str]:
        return [term.name for term in self.terms if term.aspect == Aspect.WATCHLIST]

    @property
    def places(self) -> list[str]:
        """The places and services that it names."""
        return [term.name for term in self.terms if term.aspect == Aspect.AVAILABLE]

    @property
    def services(self) -> list[str]:
        """The ids of the streaming services that it names."""
        return [name for name in self.places if name not in list(Place)]

    @property
    def needs_streaming(self) -> bool:
        return any(place != Place.LIBRARY for place in self.places)

    def asks_for(self, aspect: Aspect) -> bool:
        return any(term.aspect == aspect and not term.negated for term in self.terms)

    def with_watchlist_of(self, person_id: int) -> "FilmFilter":
        """Say whose `my watchlist` is, for a request that others will see or act on."""

        def with_owner(term: Term) -> Term:
            return term._replace(name=str(person_id)) if term.aspect == Aspect.WATCHLIST and not term.name else term

        return FilmFilter(tuple(tuple(map(with_owner, clause)) for clause in self.clauses))

    def with_our_services(self) -> "FilmFilter":
        """Widen `my services` to the group's, for a request that is for several people."""

        def widened(term: Term) -> Term:
            return term._replace(name=Place.OUR_SERVICES) if term.name == Place.MY_SERVICES else term

        return FilmFilter(tuple(tuple(map(widened, clause)) for clause in self.clauses))

    def without_clause(self, position: int) -> "FilmFilter":
        return FilmFilter(tuple(clause for place, clause in enumerate(self.clauses) if place != position))

    def without_clauses_met_by(self, terms: Iterable[Term]) -> "FilmFilter":
        """Remove the clauses that a film already passes, if these terms are true of it."""
        true_terms = set(terms)
        return FilmFilter(tuple(clause for clause in self.clauses if true_terms.isdisjoint(clause)))

    @cached_property
    def id(self) -> int:
        """A digest of the contents, so that an id can't be guessed and means the same after a restore."""
        if not self:
            return 0
        return int.from_bytes(hashlib.blake2b(self.to_json().encode(), digest_size=_ID_BYTES).digest())

    def to_json(self) -> str:
        return json.dumps([[_given_fields(term) for term in clause] for clause in self.clauses])

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(tuple(tuple(_term_from(**fields) for fields in clause) for clause in json.loads(text)))


NO_FILTER = FilmFilter()
PLAYABLE = Term(Aspect.AVAILABLE, Place.ANYWHERE)


def _given_fields(term: Term) -> dict[str, object]:
    """Leave out the defaults, so that a new field changes no stored filter's id."""
    return {field: value for field, value in term._asdict().items() if value != Term._field_defaults.get(field)}


def _term_from(aspect: str, name: str = "", span: Span = (0, 0), negated: bool = False, optional: bool = False) -> Term:
    first, last = span
    return Term(Aspect(aspect), name, (first, last), negated, optional)
