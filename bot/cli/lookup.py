"""Loads the catalog, and finds the film and the user that a command's arguments name."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.catalog.catalog import Catalog
from bot.catalog.film_set import FilmSet
from bot.catalog.provider import CatalogProvider
from bot.catalog.resolver import Resolver
from bot.core.errors import UserError
from bot.core.film import Film
from bot.core.person import Person
from bot.core.settings import Settings
from bot.imports import club_table
from bot.picks.snapshot import Member, Snapshot
from bot.runtime.locks import locked_cached_property
from bot.services.catalog import editions, shared_films
from bot.storage.database import open_database
from bot.storage.reference import ReferenceFolder
from bot.views.terminal import note, progress_bars
from recommender import History, Ratings

_TERMINAL_GUILD = -1
_FIRST_TABLE_ID = 1 << 40


@dataclass(frozen=True)
class TargetUser:
    """The user to predict for, from MovieLens or a table, with everyone else's ratings in `snapshot`.

    With a table, `columns` holds its films under its own titles, and only those are recommended.
    """

    snapshot: Snapshot
    member: Member
    columns: FilmSet | None = None

    def film(self, typed: str) -> Film:
        in_table = self.columns and Resolver(self.columns).resolve(typed).likely
        return in_table or find_film(self.snapshot.catalog, typed)

    def shown(self, film: Film) -> Film:
        return (self.columns and self.columns.get(film.id)) or film


def load_catalog(settings: Settings, with_models: bool = True) -> Catalog:
    """Load the shared catalog, rebuilding its models first if they need it."""

    async def load() -> Catalog:
        async with open_database(settings.database) as db:
            await shared_films.prepare(db, settings.data)
            catalogs = CatalogProvider(db, settings.data, with_models=with_models)
            shared = (await catalogs.catalog()).shared
            if with_models and shared.edition and not shared.models:
                with progress_bars() as progress:
                    await editions.refit(db, settings, progress)
            return await catalogs.catalog()

    return asyncio.run(load())


def find_film(catalog: Catalog, typed: str) -> Film:
    found = catalog.resolve(typed)
    if found.likely:
        return found.likely
    if not found.films:
        raise UserError(f"No film is called “{typed}”. Try `movienight search`, or `movienight import ml-32m`.")
    raise UserError(f"Which film? Give its full title and year: {'; '.join(film.label for film in found.films[:5])}")


def load_target_user(settings: Settings, who: str, table: Path | None) -> TargetUser:
    catalog = load_catalog(settings)
    return _in_table(catalog, who, table) if table else _in_movielens(settings, catalog, who)


def _in_movielens(settings: Settings, catalog: Catalog, who: str) -> TargetUser:
    if not (edition := catalog.shared.edition):
        raise UserError("No MovieLens ratings are loaded. Run `movienight import ml-latest-small`, or give a --table.")
    ratings = ReferenceFolder(settings.data, edition.version).ratings(catalog.shared.films.ids_by_reference_id())
    if not who.isdecimal() or len(who) > 10 or not len(history := ratings.history(int(who))):
        raise UserError(
            f"No user {who} is kept from {edition.name}. Its {len(ratings.people):,} ids run from "
            f"{ratings.people[0]} to {ratings.people[-1]}."
        )
    snapshot = _MovieLens(catalog, ratings)
    return TargetUser(snapshot, Member(snapshot.members[int(who)].person, history))


class _MovieLens(Snapshot):
    """MovieLens's users, presented as the members of one server.

    The classic methods get all their ratings. The taste model already holds those, so its circle stays empty.
    """

    def __init__(self, catalog: Catalog, ratings: Ratings) -> None:
        super().__init__(catalog, (Member(_person(id_, f"user {id_}")) for id_ in ratings.people.tolist()))
        self._reference_ratings = ratings

    @property
    def members_are_in_svd(self) -> bool:
        return True

    @locked_cached_property
    def ratings(self) -> Ratings:
        return self._reference_ratings


def _in_table(catalog: Catalog, who: str, path: Path) -> TargetUser:
    table = club_table.read(path.name, path.read_bytes(), catalog)
    numbered = table.is_numbered
    films = _table_films(catalog, table.titles, numbered)
    own = [film for film in films if film.guild_id == _TERMINAL_GUILD]
    if own and not numbered and catalog.shared.models:
        note(f"Not tied to one MovieLens film (add the year to do so): {', '.join(film.title for film in own[:10])}")

    members = []
    for row, (name, given) in enumerate(table.people.items(), 1):
        history = History.of({films[place].id: stars for place, stars in given.items()})
        members.append(Member(_person(row, name), history))
    called = [member for member in members if member.name.casefold() == who.casefold()]
    if not called:
        raise UserError(f"{path.name} has nobody called {who}. It has {', '.join(list(table.people)[:20])}.")
    member = max(called, key=lambda member: member.name == who)

    # MovieLens's models have nothing to say if it has none of the films, so such a table stands alone.
    shared = catalog.shared.without_models() if len(own) == len(films) else catalog.shared
    return TargetUser(Snapshot(Catalog(shared, FilmSet.of(own)), members), member, FilmSet.of(films))


def _table_films(catalog: Catalog, headings: Sequence[str], numbered: bool) -> list[Film]:
    """Match each column's heading to a catalog film. One with no sure match becomes a film of the table's own."""
    films: list[Film] = []
    for place, title in enumerate(headings):
        known = None if numbered else catalog.resolve(title).sure
        if known is None or any(film.id == known.id for film in films):
            films.append(Film(_FIRST_TABLE_ID + place, _TERMINAL_GUILD, title))
        else:
            films.append(known._replace(title=title, aliases=known.names))
    return films


def _person(person_id: int, name: str) -> Person:
    return Person(person_id, _TERMINAL_GUILD, None, name, 0, False, 0)
