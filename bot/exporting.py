"""A member's data, and a server's nights and queue, as files."""

import json
from statistics import fmean

from bot import sheets
from bot.imports import own
from bot.services import Services
from bot.storage import nights, personal, queue, ratings
from bot.storage.people import Person


async def member_files(services: Services, person: Person) -> dict[str, bytes]:
    given, held = await ratings.own(services.db.read, person.id), await personal.everything(services.db.read, person.id)
    catalog = await services.library.catalog(person.guild_id)

    def write() -> dict[str, bytes]:
        for row in (row for rows in held.values() for row in rows if "film_id" in row):
            row["film"] = film.label if (film := catalog.get(row["film_id"])) else None
        listed = [(film, found) for found in given if (film := catalog.get(found.film_id))]
        return {
            "ratings.csv": own.write(listed),
            "everything.json": json.dumps(held, indent=1, ensure_ascii=False).encode(),
        }

    return await services.slow_lane.run(person.guild_id, write)


async def server_files(services: Services, guild_id: int) -> dict[str, bytes]:
    """Only what every member can already see: no votes, and no hidden or sealed ratings."""
    past, queued = await nights.history(services.db.read, guild_id), await queue.of_guild(services.db.read, guild_id)
    server = await services.servers.get(guild_id)

    def name(person_id: int | None) -> str:
        return server.members[person_id].name if person_id in server.members else ""

    def facts(film_id: int) -> tuple[object, ...]:
        film = server.catalog.get(film_id)
        return (film.title, film.year, film.imdb_tag) if film else ("", "", "")

    watched = [
        (
            own.iso(n.starts_at),
            *facts(n.film_id),
            name(n.suggester_id),
            len(n.scores),
            round(fmean(s for s, _ in n.scores), 2) if n.scores else "",
        )
        for n in past
    ]
    waiting = [(own.iso(q.suggested_at), *facts(q.film_id), name(q.people[0]), len(q.people)) for q in queued.values()]
    return {
        "nights.csv": sheets.to_csv(("Date", "Title", "Year", "imdbID", "Suggested by", "Ratings", "Average"), watched),
        "queue.csv": sheets.to_csv(("Date", "Title", "Year", "imdbID", "Suggested by", "Backers"), waiting),
    }
