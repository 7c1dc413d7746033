"""Tries each outside source with the bot's own client and requests, about one well-known film. Nothing is stored."""

from collections.abc import Iterable, Mapping
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from aiohttp import ClientSession

from bot.cli.doctor.finding import Check, Finding
from bot.core.errors import UserError
from bot.core.film import Film
from bot.core.settings import Settings
from bot.files.archives import MB
from bot.services.catalog import refreshing
from bot.services.upkeep import outages
from bot.services.upkeep.outages import Source
from bot.sources.http import Unavailable, wikimedia_allowance
from bot.sources.movielens import download
from bot.sources.tmdb import Tmdb
from bot.sources.wikidata.lookup import Wikidata
from bot.sources.wikidata.queries import KNOWN_FILM, QueryService
from bot.sources.wikipedia import Wikipedia
from bot.views.text import count

ALIEN = Film(title="Alien", year=1979, imdb_id=78748, article="Alien (film)")
CHANGED = "Check {} if you set it. Otherwise the service has changed: upgrade Movie Night, or report this as a bug."


class _MemoryCache:
    """Starts empty, so that every request is really made."""

    def __init__(self) -> None:
        self._answers: dict[str, Any] = {}

    async def get(self, keys: Iterable[str]) -> dict[str, Any]:
        return {key: self._answers[key] for key in keys if key in self._answers}

    async def put(self, answers: Mapping[str, object]) -> None:
        self._answers.update(answers)


class LastFailure:
    """A monitor that keeps the error, which some clients swallow."""

    error: Unavailable | None = None

    async def __call__(self, error: Unavailable | None) -> None:
        self.error = error


def switched_on(settings: Settings, session: ClientSession) -> list[Check]:
    checks: list[Check] = []
    if settings.wants_movielens:
        checks.append(_movielens)
    if settings.tmdb_token:
        checks.append(partial(_tmdb, session))
    if settings.wikidata:
        checks += [partial(check, session) for check in (_lookup, _wikipedia, _query_services)]
    return checks


async def _movielens(settings: Settings) -> list[Finding]:
    source = settings.movielens
    if Path(source).expanduser().exists():
        return [Finding("MovieLens", f"{source} is on this machine")]
    if not download.is_edition_name(source):
        advice = "Set MOVIELENS to a path, to an edition's name such as ml-32m, or to none."
        return [Finding("MovieLens", f"there is no file or folder at {source}", advice)]
    try:
        size, checksum = await download.probe(settings.movielens_url, source)
    except UserError as error:
        has_an_edition = any(settings.data.glob("reference/*"))
        return [Finding("MovieLens", f"{source} can't be downloaded", str(error), is_warning=has_an_edition)]
    state = f"{source} can be downloaded"
    if size:
        state += f" ({size / MB:,.0f} MB)"
    if not checksum:
        advice = "Only the zip's own checksums will guard the download."
        return [Finding("MovieLens", f"{state}, with no published checksum", advice, is_warning=True)]
    return [Finding("MovieLens", f"{state}, and its checksum is {checksum}")]


async def _query_services(session: ClientSession, settings: Settings) -> list[Finding]:
    findings = [await _query_service(session, settings, url) for url in settings.sparql_urls]
    if all(finding.advice for finding in findings):
        return findings
    spare = "The other address works, so the refresh can do without this one."
    return [finding._replace(advice=spare, is_warning=True) if finding.advice else finding for finding in findings]


async def _query_service(session: ClientSession, settings: Settings, url: str) -> Finding:
    subject = f"Wikidata query at {url}"
    queries = QueryService(settings, session, [url])
    try:
        listed = await queries.released_between(date(1979, 1, 1), date(1980, 1, 1), refreshing.LEAST_ARTICLES_IF_OLD)
        films = await queries.films(list(dict.fromkeys([KNOWN_FILM, *listed]))[: refreshing.BATCH])
    except Unavailable as error:
        return failed(subject, Source.REFRESH, error, settings)
    state = f"listed {count(len(listed), 'film')} of 1979, and gave the facts of {len(films)}"
    alien = _alien_among(films.values())
    if not listed or not alien:
        return Finding(subject, f"{state}, but not {ALIEN.label}", CHANGED.format("WIKIDATA_SPARQL_URL"))
    return Finding(subject, f"{state}, such as {_described(alien)}")


async def _lookup(session: ClientSession, settings: Settings) -> list[Finding]:
    subject = "Wikidata look-up"
    wikidata = Wikidata(settings, session, _MemoryCache(), wikimedia_allowance(settings.has_contact), LastFailure())
    try:
        films = await wikidata.search(ALIEN.label)
    except Unavailable as error:
        return [failed(subject, Source.LOOKUPS, error, settings)]
    if alien := _alien_among(films.values()):
        return [Finding(subject, f"found {_described(alien)}")]
    state = f"found {count(len(films), 'film')}"
    return [Finding(subject, f"{state}, but not {ALIEN.label}", CHANGED.format("WIKIDATA_URL"))]


async def _wikipedia(session: ClientSession, settings: Settings) -> list[Finding]:
    subject = "Wikipedia"
    failure = LastFailure()
    wikipedia = Wikipedia(settings, session, _MemoryCache(), wikimedia_allowance(settings.has_contact), failure)
    await wikipedia.fetch([ALIEN])
    if failure.error:
        return [failed(subject, Source.WIKIPEDIA, failure.error, settings)]
    article = (await wikipedia.cached([ALIEN])).get(ALIEN.id)
    changed = CHANGED.format("WIKIPEDIA_URL")
    if not article:
        return [Finding(subject, f"it has no article on {ALIEN.label}", changed)]
    if not article.poster_url:
        return [Finding(subject, f"gave a summary of {ALIEN.label}, but no poster", changed)]
    state = f"gave a summary of {ALIEN.label}, and its poster <{article.poster_url}>"
    if "/thumb/" not in article.poster_url:
        advice = "That is the original file, which Wikimedia throttles, so posters may not show."
        return [Finding(subject, state, advice, is_warning=True)]
    return [Finding(subject, state)]


async def _tmdb(session: ClientSession, settings: Settings) -> list[Finding]:
    failure = LastFailure()
    tmdb = Tmdb(settings, session, failure)
    await tmdb.fetch(ALIEN, "US")
    if failure.error:
        return [failed("TMDB", Source.TMDB, failure.error, settings)]
    details = tmdb.cached(ALIEN, "US")
    if not details or not details.poster_url:
        return [Finding("TMDB", f"it has no poster for {ALIEN.label}", CHANGED.format("TMDB_URL"))]
    return [Finding("TMDB", f"found {ALIEN.label}, and its poster <{details.poster_url}>")]


def failed(subject: str, source: Source, error: Unavailable, settings: Settings) -> Finding:
    return Finding(subject, str(error), outages.advice(source, error, settings))


def _alien_among(films: Iterable[Film]) -> Film | None:
    return next((film for film in films if film.imdb_id == ALIEN.imdb_id), None)


def _described(film: Film) -> str:
    return f"{film.label} by {film.directors[0]}" if film.directors else film.label
