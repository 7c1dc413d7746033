"""Works out what the guide or a MovieLens list changes in the catalog, and which films are duplicates."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.catalog import precedence, titles
from bot.catalog.duplicates import DuplicateFinder, differ_in_length, share_a_name, title_and_year_agree
from bot.catalog.matches import OBSCURE_FAME
from bot.core.errors import UserError
from bot.core.facts import Origin, Statement, StoredFilm, statement_of
from bot.core.film import Film

MOST_OWN_FILMS = 200_000


class CatalogChanges(NamedTuple):
    new: list[Film]
    relinked: list[Film]  # known films whose ids or rating stats change
    statements: dict[int, Statement]  # by film, where the origin now says something else
    to_merge: list[tuple[int, int]]  # pairs of known duplicates' ids: the one to drop, then the one to keep


def changes_from(
    known: Sequence[StoredFilm], incoming: Sequence[Film], origin: Origin, new_stats: bool
) -> CatalogChanges:
    """Plan the merge of an origin's list into the known films. With `new_stats`, its rating stats replace all."""
    known_films = precedence.films_for_matching(known)
    finder = DuplicateFinder(known_films)
    matched = finder.of(incoming)
    incoming_by_id = {counterpart.id: incoming[position] for position, counterpart in matched.items()}
    if origin == Origin.GUIDE or new_stats:  # each of an edition's rows has ratings of its own
        new = [film for position, film in enumerate(incoming) if position not in matched]
    else:
        new = certainly_new(incoming, finder, matched)
    if origin == Origin.GUIDE:
        to_merge = _merges_shown_by_guide(finder, known_films, incoming_by_id)
    else:
        to_merge = _merges_shown_by_list(known_films, incoming, matched)
    changes = CatalogChanges(new, [], {}, to_merge)

    for stored in known:
        film = without_rating_stats(stored.listing) if new_stats else stored.listing
        counterpart = incoming_by_id.get(film.id)
        if counterpart:
            film = _linked(film, counterpart, new_stats)
            if statement_of(counterpart) != stored.said_by(origin):
                changes.statements[film.id] = statement_of(counterpart)
        if film != stored.listing:
            changes.relinked.append(film)
    return changes


def after_merging(known: Sequence[StoredFilm], to_merge: Sequence[tuple[int, int]]) -> list[StoredFilm]:
    """Return the films as they will be once these pairs of duplicates have been merged."""
    by_id = {stored.listing.id: stored for stored in known}
    for duplicate_id, kept_id in to_merge:
        duplicate = by_id.pop(duplicate_id)
        counterpart = by_id[kept_id]
        by_id[kept_id] = counterpart._replace(statements=duplicate.statements | counterpart.statements)
    return list(by_id.values())


def certainly_new(incoming: Sequence[Film], known: DuplicateFinder, matched: Mapping[int, Film]) -> list[Film]:
    """Keep the rows that are safe to add: no known film, no possible duplicate, and no repeat of an earlier row."""
    rows_by_film = {counterpart.id: incoming[position] for position, counterpart in matched.items()}
    new: dict[tuple[object, ...], Film] = {}
    for position, film in enumerate(incoming):
        if position in matched:
            continue
        if all(_are_told_apart(film, other, rows_by_film.get(other.id)) for other in known.resembling(film)):
            new.setdefault((titles.loose_key(film.title), film.year, film.movielens_id), film)
    return list(new.values())


def find_own_duplicates(
    own: Sequence[StoredFilm], shared: DuplicateFinder
) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """Find a server's own films that duplicate shared ones. Returns pairs of ids: the certain, and the possible."""
    films = precedence.films_of(own)
    matched = shared.of(films)
    certain = []
    possible = []
    for position, (film, stored) in enumerate(zip(films, own, strict=True)):
        counterpart = matched.get(position)
        if counterpart and is_certain_duplicate(stored.listing, counterpart):
            certain.append((film.id, counterpart.id))
            continue
        if counterpart:
            others = [counterpart]
        elif film.year:
            others = [other for other in shared.same_name(film) if title_and_year_agree(film, other)]
        else:
            others = [other for other in shared.same_name(film) if other.premise or other.fame >= OBSCURE_FAME]
        # A film that was added although its namesake was already here is another film, unless an id says otherwise.
        others = [other for other in others if other.id > film.id or _share_an_id(film, other)]
        possible += [(film.id, other.id) for other in others if not differ_in_length(film, other)]
    return certain, possible


