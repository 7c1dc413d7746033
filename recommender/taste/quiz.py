"""Which film to ask about next: one that they have probably seen, and that is unlike those already asked about."""

from collections.abc import Sequence

import numpy as np

from recommender.arrays import Ids, Ints, Mask
from recommender.shelf import FilmPredicate, Shelf
from recommender.taste import fact_overlap
from recommender.taste.person import Taste
from recommender.vocabulary import CINEMA, NO_TRAIT

POOL_SIZE = 600
MISSES_TO_GIVE_UP = 2  # on a niche, unless they have seen more of it than they missed
GENERAL_QUESTION_EVERY = 3  # every so many questions, one is from outside the kinds that they named
LATEST_ASKED = 30  # how many earlier questions the next one keeps its distance from
# What counts towards a film's turn, in steps of fame.
PER_STAR_OF_ACCLAIM = 0.8
LIKE_AN_EARLIER_ONE = -2.0
OF_A_USED_YEAR = -0.8
LIKE_A_MISS = -2.0
PER_DECADE_BACK = -0.6  # before `LIVING_MEMORY`
LIVING_MEMORY = 1995


def next_question(taste: Taste, offered: Shelf, seen: Ids, unseen: Ids) -> int | None:
    """Choose the offered film to ask about next. None when all have been asked."""
    shelf = taste.circle.shelf
    hits = shelf.only(seen)
    misses = shelf.only(unseen)
    unasked = offered.rows(~np.isin(offered.films, np.append(hits.films, misses.films)))
    if not len(unasked):
        return None
    films = unasked.rows(_askable(taste.feedback.kinds, unasked, hits, misses))
    films = films.rows(np.argsort(-films.fame, kind="stable")[:POOL_SIZE])

    habits = taste.habits
    scores = films.fame + PER_STAR_OF_ACCLAIM * films.acclaim
    scores += PER_DECADE_BACK * (LIVING_MEMORY - films.years).clip(min=0) / 10
    scores += habits.era_lift(films) + habits.trait_lifts(films).cinema + habits.audience_lift(films) / 2
    for earlier, weight in ((hits, LIKE_AN_EARLIER_ONE), (misses, LIKE_AN_EARLIER_ONE + LIKE_A_MISS)):
        shared = fact_overlap.FactOverlap(earlier.rows(slice(-LATEST_ASKED, None)), films)
        closest = (shared.likeness() + shared.series + shared.director / 2).max(axis=0, initial=0)
        scores += weight * closest + OF_A_USED_YEAR * shared.era.max(axis=0, initial=0)
    return int(films.films[np.argmax(scores)])


def _askable(kinds: Sequence[FilmPredicate], unasked: Shelf, hits: Shelf, misses: Shelf) -> Mask:
    """Mask the films to choose from: the named kind that has had the fewest questions, or else all films.

    A niche (an old era, a rare genre, or films not in English) is left out once they have missed too much of it.
    """
    open_kinds = [
        kind for kind in kinds if kind(unasked).any() and not _is_given_up(kind(hits).sum(), kind(misses).sum())
    ]
    asked = hits + misses
    if open_kinds and len(asked) % GENERAL_QUESTION_EVERY != GENERAL_QUESTION_EVERY - 1:
        return min(open_kinds, key=lambda kind: int(kind(asked).sum()))(unasked)

    is_open = np.ones(len(unasked), bool)
    for kind in kinds:
        if kind not in open_kinds:
            is_open &= ~kind(unasked)
    for niches_of in (_old_eras, _cinemas, _rarest_genres):
        for niche, missed in zip(*np.unique(niches_of(misses), return_counts=True), strict=True):
            if niche and _is_given_up((niches_of(hits) == niche).sum(), missed):
                is_open &= niches_of(unasked) != niche
    return is_open if is_open.any() else ~is_open


def _is_given_up(hits: np.integer, misses: np.integer) -> bool:
    return bool(misses >= MISSES_TO_GIVE_UP and misses > hits)


def _old_eras(shelf: Shelf) -> Ints:
    """Number the 1990s, the 1980s, and all before them as one. This century is no niche, so it is 0."""
    return (shelf.years // 10).clip(min=197) * (shelf.years < 2000)


def _cinemas(shelf: Shelf) -> Ints:
    """Treat all films that aren't in English as one niche."""
    return (shelf.traits[:, CINEMA.start] != NO_TRAIT).astype(int)


def _rarest_genres(shelf: Shelf) -> Ints:
    """Number each film's most telling genre from 1, or give 0 if it has none."""
    return ((shelf.genre_matrix() / shelf.vocabulary.genre_shares).argmax(axis=1) + 1) * (shelf.genres > 0)
