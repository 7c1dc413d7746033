"""A member's top unseen films."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from bot.catalog.keyword_index import Label
from bot.core.availability import Wheres
from bot.core.film import Film
from bot.core.rating import Mark
from bot.filters.availability import NOTHING_SET_UP, Availability
from bot.filters.film_filter import Aspect
from bot.filters.limits import NO_LIMITS, Limits
from bot.picks import reasons
from bot.picks.group import worth_rewatching
from bot.picks.methods import DEFAULT_TUNING, METHODS_BY_NAME, Method, TasteMethod, Tuning
from bot.picks.query import Query
from bot.picks.reasons import Reason
from bot.picks.request_mask import request_mask
from bot.picks.saved_list import SavedList
from bot.picks.similar import SIMILARITY_PER_STAR, like_seed_film, limit_repeats
from bot.picks.snapshot import Member, Snapshot
from recommender import Shelf
from recommender.arrays import Ids, Mask, best_first, is_in
from recommender.shelf import FilmPredicate

AT_A_TIME = 26  # films worked out: five pages, and one to show that there is another
LONGEST_LIST = 300
SEED_NEIGHBORS = 25  # with `like`, how many of the closest films are ranked


@dataclass(frozen=True)
class Pick:
    """A film recommended to one member. It has a `reason` only from the taste model."""

    film: Film
    stars: float  # unclamped
    on_watchlist: bool
    unknown: list[Aspect]  # what was asked about, and isn't known of it
    matched: list[Label]  # what a search found of it
    reason: Reason | None = None
    is_a_guess: bool = False


@dataclass(frozen=True)
class Picks:
    """A page of picks. `note` says why it is empty, impersonal, or not by the method that was asked for."""

    picks: list[Pick]
    method: Method
    note: str | None = None
    wheres: Wheres = field(default_factory=dict)

    @property
    def film_ids(self) -> list[int]:
        return [pick.film.id for pick in self.picks]


class ListPart(NamedTuple):
    """Some picks of a saved list."""

    saved: SavedList
    picks: Picks
    next_start: int | None  # the position from which the list goes on, if it does


class PersonalSearch:
    """One member's search for films. With `only`, no other film is on offer. `taste` may have placed them already."""

    def __init__(
        self,
        snapshot: Snapshot,
        member: Member,
        query: Query,
        tuning: Tuning = DEFAULT_TUNING,
        only: Ids | None = None,
        limits: Limits = NO_LIMITS,
        availability: Availability = NOTHING_SET_UP,
        taste: TasteMethod | None = None,
    ) -> None:
        self._snapshot = snapshot
        self._member = member
        self._query = query
        self._limits = limits
        self._mask = request_mask(snapshot, [member], query, limits, availability)
        self._taste = taste or TasteMethod(snapshot)
        is_by_taste = query.method == self._taste.name
        self._method = self._taste if is_by_taste else METHODS_BY_NAME[query.method](snapshot, tuning)
        self._only = only
        self._ruled_out = member.marked(Mark.DISMISSED)
        if self._mask.asks_for_rewatches:
            self._only = worth_rewatching([member])
        else:
            self._ruled_out = np.append(member.seen, self._ruled_out)

    def page(self, count: int, explained: bool = True) -> Picks:
        """Find the best films, for a list that won't be continued."""
        saved = self.find(count)
        return self.describe(saved, list(saved.stars), explained)

    def find(self, count: int) -> SavedList:
        """Find the best films by the query's method, or by taste if that finds none."""
        method = self._method
        note = None
        films = self._top(method, count) if len(self._member.history) or isinstance(method, TasteMethod) else []
        if not films and not isinstance(method, TasteMethod):
            note = self._why_not(method)
            method = self._taste
            films = self._top(method, count)
        if not films:
            note = self._why_empty()
        return SavedList(self._query, method.name, self._estimates(method, films), len(films) < count, note)

    def first_part(self, count: int) -> ListPart:
        """Start a list that can be continued."""
        return self.part(self.find(AT_A_TIME), 0, count)

    def part(self, saved: SavedList, start: int, count: int) -> ListPart:
        """Take a saved list's next films from a position on. The list is extended if they would be its last."""
        remaining = self._remaining(saved, start)
        if len(remaining) <= count and not saved.is_complete:
            saved = self._extended(saved)
            remaining = self._remaining(saved, start)
        shown = remaining[:count]
        next_start = saved.position_after(shown[-1]) if len(remaining) > count else None
        return ListPart(saved, self.describe(saved, shown), next_start)

    def _extended(self, saved: SavedList) -> SavedList:
        method = self._method_of(saved)
        films = self._top(method, AT_A_TIME, but_not=list(saved.stars))
        stars = saved.stars | self._estimates(method, films)
        return replace(saved, stars=stars, is_complete=len(films) < AT_A_TIME or len(stars) >= LONGEST_LIST)

    def _remaining(self, saved: SavedList, start: int) -> list[int]:
        """List a saved list's films from a position on, without those since seen, ruled out, merged or removed."""
        catalog = self._snapshot.catalog
        film_ids = np.array(list(saved.stars)[start:], np.int64)
        is_allowed = self._limits.passes(catalog.shelf.only(film_ids))
        return catalog.public_ids(film_ids[is_allowed & ~is_in(film_ids, self._ruled_out)].tolist())

    def describe(self, saved: SavedList, film_ids: list[int], explained: bool = True) -> Picks:
        """Turn some of a saved list's films into picks, with their saved estimates. Any that are gone are left out."""
        method = self._method_of(saved)
        film_ids = self._snapshot.catalog.public_ids(film_ids)
        if not film_ids:
            return Picks([], method, None if saved.stars else saved.note)
        note = saved.note
        if not self._member.has_said_anything:
            note = "You haven't rated anything yet, so these are films that most people like."
        estimates = {film_id: saved.stars[film_id] for film_id in film_ids}
        return Picks(self._picks(method, estimates, explained), method, note)

    def _method_of(self, saved: SavedList) -> Method:
        return self._method if saved.method == self._method.name else self._taste

    def _estimates(self, method: Method, films: list[int]) -> dict[int, float]:
        if not films:
            return {}
        return dict(zip(films, method.estimates([self._member], films)[0].tolist(), strict=True))

    def _top(self, method: Method, count: int, but_not: Sequence[int] = ()) -> list[int]:
        """Find films that are known to fit, and only if those run out, films that might."""
        left_out = np.append(self._ruled_out, np.array(but_not, np.int64))
        films = chain.from_iterable(self._ranked(method, test, left_out) for test in self._mask.tests)
        return [int(film_id) for film_id in islice(films, count)]

    def _ranked(self, method: Method, test: FilmPredicate, left_out: Ids) -> Iterable[int]:
        allowed = self._offered(method, lambda shelf: test(shelf) & ~is_in(shelf.films, left_out))
        if not len(allowed):
            return []
        if self._mask.seed_film is None:
            return method.ranked(self._member, allowed, self._mask)
        alike, similarity = like_seed_film(self._snapshot, self._mask, allowed, SEED_NEIGHBORS)
        if not isinstance(method, TasteMethod):
            return method.ranked(self._member, alike, self._mask)
        stars = method.estimates([self._member], alike.films)[0]
        ranked = alike.films[best_first(similarity + SIMILARITY_PER_STAR * stars)]
        return [film.id for film in limit_repeats(map(self._snapshot.catalog.__getitem__, ranked), 1)]

    def _offered(self, method: Method, test: FilmPredicate) -> Shelf:
        wanted = [*self._member.marks.get(Mark.WATCHLIST, ()), *self._mask.listed_films]
        if self._only is None:
            return method.offered(test, wanted)

        def among_them(shelf: Shelf) -> Mask:
            return test(shelf) & is_in(shelf.films, np.asarray(self._only))

        return method.offered(among_them, wanted)

    def _picks(self, method: Method, estimates: dict[int, float], explained: bool) -> list[Pick]:
        catalog = self._snapshot.catalog
        wanted = set(self._member.marks.get(Mark.WATCHLIST, ()))
        picks = []
        for film_id, stars in estimates.items():
            unknown = self._mask.unknown_aspects(film_id)
            film = catalog[film_id]
            picks.append(Pick(film, stars, film_id in wanted, unknown, self._mask.matched_labels(film)))
        if not (explained and isinstance(method, TasteMethod)):
            return picks
        return [
            replace(pick, reason=reason, is_a_guess=reasons.is_a_guess(self._snapshot, pick.film))
            for pick, reason in zip(picks, self._reasons(method, estimates), strict=True)
        ]

    def _reasons(self, method: TasteMethod, estimates: dict[int, float]) -> Sequence[Reason]:
        if self._mask.asks_for_rewatches:
            return [reasons.Rewatch(self._member.history.get(film_id)) for film_id in estimates]
        if self._mask.seed_film:
            return [reasons.LikeSeedFilm(self._mask.seed_film)] * len(estimates)
        return reasons.reasons_for(self._snapshot, self._member, method.likes(self._member), estimates)

    def _why_not(self, method: Method) -> str:
        """Say why a classic method found nothing."""
        instead = "so this list is by `taste`"
        if not len(self._member.history):
            return f"`{method.name}` needs some ratings of yours, {instead}."
        known = self._offered(method, self._mask.passes)
        if not len(known):
            return f"`{method.name}` goes by {method.source}, where no such film is rated, {instead}."
        if is_in(known.films, self._member.history.films).all():
            return f"You've rated everything that `{method.name}` knows from {method.source}, {instead}."
        return f"`{method.name}` can't find you anything new from your ratings so far, {instead}."

    def _why_empty(self) -> str:
        if self._mask.asks_for_rewatches and not len(self._member.seen):
            return "I don't know what you have seen yet. `/rate` the films that you'd see again."
        if self._query.film_filter.asks_for(Aspect.WATCHLIST) and not len(self._mask.watchlist):
            return "That watchlist is empty. Tap **Want** on a film's card, or use `/watchlist add`."
        unlimited = request_mask(self._snapshot, [self._member], self._query, NO_LIMITS, self._mask.availability)
        fitting = self._offered(self._taste, unlimited.passes)
        if self._mask.seed_film:
            fitting, _ = like_seed_film(self._snapshot, self._mask, fitting, len(fitting))
            if not len(fitting):
                return "I know no film that is really like that one here. Try wider filters, or a `theme`."
        if not len(fitting):
            return self._mask.availability.why_none(self._query.film_filter)
        if not self._limits._replace(ceiling=None).passes(fitting).any():
            return "All that fit are ruled out by your `/preferences`. Try something else."
        fitting = fitting.where(self._limits.passes)
        if not len(fitting):
            return "All that fit are for an older audience than this server allows. Try something else."
        marked = int(np.count_nonzero(~is_in(fitting.films, self._member.history.films)))
        if marked:
            return (
                f"All that fit are rated, or marked **Seen it** or **Not interested** ({marked}). "
                "`/ratings show` lists the marked ones, and can take a mark back."
            )
        return "You've rated everything I have like that. Try wider filters."
