"""The features of a person and a film, which both the ranking and the chance of having seen it weigh."""

from typing import NamedTuple

import numpy as np

from recommender.arrays import F32, Floats, is_in
from recommender.shelf import Shelf
from recommender.taste.habits import Habits
from recommender.vocabulary import USUAL_ACCLAIM, WELL_KNOWN

UNKNOWN_ACCLAIM = 3.3
USUAL_YEAR = 2000


class SignalWeights(NamedTuple):
    """A weight for each row of `signals`."""

    fame: float  # steps above `WELL_KNOWN`
    acclaim: float  # stars above `USUAL_ACCLAIM`
    decades: float  # since `USUAL_YEAR`
    genres: float  # this and the next eight are lifts, as in `Habits`
    themes: float
    cinema: float
    era: float
    age: float
    director: float
    lead: float
    series: float
    audience: float
    for_fame: float  # how far they lean to famous films, times how famous it is
    for_acclaim: float  # likewise

    def total(self, signals: Floats) -> Floats:
        """Weigh and add up `signals`, (weights, films). Shape (films,)."""
        return np.array(self, F32) @ signals


def signals(habits: Habits, films: Shelf) -> Floats:
    """Compute each film's features. Shape (weights, films), in the order of `SignalWeights`."""
    traits = habits.trait_lifts(films)
    fame = films.fame - WELL_KNOWN
    acclaimed = acclaim(films) - USUAL_ACCLAIM
    is_unrated = ~is_in(films.films, habits.likes.rated)  # or a film would lift its own director, leads and series
    rows = [
        fame,
        acclaimed,
        (films.years - USUAL_YEAR) * (films.years > 0) / F32(10),
        habits.genre_lift(films),
        traits.themes,
        traits.cinema,
        habits.era_lift(films),
        habits.age_lift(films),
        traits.director * is_unrated,
        traits.lead * is_unrated,
        traits.series * is_unrated,
        habits.audience_lift(films),
        habits.fame_leaning * fame,
        habits.acclaim_leaning * acclaimed,
    ]
    return np.array(rows, F32)


def acclaim(films: Shelf) -> Floats:
    """Return each film's acclaim, taking a film of which nothing is known to be middling."""
    return np.where(films.acclaim > 0, films.acclaim, F32(UNKNOWN_ACCLAIM))
