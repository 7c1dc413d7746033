"""The genres and traits that films can share, and how much of all watching goes to each."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from recommender.arrays import F32, Floats, Ints

GENRES = (
    "Action", "Adventure", "Animation", "Children", "Comedy", "Crime", "Documentary", "Drama", "Fantasy",
    "Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller", "War", "Western",
)  # fmt: skip
_BITS = {genre: 1 << position for position, genre in enumerate(GENRES)}

# A trait is a named thing that films can share. These are the columns of `Shelf.traits`.
THEMES = slice(0, 8)
CINEMA = slice(8, 9)
LANGUAGE = slice(9, 10)
SERIES = slice(10, 11)
DIRECTORS = slice(11, 13)
LEADS = slice(13, 16)
KINDS = slice(THEMES.start, CINEMA.stop)
PEOPLE = slice(DIRECTORS.start, LEADS.stop)
TRAIT_COLUMNS = LEADS.stop
NO_TRAIT = 0

# What people usually watch.
WELL_KNOWN = 7.0  # fame
USUAL_ACCLAIM = 3.7

FIRST_YEAR = 1870
LAST_YEAR = 2099
MAX_LEAST_AGE = 18  # the highest least age


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The traits that a shelf knows, and how much of all watching goes to each trait, genre and year."""

    hashes: Ints  # (traits,), sorted; a trait's id is its position, and the first stands for `NO_TRAIT`
    kinds: Ints  # the ids of `NO_TRAIT`, the themes and the cinemas, sorted; the other traits are names
    trait_shares: Floats  # (traits,)
    genre_shares: Floats  # (GENRES,)
    year_shares: Floats  # (years,), from `FIRST_YEAR`
    age_shares: Floats  # (ages,): of the films whose least age is known

    @classmethod
    def of(cls, hashes: Ints, traits: Ints, genres: Ints, years: Ints, least_ages: Ints, fame: Floats) -> Self:
        """Work out the shares from a shelf's columns, taking a film's audience to double with each step of fame."""
        audiences = 2.0**fame
        audiences[(fame == 0) & fame.any()] = 0
        total = np.maximum(audiences.sum(), 1)
        # Themes and languages are known of some films only, so those are shares of the films that have any.
        described = audiences * traits.any(axis=1)
        trait_audiences = np.bincount(traits.ravel(), np.repeat(described, TRAIT_COLUMNS), len(hashes))
        by_year = np.bincount(year_positions(years), audiences * (years > 0), LAST_YEAR - FIRST_YEAR + 1)
        by_age = np.bincount(least_ages, audiences * (least_ages > 0), MAX_LEAST_AGE + 1)
        return cls(
            hashes=hashes,
            kinds=np.union1d([NO_TRAIT], traits[:, KINDS]),
            trait_shares=(trait_audiences / np.maximum(described.sum(), 1)).clip(1e-5, 1).astype(F32),
            genre_shares=(audiences @ genre_matrix(genres) / total).clip(1e-3, 1).astype(F32),
            year_shares=(by_year / total).astype(F32),
            age_shares=(by_age / np.maximum(by_age.sum(), 1)).astype(F32),
        )

    def id_of(self, columns: slice, name: str) -> int:
        """Return a trait's id, or `NO_TRAIT` if no film has it."""
        return int(self.ids_of(np.array([trait_hash(columns, name)]))[0])

    def ids_of(self, hashes: Ints) -> Ints:
        positions = self.hashes[:-1].searchsorted(hashes)
        return np.where(self.hashes[positions] == hashes, positions, NO_TRAIT).astype(np.int32)


def genre_bits(genres: Iterable[str]) -> int:
    """Pack a set of genres into one number. Names outside `GENRES` are ignored."""
    return sum(_BITS.get(genre, 0) for genre in set(genres))


def genre_matrix(genres: Ints) -> Floats:
    """Unpack `genre_bits` into films × `GENRES`, 0 or 1."""
    return (genres[:, None] >> np.arange(len(GENRES), dtype=np.int32) & 1).astype(F32)


def year_positions(years: Ints) -> Ints:
    """Turn years into positions in `Vocabulary.year_shares`."""
    return years.clip(FIRST_YEAR, LAST_YEAR) - FIRST_YEAR


def trait_hash(columns: slice, name: str) -> int:
    """Hash a trait's name. A person has one hash whether they direct or act."""
    return _hash(min(columns.start, PEOPLE.start), name)


@lru_cache(4096)
def _hash(kind: int, name: str) -> int:
    digest = hashlib.blake2b(f"{kind} {name}".encode(errors="replace"), digest_size=7).digest()
    return int.from_bytes(digest, "big") + 1
