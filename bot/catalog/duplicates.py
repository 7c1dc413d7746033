"""Duplicate detection: which films in two lists are the same film."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial

from rapidfuzz import fuzz

from bot.catalog import titles
from bot.core.film import Film

# How much each kind of agreement says that two namesakes are one film.
SAME_YEAR = 2.0
SAME_NAME = 1.0  # for each that they share
SAME_GENRES = 3.0
SAME_DIRECTOR = 5.0
SAME_ROW = 5.0  # of an edition that is imported again
PER_DOUBLING = 0.7  # of its ratings or its audience: a film in the guide is not its obscure namesake

MAX_YEAR_ERROR = 3  # years
LEAST_SAME_LISTINGS = 20  # under the same ids, for a list's ids to be taken for MovieLens's own
MAX_RUNTIME_RATIO = 1.5  # times the shortest: two runtimes that are further apart are of two films

MatchRule = Callable[[Film], Iterable[Film]]


def title_and_year_agree(film: Film, other: Film) -> bool:
    """Say whether two entries share a name and are at most a year apart, as catalogs often are."""
    if film.year and other.year and abs(film.year - other.year) > 1:
        return False
    return share_a_name(film, other)


def share_a_name(film: Film, other: Film) -> bool:
    """Say whether two entries have a name in common, perhaps with a subtitle more or less."""
    if film.title == other.title:
        return True
    return bool(_keys(film) & (_keys(other) | _part_keys(other)) or _part_keys(film) & _keys(other))


def differ_in_length(film: Film, other: Film) -> bool:
    if not (film.runtime_minutes and other.runtime_minutes):
        return False
    shorter, longer = sorted((film.runtime_minutes, other.runtime_minutes))
    return longer > MAX_RUNTIME_RATIO * shorter


class DuplicateFinder:
    """Finds incoming films among known ones: by MovieLens id, then IMDb id, then title and year."""

    def __init__(self, known: Iterable[Film]) -> None:
        self._by_movielens_id: dict[int | None, list[Film]] = defaultdict(list)
        self._by_imdb_id: dict[int | None, list[Film]] = defaultdict(list)
        self._by_name: dict[str, list[Film]] = defaultdict(list)
        self._by_part: dict[str, list[Film]] = defaultdict(list)
        self._last_movielens_year = 0  # the year of the latest film from MovieLens
        for film in known:
            if film.movielens_id:
                self._last_movielens_year = max(self._last_movielens_year, film.year or 0)
                self._by_movielens_id[film.movielens_id].append(film)
            if film.imdb_id:
                self._by_imdb_id[film.imdb_id].append(film)
            for key in _keys(film):
                self._by_name[key].append(film)
            for key in _part_keys(film):
                self._by_part[key].append(film)

    def of(self, incoming: Sequence[Film], ruled_out: Collection[int] = ()) -> dict[int, Film]:
        """Map incoming films' positions to their known duplicates. None is used twice, nor one that is ruled out."""
        duplicates: dict[int, Film] = {}
        last_movielens_year = max(
            [self._last_movielens_year, *(film.year for film in incoming if film.movielens_id and film.year)]
        )
        rules: list[MatchRule] = [
            partial(
                self._with_movielens_id, _loosely_agree if self._has_movielens_ids(incoming) else title_and_year_agree
            ),
            self._with_imdb_id,
            self._namesakes,
            self._with_longer_name,
            partial(self._misdated, last_movielens_year),
        ]
        for rule in rules:
            duplicates |= _match_one_to_one(incoming, rule, duplicates, ruled_out)
        return duplicates

    def resembling(self, film: Film) -> list[Film]:
        """Find the known films of this name and about this year, whatever else is said of them."""
        return [other for other in self._sharing_a_name(film) if title_and_year_agree(film, other)]

    def _has_movielens_ids(self, incoming: Sequence[Film]) -> bool:
        """Say whether a list's ids are MovieLens's own. A home-made file numbers its films from 1 too."""
        pairs = [(film, other) for film in incoming for other in self._by_movielens_id.get(film.movielens_id, ())]
        same = sum(film.title == other.title for film, other in pairs)
        return same >= max(LEAST_SAME_LISTINGS, len(pairs) / 2)

    def _with_movielens_id(self, agrees: Callable[[Film, Film], bool], film: Film) -> list[Film]:
        return [other for other in self._by_movielens_id.get(film.movielens_id, ()) if agrees(film, other)]

    def _with_imdb_id(self, film: Film) -> list[Film]:
        return [other for other in self._by_imdb_id.get(film.imdb_id, ()) if title_and_year_agree(film, other)]

    def _namesakes(self, film: Film) -> list[Film]:
        return [other for other in self.same_name(film) if _dates_agree(film, other)]

    def _misdated(self, last_movielens_year: int, film: Film) -> list[Film]:
        """Pair the guide's films with listings that give no year, or that of a later release or an early plan."""
        return [
            other
            for other in self.same_name(film)
            if _is_misdated(film, other, last_movielens_year) or _is_misdated(other, film, last_movielens_year)
        ]

    def same_name(self, film: Film) -> list[Film]:
        """Find the known films of any year that share a name with this one, and could be it."""
        return [other for other in self._sharing_a_name(film) if not _certainly_differ(film, other)]

    def _sharing_a_name(self, film: Film) -> Iterable[Film]:
        return {other.id: other for key in _keys(film) for other in self._by_name.get(key, ())}.values()

    def _with_longer_name(self, film: Film) -> list[Film]:
        """Find films of the same year and kind whose title is ours with a subtitle more or less."""
        found = [other for key in _keys(film) for other in self._by_part.get(key, ())]
        found += [other for key in _part_keys(film) for other in self._by_name.get(key, ())]
        return [
            other
            for other in {other.id: other for other in found}.values()
            if (film.premise or other.premise)  # the guide's short titles; two lists of listings don't differ so
            and film.year == other.year
            and _genre_overlap(film, other) >= 0.5
            and not _certainly_differ(film, other)
        ]


