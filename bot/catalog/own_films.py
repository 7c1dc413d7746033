"""Films that members add to their server by hand, and that admins correct."""

from collections.abc import Callable

from bot import sheets
from bot.catalog import merging, titles
from bot.catalog.film import YEARS, Film, genres_in
from bot.catalog.library import Catalog, Library
from bot.catalog.twins import combined
from bot.errors import UserError
from bot.storage import films, guilds, nights
from bot.storage.database import Database
from recommender import GENRES
from recommender.shelf import Renown

MAX_RUNTIME = 1500


def typed_film(title: str, year: str, genres: str, runtime: str) -> Film:
    """A film from the fields of a form."""
    title = titles.tidy(title)
    if (split := titles.split_bracketed_year(title))[1]:
        title, year = split[0], year.strip() or str(split[1])
    released, minutes = sheets.whole_number(year.strip()), sheets.whole_number(runtime.lower().strip(" mins."))
    if not title:
        raise UserError("A film needs a title. Try again with one.")
    if year.strip() and released not in YEARS:
        raise UserError("The year should be four digits, such as 2021. Try again, or leave it empty.")
    if runtime.strip() and minutes not in range(1, MAX_RUNTIME + 1):
        raise UserError("The runtime should be in minutes, such as 115. Try again, or leave it empty.")
    if genres.strip() and not genres_in(genres):
        raise UserError(f"I don't know those genres. Leave them empty, or choose from {', '.join(GENRES)}.")
    return Film(title=title, year=released, genres=genres_in(genres), runtime_minutes=minutes)


async def add(db: Database, library: Library, guild_id: int, film: Film) -> Film:
    """The stored film: a new one, or the one that the server already has."""
    async with db.write() as sql:
        catalog = await library.catalog(guild_id)
        if twin := _twin(catalog, film):
            return twin
        merging.check_room(len(catalog.own) + 1)
        film = film._replace(guild_id=guild_id, renown=Renown.NAMED)
        await guilds.add(sql, guild_id)
        return film._replace(id=(await films.add(sql, [film]))[0])


async def correct(db: Database, library: Library, old: Film, typed: Film) -> Film:
    """If the correction shows it to be a film that the server already has, the two become one."""
    changes = {name: getattr(typed, name) for name in ("title", "year", "genres", "runtime_minutes")}
    return await _change(db, library, old, lambda film: film._replace(**changes))


async def complete(db: Database, library: Library, old: Film, facts: Film) -> Film:
    """Fill in what the film lacks."""
    return await _change(db, library, old, lambda film: combined(film, facts))


async def _change(db: Database, library: Library, old: Film, change: Callable[[Film], Film]) -> Film:
    async with db.write() as sql:
        catalog = await library.catalog(old.guild_id or 0)
        if old.id not in catalog.own.by_id:
            return old
        film = change(catalog[old.id])
        if twin := _twin(catalog, film, by_name=film.label != catalog[old.id].label):
            await films.merge(sql, [(old.id, twin.id)])
            return twin
        await films.update(sql, [film])
        return film


def _twin(catalog: Catalog, film: Film, by_name: bool = True) -> Film | None:
    """By IMDb id, or else by a title and year that single one out. The server's own comes first."""
    by_id = catalog.with_imdb_id(film.imdb_id) if film.imdb_id else None
    if by_id and by_id.id != film.id:
        return by_id
    namesakes = [
        other
        for other in catalog.namesakes(film.title, film.year)
        if by_name and other.id != film.id and other.year == film.year and not (film.imdb_id and other.imdb_id)
    ]
    namesakes = [other for other in namesakes if other.guild_id] or namesakes
    return namesakes[0] if len(namesakes) == 1 else None


async def remove(db: Database, film: Film) -> None:
    async with db.write() as sql:
        for night in await nights.open_in(sql, film.guild_id or 0):
            if night.film_id == film.id or (night.film_id is None and film.id in [e.film_id for e in night.ballot]):
                raise UserError("That film is part of a movie night that is still on. Remove it afterwards.")
        await films.remove(sql, film.guild_id or 0, film.id)
