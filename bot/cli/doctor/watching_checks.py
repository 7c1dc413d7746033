"""Tries the sources of where films can be watched, and Letterboxd. Nothing is stored."""

from functools import partial

from aiohttp import ClientSession

from bot.cli.doctor.finding import Check, Finding
from bot.cli.doctor.source_checks import ALIEN, CHANGED, LastFailure, failed
from bot.core.settings import Settings
from bot.services.upkeep.outages import Source
from bot.sources import media_servers
from bot.sources.http import Unavailable
from bot.sources.letterboxd import Letterboxd
from bot.sources.streaming import StreamingApi
from bot.storage import database_files
from bot.views.text import count


def switched_on(settings: Settings, session: ClientSession) -> list[Check]:
    checks: list[Check] = [partial(_media_server, server) for server in media_servers.configured(settings, session)]
    if settings.streaming_key:
        checks.append(partial(_streaming, session))
    if settings.letterboxd:
        checks.append(partial(_letterboxd, session))
    return checks


async def _media_server(server: media_servers.MediaServer, settings: Settings) -> list[Finding]:
    try:
        items = await server.films()
    except Unavailable as error:
        return [failed(server.name, Source(server.name), error, settings)]
    with_ids = sum(bool(item.film.imdb_id or item.film.tmdb_id) for item in items)
    state = f"lists {count(len(items), 'film')}, {with_ids:,} with an IMDb or TMDB id"
    if not settings.library_servers:
        return [Finding(server.name, state, "No Discord server may see them. Put your server's id in LIBRARY_SERVERS.")]
    return [Finding(server.name, f"{state}, for {count(len(settings.library_servers), 'Discord server')}")]


async def _streaming(session: ClientSession, settings: Settings) -> list[Finding]:
    subject = "Streaming"
    try:
        show = await StreamingApi(settings, session).show(ALIEN, "US")
    except Unavailable as error:
        return [failed(subject, Source.STREAMING, error, settings)]
    if show is None:
        return [Finding(subject, f"it doesn't know {ALIEN.label}", CHANGED.format("STREAMING_URL"))]
    return [Finding(subject, f"found {ALIEN.label}, with {count(len(show.offers.get('US', [])), 'offer')} in the US")]


async def _letterboxd(session: ClientSession, settings: Settings) -> list[Finding]:
    subject = "Letterboxd"
    username = database_files.a_linked_feed(settings.database)
    if username is None:
        return [Finding(subject, "not tried, since I read only the feeds that members have linked, and none has")]
    try:
        feed = await Letterboxd(settings, session, LastFailure()).feed(username)
    except Unavailable as error:
        return [failed(subject, Source.LETTERBOXD, error, settings)]
    if feed is None:
        advice = "That member may have changed their name. Check LETTERBOXD_URL if you set it."
        return [Finding(subject, "a linked feed wasn't found", advice, is_warning=True)]
    return [Finding(subject, f"a linked feed has {count(len(feed.entries), 'diary entry', 'diary entries')}")]
