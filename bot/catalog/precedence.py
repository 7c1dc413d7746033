"""Combines what several origins say about a film into one `Film`, by order of trust.

A fact comes from the most trusted origin that states it. Wikidata, which anyone can edit, only fills gaps, and is
believed only while its title and year agree with the others'. Other titles, themes and tags add up. Fame and acclaim
are estimates, which `popularity` weighs.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from bot.catalog import popularity, titles
from bot.catalog.duplicates import title_and_year_agree
from bot.core.facts import Origin, Statement, StoredFilm
from bot.core.film import Film

MOST_THEMES = 8
_LEAST_TRUSTED_FIRST = (Origin.WIKIDATA, Origin.GUIDE, Origin.MOVIELENS, Origin.UPLOAD, Origin.MEMBER)
_LISTS_IN_ORDER = (Origin.GUIDE, Origin.MOVIELENS, Origin.WIKIDATA, Origin.UPLOAD, Origin.MEMBER)
_ADDING_UP = ("tags", "translations")
_FILM_FIELDS = frozenset(Film._fields)
# A film is never dropped, so it keeps its name when Wikidata drops it, and whatever stops it being offered.
_KEPT_WHEN_WITHDRAWN = frozenset(("title", "year", "released", "pornographic", "television"))


def films_of(stored_films: Sequence[StoredFilm]) -> list[Film]:
    """Combine each stored film's statements, and work out its fame and acclaim."""
    trusted = [_with_trusted_wikidata(stored) for stored in stored_films]
    scale = popularity.FameScale(trusted)
    films = [
        _combined(stored)._replace(fame=scale.fame(stored), acclaim=popularity.acclaim(stored)) for stored in trusted
    ]
    return _without_contested_ids(films, stored_films)


def films_for_matching(stored_films: Sequence[StoredFilm]) -> list[Film]:
    """Combine films for duplicate detection: with nothing from Wikidata, unless it alone knows them."""
    films = films_of([each if is_only_from_wikidata(each) else without(each, Origin.WIKIDATA) for each in stored_films])
    for position, stored in enumerate(stored_films):
        if is_only_from_wikidata(stored) and not films[position].imdb_id:
            films[position] = films[position]._replace(imdb_id=stored.said_by(Origin.WIKIDATA).get("imdb_id"))
    return films


def is_only_from_wikidata(stored: StoredFilm) -> bool:
    return stored.origin == Origin.WIKIDATA and stored.statements.keys() <= {Origin.WIKIDATA, Origin.ADMIN}


def without(stored: StoredFilm, origin: Origin) -> StoredFilm:
    """Return a stored film with one origin's statement emptied."""
    if origin not in stored.statements and origin != stored.origin:
        return stored
    return stored._replace(statements={**stored.statements, origin: {}})


def corrected(film: Film, correction: Statement) -> Film:
    """Apply an admin's correction. The film can still be found by its old title."""
    changed = film._replace(**correction)
    return changed._replace(aliases=_other_names(changed.title, film.names))


def _with_trusted_wikidata(stored: StoredFilm) -> StoredFilm:
    """Drop the parts of Wikidata's statement that aren't trusted."""
    claim = stored.statements.get(Origin.WIKIDATA)
    if not claim:
        return stored
    if is_only_from_wikidata(stored):
        kept = _KEPT_WHEN_WITHDRAWN if claim.get("withdrawn") else _FILM_FIELDS
    else:
        claimed = Film(title=claim["title"], year=claim.get("year"), aliases=claim.get("aliases", ()))
        known = _combined(without(without(stored, Origin.WIKIDATA), Origin.ADMIN))
        if claim.get("withdrawn") or not title_and_year_agree(claimed, known):
            return without(stored, Origin.WIKIDATA)
        kept = _FILM_FIELDS - {"pornographic"} if known.premise else _FILM_FIELDS
    facts = {fact: value for fact, value in claim.items() if fact in kept}
    return stored._replace(statements={**stored.statements, Origin.WIKIDATA: facts})


def _without_contested_ids(films: list[Film], stored_films: Sequence[StoredFilm]) -> list[Film]:
    """Take away an IMDb id that only Wikidata gives a film, if another film has it too."""
    holders = Counter(film.imdb_id for film in films if film.imdb_id)
    for position, (film, stored) in enumerate(zip(films, stored_films, strict=True)):
        if holders[film.imdb_id or 0] > 1 and not stored.listing.imdb_id:
            films[position] = film._replace(imdb_id=None, tmdb_id=stored.listing.tmdb_id)
    return films


def _combined(stored: StoredFilm) -> Film:
    listing = stored.listing
    if not stored.statements:
        return listing
    said = {origin: stored.said_by(origin) for origin in _LEAST_TRUSTED_FIRST}
    if stored.origin == Origin.WIKIDATA:  # the row holds its first statement, which it may have corrected since
        listing = listing._replace(year=None, genres=(), aliases=(), runtime_minutes=None, directors=())
    facts: dict[str, Any] = {}
    names = list(listing.names)
    for statement in said.values():
        facts.update(statement)
        names += [statement.get("title", ""), *statement.get("aliases", ())]
    themes = [theme for origin in _LISTS_IN_ORDER for theme in said[origin].get("themes", ())]
    if listing.guild_id is None:
        facts.update(_precedence_exceptions(said))
    for fact in _ADDING_UP:
        facts[fact] = tuple(dict.fromkeys(item for origin in _LISTS_IN_ORDER for item in said[origin].get(fact, ())))
    facts["imdb_id"] = listing.imdb_id or facts.get("imdb_id")
    facts["tmdb_id"] = listing.tmdb_id or facts.get("tmdb_id")
    film = listing._replace(**facts)
    guide_themes = said[Origin.GUIDE].get("themes")
    most_themes = len(guide_themes) + 1 if guide_themes else MOST_THEMES  # tags are loose, and may spoil a twist
    film = film._replace(aliases=_other_names(film.title, names), themes=tuple(dict.fromkeys(themes))[:most_themes])
    if stored.statements.get(Origin.ADMIN):
        return corrected(film, stored.statements[Origin.ADMIN])
    return film


def _precedence_exceptions(said: Mapping[Origin, Statement]) -> Statement:
    """Return the facts on which the usual order of trust would mislead."""
    guide = said[Origin.GUIDE]
    # MovieLens has catalogue headings for titles, and often the year of the American release.
    facts = {fact: guide[fact] for fact in ("title", "year") if fact in guide}
    if "series" in guide:
        facts["part"] = guide.get("part")
    if genres := said[Origin.MOVIELENS].get("genres") or guide.get("genres"):
        facts["genres"] = genres
        if "genres" in guide and "Animation" not in guide["genres"]:  # MovieLens gives it to Paddington 2
            facts["genres"] = tuple(genre for genre in genres if genre != "Animation") or guide["genres"]
    return facts


def _other_names(title: str, names: Sequence[str]) -> tuple[str, ...]:
    by_key: dict[str, str] = {}
    for name in dict.fromkeys(names):
        if name and name != title:
            by_key.setdefault(titles.plain_key(name), name)
    if by_key:
        by_key.pop(titles.plain_key(title), None)
    return tuple(by_key.values())
