"""Films that members add to their server, and admins' corrections to any film."""

from collections.abc import Sequence

from bot.catalog import merging, precedence
from bot.catalog.catalog import Catalog
from bot.catalog.duplicates import differ_in_length, share_a_name, title_and_year_agree
from bot.catalog.wikidata_changes import statement_with_ids
from bot.core.errors import UserError
from bot.core.facts import Origin
from bot.core.film import Film
from bot.core.person import Person
from bot.services.context import Services
from bot.storage import duplicates, films, guilds, nights, private_films, statements, typed_films
from bot.storage.database import Sql
from bot.storage.statements import StatementRow

CORRECTABLE = ("title", "year", "genres", "runtime_minutes")


async def add(
    services: Services, person: Person, film: Film, origin: Origin = Origin.MEMBER, is_admin: bool = False
) -> Film:
    """Add a film to someone's server and return it, or return the duplicate that the server already has."""
    guild_id = person.guild_id
    typist_id = person.id if origin == Origin.MEMBER and not is_admin else None
    while True:
        catalog = (await services.catalogs.catalog(guild_id)).seen_by(person.user_id)
        holder = _duplicate_by_id(catalog, film)
        if holder and origin == Origin.WIKIDATA and not title_and_year_agree(film, holder):
            film = film._replace(imdb_id=None, tmdb_id=None)  # they are another film's
        if duplicate := _duplicate_by_id(catalog, film) or _duplicate_by_name(catalog, film):
            return duplicate
        merging.check_own_film_limit(len(catalog.own) + 1)
        async with services.db.write() as sql:
            if (await films.revisions(sql, guild_id)).own != catalog.revision:
                continue
            if duplicate := catalog.private_duplicate(film):
                await private_films.add_again(sql, duplicate.id, person.id)
                await typed_films.note_added(sql, [duplicate.id], typist_id)
                return duplicate
            (film_id,) = await films.add(sql, [film._replace(guild_id=guild_id)], origin, added_by=person.id)
            await typed_films.note_added(sql, [film_id], typist_id)
            return film._replace(id=film_id, guild_id=guild_id)


def possible_duplicates(catalog: Catalog, film: Film) -> list[Film]:
    """Find the films that one about to be added may duplicate: its namesakes of about that year."""
    if _duplicate_by_id(catalog, film) or _duplicate_by_name(catalog, film):
        return []  # `add` will use that one
    namesakes = catalog.namesakes(film.title, film.year)
    return [other for other in namesakes if not (film.imdb_id and other.imdb_id)]


async def correct(
    services: Services, guild_id: int, old: Film, typed: Film, differs_from: int | None = None
) -> Film | None:
    """Overrule a film's facts with an admin's, in their server alone.

    If that would give one of the server's own films another film's title and year, nothing is saved, and that
    film is returned for the admin to say whether the two are one. `differs_from` is one that they have ruled out.
    """
    catalog = await services.catalogs.catalog(guild_id)
    film = old._replace(**{fact: getattr(typed, fact) for fact in CORRECTABLE})
    duplicate = _duplicate_by_name(catalog, film) if old.guild_id and film.label != old.label else None
    if duplicate and duplicate.id != differs_from:
        return duplicate
    uncorrected = await _uncorrected(services.db.read, catalog, old)
    correction = {
        fact: getattr(typed, fact) for fact in CORRECTABLE if getattr(typed, fact) != getattr(uncorrected, fact)
    }
    async with services.db.write() as sql:
        await guilds.add(sql, guild_id)
        await typed_films.approve(sql, [old.id])
        await statements.remove(sql, [old.id], guild_id, Origin.ADMIN)
        if correction:
            await statements.put(sql, [StatementRow(old.id, guild_id, Origin.ADMIN, correction)])
    return None


async def awaiting_approval(services: Services, film_ids: Sequence[int], user_id: int | None = None) -> set[int]:
    """Return those of the films that someone else than this user typed in, and that nobody has vouched for."""
    return await typed_films.withheld(services.db.read, film_ids, user_id) if film_ids else set()


async def approve(services: Services, film: Film) -> None:
    async with services.db.write() as sql:
        await typed_films.approve(sql, [film.id])


async def add_wikidata_facts(services: Services, findings: Sequence[tuple[Film, Film]]) -> None:
    """Add what Wikidata has found about servers' own films. Where it names a catalog film, an admin is asked."""
    said = []
    questions = []
    for own, found in findings:
        duplicate = _duplicate_by_id(await services.catalogs.catalog(own.guild_id), found._replace(id=own.id))
        if duplicate is None:
            said.append(StatementRow(own.id, own.guild_id, Origin.WIKIDATA, statement_with_ids(found)))
        elif duplicate.guild_id is None:
            questions.append((own.id, duplicate.id))
    async with services.db.write() as sql:
        await statements.put(sql, [each for each in said if await films.exists(sql, each.film_id)])
        await duplicates.add(sql, questions)


async def remove(services: Services, guild_id: int, film_id: int) -> None:
    """Delete one of a server's own films, with all ratings of it."""
    async with services.db.write() as sql:
        if any(night.depends_on(film_id) for night in await nights.open_in(sql, guild_id)):
            raise UserError("That film is part of a movie night that is still on. Remove it afterwards.")
        await films.remove(sql, guild_id, film_id)


async def _uncorrected(sql: Sql, catalog: Catalog, film: Film) -> Film:
    if film.guild_id is None:
        return catalog.shared.films.get(film.id) or film
    for stored in await films.load(sql, film.guild_id):
        if stored.listing.id == film.id:
            stored.statements.pop(Origin.ADMIN, None)
            return precedence.films_of([stored])[0]
    return film


def _duplicate_by_id(catalog: Catalog, film: Film) -> Film | None:
    duplicate = catalog.with_imdb_id(film.imdb_id) if film.imdb_id else None
    return duplicate if duplicate and duplicate.id != film.id else None


def _duplicate_by_name(catalog: Catalog, film: Film) -> Film | None:
    """Find the one other film with this title and year. The server's own come first, and no translation counts."""
    namesakes = [
        other
        for other in catalog.namesakes(film.title, film.year)
        if other.id != film.id and other.year == film.year and not (film.imdb_id and other.imdb_id)
    ]
    namesakes = [other for other in namesakes if share_a_name(film, other) and not differ_in_length(film, other)]
    own = [other for other in namesakes if other.guild_id]
    candidates = own or namesakes
    return candidates[0] if len(candidates) == 1 else None
