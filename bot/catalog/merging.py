"""Works out what a list of films changes in the catalog. No film is stored twice, and none is ever dropped."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.catalog import layers
from bot.catalog.matches import OBSCURE
from bot.catalog.twins import Twins
from bot.core.errors import UserError
from bot.core.facts import Dossier, Origin, Statement, statement_of
from bot.core.film import Film

MOST_OWN_FILMS = 200_000


class Changes(NamedTuple):
    new: list[Film]
    relinked: list[Film]  # known films whose ids or figures change
    statements: dict[int, Statement]  # by film, where the origin now says something else
    doubles: list[tuple[int, int]]  # the ids of known films that turn out to be one, the lesser first


def changes_from(known: Sequence[Dossier], incoming: Sequence[Film], origin: Origin, new_figures: bool) -> Changes:
    """Merge an origin's list into the known films. With `new_figures`, its rating figures replace all the old ones."""
    known_films = layers.films_of(known)
    finder = Twins(known_films)
    twins = finder.of(incoming)
    incoming_by_id = {twin.id: incoming[place] for place, twin in twins.items()}
    new = [film for place, film in enumerate(incoming) if place not in twins and not film.pornographic]
    if origin == Origin.GUIDE:
        doubles = _doubles_by_the_guide(finder, known_films, incoming_by_id)
    else:
        doubles = _doubles(known_films, incoming, twins)
    changes = Changes(new, [], {}, doubles)

    for dossier in known:
        film = without_figures(dossier.listing) if new_figures else dossier.listing
        twin = incoming_by_id.get(film.id)
        if twin:
            film = _linked(film, twin, new_figures)
            if statement_of(twin) != dossier.said_by(origin):
                changes.statements[film.id] = statement_of(twin)
        if film != dossier.listing:
            changes.relinked.append(film)
    return changes


def without_doubles(known: Sequence[Dossier], doubles: Sequence[tuple[int, int]]) -> list[Dossier]:
    """Return the films as they will be once each double has been merged into its twin."""
    by_id = {dossier.listing.id: dossier for dossier in known}
    for double_id, twin_id in doubles:
        double = by_id.pop(double_id)
        twin = by_id[twin_id]
        by_id[twin_id] = twin._replace(statements=double.statements | twin.statements)
    return list(by_id.values())


def absorbed(own: Sequence[Film], shared: Twins) -> list[tuple[int, int]]:
    """Pair the ids of a server's own films with those of the shared twins that should replace them."""
    pairs = []
    for place, twin in shared.of(own).items():
        film = own[place]
        # A film that was added although its namesake was already here is another film, unless an id says otherwise.
        if twin.id > film.id or _share_an_id(film, twin):
            pairs.append((film.id, twin.id))
    for film in own:
        # One that was added with no year is the only well-known film of its name to have arrived since.
        arrived = [] if film.year else [other for other in shared.same_name(film) if other.id > film.id]
        known = [other for other in arrived if other.premise or (other.released and other.fame >= OBSCURE)]
        if len(known) == 1 and film.id not in dict(pairs):
            pairs.append((film.id, known[0].id))
    return pairs


def with_ids_of(film: Film, twin: Film) -> Film:
    """Give a film those of its twin's ids that it lacks."""
    return film._replace(
        movielens_id=film.movielens_id or twin.movielens_id,
        imdb_id=film.imdb_id or twin.imdb_id,
        tmdb_id=film.tmdb_id or twin.tmdb_id,
    )


def without_figures(film: Film) -> Film:
    return film._replace(reference_id=None, rating_count=0, rating_mean=None, recent_count=None)


def check_room(own_films: int) -> None:
    """Refuse a change that would leave a server with this many films of its own, if that is too many."""
    if own_films > MOST_OWN_FILMS:
        raise UserError(
            f"A server can have {MOST_OWN_FILMS:,} films of its own, and this would pass that. Nothing was added."
        )


def _linked(film: Film, twin: Film, new_figures: bool) -> Film:
    film = with_ids_of(film, twin)
    if not new_figures:
        return film
    return film._replace(
        movielens_id=twin.movielens_id or film.movielens_id,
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
    found = Twins(unlinked).of([incoming[place] for place in places]) if unlinked else {}
    return [(double.id, twins[places[number]].id) for number, double in found.items()]


def _doubles_by_the_guide(finder: Twins, known: Sequence[Film], guides: Mapping[int, Film]) -> list[tuple[int, int]]:
    """Find the listings that a new version of the guide shows to be its films. `guides` has those by their ids here."""
    unlinked = [film.id for film in known if film.id in guides and not (film.imdb_id or film.movielens_id)]
    not_free_listings = {film.id for film in known if film.premise or film.id in guides or not film.movielens_id}
    found = finder.of([guides[film_id] for film_id in unlinked], ruled_out=not_free_listings)
    return [(unlinked[place], listing.id) for place, listing in found.items()]


def _share_an_id(film: Film, twin: Film) -> bool:
    if film.movielens_id and film.movielens_id == twin.movielens_id:
        return True
    return bool(film.imdb_id) and film.imdb_id == twin.imdb_id
