"""Samples a ratings file of any size into a fixed amount of memory.

It keeps every film's count and sum, and the ratings of as many of the most recently active people as fit.
Those are the people whose habits are most like today's members'.
"""

from typing import NamedTuple, Self

import numpy as np

from bot.core.clock import DAY
from bot.core.errors import UserError
from recommender import Ratings
from recommender.arrays import F32, Floats, IdIndex, Ints, best_first, chunks, column_sums, row_counts, with_values

MOST_RATINGS = 7_000_000  # what can be fitted within 800 MB
MOST_PEOPLE = 45_000
HALF_LIFE = 4 * 365  # days; someone last active this long before the latest counts half in a film's recent count
_SLACK = 1.25  # how far past the limit it fills before it is sifted again


class _Activity(NamedTuple):
    """One entry a person."""

    ids: Ints
    counts: Ints
    last_days: Floats

    @classmethod
    def summed(cls, ids: Ints, counts: Ints, days: Floats) -> Self:
        """Make one entry of all those for each person."""
        distinct, rows = np.unique(ids, return_inverse=True)
        last_days = np.zeros(len(distinct))
        np.maximum.at(last_days, rows, days)
        return cls(distinct, np.bincount(rows, counts).astype(np.int64), last_days)


class RatingsSampler:
    def __init__(self, film_ids: Ints) -> None:
        self.film_ids = film_ids
        self.counts: Ints = np.zeros(len(film_ids), np.int64)  # in the order of `film_ids`, as are the sums
        self.sums = np.zeros(len(film_ids))
        self.dropped_any = False
        self._positions = IdIndex(film_ids)
        self._activity: list[_Activity] = []
        # One array, made once: it takes memory only as it fills, and gives all of it back.
        self._rows = np.empty(int(_SLACK * MOST_RATINGS), [("person", np.int32), ("film", np.int32), ("stars", F32)])
        self._filled = 0

    def add(self, people: Floats, films: Floats, stars: Floats, times: Floats) -> None:
        positions = self._positions(films.astype(np.int64))
        self.counts += np.bincount(positions, minlength=len(self.counts))
        self.sums += np.bincount(positions, stars, len(self.counts))
        for part in chunks(len(people), len(self._rows) - MOST_RATINGS):
            count = part.stop - part.start
            if self._filled + count > len(self._rows):
                self._drop_least_active()
            added = self._rows[self._filled : self._filled + count]
            added["person"] = people[part]
            added["film"] = films[part]
            added["stars"] = stars[part]
            self._filled += count
            days = np.nan_to_num(times[part]) / DAY
            self._activity.append(_Activity.summed(added["person"], np.ones(count, int), days))

    def finish(self) -> tuple[Ratings, Floats]:
        """Return the kept ratings, and for each of their films a count that favours the recently active."""
        self._drop_least_active()
        (kept,) = self._activity
        rows = self._rows[: self._filled]
        ratings = Ratings.from_columns(rows["person"], rows["film"], rows["stars"])
        del rows, self._rows

        idle_days = kept.last_days.max() - kept.last_days[IdIndex(kept.ids)(ratings.people)]
        weights = np.repeat((0.5 ** (idle_days / HALF_LIFE)).astype(F32), row_counts(ratings.matrix))
        return ratings, column_sums(with_values(ratings.matrix, weights))

    def _drop_least_active(self) -> None:
        """Drop the least recently active people until the rest fit."""
        everyone = _Activity.summed(*map(np.concatenate, zip(*self._activity, strict=True)))
        order = best_first(everyone.last_days)
        fitting = np.count_nonzero(np.cumsum(everyone.counts[order]) <= MOST_RATINGS)
        if not fitting:
            raise UserError(f"One user has over {MOST_RATINGS:,} ratings, which is the limit. Is it the right file?")
        chosen = order[: min(fitting, MOST_PEOPLE)]
        kept = _Activity(everyone.ids[chosen], everyone.counts[chosen], everyone.last_days[chosen])
        self._activity = [kept]
        if len(chosen) == len(order):
            return
        self.dropped_any = True
        filled = 0
        for part in chunks(self._filled, 1 << 18):
            rows = self._rows[part][np.isin(self._rows["person"][part], kept.ids)]
            self._rows[filled : filled + len(rows)] = rows
            filled += len(rows)
        self._filled = filled
