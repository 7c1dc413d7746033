"""The chance that someone has already seen a film, though they haven't said so.

    log-odds = the film's weighted signals + the person's level + log(share of their films that is unrecorded)

A person's level is how much they have seen in general. It starts at a film fan's, and moves with their answers.
"""

import math

import numpy as np

from recommender.arrays import F32, Floats, Ids
from recommender.ratings import History
from recommender.shelf import Shelf
from recommender.taste.habits import Habits
from recommender.taste.likes import ImplicitFeedback
from recommender.taste.signals import SignalWeights, signals

# Learned from MovieLens by benchmarks/weights.py.
WEIGHTS = SignalWeights(
    fame=0.96,
    acclaim=0.43,
    decades=0.01,
    genres=0.61,
    themes=0.39,
    cinema=0.99,
    era=1.07,
    age=0.31,
    director=0.33,
    lead=0.23,
    series=0.65,
    audience=0.95,
    for_fame=0.2,
    for_acclaim=4.7,
)
USUAL_LEVEL = -1.55
LEVEL_SPREAD = 1.33  # the standard deviation between people

WHOLE_HISTORY = 200  # films; with this many on record, nearly all that they have seen is taken to be
LEAST_UNRECORDED = 0.01
_LEVELS = np.linspace(-6, 6, 49, dtype=F32)  # the offsets from someone's expected level that are weighed


class SeenModel:
    """Estimates what a person, or each member of a group, has already seen."""

    def __init__(self, habits: Habits) -> None:
        self._habits = habits
        self._levels = np.array([self._level(history, feedback) for history, feedback in habits.people], F32)

    def chances(self, films: Shelf, their_signals: Floats) -> Floats:
        """Estimate the chance that each person has seen each film: 0 or 1 if they said. Shape (people, films)."""
        odds_against = np.outer(np.exp(-self._levels), np.exp(-WEIGHTS.total(their_signals)))
        chances = 1 / (1 + odds_against)

        def settle(row: Floats, film_ids: Ids, chance: int) -> None:
            if len(film_ids):
                positions = films.positions(film_ids)
                row[positions[positions >= 0]] = chance

        for row, (history, feedback) in zip(chances, self._habits.people, strict=True):
            settle(row, feedback.unseen, 0)
            settle(row, feedback.seen, 1)
            settle(row, history.films, 1)
        return chances

    def _level(self, history: History, feedback: ImplicitFeedback) -> float:
        """Find the posterior mean of a person's level, given the films that they were asked about."""
        volunteered = len(history) + len(feedback.seen) - len(history.prompted) - len(feedback.ticked)
        unrecorded = max(1 - volunteered / WHOLE_HISTORY, LEAST_UNRECORDED)
        expected = USUAL_LEVEL + math.log(min(unrecorded, 1))
        yes = {*history.prompted, *feedback.ticked}
        asked = sorted(yes.union(feedback.unseen))
        if not asked:
            return expected

        films = self._habits.circle.shelf.only(asked)
        log_odds = WEIGHTS.total(signals(self._habits, films)) + expected + _LEVELS[:, None]  # (levels, asked)
        signs = np.array([1 if film in yes else -1 for film in asked])
        log_posterior = -np.logaddexp(0, -signs * log_odds).sum(axis=1) - (_LEVELS / LEVEL_SPREAD) ** 2 / 2
        return float(expected + np.average(_LEVELS, weights=np.exp(log_posterior - log_posterior.max())))
