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
    relinked: list[Film]  # known films whose ids or figures change
    statements: dict[int, Statement]  # by film, where the origin now says something else
    doubles: list[tuple[int, int]]  # the ids of known films that turn out to be one, the lesser first


def changes_from(
    known: Sequence[StoredFilm], incoming: Sequence[Film], origin: Origin, new_figures: bool
) -> CatalogChanges:
    """Merge an origin's list into the known films. With `new_figures`, its rating figures replace all the old ones."""
    known_films = precedence.films_for_matching(known)
    finder = DuplicateFinder(known_films)
    twins = finder.of(incoming)
    incoming_by_id = {twin.id: incoming[place] for place, twin in twins.items()}
    if origin == Origin.GUIDE or new_figures:  # each of an edition's rows has ratings of its own
        new = [film for place, film in enumerate(incoming) if place not in twins]
    else:
        new = certainly_new(incoming, finder, twins)
    if origin == Origin.GUIDE:
        doubles = _doubles_by_the_guide(finder, known_films, incoming_by_id)
    else:
        doubles = _doubles(known_films, incoming, twins)
    changes = CatalogChanges(new, [], {}, doubles)

    for stored in known:
        film = without_rating_stats(stored.listing) if new_figures else stored.listing
        twin = incoming_by_id.get(film.id)
        if twin:
            film = _linked(film, twin, new_figures)
            if statement_of(twin) != stored.said_by(origin):
                changes.statements[film.id] = statement_of(twin)
        if film != stored.listing:
            changes.relinked.append(film)
    return changes


def without_doubles(known: Sequence[StoredFilm], doubles: Sequence[tuple[int, int]]) -> list[StoredFilm]:
    """Return the films as they will be once each double has been merged into its twin."""
    by_id = {stored.listing.id: stored for stored in known}
    for double_id, twin_id in doubles:
        double = by_id.pop(double_id)
        twin = by_id[twin_id]
        by_id[twin_id] = twin._replace(statements=double.statements | twin.statements)
    return list(by_id.values())


def certainly_new(incoming: Sequence[Film], known: DuplicateFinder, twins: Mapping[int, Film]) -> list[Film]:
    """Return the rows of a list of titles that are neither a known film, nor in doubt, nor an earlier row again."""
    rows_by_twin = {twin.id: incoming[place] for place, twin in twins.items()}
    new: dict[tuple[object, ...], Film] = {}
    for place, film in enumerate(incoming):
        if place in twins:
            continue
        if all(_are_told_apart(film, other, rows_by_twin.get(other.id)) for other in known.resembling(film)):
            new.setdefault((titles.loose_key(film.title), film.year, film.movielens_id), film)
    return list(new.values())


def duplicates_among(
    own: Sequence[StoredFilm], shared: DuplicateFinder
) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """Pair the ids of a server's own films with those of shared films: those that they are, and that they may be."""
    films = precedence.films_of(own)
    twins = shared.of(films)
    certain = []
    possible = []
    for place, (film, stored) in enumerate(zip(films, own, strict=True)):
        twin = twins.get(place)
        if twin and is_certain_duplicate(stored.listing, twin):
            certain.append((film.id, twin.id))
            continue
        if twin:
            others = [twin]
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


def guide_still_joins(old: Film, merged: StoredFilm, guide: DuplicateFinder) -> bool:
    """Say whether the guide's film that was merged into a listing still has a name in common with it."""
    (listing,) = precedence.films_of([precedence.without(merged, Origin.GUIDE)])
    versions = guide.resembling(old)
    return not versions or any(share_a_name(film, listing) for film in versions)


def _with_ids_of(film: Film, twin: Film) -> Film:
    """Give a film those of its twin's ids that it lacks."""
    return film._replace(
        movielens_id=film.movielens_id or twin.movielens_id,
        imdb_id=film.imdb_id or twin.imdb_id,
        tmdb_id=film.tmdb_id or twin.tmdb_id,
    )


def without_rating_stats(film: Film) -> Film:
    return film._replace(reference_id=None, rating_count=0, rating_mean=None, recent_count=None)


def check_own_film_limit(own_films: int) -> None:
    """Refuse a change that would leave a server with this many films of its own, if that is too many."""
    if own_films > MOST_OWN_FILMS:
        raise UserError(
            f"A server can have {MOST_OWN_FILMS:,} films of its own, and this would pass that. Nothing was added."
        )


def _linked(film: Film, twin: Film, new_figures: bool) -> Film:
    film = _with_ids_of(film, twin)
    if not new_figures:
        return film
    return film._replace(
        movielens_id=twin.movielens_id or film.movielens_id,
        imdb_id=twin.imdb_id or film.imdb_id,
        tmdb_id=twin.tmdb_id or film.tmdb_id,
        reference_id=twin.reference_id,
        rating_count=twin.rating_count,
        rating_mean=twin.rating_mean,
        recent_count=twin.recent_count,
    )


def _doubles(known: Sequence[Film], incoming: Sequence[Film], twins: dict[int, Film]) -> list[tuple[int, int]]:
    """Find the guide's films that two sources had under different names, until this list gave both."""
    matched = {twin.id for twin in twins.values()}
    unlinked = [f for f in known if f.premise and not (f.imdb_id or f.movielens_id) and f.id not in matched]
    places = [place for place, twin in twins.items() if not twin.premise and _share_an_id(incoming[place], twin)]
    found = DuplicateFinder(unlinked).of([incoming[place] for place in places]) if unlinked else {}
    return [(double.id, twins[places[number]].id) for number, double in found.items()]


def _doubles_by_the_guide(
    finder: DuplicateFinder, known: Sequence[Film], guides: Mapping[int, Film]
) -> list[tuple[int, int]]:
    """Find the listings that a new version of the guide shows to be its films. `guides` has those by their ids here."""
    unlinked = [film.id for film in known if film.id in guides and not (film.imdb_id or film.movielens_id)]
    not_free_listings = {film.id for film in known if film.premise or film.id in guides or not film.movielens_id}
    found = finder.of([guides[film_id] for film_id in unlinked], ruled_out=not_free_listings)
    return [(unlinked[place], listing.id) for place, listing in found.items()]


def _are_told_apart(film: Film, other: Film, others_row: Film | None) -> bool:
    """Say whether ids show two namesakes to be two films. `others_row` is the other's, in the same list."""
    if film.imdb_id and other.imdb_id:
        return film.imdb_id != other.imdb_id
    return others_row is not None and (film.movielens_id, film.year) != (others_row.movielens_id, others_row.year)


def _share_an_id(film: Film, twin: Film) -> bool:
    if film.movielens_id and film.movielens_id == twin.movielens_id:
        return True
    return bool(film.imdb_id) and film.imdb_id == twin.imdb_id