def is_certain_duplicate(own: Film, shared: Film) -> bool:
    """Say whether a server's film, as it was added, has a shared film's id, title and year."""
    if own.imdb_id and shared.imdb_id and own.imdb_id != shared.imdb_id:
        return False
    is_dated = bool(own.year and shared.year)
    return (
        is_dated
        and _share_an_id(own, shared)
        and title_and_year_agree(own, shared)
        and not differ_in_length(own, shared)
    )


def same_title_and_year(film: Film, other: Film) -> bool:
    return bool(film.year) and film.year == other.year and titles.plain_key(film.title) == titles.plain_key(other.title)


def guide_merge_still_holds(old: Film, merged: StoredFilm, guide: DuplicateFinder) -> bool:
    """Say whether a guide film that was merged into a MovieLens listing still shares a name with it."""
    (listing,) = precedence.films_of([precedence.without(merged, Origin.GUIDE)])
    versions = guide.resembling(old)
    return not versions or any(share_a_name(film, listing) for film in versions)


def _with_ids_of(film: Film, counterpart: Film) -> Film:
    """Give a film the ids that it lacks and its counterpart has."""
    return film._replace(
        movielens_id=film.movielens_id or counterpart.movielens_id,
        imdb_id=film.imdb_id or counterpart.imdb_id,
        tmdb_id=film.tmdb_id or counterpart.tmdb_id,
    )


def without_rating_stats(film: Film) -> Film:
    return film._replace(reference_id=None, rating_count=0, rating_mean=None, recent_count=None)


def check_own_film_limit(own_films: int) -> None:
    """Refuse a change that would leave a server with this many films of its own, if that is too many."""
    if own_films > MOST_OWN_FILMS:
        raise UserError(
            f"A server can have {MOST_OWN_FILMS:,} films of its own, and this would pass that. Nothing was added."
        )


def _linked(film: Film, counterpart: Film, new_stats: bool) -> Film:
    film = _with_ids_of(film, counterpart)
    if not new_stats:
        return film
    return film._replace(
        movielens_id=counterpart.movielens_id or film.movielens_id,
        imdb_id=counterpart.imdb_id or film.imdb_id,
        tmdb_id=counterpart.tmdb_id or film.tmdb_id,
        reference_id=counterpart.reference_id,
        rating_count=counterpart.rating_count,
        rating_mean=counterpart.rating_mean,
        recent_count=counterpart.recent_count,
    )


def _merges_shown_by_list(
    known: Sequence[Film], incoming: Sequence[Film], matched: dict[int, Film]
) -> list[tuple[int, int]]:
    """Find known duplicates that an incoming row reveals, by having one's id and a guide film's name."""
    matched_ids = {counterpart.id for counterpart in matched.values()}
    unlinked = [f for f in known if f.premise and not (f.imdb_id or f.movielens_id) and f.id not in matched_ids]
    positions = [
        position
        for position, counterpart in matched.items()
        if not counterpart.premise and _share_an_id(incoming[position], counterpart)
    ]
    found = DuplicateFinder(unlinked).of([incoming[position] for position in positions]) if unlinked else {}
    return [(duplicate.id, matched[positions[number]].id) for number, duplicate in found.items()]


def _merges_shown_by_guide(
    finder: DuplicateFinder, known: Sequence[Film], guide_films: Mapping[int, Film]
) -> list[tuple[int, int]]:
    """Find the listings that a new guide shows to be its own films. `guide_films` is keyed by catalog id."""
    unlinked = [film.id for film in known if film.id in guide_films and not (film.imdb_id or film.movielens_id)]
    not_free_listings = {film.id for film in known if film.premise or film.id in guide_films or not film.movielens_id}
    found = finder.of([guide_films[film_id] for film_id in unlinked], ruled_out=not_free_listings)
    return [(unlinked[position], listing.id) for position, listing in found.items()]


def _are_told_apart(film: Film, other: Film, others_row: Film | None) -> bool:
    """Say whether ids show two namesakes to be two films. `others_row` is the other's, in the same list."""
    if film.imdb_id and other.imdb_id:
        return film.imdb_id != other.imdb_id
    return others_row is not None and (film.movielens_id, film.year) != (others_row.movielens_id, others_row.year)


def _share_an_id(film: Film, counterpart: Film) -> bool:
    if film.movielens_id and film.movielens_id == counterpart.movielens_id:
        return True
    return bool(film.imdb_id) and film.imdb_id == counterpart.imdb_id
