"""Makes one film of what several origins say about it.

A fact comes from the most trusted origin that states it. Wikidata, which anyone can edit, only fills gaps, and is
believed only while its title and year agree with the others'. Other titles and themes add up. Fame and acclaim are
estimates, which `standing` weighs.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from bot.catalog import popularity, titles
from bot.catalog.duplicates import agree
from bot.core.facts import Dossier, Origin, Statement
from bot.core.film import Film

MOST_THEMES = 8
_LEAST_TRUSTED_FIRST = (Origin.WIKIDATA, Origin.GUIDE, Origin.MOVIELENS, Origin.UPLOAD, Origin.MEMBER)
_THEMES_IN_ORDER = (Origin.GUIDE, Origin.MOVIELENS, Origin.WIKIDATA, Origin.UPLOAD, Origin.MEMBER)
_FILM_FIELDS = frozenset(Film._fields)
# A film is never dropped, so it keeps its name when Wikidata drops it, and whatever stops it being offered.
_KEPT_WHEN_WITHDRAWN = frozenset(("title", "year", "released", "pornographic", "television"))


def films_of(dossiers: Sequence[Dossier]) -> list[Film]:
    believed = [_believed(dossier) for dossier in dossiers]
    scale = popularity.FameScale(believed)
    films = [
        _layered(dossier)._replace(fame=scale.fame(dossier), acclaim=popularity.acclaim(dossier))
        for dossier in believed
    ]
    return _without_contested_ids(films, dossiers)


def identities(dossiers: Sequence[Dossier]) -> list[Film]:
    """Return the films as they are recognised in a list: with nothing from Wikidata, unless it alone knows them."""
    films = films_of([each if is_only_from_wikidata(each) else without(each, Origin.WIKIDATA) for each in dossiers])
    for place, dossier in enumerate(dossiers):
        if is_only_from_wikidata(dossier) and not films[place].imdb_id:
            films[place] = films[place]._replace(imdb_id=dossier.said_by(Origin.WIKIDATA).get("imdb_id"))
    return films


def is_only_from_wikidata(dossier: Dossier) -> bool:
    return dossier.origin == Origin.WIKIDATA and dossier.statements.keys() <= {Origin.WIKIDATA, Origin.ADMIN}


def without(dossier: Dossier, origin: Origin) -> Dossier:
    """Return a dossier as if an origin had nothing to say."""
    if origin not in dossier.statements and origin != dossier.origin:
        return dossier
    return dossier._replace(statements={**dossier.statements, origin: {}})


def corrected(film: Film, correction: Statement) -> Film:
    """Apply an admin's correction. The film can still be found by its old title."""
    changed = film._replace(**correction)
    return changed._replace(aliases=_other_names(changed.title, film.names))


def _believed(dossier: Dossier) -> Dossier:
    """Cut Wikidata's statement down to what is believed of it."""
    claim = dossier.statements.get(Origin.WIKIDATA)
    if not claim:
        return dossier
    if is_only_from_wikidata(dossier):
        kept = _KEPT_WHEN_WITHDRAWN if claim.get("withdrawn") else _FILM_FIELDS
    else:
        claimed = Film(title=claim["title"], year=claim.get("year"), aliases=claim.get("aliases", ()))
        known = _layered(without(without(dossier, Origin.WIKIDATA), Origin.ADMIN))
        if claim.get("withdrawn") or not agree(claimed, known):
            return without(dossier, Origin.WIKIDATA)
        kept = _FILM_FIELDS - {"pornographic"} if known.premise else _FILM_FIELDS
    facts = {fact: value for fact, value in claim.items() if fact in kept}
    return dossier._replace(statements={**dossier.statements, Origin.WIKIDATA: facts})


def _without_contested_ids(films: list[Film], dossiers: Sequence[Dossier]) -> list[Film]:
    """Take away an IMDb id that only Wikidata gives a film, if another film has it too."""
    holders = Counter(film.imdb_id for film in films if film.imdb_id)
    for place, (film, dossier) in enumerate(zip(films, dossiers, strict=True)):
        if holders[film.imdb_id or 0] > 1 and not dossier.listing.imdb_id:
            films[place] = film._replace(imdb_id=None, tmdb_id=dossier.listing.tmdb_id)
    return films


def _layered(dossier: Dossier) -> Film:
    listing = dossier.listing
    if not dossier.statements:
        return listing
    said = {origin: dossier.said_by(origin) for origin in _LEAST_TRUSTED_FIRST}
    if dossier.origin == Origin.WIKIDATA:  # the row holds its first statement, which it may have corrected since
        listing = listing._replace(year=None, genres=(), aliases=(), runtime_minutes=None, directors=())
    facts: dict[str, Any] = {}
    names = list(listing.names)
    for statement in said.values():
        facts.update(statement)
        names += [statement.get("title", ""), *statement.get("aliases", ())]
    themes = [theme for origin in _THEMES_IN_ORDER for theme in said[origin].get("themes", ())]
    if listing.guild_id is None:
        facts.update(_exceptions(said))
    facts["imdb_id"] = listing.imdb_id or facts.get("imdb_id")
    facts["tmdb_id"] = listing.tmdb_id or facts.get("tmdb_id")
    film = listing._replace(**facts)
    guides_themes = said[Origin.GUIDE].get("themes")
    most_themes = len(guides_themes) + 1 if guides_themes else MOST_THEMES  # tags are loose, and may spoil a twist
    film = film._replace(aliases=_other_names(film.title, names), themes=tuple(dict.fromkeys(themes))[:most_themes])
    if dossier.statements.get(Origin.ADMIN):
        return corrected(film, dossier.statements[Origin.ADMIN])
    return film


def _exceptions(said: Mapping[Origin, Statement]) -> Statement:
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
