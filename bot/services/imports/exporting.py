"""A member's data, and a server's nights and queue, as files."""

import asyncio
import json
from collections.abc import Iterable, Iterator
from typing import Any

from bot.catalog.catalog import Catalog
from bot.core.person import Person
from bot.files import archives, sheets
from bot.imports import export_csv
from bot.nights.diary import PastNight
from bot.picks.snapshot import Snapshot
from bot.services.context import Services
from bot.services.imports import jobs
from bot.services.worker import JobContext
from bot.storage import diary, filters, member_data, queue, ratings
from bot.storage.database import Sql
from bot.storage.queue import Queued

_FILM_COLUMNS = ("Date", "Title", "Year", "imdbID", "Suggested by")
_WITH_FILTERS = ("liked_kinds", "suggestions")
_READ_BY_IMPORT = ("people", "ratings", "marks")
_MOST_JSON_BYTES = 16 * archives.MB


async def member_files(services: Services, person: Person) -> dict[str, bytes]:
    """Return everything held about a member in one server, by file name."""
    return await services.worker.run(person.guild_id, _write_member_files, person)


async def server_files(services: Services, guild_id: int) -> dict[str, bytes]:
    """Return only what every member can already see: no votes, and no hidden or sealed ratings."""
    past = await diary.past_nights(services.db.read, guild_id)
    queued = await queue.of_guild(services.db.read, guild_id)
    snapshot = await services.snapshots.get(guild_id)
    return {
        "nights.csv": await asyncio.to_thread(_nights_csv, snapshot, past),
        "queue.csv": await asyncio.to_thread(_queue_csv, snapshot, list(queued.values())),
    }


async def _write_member_files(context: JobContext, person: Person) -> dict[str, bytes]:
    jobs.free_memory()
    catalog = await context.catalogs.catalog(person.guild_id)
    rated = []
    for rating in await ratings.own(context.db.read, person.id):
        film = catalog.get(rating.film_id)
        if film:
            rated.append((film, rating))
    sections = {}
    async for name, rows in member_data.everything(context.db.read, person.id):
        if name in _WITH_FILTERS:
            rows = await _with_filters(context.db.read, list(rows))
        sections[name] = _json_section(name, rows, catalog)
    return (
        {"ratings.csv": export_csv.write(rated)}
        | _json_files(sections)
        | _letterboxd_files(export_csv.for_letterboxd(rated))
    )


async def _with_filters(sql: Sql, rows: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Put each row's filter in place of its id, which means nothing outside the database."""
    stored = await filters.get(sql, [row["filter_id"] for row in rows])
    for row in rows:
        row["filter"] = json.loads(stored.get(row.pop("filter_id"), "[]"))
    return iter(rows)


def _json_section(name: str, rows: Iterable[dict[str, Any]], catalog: Catalog) -> bytes:
    """Write one member of a JSON object: a list with a row a line."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    lines = []
    for row in rows:
        if "film_id" in row:
            film = catalog.get(row["film_id"])
            row["film"] = film.label if film else None
            if film and name in _READ_BY_IMPORT:  # what another bot needs to find the film
                row |= {"year": film.year, "imdb": film.imdb_tag, "tmdb": film.tmdb_id}
        lines.append(f"\n  {encode(row)}".encode())
    return b" %s: [%s]" % (encode(name).encode(), b",".join(lines))


def _json_files(sections: dict[str, bytes]) -> dict[str, bytes]:
    """Make one file of the sections, or two if one would be too large to import."""
    if sum(map(len, sections.values())) < _MOST_JSON_BYTES:
        return {"everything.json": _json_object(sections.values())}
    return {
        "everything.json": _json_object(section for name, section in sections.items() if name in _READ_BY_IMPORT),
        "records.json": _json_object(section for name, section in sections.items() if name not in _READ_BY_IMPORT),
    }


def _json_object(sections: Iterable[bytes]) -> bytes:
    return b"{\n%s\n}\n" % b",\n".join(sections)


def _letterboxd_files(parts: list[bytes]) -> dict[str, bytes]:
    if len(parts) <= 1:
        return dict(zip(["letterboxd.csv"], parts, strict=False))
    return {"letterboxd.zip": archives.zipped({f"letterboxd-{n}.csv": part for n, part in enumerate(parts, 1)})}


def _nights_csv(snapshot: Snapshot, past: list[PastNight]) -> bytes:
    rows = []
    for night in past:
        average = round(night.average, 2) if night.average else ""
        film_cells = _film_cells(snapshot, night.starts_at, night.film_id, night.picker_id)
        rows.append((*film_cells, len(night.scores), average))
    return sheets.to_csv((*_FILM_COLUMNS, "Ratings", "Average"), rows)


def _queue_csv(snapshot: Snapshot, queued: list[Queued]) -> bytes:
    rows = []
    for item in queued:
        film_cells = _film_cells(snapshot, item.suggested_at, item.film_id, suggester_id=item.people[0])
        rows.append((*film_cells, len(item.people)))
    return sheets.to_csv((*_FILM_COLUMNS, "Backers"), rows)


def _film_cells(snapshot: Snapshot, when: int, film_id: int, suggester_id: int | None) -> tuple[object, ...]:
    """Return the cells under `_FILM_COLUMNS`. Those of a film or a member that is gone are empty."""
    film = snapshot.catalog.get(film_id)
    facts = (film.title, film.year, film.imdb_tag) if film else ("", "", "")
    suggester = snapshot.members[suggester_id].name if suggester_id in snapshot.members else ""
    return export_csv.iso_time(when), *facts, suggester
