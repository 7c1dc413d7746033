"""Asks Wikidata's query service about many films at once. The queries are standard SPARQL 1.1."""

import asyncio
import re
from collections import defaultdict, deque
from collections.abc import Sequence
from datetime import date
from typing import Any

from aiohttp import ClientSession

from bot.core.film import Film
from bot.core.settings import Settings
from bot.files import sheets
from bot.runtime.token_bucket import TokenBucket
from bot.sources.http import Allowance, Busy, RateLimited, Service, TooSlow, Unavailable, dig, dig_text, user_agent
from bot.sources.wikidata.reading import CLASSES, Claims, film_of

TIMEOUT = 65.0  # the service itself gives a query 60 s
KNOWN_FILM = 103569  # Alien, for asking whether the service works at all
_ENTITY = re.compile(r"http://www\.wikidata\.org/entity/Q(\d{1,12})")

_PREFIXES = """\
PREFIX wd: <http://www.wikidata.org/entity/>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX p: <http://www.wikidata.org/prop/>
PREFIX ps: <http://www.wikidata.org/prop/statement/>
PREFIX psv: <http://www.wikidata.org/prop/statement/value/>
PREFIX pq: <http://www.wikidata.org/prop/qualifier/>
PREFIX wikibase: <http://wikiba.se/ontology#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX skos: <http://www.w3.org/2004/02/skos/core#>
PREFIX schema: <http://schema.org/>
PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
"""

_LISTING = """\
SELECT DISTINCT ?film ?articles WHERE {{
  VALUES ?class {{ {classes} }}
  ?film wdt:P31 ?class ; wdt:P577 ?date ; wikibase:sitelinks ?articles ; wdt:P345 ?imdb .
  FILTER(?articles >= {least_articles})
  FILTER(?date >= "{first}T00:00:00Z"^^xsd:dateTime && ?date < "{end}T00:00:00Z"^^xsd:dateTime)
}}"""

# One branch a fact, since several properties with many values each would multiply rows in a single pattern.
_PLAIN_FACTS = {
    "label": '?film rdfs:label ?value . FILTER(LANG(?value) IN ("en", "mul"))',
    "alias": '?film skos:altLabel ?value . FILTER(LANG(?value) = "en")',
    "translation": '?film rdfs:label ?value . FILTER(LANG(?value) IN ("es", "pt", "pt-br", "fr", "de"))',
    "woman": "?film wdt:P57 ?value . ?value wdt:P21 wd:Q6581072 .",
    "title": "?film wdt:P1476 ?value .",
    "imdb": "?film wdt:P345 ?value .",
    "tmdb": "?film wdt:P4947 ?value .",
    "certificate": "?film wdt:P1657 ?value .",
    "articles": "?film wikibase:sitelinks ?value .",
    "article": "?page schema:about ?film ; schema:isPartOf <https://en.wikipedia.org/> ; schema:name ?value .",
    "date": """?film p:P577 ?claim . ?claim a wikibase:BestRank ; psv:P577 ?node .
        ?node wikibase:timeValue ?value ; wikibase:timePrecision ?detail .""",
    "length": """?film p:P2047 ?claim . ?claim a wikibase:BestRank ; psv:P2047 ?node .
        ?node wikibase:quantityAmount ?value ; wikibase:quantityUnit ?detail .""",
}
_LABELLED_FACTS = {
    "class": "?film wdt:P31 ?value .",
    "genre": "?film wdt:P136 ?value .",
    "subject": "?film wdt:P921 ?value .",
    "director": "?film wdt:P57 ?value .",
    "language": "?film wdt:P364 ?value .",
    "place": "?film wdt:P840 ?value .",
    "country": "?film wdt:P495 ?value .",
    "studio": "?film wdt:P272 ?value .",
    "composer": "?film wdt:P86 ?value .",
    "work": "?film wdt:P144 ?value .",
    "author": "?film wdt:P144 ?work . ?work wdt:P50 ?value .",
    "award": "?film wdt:P166 ?value .",
    "cast": "?film wdt:P161 ?value . ?value wikibase:sitelinks ?detail . FILTER(?detail >= 10)",
    "series": """?film p:P179 ?claim . ?claim a wikibase:BestRank ; ps:P179 ?value .
        OPTIONAL { ?claim pq:P1545 ?detail }""",
}
_LABEL = 'OPTIONAL { ?value rdfs:label ?label . FILTER(LANG(?label) IN ("en", "mul")) }'

Rows = list[Any]


