"""What must never be offered: the content and genres that members rule out, and a server's audience ceiling."""

from collections.abc import Collection, Iterable
from typing import NamedTuple, Self

import numpy as np

from bot.catalog.film_features import LEAST_AGES
from bot.core.content import Content, content_bits
from bot.core.film import Film
from bot.nights.night import SMALL_ROOM
from recommender import GENRES, Shelf
from recommender.arrays import Mask
from recommender.vocabulary import genre_bits

MOST_BOUND = SMALL_ROOM  # the limits of a larger room would leave little to watch, so its members are warned instead


class Breach(NamedTuple):
    """How a film fails someone's limits."""

    contains: tuple[Content, ...]
    may_contain: tuple[Content, ...]
    genres: tuple[str, ...]
    has_unknown_genre: bool


class Limits(NamedTuple):
    """One person's limits, or several people's together. Whatever is unknown of a film counts against it."""

    content: tuple[Content, ...] = ()
    genres: tuple[str, ...] = ()
    ceiling: str | None = None  # the oldest `AgeGroup` allowed

    @classmethod
    def of(cls, names: Collection[str], ceiling: str | None = None) -> Self:
        """Sort the names of flags and genres, as they are stored, and pass over any other."""
        content = tuple(flag for flag in Content if flag in names)
        return cls(content, tuple(genre for genre in GENRES if genre in names), ceiling)

    def passes(self, shelf: Shelf) -> Mask:
        passing = np.ones(len(shelf), bool)
        if self.content:
            passing &= is_free_of(shelf, self.content)
        if self.genres:
            passing &= (shelf.genres & genre_bits(self.genres) == 0) & (shelf.genres != 0)
        if self.ceiling:
            passing &= (shelf.least_ages > 0) & (shelf.least_ages <= LEAST_AGES[self.ceiling])
        return passing

    def breach_by(self, film: Film) -> Breach | None:
        """Say how a film fails these limits, apart from the ceiling."""
        contains = tuple(flag for flag in self.content if flag in film.contains)
        may_contain = tuple(filter(film.may_contain, self.content))
        genres = tuple(genre for genre in self.genres if genre in film.genres)
        breach = Breach(contains, may_contain, genres, has_unknown_genre=bool(self.genres and not film.genres))
        return breach if any(breach) else None

    def breaches_by(self, films: Iterable[Film]) -> dict[Film, Breach]:
        return {film: breach for film in films if (breach := self.breach_by(film))}

    def is_above_ceiling(self, film: Film) -> bool:
        """Say whether a film is known to be for an older audience than the server allows."""
        return bool(self.ceiling and film.audience and LEAST_AGES[film.audience] > LEAST_AGES[self.ceiling])


NO_LIMITS = Limits()


def is_free_of(shelf: Shelf, flags: Collection[str]) -> Mask:
    """Say which films are known to have none of these."""
    bits = content_bits(flags)
    return shelf.free_of & bits == bits
