"""Works out what a refresh from Wikidata changes in the catalog.

Anyone can edit Wikidata, so a refresh only adds films and replaces its own statements: it merges nothing, and all
that it says can be withdrawn.

Beside facts, such a statement holds the film's ids and these notes:

    item       Wikidata's number for the film
    withdrawn  the last whole refresh didn't say it, so it serves only to know the item again
    pending    a new title and year, and the refresh that first gave them
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from bot.catalog import precedence
from bot.catalog.duplicates import DuplicateFinder, title_and_year_agree
from bot.core.facts import Origin, Statement, StoredFilm, statement_of
from bot.core.film import Film


class Refresh(NamedTuple):
    """The films that one refresh fetched from Wikidata, and the gaps in it."""

    films: Mapping[int, Film]  # by item, the best known first
    started_at: int  # tells it from other refreshes
    is_whole: bool = True  # so that what it lacks has been dropped
    skipped_items: Sequence[int] = ()  # unanswered, which is not dropped
    skipped_years: Sequence[int] = ()  # whose releases weren't all listed

    def covers(self, last: Statement) -> bool:
        """Say whether this refresh asked about an earlier statement's film, so that its absence means withdrawal."""
        may_be_unlisted = self.skipped_years and last.get("year") in (None, *self.skipped_years)
        return self.is_whole and not may_be_unlisted and last.get("item") not in self.skipped_items


class RefreshChanges(NamedTuple):
    new: list[tuple[Film, Statement]]
    statements: dict[int, Statement]  # by film, where Wikidata now says something else


def changes_from(known: Sequence[StoredFilm], refresh: Refresh) -> RefreshChanges:
    catalog = _KnownFilms(known)
    items = catalog.match(refresh.films)
    said = {film_id: catalog.statement(item, refresh.films[item], film_id) for film_id, item in items.items()}
    matched_items = set(items.values())
    unmatched = {item: film for item, film in refresh.films.items() if item not in matched_items}

    new: list[tuple[Film, Statement]] = []
    new_ids = set()
    for item, film in unmatched.items():
        holders = catalog.by_imdb_id.get(film.imdb_id, [])
        renamed = [other for other in holders if other.id not in said and catalog.may_rename(other, item, film)]
        if renamed:
            said[renamed[0].id] = catalog.statement(item, film, renamed[0].id)
        elif not (holders or film.imdb_id in new_ids or film.pornographic or catalog.may_be_known(item, film, said)):
            new.append((film._replace(imdb_id=None, tmdb_id=None), statement_with_ids(film) | {"item": item}))
            new_ids.add(film.imdb_id)

    changed = {}
    for stored in known:
        last = stored.said_by(Origin.WIKIDATA)
        latest = said.get(stored.listing.id)
        if latest is None and last and refresh.covers(last):
            latest = {note: value for note, value in last.items() if note != "pending"} | {"withdrawn": True}
        elif latest and precedence.is_only_from_wikidata(stored):
            latest = _delay_rename(last, latest, refresh.started_at)
        if latest and latest != last:
            changed[stored.listing.id] = latest
    return RefreshChanges(new, changed)


def statement_with_ids(film: Film) -> dict[str, object]:
    """Return what Wikidata says of a film: its facts, and its ids."""
    ids = {"imdb_id": film.imdb_id, "tmdb_id": film.tmdb_id}
    return {**statement_of(film), **{name: value for name, value in ids.items() if value}}


def _delay_rename(last: Statement, latest: Statement, started_at: int) -> Statement:
    """Keep the last statement until a changed title or year has come in two refreshes running."""
    label = (latest["title"], latest.get("year"))
    if label == (last["title"], last.get("year")):
        return latest
    pending = last.get("pending")
    if pending and pending[:2] == label and pending[2] != started_at:
        return latest
    return {**last, "pending": (*label, started_at)}


class _KnownFilms:
    """The catalog, indexed for matching Wikidata's items to its films."""

    def __init__(self, known: Sequence[StoredFilm]) -> None:
        self._stored_films = {stored.listing.id: stored for stored in known}
        films = precedence.films_for_matching(known)
        self._finder = DuplicateFinder(films)
        self._film_id_by_trusted_imdb_id = {stored.listing.imdb_id: stored.listing.id for stored in known}
        self._by_item: dict[int | None, list[Film]] = defaultdict(list)
        self.by_imdb_id: dict[int | None, list[Film]] = defaultdict(list)
        for film in films:
            last = self._last_statement(film)
            if "item" in last:
                self._by_item[last["item"]].append(film)
            if imdb_id := film.imdb_id or last.get("imdb_id"):
                self.by_imdb_id[imdb_id].append(film)

    def match(self, incoming: Mapping[int, Film]) -> dict[int, int]:
        """Find each known film's item, by the film's id. Whatever links the two, title and year must agree."""
        items: dict[int, int] = {}
        left = dict(incoming)

        def pair_off(candidates: Callable[[int, Film], Sequence[Film]]) -> None:
            for item, film in list(left.items()):
                found = [
                    other
                    for other in candidates(item, film)
                    if other.id not in items and title_and_year_agree(film, other)
                ]
                if found:
                    best = min(found, key=lambda other: precedence.is_only_from_wikidata(self._stored_films[other.id]))
                    items[best.id] = item
                    del left[item]

        def by_item_and_id(item: int, film: Film) -> list[Film]:
            return [
                other
                for other in self.by_imdb_id.get(film.imdb_id, ())
                if self._last_statement(other).get("item") == item
            ]

        pair_off(by_item_and_id)
        pair_off(lambda item, _: self._by_item.get(item, ()))
        pair_off(lambda _, film: self.by_imdb_id.get(film.imdb_id, ()))
        numbers = list(left)
        # An id that belongs to another film says nothing about this one.
        by_name = [film._replace(imdb_id=None) if film.imdb_id in self.by_imdb_id else film for film in left.values()]
        for position, duplicate in self._finder.of(by_name, ruled_out=items).items():
            if title_and_year_agree(by_name[position], duplicate):
                items[duplicate.id] = numbers[position]
        return items

    def statement(self, item: int, film: Film, film_id: int) -> Statement:
        if self._film_id_by_trusted_imdb_id.get(film.imdb_id, film_id) != film_id:
            film = film._replace(imdb_id=None, tmdb_id=None)
        return statement_with_ids(film) | {"item": item}

    def may_rename(self, known: Film, item: int, film: Film) -> bool:
        """Say whether an item with a known film's id, and another title or year, may be that film renamed."""
        if (
            not precedence.is_only_from_wikidata(self._stored_films[known.id])
            or self._last_statement(known).get("item", item) != item
        ):
            return False
        return not any(other.id != known.id for other in self._finder.resembling(film))

    def may_be_known(self, item: int, film: Film, matched: Mapping[int, Statement]) -> bool:
        """Say whether an item that matched no film may still be a known one, misdescribed."""
        if any(not self._last_statement(other).get("withdrawn") for other in self._by_item.get(item, ())):
            return True
        return any(other.id not in matched and not other.imdb_id for other in self._finder.resembling(film))

    def _last_statement(self, film: Film) -> Statement:
        return self._stored_films[film.id].said_by(Origin.WIKIDATA)
