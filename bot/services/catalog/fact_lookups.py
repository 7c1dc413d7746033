"""Fills in what the catalog lacks about single films, from Wikidata."""

import asyncio
import logging
import math
from collections.abc import Sequence
from contextlib import suppress

from bot.catalog import matches, titles
from bot.catalog.duplicates import differ_in_length, title_and_year_agree
from bot.core.film import Film
from bot.services.catalog import own_films
from bot.services.context import Services
from bot.sources.http import Unavailable
from bot.sources.wikidata.lookup import MOST_IDS, Wikidata
from bot.storage import lookups

log = logging.getLogger(__name__)

BALLOT_TIMEOUT = 3.0  # seconds
BATCH_PAUSE = 60.0
TROUBLE_PAUSE = 900.0
# How many films to look up by title at once. Each takes up to three requests.
TITLES_FOR_A_BALLOT = 2
TITLES_WITHOUT_CONTACT = 1
TITLES_WITH_CONTACT = 20


async def find_runtimes(services: Services, films: Sequence[Film]) -> dict[int, int]:
    """Look up runtimes for a ballot. Whatever isn't found promptly stays unknown."""
    found: dict[int, Film] = {}
    with suppress(Unavailable, TimeoutError):
        async with asyncio.timeout(BALLOT_TIMEOUT):
            await _identify(services.wikidata, films, TITLES_FOR_A_BALLOT, found)
    minutes = {film_id: film.runtime_minutes for film_id, film in found.items() if film.runtime_minutes}
    if minutes:
        async with services.db.write() as sql:
            await lookups.save_runtimes(sql, minutes)
    return minutes


async def look_up_imported(services: Services) -> float:
    """Look up one batch of imported films, leaving room for members' look-ups. Returns the seconds until the next."""
    if not services.wikidata.on:
        return math.inf
    by_title = TITLES_WITH_CONTACT if services.settings.has_contact else TITLES_WITHOUT_CONTACT
    wanted = await lookups.next_queued(services.db.read, max(MOST_IDS, by_title))
    if not wanted:
        return math.inf
    films = []
    for guild_id, film_id in wanted:
        catalog = await services.catalogs.catalog(guild_id)
        film = catalog.get(film_id)
        if film and film_id not in catalog.private:
            films.append(film)
        else:  # a hidden member's own title is sent nowhere
            async with services.db.write() as sql:
                await lookups.dequeue(sql, film_id)
    batch = [film for film in films if film.imdb_id][:MOST_IDS] or films[:by_title]
    found: dict[int, Film] = {}
    try:
        await _identify(services.wikidata, batch, by_title, found)
    except Unavailable as error:
        log.info("Wikidata is unavailable (%s), so imported films' facts will wait", error)
        return TROUBLE_PAUSE
    await own_films.add_wikidata_facts(
        services, [(film, found[film.id]) for film in batch if film.id in found and film.guild_id]
    )
    async with services.db.write() as sql:
        for film in batch:
            await lookups.dequeue(sql, film.id)
    return BATCH_PAUSE


async def _identify(wikidata: Wikidata, films: Sequence[Film], most_by_title: int, found: dict[int, Film]) -> None:
    """Add certain matches to `found` as they come, so that what came before a time-out is kept."""
    imdb_ids = [film.imdb_id for film in films if film.imdb_id]
    if imdb_ids:
        for theirs in (await wikidata.with_imdb_ids(list(dict.fromkeys(imdb_ids)))).values():
            for film in films:
                if film.imdb_id and film.imdb_id == theirs.imdb_id and title_and_year_agree(film, theirs):
                    found[film.id] = theirs
    for film in [film for film in films if film.year and not film.imdb_id][:most_by_title]:
        same = [
            theirs
            for theirs in (await wikidata.search(film.label)).values()
            if titles.plain_key(theirs.title) == titles.plain_key(film.title) and matches.in_year(theirs, film.year)
        ]
        if len(same) == 1 and not differ_in_length(film, same[0]):
            found[film.id] = same[0]
