"""Adapts the recommender's methods to one server's snapshot, behind one interface."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from bot.core.rating import Mark
from bot.filters.masks import FilterMask
from bot.picks import variety
from bot.picks.query import MethodName
from bot.picks.snapshot import Member, Snapshot
from recommender import Baseline, Neighbors, Shelf
from recommender.arrays import Floats, Ids, Ints, best_first, gather, is_in
from recommender.neighbors import Distance
from recommender.shelf import FilmPredicate
from recommender.taste import Taste, ranking
from recommender.taste.likes import ImplicitFeedback, Likes
from recommender.taste.person import estimates

# The ratings that a film needs before the SVD may offer it to a group. With fewer, its estimate is just their mean.
SVD_MIN_MOVIELENS_RATINGS = 20
SVD_MIN_SERVER_RATINGS = 2


@dataclass(frozen=True)
class Tuning:
    """The options of the classic methods: the first three for `neighbors`, and `rank` for `svd`."""

    k: int = 1
    weighted: bool = False
    distance: Distance = "manhattan"
    rank: int | None = None


DEFAULT_TUNING = Tuning()


class Method(ABC):
    name: MethodName
    source = "this server's ratings"

    def __init__(self, snapshot: Snapshot, tuning: Tuning = DEFAULT_TUNING) -> None:
        self.snapshot = snapshot
        self.tuning = tuning

    @abstractmethod
    def estimates(self, members: Sequence[Member], films: Ids) -> Floats:
        """Estimate members × films, unclamped, with NaN where the method has nothing to say."""

    def known(self) -> Ints:
        """List the films that the method can estimate."""
        return self.snapshot.ratings.films

    def offered(self, test: FilmPredicate, wanted: Ids = ()) -> Shelf:
        """Return the films that the method can estimate, that may be recommended, and that pass a test.

        None of those in `wanted` is left out for being obscure.
        """
        known = self.snapshot.catalog.shelf.only(self.known())
        return known.rows(known.offered & test(known))

    def ranked(self, member: Member, allowed: Shelf, mask: FilterMask) -> Iterable[int]:
        """Give the allowed films' ids, best first."""
        return allowed.films[best_first(self.estimates([member], allowed.films)[0])].tolist()


class BaselineMethod(Method):
    name = "baseline"

    def estimates(self, members: Sequence[Member], films: Ids) -> Floats:
        model = Baseline(self.snapshot.ratings)
        return np.array([model.estimate(member.history, films) for member in members])


class NeighborsMethod(Method):
    name = "neighbors"

    def model(self) -> Neighbors:
        return Neighbors(self.snapshot.ratings, self.tuning.k, self.tuning.weighted, self.tuning.distance)

    def estimates(self, members: Sequence[Member], films: Ids) -> Floats:
        model = self.model()
        return np.array([model.estimate(member.history, films, member.id) for member in members])


class SvdMethod(Method):
    name = "svd"

    def __init__(self, snapshot: Snapshot, tuning: Tuning = DEFAULT_TUNING) -> None:
        super().__init__(snapshot, tuning)
        shared = snapshot.catalog.shared
        self.min_ratings = SVD_MIN_SERVER_RATINGS
        if shared.models and shared.edition:
            self.min_ratings = SVD_MIN_MOVIELENS_RATINGS
            self.source = f"MovieLens {shared.edition.name}"
            if snapshot.svd.truncated:
                self.source += f"'s {len(snapshot.svd.means):,} most-rated films"

    def estimates(self, members: Sequence[Member], films: Ids) -> Floats:
        return self.snapshot.svd.estimate_many([member.history for member in members], films, self.tuning.rank)

    def known(self) -> Ints:
        return self.snapshot.svd.ratings.films

    def well_rated(self, films: Shelf) -> Shelf:
        ratings = self.snapshot.svd.ratings
        return films.rows(gather(ratings.film_counts, ratings.columns(films.films), 0) >= self.min_ratings)

    def ranked(self, member: Member, allowed: Shelf, mask: FilterMask) -> Iterable[int]:
        own_row = member.id if self.snapshot.members_are_in_svd else None
        return self.snapshot.svd.recommend(member.history, self.tuning.rank, own_row, allowed.films)