class QueryService:
    """Every method raises `Unavailable`, or one of its kinds, if it gets no whole answer."""

    def __init__(self, settings: Settings, session: ClientSession, urls: Sequence[str]) -> None:
        headers = {"User-Agent": user_agent(settings.wikidata_contact), "Accept": "application/sparql-results+json"}
        # The refresh paces itself, so an allowance here only keeps each address's Retry-After.
        self._services = deque(
            Service(session, url, headers, Allowance(TokenBucket(1000, 1000)), TIMEOUT) for url in urls
        )

    async def released_between(self, first: date, end: date, least_articles: int) -> dict[int, int]:
        """List the films with an IMDb id and any release from `first` to before `end`: their articles, by number."""
        classes = " ".join(f"wd:{kind}" for kind in CLASSES)
        rows = await self._select(_LISTING.format(classes=classes, least_articles=least_articles, first=first, end=end))
        return await asyncio.to_thread(_articles_by_film, rows)

    async def films(self, numbers: Sequence[int]) -> dict[int, Film]:
        patterns = _PLAIN_FACTS | {fact: f"{pattern} {_LABEL}" for fact, pattern in _LABELLED_FACTS.items()}
        # Each branch names the films itself, so that no engine reads a property of all Wikidata before joining.
        films = f"VALUES ?film {{ {' '.join(f'wd:Q{number}' for number in numbers)} }}"
        branches = [f'{{ {films} {pattern} BIND("{fact}" AS ?fact) }}' for fact, pattern in patterns.items()]
        rows = await self._select(f"SELECT ?film ?fact ?value ?detail ?label WHERE {{ {' UNION '.join(branches)} }}")
        return await asyncio.to_thread(_films, rows)

    async def _select(self, query: str) -> Rows:
        """Ask each address in turn, starting with the one that last answered."""
        failures: list[Unavailable] = []
        for _ in range(len(self._services)):
            try:
                return _rows(await self._services[0].post("", query=_PREFIXES + query))
            except RateLimited:
                raise  # asking the other address would be dodging the limit
            except Unavailable as error:
                failures.append(error)
                self._services.rotate(-1)
        # One address may be closed to us, or gone. What the other said is then the more telling.
        raise min(failures, key=lambda error: (not isinstance(error, TooSlow), not isinstance(error, Busy)))


def _rows(answer: dict[str, Any]) -> Rows:
    rows = dig(answer, "results", "bindings")
    if not isinstance(rows, list):
        raise Unavailable("the reply has the wrong shape")
    return rows


def _articles_by_film(rows: Rows) -> dict[int, int]:
    found = {_number(row): sheets.whole_number(_cell(row, "articles")) for row in rows}
    return {number: articles for number, articles in found.items() if number and articles}


def _films(rows: Rows) -> dict[int, Film]:
    by_film: dict[int, dict[str, Rows]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if number := _number(row):
            by_film[number][_cell(row, "fact")].append(row)
    films = {number: film_of(_claims(by_fact)) for number, by_fact in by_film.items()}
    return {number: film for number, film in films.items() if film}


def _claims(rows: dict[str, Rows]) -> Claims:
    def values(fact: str) -> list[str]:
        return [_cell(row, "value") for row in sorted(rows[fact], key=lambda row: _order(row, "value"))]

    def items(fact: str) -> Rows:
        """Return one row an item, with its English label if it has one."""
        by_item: dict[str, Any] = {}
        for row in sorted(rows[fact], key=lambda row: _order(row, "label")):
            by_item.setdefault(_cell(row, "value"), row)
        return list(by_item.values())

    def labels(fact: str) -> list[str]:
        return [_cell(row, "label") for row in items(fact)]

    cast = sorted(items("cast"), key=lambda row: sheets.whole_number(_cell(row, "detail")) or 0, reverse=True)
    return Claims(
        names=[*values("label"), *values("title"), *values("alias")],
        dates=[(_cell(row, "value"), _cell(row, "detail")) for row in rows["date"]],
        lengths=[(_cell(row, "value"), _item(_cell(row, "detail"))) for row in rows["length"]],
        kinds=[(_item(_cell(row, "value")), _cell(row, "label")) for row in items("class") + items("genre")],
        subjects=labels("subject"),
        places=labels("place"),
        directors=labels("director"),
        has_woman_director=bool(rows["woman"]),
        countries=labels("country"),
        studios=labels("studio"),
        composers=labels("composer"),
        based_on=labels("author") + labels("work"),
        awards=labels("award"),
        translations=values("translation"),
        cast=[_cell(row, "label") for row in cast],
        languages=labels("language"),
        series=[(_cell(row, "label"), _cell(row, "detail")) for row in items("series")],
        certificates=[_item(value) for value in values("certificate")],
        imdb_ids=values("imdb"),
        tmdb_ids=values("tmdb"),
        article=next(iter(values("article")), ""),
        articles=next(filter(None, map(sheets.whole_number, values("articles"))), 0),
    )


def _order(row: Any, column: str) -> tuple[bool, str]:
    """Sort English first and then by the text, so that the same facts always make the same film."""
    return dig(row, column, "xml:lang") != "en", _cell(row, column)


def _cell(row: Any, column: str) -> str:
    return dig_text(row, column, "value")


def _item(address: str) -> str:
    return address.rpartition("/")[2]


def _number(row: Any) -> int | None:
    found = _ENTITY.fullmatch(_cell(row, "film"))
    return int(found[1]) if found else None