def _match_one_to_one(
    incoming: Sequence[Film], rule: MatchRule, settled: dict[int, Film], ruled_out: Collection[int]
) -> dict[int, Film]:
    """Pair the films that a rule links, best score first. A film with two equally good candidates gets none."""
    taken = {*ruled_out, *(duplicate.id for duplicate in settled.values())}
    candidates = defaultdict(list)
    for position, film in enumerate(incoming):
        if position not in settled:
            for other in rule(film):
                candidates[_match_score(film, other)].append((position, other))

    pairs: dict[int, Film] = {}
    done: set[int] = set()
    for score in sorted(candidates, reverse=True):
        equal = [
            (position, other) for position, other in candidates[score] if position not in done and other.id not in taken
        ]
        candidates_of_row = defaultdict(set)
        rows_of_candidate = defaultdict(set)
        for position, other in equal:
            candidates_of_row[position].add(_identity(other))
            rows_of_candidate[other.id].add(_identity(incoming[position]))
        for position, other in equal:
            # Rows that nothing tells apart, as ml-100k has, count as one and pair off in order.
            clear = len(candidates_of_row[position]) == 1 and len(rows_of_candidate[other.id]) == 1
            if clear and position not in pairs and other.id not in taken:
                pairs[position] = other
                taken.add(other.id)
        done.update(candidates_of_row)
        taken.update(other_id for other_id, films in rows_of_candidate.items() if len(films) > 1)
    return pairs


def _match_score(film: Film, other: Film) -> float:
    """Score how likely two namesakes are to be one film."""
    score = SAME_GENRES * _genre_overlap(film, other)
    if film.year == other.year:
        score += SAME_YEAR
    score += SAME_NAME * len(_plain_keys(film) & _plain_keys(other))
    if film.reference_id is not None and film.reference_id == other.reference_id:
        score += SAME_ROW
    if _surnames(film) & _surnames(other):
        score += SAME_DIRECTOR
    for one, counterpart in ((film, other), (other, film)):
        if one.premise:
            score += PER_DOUBLING * max(math.log2(1 + counterpart.rating_count), counterpart.fame)
    return score


def _dates_agree(film: Film, other: Film) -> bool:
    if film.year == other.year:
        return True
    if film.year and other.year:
        same_spelling = _plain_keys(film) & _plain_keys(other)
        kinds_agree = not (film.genres and other.genres) or _genre_overlap(film, other) > 0
        return abs(film.year - other.year) == 1 and bool(same_spelling) and kinds_agree
    # MovieLens lists some films with no year. Then the title and every genre must agree.
    undated = other if film.year else film
    both_listed = film.movielens_id and other.movielens_id
    same_listing = film.title == other.title and film.genres == other.genres
    return bool(undated.movielens_id and film.genres and same_listing and not both_listed)


def _is_misdated(listed: Film, guide_film: Film, last_movielens_year: int) -> bool:
    """Say whether a MovieLens listing may be a guide film of the same name, under a wrong year or none."""
    if (
        listed.premise
        or not listed.movielens_id
        or guide_film.movielens_id
        or not (guide_film.premise and guide_film.year)
    ):
        return False
    name = titles.plain_key(listed.title)
    overlap = _genre_overlap(listed, guide_film)
    if listed.year is None:  # it was listed before it came out, perhaps under a working title
        was_announced = guide_film.year <= last_movielens_year + 1
        return was_announced and name in _plain_keys(guide_film) and (overlap > 0 or not listed.genres)
    if guide_film.year > last_movielens_year or name != titles.plain_key(guide_film.title):
        return False
    return abs(listed.year - guide_film.year) <= MAX_YEAR_ERROR and overlap >= 0.3


def _certainly_differ(film: Film, other: Film) -> bool:
    if film.imdb_id and other.imdb_id and film.imdb_id != other.imdb_id:
        return True
    return bool(film.directors and other.directors) and not _surnames(film) & _surnames(other)


def _loosely_agree(film: Film, other: Film) -> bool:
    """Say whether two films under one MovieLens id are the same, though editions correct titles and years."""
    if film.title == other.title or (film.imdb_id and film.imdb_id == other.imdb_id):
        return True
    if film.year and other.year and abs(film.year - other.year) > MAX_YEAR_ERROR:
        return share_a_name(film, other)
    likeness = max(fuzz.partial_ratio(ours, theirs) for ours in _keys(film) for theirs in _keys(other))
    return likeness >= 75 or (film.year == other.year and _genre_overlap(film, other) > 0)


def _genre_overlap(film: Film, other: Film) -> float:
    """Return the share of their genres that both films have."""
    genres = {*film.genres, *other.genres}
    return len(set(film.genres) & set(other.genres)) / len(genres) if genres else 0


def _surnames(film: Film) -> set[str]:
    """Return the first and last words of the directors' names, since either may be the surname.

    "The Wachowskis" share one with Lana Wachowski.
    """
    names = [titles.plain_words(director) for director in film.directors]
    return {word.removesuffix("s") for words in names if words for word in (words[0], words[-1])}


def _identity(film: Film) -> tuple[object, ...]:
    return film.title, film.year, film.genres, film.movielens_id, film.imdb_id


def _keys(film: Film) -> set[str]:
    return {titles.loose_key(name) for name in film.names}


def _part_keys(film: Film) -> set[str]:
    return {titles.loose_key(part) for part in titles.parts(film.title)}


def _plain_keys(film: Film) -> set[str]:
    return {titles.plain_key(name) for name in film.names}
