"""From a taste to a top list: the films that someone hasn't seen, would watch next, and would love.

    score = log P(they watch it next and love it | they haven't seen it) + log P(they haven't seen it)

The first term, its appeal, is a weighted sum of the signals and their estimate. seen.py has the second.
"""

from collections.abc import Callable

import numpy as np

from recommender.arrays import F32, Floats, Ids, best_first, is_in, top
from recommender.shelf import Shelf
from recommender.taste.fact_overlap import FactOverlap
from recommender.taste.habits import Habits
from recommender.taste.person import Taste
from recommender.taste.seen import SeenModel
from recommender.taste.signals import SignalWeights, acclaim, signals
from recommender.vocabulary import WELL_KNOWN

POOL = 7000  # the best-known films that pass the filters
SHORTLIST = 400  # of those, the ones that get an estimate
SHORTLISTED_OF_A_KIND = 25  # however the others score, for each of their kinds

# Learned from MovieLens by benchmarks/weights.py.
WEIGHTS = SignalWeights(
    fame=0.72,
    acclaim=-0.04,
    decades=0.11,
    genres=0.34,
    themes=0.36,
    cinema=0.47,
    era=0.44,
    age=0.3,
    director=0.27,
    lead=0.27,
    series=0.6,
    audience=0.3,
    for_fame=0.11,
    for_acclaim=2.42,
)
PER_STAR = 2.56  # 1.5 times the learned weight, which gives better-rated films and costs no hits

# How much the chance of having seen a film counts against it.
SEEN_WEIGHT = 1.0
SEEN_WEIGHT_WHEN_ASKING = 0.5  # less, since an answer can clear a film that they might well have seen
MAX_SEEN_MULTIPLIER = 4  # in a larger group, it is the share who have seen a film that matters
_SURELY_SEEN = 0.99  # keeps the logarithm finite, so that a group can fall back on a film that someone has seen

# Chosen, for what MovieLens can't teach. docs/taste.md has the reasons.
NAMED_KIND = 3.0
AVERSION = 2.0
FRIENDS_LIFT = 50.0  # how much likelier a well-known film is if every friend liked it; more for a lesser one

ScoreBonus = Callable[[Shelf], Floats]
"""Gives what to add to each film's score for how well it fits what was asked for."""


class Scorer:
    """Scores films for a person or a group, by everything but their estimated stars."""

    def __init__(self, habits: Habits, seen_weight: float = SEEN_WEIGHT) -> None:
        self._habits = habits
        self._seen = SeenModel(habits)
        self._seen_weight = seen_weight

    def shortlist(
        self, allowed: Shelf, count: int, always: Ids = (), bonus: ScoreBonus | None = None
    ) -> tuple[Shelf, Floats]:
        """Choose the films worth estimating, with acclaim standing in for the estimate, and give their scores."""
        habits = self._habits
        is_kept = is_in(allowed.films, always)
        if len(allowed) > POOL:
            in_pool = is_kept | (habits.circle.ratings.columns(allowed.films) >= 0)
            in_pool[top(allowed.fame, POOL)] = True
            allowed = allowed.rows(in_pool)
            is_kept = is_kept[in_pool]

        scores = self._scores(allowed)
        if bonus:
            scores += bonus(allowed)
        rough = scores + PER_STAR * acclaim(allowed)
        is_kept[top(rough, count)] = True
        for is_of_kind in habits.kinds(allowed)[0]:
            of_kind = np.flatnonzero(is_of_kind)
            is_kept[of_kind[top(rough[of_kind], SHORTLISTED_OF_A_KIND)]] = True
        films = allowed.rows(is_kept)
        return films, scores[is_kept] - AVERSION * _aversion(habits, films)

    def _scores(self, films: Shelf) -> Floats:
        habits = self._habits
        their_signals = signals(habits, films)
        appeal = WEIGHTS.total(their_signals) + NAMED_KIND * habits.in_named_kinds(films) + _friends_lift(habits, films)
        log_unseen = np.log1p(-_SURELY_SEEN * self._seen.chances(films, their_signals))  # (people, films)
        return appeal + self._seen_weight * min(len(log_unseen), MAX_SEEN_MULTIPLIER) * log_unseen.mean(axis=0)


def ranked(
    taste: Taste, allowed: Shelf, bonus: ScoreBonus | None = None, seen_weight: float = SEEN_WEIGHT
) -> tuple[Shelf, Floats, Floats]:
    """Return the best of the allowed films with their scores and estimated stars, best first."""
    films, scores = Scorer(taste.habits, seen_weight).shortlist(allowed, SHORTLIST, taste.feedback.wanted, bonus)
    stars = taste.stars(films.films)
    scores += PER_STAR * stars
    order = best_first(scores)
    return films.rows(order), scores[order], stars[order]


def _aversion(habits: Habits, films: Shelf) -> Floats:
    """Say how far the films most like each one are those marked Not interested, from 0 to 1."""
    if not any(len(feedback.dismissed) for _, feedback in habits.people):
        return np.zeros(len(films), F32)
    liked, disliked = habits.likes.liked, habits.likes.disliked
    is_dismissed = ~is_in(disliked.films.films, habits.likes.rated)  # a low rating already counts, through the estimate
    against = disliked.weights[is_dismissed] @ FactOverlap(disliked.films.rows(is_dismissed), films).likeness() ** 2
    in_favour = liked.weights @ FactOverlap(liked.films, films).likeness() ** 2
    return against / (against + in_favour + 0.2)


def _friends_lift(habits: Habits, films: Shelf) -> Floats:
    """Score each film for the share of the circle who liked it, the more if it is little known."""
    circle = habits.circle
    is_theirs = is_in(circle.ratings.films, habits.likes.rated)  # in a group, nobody is their own friend
    positions = films.positions(circle.ratings.films)
    is_lifted = (positions >= 0) & ~is_theirs
    positions = positions[is_lifted]
    liked_by = circle.liked_shares[is_lifted]
    lifts = np.zeros(len(films), F32)
    # Cubed, since several friends agreeing says much more than one who rates everything.
    lifts[positions] = np.log1p(FRIENDS_LIFT * liked_by**3 * 3 ** (WELL_KNOWN - films.fame[positions]))
    return lifts
