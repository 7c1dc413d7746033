"""The chance that someone has already seen a film, though they haven't said so.

    log-odds = the film's weighted signals + the person's level + log(share of their films that is unrecorded)

A person's level is how much they have seen in general. It starts at a film fan's, and moves with their answers.
"""

import math

import numpy as np

from recommender.arrays import F32, Floats, Ids, Mask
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
_OFFSETS = np.linspace(-6, 6, 49, dtype=F32)  # those from someone's expected level that are weighed


class SeenModel:
    """Estimates what a person, or each member of a group, has already seen."""

    def __init__(self, habits: Habits) -> None:
        self._people = habits.people
        answers = [_answers(history, feedback) for history, feedback in habits.people]
        levels = [_expected_level(history, feedback) for history, feedback in habits.people]
        if any(answers):
            asked = habits.circle.shelf.only(list(set().union(*answers)))
            log_odds = WEIGHTS.total(signals(habits, asked))
            for person, theirs in enumerate(answers):
                if theirs:
                    expected_log_odds = levels[person] + log_odds[asked.positions(list(theirs))]
                    levels[person] += _level_offset(expected_log_odds, np.array(list(theirs.values())))
        self._levels = np.array(levels, F32)

    def chances(self, films: Shelf, their_signals: Floats) -> Floats:
        """Estimate the chance that each person has seen each film: 0 or 1 if they said. Shape (people, films)."""
        odds_against = np.outer(np.exp(-self._levels), np.exp(-WEIGHTS.total(their_signals)))
        chances = 1 / (1 + odds_against)

        def settle(row: Floats, film_ids: Ids, chance: int) -> None:
            if len(film_ids):
                positions = films.positions(film_ids)
                row[positions[positions >= 0]] = chance

        for row, (history, feedback) in zip(chances, self._people, strict=True):
            settle(row, feedback.unseen, 0)
            settle(row, feedback.seen, 1)
            settle(row, history.films, 1)
        return chances


def _answers(history: History, feedback: ImplicitFeedback) -> dict[int, bool]:
    """Say, for each film that someone was asked about, whether they had seen it."""
    return dict.fromkeys(feedback.unseen, False) | dict.fromkeys([*history.prompted, *feedback.ticked], True)


def _expected_level(history: History, feedback: ImplicitFeedback) -> float:
    """Give a person's level before their answers. It falls as they record more of their own accord."""
    volunteered = len(history) + len(feedback.seen) - len(history.prompted) - len(feedback.ticked)
    unrecorded = max(1 - volunteered / WHOLE_HISTORY, LEAST_UNRECORDED)
    return USUAL_LEVEL + math.log(min(unrecorded, 1))


def _level_offset(expected_log_odds: Floats, had_seen: Mask) -> float:
    """Find the posterior mean of how far a level is from the expected one. Both arrays are (asked,)."""
    log_odds = expected_log_odds + _OFFSETS[:, None]  # (offsets, asked)
    log_likelihood = -np.logaddexp(0, np.where(had_seen, -log_odds, log_odds)).sum(axis=1)
    log_posterior = log_likelihood - (_OFFSETS / LEVEL_SPREAD) ** 2 / 2
    return float(np.average(_OFFSETS, weights=np.exp(log_posterior - log_posterior.max())))
