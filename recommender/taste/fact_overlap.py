"""Pairwise overlap between films' facts: genres, themes, cinema, people, series and era."""

from functools import cached_property

import numpy as np

from recommender.arrays import F32, Floats, Ints, divide
from recommender.shelf import Shelf
from recommender.vocabulary import CINEMA, DIRECTORS, LEADS, NO_TRAIT, SERIES, THEMES

ERA_YEARS = 8  # two films this far apart are a third as close in time as two of one year
_THEME_RANKS = 1 / (1 + 0.15 * np.arange(THEMES.stop, dtype=F32))  # a film's first themes define it most


class FactOverlap:
    """What two lists of films share. Each is (first, second), from 0 to 1. The shorter list is best put first."""

    def __init__(self, first: Shelf, second: Shelf) -> None:
        self._first = first
        self._second = second

    def likeness(self) -> Floats:
        """Say how far two films are the same kind of film, from 0 to 1."""
        kind = 0.55 * self.genres + 0.45 * self.themes
        return kind + (1 - kind) * 0.5 * self.cinema

    @cached_property
    def genres(self) -> Floats:
        return self._first.derived(_genre_vectors) @ self._second.derived(_genre_vectors).T

    @cached_property
    def themes(self) -> Floats:
        first, second = self._first, self._second
        by_theme = np.zeros((len(first.vocabulary.kinds), len(first)), F32)
        by_theme[first.derived(_theme_positions), np.arange(len(first))[:, None]] = first.derived(_theme_weights)
        ours = by_theme.take(second.derived(_theme_positions), axis=0)  # (second, THEMES, first)
        return np.einsum("stf,st->fs", ours, second.derived(_theme_weights))

    @cached_property
    def cinema(self) -> Floats:
        return self._shared(CINEMA)

    @cached_property
    def director(self) -> Floats:
        return self._shared(DIRECTORS)

    @cached_property
    def lead(self) -> Floats:
        return self._shared(LEADS)

    @cached_property
    def series(self) -> Floats:
        return self._shared(SERIES)

    @cached_property
    def era(self) -> Floats:
        first, second = self._first.years, self._second.years
        years_apart = abs(first[:, None] - second).astype(F32)
        return np.exp(-years_apart / ERA_YEARS) * np.outer(first > 0, second > 0)

    def _shared(self, columns: slice) -> Floats:
        """Say, as 0 or 1, which pairs have a trait of these columns in common."""
        is_shared = np.zeros((len(self._first), len(self._second)), bool)
        theirs = self._second.traits[:, columns].T
        for ours in self._first.traits[:, columns].T:
            if ours.any():
                ours = np.where(ours == NO_TRAIT, -1, ours)[:, None]
                for column in theirs:
                    is_shared |= ours == column
        return is_shared.astype(F32)


def _genre_vectors(shelf: Shelf) -> Floats:
    """Return unit rows in which a rare genre counts for more. Shape (films, GENRES)."""
    return _unit_rows(shelf.genre_matrix() * _rarity(shelf.vocabulary.genre_shares))


def _theme_positions(shelf: Shelf) -> Ints:
    """Return the themes' positions in `Vocabulary.kinds`. Shape (films, THEMES)."""
    return shelf.vocabulary.kinds.searchsorted(shelf.traits[:, THEMES]).astype(np.int16)


def _theme_weights(shelf: Shelf) -> Floats:
    """Return unit rows that parallel the shelf's themes, in which a rare theme counts for more."""
    themes = shelf.traits[:, THEMES]
    return _unit_rows(_rarity(shelf.vocabulary.trait_shares[themes]) * _THEME_RANKS * (themes != NO_TRAIT))


def _rarity(shares: Floats) -> Floats:
    return np.log1p(1 / shares)


def _unit_rows(matrix: Floats) -> Floats:
    return divide(matrix, np.linalg.norm(matrix, axis=1, keepdims=True))
