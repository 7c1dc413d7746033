"""Orders scored films so that each page of a list is varied."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from bot.catalog import series
from bot.catalog.catalog import Catalog
from bot.core.film import Film
from recommender import Shelf
from recommender.arrays import Floats, Ids
from recommender.taste import diversity
from recommender.taste.habits import Habits
from recommender.vocabulary import NO_TRAIT, SERIES

PAGE_SIZE = 5


def diversified(
    catalog: Catalog, habits: Habits, films: Shelf, scores: Floats, seen: Ids, same_kind: float = 0
) -> Iterator[int]:
    """Yield the films' ids, mixed as `diversity.diversified` does.

    A page has one film of a series at most, and no sequel from a series that is new to them, while others are left.
    """
    seen_ids = set(np.asarray(seen).tolist())
    series_seen = set(catalog.shelf.only(seen).traits[:, SERIES.start].tolist()) - {NO_TRAIT}
    film_ids = films.films.tolist()
    series_ids = films.traits[:, SERIES.start].tolist()
    page: list[Film] = []

    @cache
    def if_ready_for(place: int) -> Film | None:
        """Return a film, unless it is a sequel from a series that is new to them."""
        film = catalog[film_ids[place]]
        earlier = () if series_ids[place] in series_seen else catalog.shared.sequels.earlier_ids(film)
        return None if earlier and seen_ids.isdisjoint(earlier) else film

    def may_come_next(place: int) -> bool:
        film = if_ready_for(place)
        return film is not None and not any(series.same_series(film, other) for other in page)

    for count, place in enumerate(diversity.diversified(habits, films, scores, may_come_next, same_kind), 1):
        film = catalog[film_ids[place]]
        yield film.id
        page.append(film)
        if count % PAGE_SIZE == 0:
            page.clear()
