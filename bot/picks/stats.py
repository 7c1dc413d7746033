"""A server's figures: its nights first, then the rest of the ratings that others may see."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bot.core.film import Film
from bot.nights.diary import PastNight, count_evenings
from bot.picks import watched
from bot.picks.snapshot import Member, Snapshot
from bot.picks.watched import DIVISIVE_ABOVE, MIN_RATINGS, Picker, ScreenTime, WatchedNight
from recommender import Ratings
from recommender.arrays import Floats, Ints, Mask, best_first, column_sums, divide, with_values

CHARTED_FILMS = 5
_LISTED = 3  # of the best and of the divisive
_TYPICAL_STARS = 3.5
_MIN_HARSHNESS = 0.1  # stars below the others


class RatedFilm(NamedTuple):
    film: Film
    stars: list[float]


@dataclass(frozen=True)
class NightStats:
    """The films watched together, by the scores given on the night."""

    nights: list[RatedFilm]  # latest first
    evenings: int
    time: ScreenTime
    best: list[RatedFilm]
    divisive: list[RatedFilm]
    pickers: list[Picker]
    best_picker: Picker | None
    prediction_errors: list[float]  # of the bot's predictions


@dataclass(frozen=True)
class ServerStats:
    """The nights' figures, then those of the films that no night showed. Critics are judged on both."""

    together: NightStats
    ratings: int
    best: list[RatedFilm]
    divisive: list[RatedFilm]
    most_rated: list[RatedFilm]
    toughest: tuple[Member, float] | None  # and how far below the others they rate the same films


def server_stats(snapshot: Snapshot, past: Sequence[PastNight]) -> ServerStats:
    ratings = snapshot.ratings
    had_a_night = np.isin(ratings.films, [night.film_id for night in past])
    eligible = (ratings.film_counts >= MIN_RATINGS) & ~had_a_night  # (films,)
    return ServerStats(
        together=_night_stats(snapshot, past),
        ratings=len(ratings),
        best=_rated(snapshot, _best_columns(ratings, eligible)),
        divisive=_rated(snapshot, _divisive_columns(ratings, eligible)),
        most_rated=_rated(snapshot, _most_rated_columns(ratings, eligible)),
        toughest=_toughest(snapshot),
    )


def _night_stats(snapshot: Snapshot, past: Sequence[PastNight]) -> NightStats:
    nights = watched.with_films(snapshot, past)
    ranked = watched.by_average(nights)
    better_half = ranked[: math.ceil(len(ranked) / 2)]  # or a young club's flop would be among its best
    pickers = watched.pickers(snapshot, nights)
    return NightStats(
        nights=_scored(nights),
        evenings=count_evenings(past),
        time=watched.screen_time(nights),
        best=_scored(better_half[:_LISTED]),
        divisive=_scored(watched.by_divisiveness(nights)[:_LISTED]),
        pickers=pickers,
        best_picker=watched.best_picker(pickers),
        prediction_errors=_prediction_errors(past),
    )


def _scored(nights: Sequence[WatchedNight]) -> list[RatedFilm]:
    return [RatedFilm(each.film, each.stars) for each in nights]


def _rated(snapshot: Snapshot, columns: Ints) -> list[RatedFilm]:
    """Return the films in these columns of the ratings, each with the stars that it was given."""
    rated = []
    for film_id in snapshot.ratings.films[columns].tolist():
        film = snapshot.catalog.get(film_id)
        if film:
            rated.append(RatedFilm(film, [stars for _, stars in snapshot.raters(film_id)]))
    return rated


def _best_columns(ratings: Ratings, eligible: Mask) -> Ints:
    """Find the best films."""
    counts = ratings.film_counts
    # Damped, so that three fives don't beat twenty ratings that are nearly all fives.
    quality = (ratings.film_means * counts + _TYPICAL_STARS) / (counts + 1)
    return best_first(np.where(eligible, quality, np.nan))[:_LISTED]


def _divisive_columns(ratings: Ratings, eligible: Mask) -> Ints:
    """Find the films whose ratings vary most."""
    squares = with_values(ratings.matrix, _offsets(ratings) ** 2)
    spread = column_sums(squares) / (ratings.film_counts + 1)
    return best_first(np.where(eligible & (spread > DIVISIVE_ABOVE), spread, np.nan))[:_LISTED]


def _most_rated_columns(ratings: Ratings, eligible: Mask) -> Ints:
    """Find the most rated films, and put them in order of their means."""
    means = ratings.film_means
    tie_break = means / 10  # always less than one more rating
    most_rated = best_first(np.where(eligible, ratings.film_counts + tie_break, np.nan))[:CHARTED_FILMS]
    return most_rated[best_first(means[most_rated])]


def _offsets(ratings: Ratings) -> Floats:
    """Return how far each rating is above its film's mean, in the order of the matrix's cells."""
    return ratings.matrix.data - ratings.film_means[ratings.matrix.indices]


def _toughest(snapshot: Snapshot) -> tuple[Member, float] | None:
    """Find who rates furthest below the others on the same films, and by how many stars on average."""
    ratings = snapshot.ratings
    matrix = ratings.matrix

    # For each rating. A film's mean includes the rating itself, which scaling by (others + 1) / others takes out.
    others = ratings.film_counts[matrix.indices] - 1
    is_compared = others + 1 >= MIN_RATINGS
    below_others = divide(-_offsets(ratings) * (others + 1), others) * is_compared

    # For each person.
    total_below = with_values(matrix, below_others).sum(axis=1)
    compared = with_values(matrix, is_compared).sum(axis=1)
    harshness = divide(total_below, compared)
    is_tough = (compared >= MIN_RATINGS) & (harshness >= _MIN_HARSHNESS)

    rows = best_first(np.where(is_tough, harshness, np.nan))
    if not len(rows):
        return None
    row = rows[0]
    return snapshot.members[ratings.people[row]], float(harshness[row])


def _prediction_errors(past: Sequence[PastNight]) -> list[float]:
    prediction_errors = []
    for night in past:
        prediction_errors += [abs(stars - predicted) for stars, predicted in night.scores.values() if predicted]
    return prediction_errors
