"""What a member is in the mood for: `korean thriller`, `Florence Pugh`, `feel-good under 100 minutes`."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from bot.catalog import titles
from bot.catalog.film_features import LEAST_AGES, name_key
from bot.core.film import YEARS, Audience
from recommender import Shelf
from recommender.arrays import F32, Floats, Mask
from recommender.shelf import Test
from recommender.vocabulary import CINEMA, LANGUAGE, NO_TRAIT, PEOPLE, SERIES, THEMES

NO_LIMIT = 9999  # minutes
PER_LATER_THEME = 0.9  # off a film's score, for each of its themes that comes before the one asked for

# The audiences that can be asked for.
FOR_KIDS = "for kids"
FOR_FAMILIES = "for all ages"
FOR_TEENS = "for teens"
FOR_ADULTS = "for adults"
ANY_OTHER_LANGUAGE = "subtitled"


class Aspect(Enum):
    GENRE = auto()
    THEME = auto()
    PERSON = auto()
    SERIES = auto()
    LANGUAGE = auto()
    CINEMA = auto()
    YEARS = auto()
    AUDIENCE = auto()
    LENGTH = auto()


class Term(NamedTuple):
    """One thing asked for. Years and lengths have a `span`, with both ends included; the rest have a `name`."""

    aspect: Aspect
    name: str = ""
    span: tuple[int, int] = (0, 0)
    negated: bool = False

    def passes(self, shelf: Shelf) -> Mask:
        """Say which films are known to pass."""
        return (self._holds(shelf) != self.negated) & ~self.is_unknown(shelf)

    def may_pass(self, shelf: Shelf) -> Mask:
        """Say which films pass, or might if their length or audience were known."""
        unknown = self.is_unknown(shelf)
        if self.name in (FOR_KIDS, FOR_FAMILIES):
            unknown = unknown & shelf.has_genre("Children")
        return self.passes(shelf) | unknown

    def is_unknown(self, shelf: Shelf) -> Mask:
        if self.aspect == Aspect.LENGTH:
            return shelf.minutes == 0
        if self.aspect == Aspect.AUDIENCE:
            return shelf.least_ages == 0
        return np.zeros(len(shelf), bool)

    def __str__(self) -> str:
        """Word it so that it reads back as the same term."""
        words = self.name
        if self.aspect == Aspect.YEARS:
            words = _worded_years(*self.span)
        elif self.aspect == Aspect.LENGTH:
            words = _worded_length(*self.span)
        return f"not {words}" if self.negated else words

    def _holds(self, shelf: Shelf) -> Mask:
        first, last = self.span
        match self.aspect:
            case Aspect.GENRE:
                return shelf.has_genre(self.name)
            case Aspect.THEME:
                return shelf.has(THEMES, self.name)
            case Aspect.PERSON:
                return shelf.has(PEOPLE, name_key(self.name))
            case Aspect.SERIES:
                return shelf.has(SERIES, name_key(self.name))
            case Aspect.LANGUAGE:
                return shelf.has(LANGUAGE, self.name)
            case Aspect.CINEMA if self.name == ANY_OTHER_LANGUAGE:
                return shelf.traits[:, CINEMA.start] != NO_TRAIT
            case Aspect.CINEMA:
                return shelf.has(CINEMA, self.name)
            case Aspect.YEARS:
                return (shelf.years >= first) & (shelf.years <= last)
            case Aspect.LENGTH:
                return (shelf.minutes >= first) & (shelf.minutes <= last)
        return _suits(shelf, self.name)


@dataclass(frozen=True)
class Wish:
    """A film must pass one term of every choice. `unknown` holds the words that meant nothing."""

    choices: tuple[tuple[Term, ...], ...] = ()
    unknown: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.choices)

    def __str__(self) -> str:
        return ", ".join(" or ".join(map(str, choice)) for choice in self.choices)

    @property
    def code(self) -> str:
        """Its words, without any character that a control's id keeps for itself."""
        return titles.tidy(str(self).translate(str.maketrans(":|~", "   ")))

    def passes(self, shelf: Shelf) -> Mask:
        passing = np.ones(len(shelf), bool)
        for choice in self.choices:
            passing &= np.logical_or.reduce([term.passes(shelf) for term in choice])
        return passing

    def may_pass(self, shelf: Shelf) -> Mask:
        """Say which films fail only because their length or audience is unknown."""
        passing = np.ones(len(shelf), bool)
        for choice in self.choices:
            passing &= np.logical_or.reduce([term.may_pass(shelf) for term in choice])
        return passing & ~self.passes(shelf)

    @property
    def tests(self) -> tuple[Test, ...]:
        """The tests to try in turn: for the films that are known to fit, then for those that might."""
        return (self.passes, self.may_pass) if self else (self.passes,)

    def granting(self, known: "Wish") -> "Wish":
        """Return what is left to check of a film that is known to be what another wish describes."""
        granted = {term for choice in known.choices for term in choice}
        return Wish(tuple(choice for choice in self.choices if granted.isdisjoint(choice)))

    def fit(self, shelf: Shelf) -> Floats:
        """Score how much each film is about the themes asked for. Eyes Wide Shut is only set at Christmas."""
        fit = np.zeros(len(shelf), F32)
        for choice in self.choices:
            themes = [term.name for term in choice if term.aspect == Aspect.THEME and not term.negated]
            if themes:
                is_asked = np.isin(shelf.traits[:, THEMES], [shelf.vocabulary.id_of(THEMES, name) for name in themes])
                fit -= PER_LATER_THEME * is_asked.argmax(axis=1)
        return fit

    def unknown_of(self, film: Shelf) -> list[Aspect]:
        """List what it asks about that isn't known of a film, which is given as a shelf of one."""
        unsure = [term.aspect for choice in self.choices for term in choice if term.is_unknown(film)[0]]
        return list(dict.fromkeys(unsure))


def _suits(shelf: Shelf, audience: str) -> Mask:
    family, teen, adult = (shelf.least_ages == LEAST_AGES[audience] for audience in Audience)
    if audience == FOR_KIDS:
        return family & shelf.has_genre("Children")  # Casablanca does no harm, but isn't what was meant
    if audience == FOR_FAMILIES:
        return family
    return family | teen if audience == FOR_TEENS else adult


def _worded_years(first: int, last: int) -> str:
    if first == last:
        return str(first)
    if first % 10 == 0 and last == first + 9:
        return f"{first}s"
    if last == YEARS[-1]:
        return f"from {first}"
    return f"up to {last}" if first == YEARS[0] else f"{first}–{last}"


def _worded_length(shortest: int, longest: int) -> str:
    if longest == NO_LIMIT:
        return f"over {shortest} min"
    return f"{shortest}–{longest} min" if shortest else f"under {longest} min"
