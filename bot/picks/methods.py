"""The recommender's methods, each set to work on one server behind one interface."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from bot.catalog.film import Film
from bot.picks.query import MethodName
from bot.picks.server import Member, Server
from bot.storage.marks import Mark
from recommender import Baseline, Neighbors
from recommender.arrays import Floats, Ids, Ints, best_first
from recommender.neighbors import Distance
from recommender.taste import Taste, quiz, ranking
from recommender.taste.person import estimates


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


class TasteMethod(Method):
    name = "taste"

    def __init__(self, server: Server, tuning: Tuning = DEFAULTS) -> None:
        super().__init__(server, tuning)
        self._tastes: dict[Member, Taste] = {}
        if server.catalog.shared.models:
            self.source = "MovieLens and this server's ratings"

    def tastes(self, members: Sequence[Member]) -> list[Taste]:
        if new := [member for member in members if member not in self._tastes]:
            self._tastes.update(zip(new, Taste.of(self.server.circle, [m.history for m in new]), strict=True))
        return [self._tastes[member] for member in members]

    def taste(self, member: Member) -> Taste:
        return self.tastes([member])[0]

    def estimates(self, members: Sequence[Member], films: Ids) -> Floats:
        return estimates(self.tastes(members), films)

    def candidates(self, allowed: Ints) -> Ints:
        return ranking.candidates(self.server.circle, allowed)

    def ranked(self, member: Member, allowed: Ints) -> Iterable[int]:
        return ranking.ranked(self.taste(member), allowed).tolist()

    def list_scores(self, members: Sequence[Member], films: Ints, stars: Floats) -> Floats:
        return ranking.list_scores(self.tastes(members), films, stars)

    def question(self, member: Member) -> Film | None:
        """The quiz's next film."""
        unseen = np.append(member.marked(Mark.UNSEEN), member.marked(Mark.DISMISSED))
        film_id = quiz.next_question(self.taste(member), member.seen, unseen)
        return None if film_id is None else self.server.catalog[film_id]


BY_NAME: dict[MethodName, type[Method]] = {
    "taste": TasteMethod,
    "baseline": BaselineMethod,
    "neighbors": NeighborsMethod,
    "svd": SvdMethod,
}
