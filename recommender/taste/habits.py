"""Viewing habits: the genres, themes, people and eras that someone watches and likes more than most do."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from recommender.arrays import F32, Floats, Ints, Mask, run_numbers
from recommender.shelf import Shelf
from recommender.taste.circle import Circle
from recommender.taste.fact_overlap import ERA_YEARS
from recommender.taste.likes import Likes, People
from recommender.vocabulary import (
    CINEMA,
    DIRECTORS,
    LEADS,
    NO_TRAIT,
    SERIES,
    THEMES,
    TRAIT_COLUMNS,
    USUAL_ACCLAIM,
    WELL_KNOWN,
    year_positions,
)

PRIOR_FILMS = 4.0  # everyone's habits count as this many of their own films
KINDS_FADE = 30  # with this many ratings, the kinds that they named count half

# A genre, theme or cinema is one of their kinds if it takes this share of their pull, and has this lift.
LEAST_KIND_SHARE = 0.15
LEAST_KIND_LIFT = 1.2
LEAST_KIND_PULL = 1.5  # more than any one film has

_IS_A_THEME = (np.arange(TRAIT_COLUMNS) < THEMES.stop).astype(F32)
_ERA_WINDOW = np.exp(-abs(np.arange(-30, 31)) / (ERA_YEARS / 2))


class TraitLifts(NamedTuple):
    """One value a film. That of its directors, its leads or its series is the best among them, and never below 0."""

    themes: Floats
    cinema: Floats
    director: Floats
    lead: Floats
    series: Floats


class Habits:
    """The lifts that a person's liked films give to genres, traits, years and age groups.

    A lift is the log of how much more of their watching goes to something than of everyone's. A pull is the summed
    weight of their liked films that have it. A group has habits too, as one person with a mixed taste.
    """

    def __init__(self, circle: Circle, people: People) -> None:
        self.circle = circle
        self.people = people
        self.likes = Likes(circle.shelf, people)
        self._compute_lifts(self.likes.films, self.likes.weights)
        self.fame_leaning, self.acclaim_leaning = self._leanings()

    def _leanings(self) -> tuple[float, float]:
        """Say how much more famous, and more acclaimed, than usual the films that they chose to watch are."""
        histories = [history.unprompted() for history, _ in self.people]
        owners = run_numbers(histories)
        chosen = self.circle.shelf.only(np.concatenate([history.films for history in histories]))
        is_known = chosen.acclaim > 0
        damped_counts = np.bincount(owners, is_known) + 2 * PRIOR_FILMS
        shares = is_known / damped_counts[owners] / len(histories)  # each person counts the same
        return float((chosen.fame - WELL_KNOWN) @ shares), float((chosen.acclaim - USUAL_ACCLAIM) @ shares)

    def _compute_lifts(self, known: Shelf, weights: Floats) -> None:
        """Add up the pull of each genre, trait and year."""
        pulls = weights.clip(min=0)
        vocabulary = known.vocabulary
        genre_pulls = pulls @ known.genre_matrix()
        self._genre_lifts = _lifts(genre_pulls, pulls @ (known.genres > 0), vocabulary.genre_shares)

        self._described = float(pulls @ known.is_described())
        trait_pulls = np.zeros(len(vocabulary.hashes), F32)
        np.add.at(trait_pulls, known.traits.ravel(), pulls.repeat(TRAIT_COLUMNS))
        # A name that they haven't met has no lift. A theme that they haven't met has one below 0.
        lifted = np.append(vocabulary.kinds, known.traits)
        self._lifts_by_trait = np.zeros(len(vocabulary.hashes), F32)
        self._lifts_by_trait[lifted] = _lifts(trait_pulls[lifted], self._described, vocabulary.trait_shares[lifted])
        self._lifts_by_trait[NO_TRAIT] = 0
        not_in_english = float(pulls @ (known.traits[:, CINEMA.start] != NO_TRAIT))
        self._english_lift = F32(np.log1p(-not_in_english / (self._described + PRIOR_FILMS)))

        total = float(pulls.sum()) + 1  # so that a few liked films are not the whole of a taste
        dilution = F32(len(self.people) ** 0.5)  # in a group, one person's kind stands out less
        self._distinctive_genres = _distinctive(
            np.arange(len(genre_pulls)), genre_pulls, total, dilution * self._genre_lifts
        )
        kinds = vocabulary.kinds
        self._distinctive_traits = _distinctive(
            kinds, trait_pulls[kinds], total, dilution * self._lifts_by_trait[kinds]
        )

        by_year = np.bincount(year_positions(known.years), pulls * (known.years > 0), len(vocabulary.year_shares))
        self._year_lifts = _lifts(
            _smoothed(by_year.astype(F32)), by_year.sum(), _smoothed(vocabulary.year_shares) + 1e-3
        )

        by_age = np.bincount(known.least_ages, pulls, len(vocabulary.age_shares)).astype(F32)
        self._age_lifts = _lifts(by_age, float(by_age[1:].sum()), vocabulary.age_shares)

    # Each of the rest has one value for each film of the shelf.

    def genre_lift(self, shelf: Shelf) -> Floats:
        return shelf.derived(_normalised_genres) @ self._genre_lifts

    def trait_lifts(self, shelf: Shelf) -> TraitLifts:
        lifts = self._lifts_by_trait.take(shelf.traits)  # (films, TRAIT_COLUMNS)

        def best(columns: slice) -> Floats:
            return reduce(np.maximum, lifts[:, columns].T, np.zeros(len(lifts), F32))  # quicker than along the rows

        in_english = shelf.traits[:, CINEMA.start] == NO_TRAIT
        return TraitLifts(
            themes=lifts @ _IS_A_THEME * shelf.derived(_theme_normaliser),
            cinema=np.where(in_english, self._english_lift, lifts[:, CINEMA.start]),
            director=best(DIRECTORS),
            lead=best(LEADS),
            series=best(SERIES),
        )

    def era_lift(self, shelf: Shelf) -> Floats:
        return self._year_lifts.take(shelf.derived(_year_positions)) * (shelf.years > 0)

    def age_lift(self, shelf: Shelf) -> Floats:
        return self._age_lifts.take(shelf.least_ages) * (shelf.least_ages > 0)

    def audience_lift(self, shelf: Shelf) -> Floats:
        """Return the lift from what people with the same films in the reference ratings also watched."""
        lifts = self.circle.placer.audience_lifts([history for history, _ in self.people])
        return np.mean(lifts, axis=0).take(shelf.derived(self.circle.prior.audience_positions))

    def in_named_kinds(self, shelf: Shelf) -> Floats:
        """Say, from 0 to 1, whether a film is of a kind that they named. It fades as their ratings take over."""
        fits = np.zeros(len(shelf), F32)
        for history, feedback in self.people:
            if feedback.kinds:
                is_theirs = np.logical_or.reduce([predicate(shelf) for predicate in feedback.kinds])
                fits += is_theirs * F32(KINDS_FADE / (KINDS_FADE + len(history)))
        return fits / len(self.people)

    def kinds(self, shelf: Shelf) -> tuple[Mask, Floats]:
        """Return which films are of each of their kinds, (kinds, films), and its share of their taste, (kinds,).

        Their kinds are those that they named, and the genres, themes and cinemas that mark their taste out.
        """
        masks = [(shelf.genres >> genre) & 1 > 0 for genre in self._distinctive_genres]
        masks += [shelf.has_trait(trait) for trait in self._distinctive_traits]
        shares = [*self._distinctive_genres.values(), *self._distinctive_traits.values()]
        for history, feedback in self.people:
            for predicate in feedback.kinds:
                masks.append(predicate(shelf))
                shares.append(KINDS_FADE / (KINDS_FADE + len(history)) / len(feedback.kinds) / len(self.people))
        return np.array(masks, bool).reshape(len(masks), len(shelf)), np.array(shares, F32)


def _distinctive(ids: Ints, pulls: Floats, total: float, lifts: Floats) -> dict[int, float]:
    """Find the ids that take a large share of a taste, and far more than of most people's, with their shares."""
    shares = pulls / total
    is_distinctive = (pulls >= LEAST_KIND_PULL) & (shares >= LEAST_KIND_SHARE) & (lifts >= LEAST_KIND_LIFT)
    return dict(zip(ids[is_distinctive].tolist(), shares[is_distinctive].tolist(), strict=True))


def _normalised_genres(shelf: Shelf) -> Floats:
    """Return each film's genres, each counting for less the more that it has. Shape (films, GENRES)."""
    genres = shelf.genre_matrix()
    return genres / np.sqrt(genres.sum(axis=1, keepdims=True).clip(min=1))


def _theme_normaliser(shelf: Shelf) -> Floats:
    return 1 / np.sqrt(np.count_nonzero(shelf.traits[:, THEMES], axis=1).clip(min=1), dtype=F32)


def _year_positions(shelf: Shelf) -> Ints:
    return year_positions(shelf.years)


def _lifts(counts: Floats, total: float, shares: Floats) -> Floats:
    """Compute smoothed log ratios of their counts to everyone's shares, so that one rare film lifts little."""
    slack = F32(PRIOR_FILMS) * shares + F32(0.5)
    return np.log((counts + slack) / (F32(total) * shares + slack)).astype(F32)


def _smoothed(by_year: Floats) -> Floats:
    return np.convolve(by_year, _ERA_WINDOW, "same")
