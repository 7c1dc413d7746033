"""The recommender's methods, each set to work on one server behind one interface."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from bot.picks.query import MethodName
from bot.picks.server import Member, Server
from recommender import Baseline, Neighbors
from recommender.arrays import Floats, Ids, Ints, best_first
from recommender.neighbors import Distance


@dataclass(frozen=True)
class Tuning:
    k: int = 1
    weighted: bool = False
    distance: Distance = "manhattan"
    rank: int | None = None


DEFAULTS = Tuning()


class Method(ABC):
    name: str
    source = "this server's ratings"

    def __init__(self, server: Server, tuning: Tuning = DEFAULTS) -> None:
        self.server, self.tuning = server, tuning

    @abstractmethod
    def estimates(self, members: Sequence[Member], films: Ids) -> Floats:
        """Members × films, unclamped, and NaN where the method has nothing to say."""

    def candidates(self, allowed: Ints) -> Ints:
        """Those of the allowed films that the method can weigh."""
        return allowed[self.server.ratings.columns(allowed) >= 0]

    def ranked(self, member: Member, allowed: Ints) -> Iterable[int]:
        """Allowed films, best first."""
        films = self.candidates(allowed)
        return films[best_first(self.estimates([member], films)[0])].tolist()


class BaselineMethod(Method):
    name = "baseline"

    def estimates(self, members: Sequence[Member], films: Ids) -> Floats:
        model = Baseline(self.server.ratings)
        return np.array([model.estimate(member.history, films) for member in members])


class NeighborsMethod(Method):
    name = "neighbors"

    def model(self) -> Neighbors:
        return Neighbors(self.server.ratings, self.tuning.k, self.tuning.weighted, self.tuning.distance)

    def estimates(self, members: Sequence[Member], films: Ids) -> Floats:
        model = self.model()
        return np.array([model.estimate(member.history, films, member.id) for member in members])


class SvdMethod(Method):
    name = "svd"

    def __init__(self, server: Server, tuning: Tuning = DEFAULTS) -> None:
        super().__init__(server, tuning)
        shared = server.catalog.shared
        if shared.models and shared.edition:
            films = f"'s {len(server.svd.means):,} most-rated films" if server.svd.truncated else ""
            self.source = f"MovieLens {shared.edition.name}{films}"

    def estimates(self, members: Sequence[Member], films: Ids) -> Floats:
        return self.server.svd.estimate_many([member.history for member in members], films, self.tuning.rank)

    def candidates(self, allowed: Ints) -> Ints:
        return allowed[self.server.svd.ratings.columns(allowed) >= 0]

    def ranked(self, member: Member, allowed: Ints) -> Iterable[int]:
        # A member is a row of the fit only if it is the server's own, or if the "server" is MovieLens itself.
        in_fit = not self.server.catalog.shared.models or member.person.guild_id == 0
        return self.server.svd.recommend(member.history, self.tuning.rank, member.id if in_fit else None, allowed)


class Popular(Method):
    """Nothing personal: a damped average over MovieLens and the server, with a lift for being well known."""

    name = "popular"
    source = "what most people like"

    def candidates(self, allowed: Ints) -> Ints:
        catalog = self.server.catalog
        most_rated = catalog.shared.shelf.films[best_first(catalog.shared.counts)[:2000]]
        known = np.isin(allowed, np.concatenate([most_rated, catalog.well_known, self.server.ratings.films]))
        return allowed[known] if known.any() else allowed[:2000]

    def estimates(self, members: Sequence[Member], films: Ids) -> Floats:
        ratings = self.server.ratings
        columns = ratings.columns(films)
        facts = [self.server.catalog[film] for film in films]
        counts = np.array([film.rating_count for film in facts]) + np.append(ratings.film_counts, 0)[columns]
        totals = np.array([film.rating_count * (film.rating_mean or 0.0) for film in facts])
        totals += np.append(ratings.film_counts * ratings.film_means, 0)[columns]
        return np.tile((totals + 3.5 * 50) / (counts + 50), (len(members), 1))


BY_NAME: dict[MethodName, type[Method]] = {"baseline": BaselineMethod, "neighbors": NeighborsMethod, "svd": SvdMethod}
FALLBACK = Popular
