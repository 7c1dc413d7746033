"""A server's catalog: the shared films, its own, and its admins' corrections."""

import copy
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from itertools import compress
from types import MappingProxyType
from typing import Any

import numpy as np

from bot.catalog.film_set import FilmSet
from bot.catalog.keyword_search import KeywordSearch
from bot.catalog.resolver import Resolver
from bot.catalog.series import Sequels
from bot.core.edition import EditionInfo
from bot.core.film import Film
from bot.storage.reference import Models
from recommender import History, Shelf
from recommender.arrays import IdIndex, Ids, Mask, is_in
from recommender.shelf import FilmPredicate, StackedShelf
from recommender.taste import Circle, Prior, Taste, WithoutReference, ranking
from recommender.taste.fact_overlap import FactOverlap
from recommender.taste.similar import RatingSimilarity

NO_FILMS = FilmSet.of([])
BEST_KNOWN_COUNT = 7000
ENOUGH_TO_OFFER = 300  # films to choose from


class SharedCatalog:
    """What all servers have in common. `models` is None with no edition, and while they are being rebuilt."""

    def __init__(self, films: FilmSet, edition: EditionInfo | None = None, models: Models | None = None) -> None:
        self.films = films
        self.search = KeywordSearch(films.keywords)
        self.sequels = Sequels(films)
        self.edition = edition
        self.models = models
        self.unconfirmed = IdIndex(films.unconfirmed_ids)
        by_fame = np.argsort(-films.shelf.fame, kind="stable")
        confirmed = by_fame[self.unconfirmed(films.shelf.films[by_fame]) < 0]
        self.best_known = np.sort(confirmed[:BEST_KNOWN_COUNT])  # positions on the shelf
        self.is_best_known = is_in(np.arange(len(films) + 1), self.best_known)  # the spare last is for any other film
        self.prior: Prior = WithoutReference()
        self.rating_similarity: RatingSimilarity | None = None
        if models:
            self.prior = models.taste.with_facts(films.shelf)
            self.rating_similarity = RatingSimilarity(models.svd)

    def derive_columns(self) -> None:
        """Pick once for nobody, so that what picks derive from the shelf is worked out now and not during a command."""
        shelf = self.films.shelf
        if len(shelf):
            (nobody,) = Taste.of(Circle(self.prior, shelf, {}), [History.of({})])
            films, _, _ = ranking.ranked(nobody, shelf.rows(slice(1)))
            FactOverlap(films, films).likeness()

    def without_models(self) -> "SharedCatalog":
        """Return the same films, as if no MovieLens ratings were loaded."""
        alone = copy.copy(self)
        alone.edition = None
        alone.models = None
        alone.rating_similarity = None
        alone.prior = WithoutReference()
        return alone


class _WithheldFrom:
    """The ids of the private films that one member may not see."""

    def __init__(self, holders: Mapping[int, Collection[int]], user_id: int | None) -> None:
        self._holders = holders
        self._user_id = user_id

    def __contains__(self, film_id: Any) -> bool:
        return film_id in self._holders and self._user_id not in self._holders[film_id]


class Catalog(Resolver):
    """The shared films and one server's own. It never changes; a change makes a new one.

    `corrected` holds the shared films that the server's admins have corrected, as they have them.
    `private` holds the own films that only hidden members have, each with their Discord ids. No search finds those,
    except in the catalog as it is `seen_by` one of them.
    """

    def __init__(
        self,
        shared: SharedCatalog,
        own: FilmSet = NO_FILMS,
        corrected: FilmSet = NO_FILMS,
        revision: int = 0,
        private: Mapping[int, Collection[int]] = MappingProxyType({}),
    ) -> None:
        super().__init__(own, corrected, shared.films)
        self.shared = shared
        self.own = own
        self.corrected = corrected
        self.revision = revision  # of the server's own films and corrections
        self.private = private
        self.withheld = private

    def seen_by(self, user_id: int | None) -> "Catalog":
        """Return the catalog in which this member's searches also find their own private films."""
        if not self.private:
            return self
        theirs = copy.copy(self)
        theirs.withheld = _WithheldFrom(self.private, user_id)
        return theirs

    def public_ids(self, film_ids: Sequence[int]) -> list[int]:
        """Keep the ids of the films that are in this catalog and aren't private, in their order."""
        found = compress(film_ids, self.shelf.positions(film_ids) >= 0)
        return [film_id for film_id in found if film_id not in self.private]

    def private_duplicate(self, film: Film) -> Film | None:
        """Find a private film that duplicates one about to be added."""
        if not self.private:
            return None
        own = Resolver(self.own)
        with_id = own.with_imdb_id(film.imdb_id) if film.imdb_id else None
        namesakes = [other for other in own.namesakes(film.title, film.year) if other.year == film.year]
        candidates = [with_id] if with_id else [other for other in namesakes if not (film.imdb_id and other.imdb_id)]
        return next((other for other in candidates if other.id in self.private), None)

    def __getitem__(self, film_id: int) -> Film:
        film = self.get(film_id)
        if film is None:
            raise KeyError(film_id)
        return film

    @cached_property
    def shelf(self) -> Shelf | StackedShelf:
        shared = self.shared.films.shelf
        if not self.corrected:
            return StackedShelf(shared, self.own.shelf) if self.own else shared
        return StackedShelf(
            shared, self.own.shelf.in_vocabulary_of(shared) + self.corrected.shelf.in_vocabulary_of(shared)
        )

    def offered(self, predicate: FilmPredicate | None = None, also: Ids = ()) -> Shelf:
        """Return the films that may be offered and pass a test.

        While there are plenty of well-known ones, obscure shared films are left out, and listings that may be
        television always are. Neither holds for those in `also`.
        """

        def passes(shelf: Shelf) -> Mask:
            return shelf.offered & predicate(shelf) if predicate else shelf.offered

        shelf = self.shelf
        positions = self.shared.best_known
        extra_ids = np.concatenate([self.own.ids, self.corrected.ids, also]).astype(np.int64)
        extra = shelf.positions(extra_ids)
        extra = extra[(extra >= 0) & ~self.shared.is_best_known.take(extra, mode="clip")]
        if self.corrected:
            positions = positions[~is_in(self.shared.films.ids[positions], self.corrected.ids)]
        found = shelf.rows(np.append(np.unique(extra), positions)).where(passes)
        if len(found) >= ENOUGH_TO_OFFER or len(self.shared.best_known) == len(self.shared.films):
            return found
        found = shelf.where(passes)
        return found.rows((self.shared.unconfirmed(found.films) < 0) | is_in(found.films, extra_ids))
