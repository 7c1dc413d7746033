"""A stand-in for Wikidata's query service on loopback: a real SPARQL engine over data in Wikidata's RDF layout."""

import csv
import gzip
import json
from contextlib import contextmanager
from urllib.parse import parse_qsl

from pyoxigraph import QueryResultsFormat, RdfFormat, Store

from tests.support.outside import Handler, serving

PREFIXES = """
@prefix wd: <http://www.wikidata.org/entity/> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix p: <http://www.wikidata.org/prop/> . @prefix ps: <http://www.wikidata.org/prop/statement/> .
@prefix psv: <http://www.wikidata.org/prop/statement/value/> . @prefix wikibase: <http://wikiba.se/ontology#> .
@prefix pq: <http://www.wikidata.org/prop/qualifier/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix schema: <http://schema.org/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""


class Graph:
    """Collects films as Turtle. An item is given by its id, or by a label that gets an id made up for it."""

    def __init__(self):
        self.lines = []
        self._ids = {}

    def label(self, item, text, language="en"):
        self.lines.append(f"wd:{item} rdfs:label {_quoted(text)}@{language} .")

    def item(self, name):
        if name[0] == "Q" and name[1:].isdecimal():
            return name
        if name not in self._ids:
            self._ids[name] = f"Q9{len(self._ids):010}"
            self.label(self._ids[name], name, "mul" if len(self._ids) % 2 else "en")
        return self._ids[name]

    def film(self, item, title, imdb, dates, articles=20, minutes=(), article=None, cast=None, series=None, **items):
        """`dates` are written as precisely as they are known, and `items` are lists by property."""
        self.label(item, title)
        facts = [f"wdt:P345 {_quoted(imdb)}", f"wikibase:sitelinks {articles}"]
        for prop, names in ({"P31": ["Q11424"]} | items).items():
            facts += [f"wdt:{prop} wd:{self.item(name)}" for name in names]
        for date in dates:
            time = f'"{(date + "-01-01")[:10]}T00:00:00Z"^^xsd:dateTime'
            node = f"[ wikibase:timeValue {time} ; wikibase:timePrecision {9 + date.count('-')} ]"
            facts += [f"wdt:P577 {time}", f"p:P577 [ a wikibase:BestRank ; psv:P577 {node} ]"]
        for amount in minutes:
            node = f'[ wikibase:quantityAmount "+{amount}"^^xsd:decimal ; wikibase:quantityUnit wd:Q7727 ]'
            facts.append(f"p:P2047 [ a wikibase:BestRank ; psv:P2047 {node} ]")
        for name, fame in (cast or {}).items():
            facts.append(f"wdt:P161 wd:{self.item(name)}")
            self.lines.append(f"wd:{self.item(name)} wikibase:sitelinks {fame} .")
        for name, place in (series or {}).items():
            facts.append(f'p:P179 [ a wikibase:BestRank ; ps:P179 wd:{self.item(name)} ; pq:P1545 "{place}" ]')
        self.lines.append(f"wd:{item} {' ; '.join(facts)} .")
        if article:
            site = "schema:isPartOf <https://en.wikipedia.org/>"
            self.lines.append(f"[] schema:about wd:{item} ; {site} ; schema:name {_quoted(article)}@en .")

    def store(self):
        store = Store()
        store.bulk_load((PREFIXES + "\n".join(self.lines)).encode(), RdfFormat.TURTLE)
        return store


def real_graph(folder, older_films):
    """Load Wikidata's two extracts. The older has no counts of articles, so its films are given 8 to 27."""
    graph = Graph()
    with gzip.open(folder / "wikidata/genres.json.gz", "rt", encoding="utf-8") as file:
        for genre in map(json.loads, file):
            graph.label(genre["wikidata_id"], genre.get("genre_label") or "?")
    with gzip.open(folder / "wikidata/wikidata-movies.json.gz", "rt", encoding="utf-8") as file:
        older = [film for film in map(json.loads, file) if film.get("imdb_id") and film.get("publication_date")]
    for place, film in enumerate(older[:: max(len(older) // older_films, 1)]):
        known = film["wikidata_id"], film.get("label") or "?", film["imdb_id"], [film["publication_date"]]
        graph.film(*known, 8 + place % 20, article=film.get("enwiki_title"), P136=film.get("genre") or ())
    with (folder / "wikidata/films_2020-2024_sitelinks.csv").open(encoding="utf-8") as file:
        for place, row in enumerate(csv.DictReader(file)):
            genres, directors = (filter(None, row[column].split(", ")) for column in ("genre", "director"))
            known = f"Q8{place:010}", row["title"], row["imdb_id"], [row["release_date"][:10]], row["sitelinks"]
            graph.film(*known, filter(None, [row["duration"]]), P136=genres, P57=directors)
    return graph


class QueryHandler(Handler):
    """Serves the next of `server.troubles` if there is one: None for an answer, "cut" for half of one, or a reply."""

    def do_POST(self):
        query = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))["query"]
        self.server.requests.append((query, self.headers))
        trouble = self.server.troubles.pop(0) if self.server.troubles else None
        trouble = trouble or self.server.trouble_with(query)
        status, body = 200, self.server.store.query(query).serialize(format=QueryResultsFormat.JSON)
        if trouble == "cut":
            body = body[: len(body) // 2] + b"\njava.util.concurrent.TimeoutException"
        elif trouble:
            status, body = trouble
        self.send_response(status)
        self.send_header("Retry-After", "0" if self.server.forgiving else "900")
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def query_service(graph):
    with serving(QueryHandler) as server:
        server.store, server.troubles, server.forgiving = graph.store(), [], True
        server.trouble_with = lambda query: None
        yield server


def _quoted(text):
    return json.dumps(text, ensure_ascii=False)
