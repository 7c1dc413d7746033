"""A film's fame and acclaim. Each origin only estimates these, so they are averaged by weight of evidence."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import median

from bot.core.facts import Origin, StoredFilm
from bot.core.film import Film

FAME_IF_ADDED_BY_HAND = 3.0  # the fame of a film that someone cared enough to add
TOP_FAME = 9.5
MAX_FAME_OUTSIDE_THE_GUIDE = 5.0  # MovieLens's people saw many films that today's fans haven't heard of
WIKIDATA_WEIGHT = 0.5  # against the guide's 1
RATINGS_FOR_HALF_WEIGHT = 50
FEW_RATINGS = 2  # with this many, a film gets half the fame that its count suggests
LEAST_NEIGHBOURS = 15  # films of about one year, to tell what a count of ratings means for that year

GUIDE_RATINGS = 25  # the guide's acclaim counts as this many ratings
UNKNOWN_FILMS_ACCLAIM = 3.2
USUAL_RATINGS = 5  # and `UNKNOWN_FILMS_ACCLAIM` as this many, for a film outside the guide


def fame_of_articles(articles: int) -> float:
    """Estimate fame from the number of Wikipedias that have an article on a film."""
    return round(min(max(2.0 * math.log2(max(articles, 1)) - 4.5, 0.5), TOP_FAME), 1)


def acclaim(stored: StoredFilm) -> float | None:
    film = stored.listing
    from_guide = stored.statements.get(Origin.GUIDE, {}).get("acclaim")
    if film.rating_mean is None:
        return from_guide
    prior, weight = (from_guide, GUIDE_RATINGS) if from_guide else (UNKNOWN_FILMS_ACCLAIM, USUAL_RATINGS)
    return round((film.rating_count * film.rating_mean + weight * prior) / (film.rating_count + weight), 3)


class FameScale:
    """Turns counts of ratings into fame, allowing for age: a 2022 film has had one year to collect them.

    What a count means for a year is learned from the guide's films of about that year, so any edition will do.
    """

    def __init__(self, stored_films: Sequence[StoredFilm]) -> None:
        self._gaps: dict[int, list[float]] = defaultdict(list)
        self._offsets: dict[int | None, float] = {}
        rated = [stored for stored in stored_films if stored.listing.rating_count]
        for stored in rated:
            from_guide = _stated_fame(stored, Origin.GUIDE)
            if from_guide and stored.listing.year:
                self._gaps[stored.listing.year].append(from_guide - _log_count(stored.listing))
        self._plain_offset = TOP_FAME - max((_log_count(stored.listing) for stored in rated), default=0)

    def fame(self, stored: StoredFilm) -> float:
        film = stored.listing
        from_guide = _stated_fame(stored, Origin.GUIDE)
        from_wikidata = _stated_fame(stored, Origin.WIKIDATA)
        weighted = []
        if from_guide:
            weighted.append((from_guide, 1.0))
        if from_wikidata:
            weighted.append((from_wikidata, WIKIDATA_WEIGHT))
        if film.rating_count:
            by_count = self._by_count(film)
            if self._gaps and not from_guide:
                by_count = min(by_count, MAX_FAME_OUTSIDE_THE_GUIDE)
            weighted.append((by_count, film.rating_count / (film.rating_count + RATINGS_FOR_HALF_WEIGHT)))
        fame = sum(value * weight for value, weight in weighted) / sum(w for _, w in weighted) if weighted else 0
        if film.guild_id and stored.origin != Origin.UPLOAD:
            fame = max(fame, FAME_IF_ADDED_BY_HAND)
        return round(fame, 3)

    def _by_count(self, film: Film) -> float:
        if film.year not in self._offsets:
            self._offsets[film.year] = self._offset(film.year)
        fame = math.log2(1 + 2 ** (_log_count(film) + self._offsets[film.year]))  # levels off above 0
        return min(fame, TOP_FAME) * film.rating_count / (film.rating_count + FEW_RATINGS)

    def _offset(self, year: int | None) -> float:
        if year is None:
            return self._plain_offset
        for reach in (0, 1, 3, 10):
            gaps = [gap for near in range(year - reach, year + reach + 1) for gap in self._gaps.get(near, ())]
            if len(gaps) >= LEAST_NEIGHBOURS:
                return median(gaps)
        return self._plain_offset


def _stated_fame(stored: StoredFilm, origin: Origin) -> float | None:
    return stored.statements.get(origin, {}).get("fame")


def _log_count(film: Film) -> float:
    count = film.rating_count if film.recent_count is None else film.recent_count
    return math.log2(count + 0.1)
