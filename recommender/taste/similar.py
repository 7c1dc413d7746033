"""How alike films are: by their facts, and by who rated them and how."""

import numpy as np

from recommender.arrays import F32, Floats, Ints, column_sums, divide, gather, is_in, ones, with_values
from recommender.shelf import Shelf
from recommender.svd import Svd
from recommender.taste import fact_overlap
from recommender.vocabulary import CINEMA, NO_TRAIT, THEMES, genre_bits

# These were judged by reading lists, since no data says what a film lover would name.
GENRES = 0.28
THEMES_SHARED = 0.58
KEYWORDS_SHARED = 0.9
DEFINING_THEME = 0.2  # the other has the film's first theme, and that is a rare one
CINEMA_SHARED = 0.15
DIRECTOR = 0.15
LEAD = 0.06
SERIES = 0.2
ERA = 0.08
RATINGS_ALIKE = 0.4
OTHER_CINEMA = -0.16
OTHER_FORM = -0.2  # one is animated or a documentary, and the other isn't
OTHER_TONE = -0.05  # for each of comedy and horror that only one is
OTHER_AGE = -0.15  # one is for children and the other for adults
PER_STEP_OF_FAME = 0.025
PER_STAR_OF_ACCLAIM = 0.12
PER_MISSING_THEME = -0.08  # of two in common, unless they share a person, a series or a cinema
LEAST_SIMILARITY = 0.42  # below this, a film isn't worth naming
RARE_THEME = 0.01  # a theme of this share of films, or fewer, can define a film by itself
GOOD_STARS = 3.7  # stars
RATINGS_FOR_HALF_TRUST = 30  # with this many ratings, a film's ratings count for half

_FACTUAL = ("biopic", "true story")  # these come together, and say nothing of the subject
_FORMS = genre_bits(["Animation", "Documentary"])
_TONES = genre_bits(["Comedy", "Horror"])


class RatingSimilarity:
    """Cosines between films' columns in the reference ratings: of who rated them, and of their z-scores."""

    def __init__(self, svd: Svd) -> None:
        self._ratings = svd.ratings
        self._matrices = ones(svd.ratings.matrix), with_values(svd.ratings.matrix, svd.z)
        self._norms = [np.sqrt(column_sums(with_values(matrix, matrix.data**2))) for matrix in self._matrices]

    def agreement(self, film: int, others: Ints) -> Floats:
        """Average the two cosines beyond chance, trusting them as far as both films have ratings. Shape (others,)."""
        column = self._ratings.columns.one(film)
        if column < 0:
            return np.zeros(len(others))
        cells = np.flatnonzero(self._ratings.matrix.indices == column)
        raters = self._ratings.matrix.indptr.searchsorted(cells, "right") - 1
        total = np.zeros(len(self._ratings.films))
        for matrix, norms in zip(self._matrices, self._norms, strict=True):
            total += divide(matrix[raters].T @ matrix.data[cells], norms * norms[column])
        # Two films that most people have seen share their raters by chance.
        total -= self._norms[0] * self._norms[0][column] / len(self._ratings.people)
        trust = self._ratings.film_counts / (self._ratings.film_counts + RATINGS_FOR_HALF_TRUST)
        return gather(total / 2 * np.sqrt(trust * trust[column]), self._ratings.columns(others), 0)


def similarity(
    film: Shelf,
    others: Shelf,
    rating_similarity: RatingSimilarity | None,
    keywords: Floats | float = 0,
    least: float = LEAST_SIMILARITY,
) -> Floats:
    """Score how like a film each of the others is, from about 0 to 1. It is NaN where they aren't alike at all.

    `film` is a shelf of one. `keywords` says from 0 to 1 how far each of the others shares its keywords.
    """
    shared = fact_overlap.FactOverlap(film, others)
    cinema, director, lead, series = shared.cinema[0], shared.director[0], shared.lead[0], shared.series[0]
    kind = (
        GENRES * shared.genres[0]
        + THEMES_SHARED * shared.themes[0]
        + DEFINING_THEME * _has_defining_theme(film, others)
    )
    if not film.traits[:, THEMES].any():
        kind = 1.75 * kind  # its genres are all that there is to go by
    alike = kind + CINEMA_SHARED * cinema + DIRECTOR * director + LEAD * lead + SERIES * series
    alike += KEYWORDS_SHARED * keywords
    if rating_similarity:
        alike += RATINGS_ALIKE * rating_similarity.agreement(int(film.films[0]), others.films)

    if film.traits.any():
        alike += OTHER_CINEMA * (others.traits[:, CINEMA.start] != film.traits[0, CINEMA.start])
    shares_a_name = director + lead + series + cinema > 0
    alike += PER_MISSING_THEME * _missing_themes(film, others) * ~shares_a_name
    alike += OTHER_FORM * ((others.genres ^ film.genres) & _FORMS > 0)
    alike += OTHER_TONE * np.bitwise_count((others.genres ^ film.genres) & _TONES)
    ages_known = (others.least_ages > 0) & (film.least_ages > 0)
    alike += OTHER_AGE * (ages_known & (abs(others.least_ages - film.least_ages) > 6))

    acclaim = np.where(others.acclaim > 0, others.acclaim - GOOD_STARS, -0.4)
    tie_break = ERA * shared.era[0] + PER_STEP_OF_FAME * (others.fame.clip(max=7) - 7) + PER_STAR_OF_ACCLAIM * acclaim
    return np.where(alike >= least, alike + tie_break, np.nan)


def _has_defining_theme(film: Shelf, others: Shelf) -> Floats:
    """Say from 0 to 1 how far each of the others is defined by what defines the film: a time loop, say."""
    theme = film.traits[0, THEMES.start]
    if theme == NO_TRAIT:
        return np.zeros(len(others), F32)
    rarity = min(RARE_THEME / film.vocabulary.trait_shares[theme], 1)
    by_rank = 1 / (1 + 0.35 * np.arange(THEMES.stop, dtype=F32))
    return rarity * ((others.traits[:, THEMES] == theme) @ by_rank)


def _missing_themes(film: Shelf, others: Shelf) -> Floats:
    """Count how far each of the others falls short of sharing two of the film's themes, or all if it has fewer."""
    themes = film.traits[0, THEMES]
    themes = themes[themes != NO_TRAIT]
    theirs = others.traits[:, THEMES]
    factual = np.array([film.vocabulary.id_of(THEMES, name) for name in _FACTUAL])
    is_shared = is_in(theirs, themes)
    is_factual = is_in(theirs, factual)
    shared = (is_shared & ~is_factual).sum(axis=1) + (is_shared & is_factual).any(axis=1)
    return (min(len(themes), 2) - shared).clip(min=0)
