"""What the streaming source has said, which all servers share, and the requests that it took."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from bot.core.availability import INCLUDED, Offer, OfferKind
from bot.storage.database import Sql

_AMONG = "IN (SELECT value FROM json_each(?))"


class Chart(NamedTuple):
    """A list of a service's most popular films. An empty genre is any."""

    country: str
    service: str
    genre: str = ""


class ChartProgress(NamedTuple):
    started_at: int
    pages: int = 0
    cursor: str | None = ""  # None once it is finished


class Spending(NamedTuple):
    made_at: int
    purpose: str
    number: int


async def films_on(sql: Sql, country: str, service: str, moment: int) -> list[int]:
    """List the films that are known to come with a service at some time."""
    found = await sql.value(
        f"""SELECT json_group_array(film_id) FROM streaming_offers
        WHERE country = ? AND service = ? AND kind {_AMONG} AND until > ?""",
        country,
        service,
        json.dumps(INCLUDED),
        moment,
    )
    return json.loads(found)


async def offers(
    sql: Sql, countries: Collection[str], film_ids: Collection[int], moment: int
) -> dict[int, dict[str, list[Offer]]]:
    """Return the offers that hold at some time, by film and country."""
    rows = await sql.rows(
        f"""SELECT film_id, country, service, name, kind, link FROM streaming_offers INDEXED BY streaming_offers_by_film
        WHERE film_id {_AMONG} AND country {_AMONG} AND until > ? ORDER BY service""",
        json.dumps(list(film_ids)),
        json.dumps(list(countries)),
        moment,
    )
    found: dict[int, dict[str, list[Offer]]] = defaultdict(dict)
    for film_id, country, service, name, kind, link in rows:
        found[film_id].setdefault(country, []).append(Offer(service, name, OfferKind(kind), link))
    return dict(found)


async def known(sql: Sql, countries: Collection[str], moment: int, film_ids: Iterable[int] | None = None) -> list[int]:
    """List the films, of these or of all, whose offers at some time are known in every one of the countries."""
    return await _in_all(sql, countries, film_ids, "known_until > ?", moment)


async def checked(
    sql: Sql, countries: Collection[str], now: int, seconds: int, film_ids: Iterable[int] | None = None
) -> list[int]:
    """List the films, of these or of all, that need no look-up: one was made lately, and no offer has ended since."""
    condition = "abs(checked_at - ?) < ? AND known_until NOT BETWEEN 1 AND ?"
    return await _in_all(sql, countries, film_ids, condition, now, seconds, now)


async def _in_all(
    sql: Sql, countries: Collection[str], film_ids: Iterable[int] | None, condition: str, *values: object
) -> list[int]:
    if film_ids is not None:
        condition += f" AND film_id {_AMONG}"
        values += (json.dumps(list(film_ids)),)
    found = await sql.value(
        f"""SELECT json_group_array(film_id) FROM (SELECT film_id FROM streaming_checks
        WHERE country {_AMONG} AND {condition} GROUP BY film_id HAVING count(*) = ?)""",
        json.dumps(list(countries)),
        *values,
        len(countries),
    )
    return json.loads(found)


async def put_offers(sql: Sql, country: str, by_film: Mapping[int, Sequence[Offer]], now: int, until: int) -> None:
    """Replace films' offers in a country. None is believed past `until`."""
    film_ids = await sql.column(f"SELECT id FROM films WHERE id {_AMONG}", json.dumps(list(by_film)))
    await sql.run(
        f"DELETE FROM streaming_offers INDEXED BY streaming_offers_by_film WHERE country = ? AND film_id {_AMONG}",
        country,
        json.dumps(film_ids),
    )
    checks = []
    rows = []
    for film_id in film_ids:
        current = [offer._replace(until=min(offer.until or until, until)) for offer in by_film[film_id]]
        ends = [offer.until for offer in current if offer.kind in INCLUDED and offer.until and offer.until > now]
        checks.append((country, film_id, now, min(ends, default=until)))  # one that ends may be renewed
        rows += [(country, each.service, each.kind, film_id, each.name, each.link, each.until) for each in current]
    await sql.insert("INSERT OR REPLACE INTO streaming_checks", checks)
    await sql.insert("INSERT INTO streaming_offers", rows)


async def note_not_found(sql: Sql, country: str, film_id: int, now: int) -> None:
    """Record that the source doesn't know a film. Its earlier offers stay until they end."""
    await sql.run(
        """INSERT INTO streaming_checks SELECT ?, id, ?, 0 FROM films WHERE id = ?
        ON CONFLICT DO UPDATE SET checked_at = excluded.checked_at, known_until = 0""",
        country,
        now,
        film_id,
    )


async def chart_progress(sql: Sql, countries: Collection[str]) -> dict[Chart, ChartProgress]:
    rows = await sql.rows(f"SELECT * FROM streaming_charts WHERE country {_AMONG}", json.dumps(list(countries)))
    return {Chart(*row[:3]): ChartProgress(*row[3:]) for row in rows}


async def put_chart_progress(sql: Sql, chart: Chart, progress: ChartProgress) -> None:
    await sql.run("INSERT OR REPLACE INTO streaming_charts VALUES (?, ?, ?, ?, ?, ?)", *chart, *progress)


async def spending_near(sql: Sql, now: int, seconds: int) -> list[Spending]:
    """List the requests made within some time. Later ones count too, since the clock may have been put back."""
    rows = await sql.rows("SELECT * FROM streaming_requests WHERE abs(made_at - ?) <= ?", now, seconds)
    return [Spending(*row) for row in rows]


async def add_spending(sql: Sql, spending: Spending) -> None:
    await sql.run("INSERT INTO streaming_requests VALUES (?, ?, ?)", *spending)


async def remove_before(sql: Sql, moment: int) -> None:
    await sql.run("DELETE FROM streaming_requests WHERE made_at < ?", moment)
    await sql.run("DELETE FROM streaming_charts WHERE started_at < ?", moment)
    await sql.run("DELETE FROM streaming_checks WHERE checked_at < ?", moment)
    await sql.run("DELETE FROM streaming_offers WHERE until < ?", moment)
