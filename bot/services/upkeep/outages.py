"""Keeps track of which outside sources are failing and since when, for the log, `/catalog status` and the doctor."""

import logging
from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

from bot.core.clock import DAY, HOUR, date_of
from bot.core.settings import Settings
from bot.sources.http import Busy, Refused, TooSlow, Unavailable
from bot.storage import meta
from bot.storage.database import Database, Sql, StorageError

log = logging.getLogger(__name__)


class Source(StrEnum):
    MOVIELENS = "MovieLens"
    REFRESH = "Wikidata's weekly refresh"
    LOOKUPS = "Wikidata's look-ups"
    WIKIPEDIA = "Wikipedia"
    TMDB = "TMDB"
    LETTERBOXD = "Letterboxd"
    STREAMING = "The Streaming Availability API"
    JELLYFIN = "Jellyfin"
    PLEX = "Plex"


_ADDRESS_SETTINGS = {
    Source.MOVIELENS: "MOVIELENS_URL",
    Source.REFRESH: "WIKIDATA_SPARQL_URL",
    Source.LOOKUPS: "WIKIDATA_URL",
    Source.WIKIPEDIA: "WIKIPEDIA_URL",
    Source.TMDB: "TMDB_URL",
    Source.LETTERBOXD: "LETTERBOXD_URL",
    Source.STREAMING: "STREAMING_URL",
    Source.JELLYFIN: "JELLYFIN_URL",
    Source.PLEX: "PLEX_URL",
}
_IF_REFUSED = {
    Source.TMDB: "Set TMDB_TOKEN to the API Read Access Token from themoviedb.org/settings/api, or leave it empty.",
    Source.LETTERBOXD: "Letterboxd is blocking this machine. I try again now and then; LETTERBOXD=off stops that.",
    Source.STREAMING: "Set STREAMING_KEY to a key from developers.movieofthenight.com, or leave it empty.",
    Source.JELLYFIN: "Set JELLYFIN_TOKEN to a key from Jellyfin's Dashboard, under API Keys.",
    Source.PLEX: "Set PLEX_TOKEN to the X-Plex-Token of an account that can see the server.",
}


class Outage(NamedTuple):
    """A run of failures with no success among them."""

    first_at: int
    latest_at: int  # to within an hour
    explanation: str  # for the operator alone, since it may name their folders

    @property
    def days(self) -> int:
        return (self.latest_at - self.first_at) // DAY


async def current(sql: Sql) -> dict[Source, Outage]:
    stored = await meta.get(sql, "outages") or {}
    return {source: Outage(*stored[source.name]) for source in Source if source.name in stored}


async def lasting(sql: Sql, settings: Settings) -> dict[Source, Outage]:
    """Return the outages of a day or more, of the sources that are switched on."""
    switched_on = {
        Source.MOVIELENS: settings.wants_movielens,
        Source.TMDB: bool(settings.tmdb_token),
        Source.LETTERBOXD: settings.letterboxd,
        Source.STREAMING: bool(settings.streaming_key),
        Source.JELLYFIN: bool(settings.jellyfin_url),
        Source.PLEX: bool(settings.plex_url),
    }
    return {
        source: outage
        for source, outage in (await current(sql)).items()
        if outage.days and switched_on.get(source, settings.wikidata)
    }


async def note(db: Database, settings: Settings, source: Source, error: Exception | None, now: int) -> None:
    """Record how a request to a source went: None is a success. It writes only when there is something new to say."""
    with suppress(StorageError):  # whoever is waiting for the source shouldn't fail for the sake of this record
        before = (await current(db.read)).get(source)
        if error is None:
            if before:
                await _store(db, source, None)
                log.info("%s: working again", source)
            return
        explanation = explain(source, error, settings)
        if before and before.explanation == explanation and abs(now - before.latest_at) < HOUR:
            return
        outage = Outage(min(before.first_at, now) if before else now, now, explanation)
        _log(source, error, before, outage)
        await _store(db, source, outage)


def explain(source: Source, error: Exception, settings: Settings) -> str:
    """Say what went wrong and what the operator can do. Errors other than `Unavailable` say both themselves."""
    if isinstance(error, Unavailable):
        return f"{str(error).rstrip('.')}. {advice(source, error, settings)}"
    return str(error)


def advice(source: Source, error: Unavailable, settings: Settings) -> str:
    if isinstance(error, Busy | TooSlow):
        return "The service is busy or slow, which usually passes."
    address = _ADDRESS_SETTINGS[source]
    if not isinstance(error, Refused):
        return f"Check this machine's network, and {address} if you set it."
    if source in _IF_REFUSED:
        return _IF_REFUSED[source]
    if not settings.has_contact:
        return (
            "Wikimedia refuses clients that give no contact. Set WIKIDATA_CONTACT to your email address or a URL "
            "and restart the bot, or set WIKIDATA=off."
        )
    return (
        f"Check that WIKIDATA_CONTACT is a real address, and {address} if you set it. Wikimedia may have blocked "
        "this machine's network; WIKIDATA=off does without it."
    )


def _log(source: Source, error: Exception, before: Outage | None, outage: Outage) -> None:
    """Warn once a day of an outage that lasts, and at once of a failure that waiting won't mend."""
    needs_operator = isinstance(error, Refused) or not isinstance(error, Unavailable)
    if before and outage.days > before.days:
        log.warning("%s: failing since %s. %s", source, date_of(outage.first_at), outage.explanation)
    elif needs_operator and (before is None or before.explanation != outage.explanation):
        log.warning("%s failed, so I'm carrying on without it and will try again. %s", source, outage.explanation)
    elif before is None:
        log.info("%s failed, and I will try again. %s", source, outage.explanation)


async def _store(db: Database, source: Source, outage: Outage | None) -> None:
    async with db.write() as sql:
        outages = {**await current(sql), source: outage}
        await meta.put(sql, "outages", {each.name: found for each, found in outages.items() if found})