class TasteMethod(Method):
    name = "taste"

    def __init__(self, snapshot: Snapshot, tuning: Tuning = DEFAULT_TUNING) -> None:
        super().__init__(snapshot, tuning)
        self._tastes: dict[Member, Taste] = {}
        has_models = snapshot.catalog.shared.models is not None
        self.source = (
            "MovieLens and this server's ratings" if has_models else "the film guide and this server's ratings"
        )

    def tastes(self, members: Sequence[Member]) -> list[Taste]:
        new = [member for member in members if member not in self._tastes]
        if new:
            placed = Taste.of(self.snapshot.circle, [member.history for member in new], list(map(self._hints, new)))
            self._tastes.update(zip(new, placed, strict=True))
        return [self._tastes[member] for member in members]

    def taste(self, member: Member) -> Taste:
        return self.tastes([member])[0]

    def likes(self, member: Member) -> Likes:
        """Return a member's likes, without placing them if nothing else has."""
        if member in self._tastes:
            return self._tastes[member].habits.likes
        return Likes(self.snapshot.catalog.shelf, [(member.history, self._hints(member))])

    def estimates(self, members: Sequence[Member], films: Ids) -> Floats:
        return estimates(self.tastes(members), films)

    def offered(self, test: FilmPredicate, wanted: Ids = ()) -> Shelf:
        return self.snapshot.catalog.offered(test, also=np.append(self.snapshot.circle.ratings.films, wanted))

    def ranked(self, member: Member, allowed: Shelf, mask: FilterMask) -> Iterable[int]:
        """Yield the ids best first, with each page sorted by the estimates that the member will see."""
        seen_weight = 0 if mask.asks_for_rewatches else ranking.SEEN_WEIGHT
        film_ids, stars = self._in_order(member, allowed, mask, seen_weight)
        while page := list(islice(film_ids, variety.PAGE_SIZE)):
            yield from sorted(page, key=lambda film_id: -stars[film_id])

    def worth_asking(self, member: Member, allowed: Shelf, mask: FilterMask) -> Iterable[int]:
        """Rank the allowed films by how useful it is to know whether the member has seen them."""
        unanswered = allowed.rows(~is_in(allowed.films, member.marked(Mark.UNSEEN)))
        return self._in_order(member, unanswered, mask, ranking.SEEN_WEIGHT_WHEN_ASKING)[0]

    def _in_order(
        self, member: Member, allowed: Shelf, mask: FilterMask, seen_weight: float
    ) -> tuple[Iterator[int], dict[int, float]]:
        """Return the best films' ids in a varied order, and their estimates by film."""
        if not len(allowed):
            return iter(()), {}
        taste = self.taste(member)
        films, scores, stars = ranking.ranked(taste, allowed, mask.bonus, seen_weight)
        in_order = variety.diversified(self.snapshot.catalog, taste.habits, films, scores, member.seen)
        return in_order, dict(zip(films.films.tolist(), stars.tolist(), strict=True))

    def _hints(self, member: Member) -> ImplicitFeedback:
        return ImplicitFeedback(
            wanted=member.marks.get(Mark.WATCHLIST, ()),
            seen=member.marks.get(Mark.SEEN, ()),
            dismissed=member.marks.get(Mark.DISMISSED, ()),
            kinds=[FilterMask(kind, self.snapshot.catalog).passes for kind in member.kinds],
            ticked=member.ticked,
            unseen=member.marks.get(Mark.UNSEEN, ()),
        )


METHODS_BY_NAME: dict[MethodName, type[Method]] = {
    "taste": TasteMethod,
    "baseline": BaselineMethod,
    "neighbors": NeighborsMethod,
    "svd": SvdMethod,
}
