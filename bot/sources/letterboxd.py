"""Reads a Letterboxd member's public RSS feed, which is the only page there that is ever fetched."""

import asyncio
import re
from contextlib import suppress
from datetime import UTC, date, datetime, time
from email.utils import parsedate_to_datetime
from xml.etree.ElementTree import Element, ParseError

from aiohttp import ClientSession
from defusedxml import ElementTree

from bot.core.errors import UserError
from bot.core.feed import Feed, FeedEntry
from bot.core.film import MAX_TITLE, YEARS
from bot.core.settings import Settings
from bot.files.archives import MB
from bot.runtime.token_bucket import TokenBucket
from bot.sources.http import Allowance, Monitor, NotFound, Service, Unavailable, monitored, number_after, user_agent

TIMEOUT = 10.0
LARGEST_FEED = 3 * MB
MOST_ENTRIES = 500
HOW_TO_BRING_A_LIST = (
    "I can't read a Letterboxd list from its link. On the list's page choose **Export list**, "
    "then attach the file to `/import`. It can go to your watchlist or to the queue."
)

_NAMESPACES = {"letterboxd": "https://letterboxd.com", "tmdb": "https://themoviedb.org"}
_DIARY_GUID = re.compile(r"letterboxd-(watch|review)-[0-9]{1,20}")
_STARS = {f"{halves / 2:{form}}": halves / 2 for halves in range(1, 11) for form in (".1f", "g")}
_USERNAME = re.compile(r"@?(\w{1,32})", re.ASCII)
_LINK = re.compile(r"<?(?:https?://)?(?:www\.)?letterboxd\.com/(\w{1,32})(?=$|[/?#>])(\S*)", re.ASCII | re.IGNORECASE)
_SHORT_LINK = re.compile(r"<?(?:https?://)?boxd\.it/\S+", re.IGNORECASE)
_SITE_PAGES = {"film", "films", "imdb", "tmdb", "list", "lists", "search", "members", "settings", "actor", "director"}


class Letterboxd:
    def __init__(self, settings: Settings, session: ClientSession, monitor: Monitor) -> None:
        self._monitor = monitor
        self._service = Service(
            session,
            settings.letterboxd_url,
            {"User-Agent": user_agent(settings.wikidata_contact)},
            Allowance(TokenBucket(20, 1 / 2), at_once=2),
            TIMEOUT,
            is_guarded=True,
            most_bytes=LARGEST_FEED,
        )

    async def feed(self, username: str) -> Feed | None:
        """Fetch a member's latest diary entries, or None if there is no such member."""
        async with monitored(self._monitor):
            try:
                body = await self._service.get_bytes(f"/{username}/rss/")
            except NotFound:
                return None
            return Feed(username, await asyncio.to_thread(parse_feed, body))


def username_in(typed: str) -> str:
    """Read a username, or a link to a profile."""
    typed = typed.strip()
    if is_list_link(typed):
        raise UserError(HOW_TO_BRING_A_LIST)
    found = _USERNAME.fullmatch(typed) or _LINK.fullmatch(typed)
    if not found or found[1].lower() in _SITE_PAGES:
        problem = "Give your Letterboxd username. It ends your profile's address: `letterboxd.com/NAME`."
        raise UserError(f"{problem} {HOW_TO_BRING_A_LIST}" if _SHORT_LINK.fullmatch(typed) else problem)
    return found[1].lower()


def is_member_link(typed: str) -> bool:
    """Say whether text is a link to a profile or a list, and not to a film."""
    found = _LINK.fullmatch(typed.strip())
    if not found:
        return bool(_SHORT_LINK.fullmatch(typed.strip()))
    return found[1].lower() not in _SITE_PAGES and not found[2].startswith("/film/")


def is_list_link(typed: str) -> bool:
    found = _LINK.fullmatch(typed.strip())
    return bool(found and found[2].startswith(("/list/", "/watchlist")))


def parse_feed(body: bytes) -> list[FeedEntry]:
    """Return a feed's films, oldest first. Lists and television are left out."""
    try:
        root = ElementTree.fromstring(body)
    except (ParseError, ValueError, LookupError):  # the last is for an unknown encoding
        raise Unavailable("the reply isn't a feed") from None
    if root.tag != "rss" or root.find("channel") is None:
        raise Unavailable("the reply isn't a feed")
    entries = {entry.guid: entry for item in root.findall("channel/item")[:MOST_ENTRIES] if (entry := _entry(item))}
    return list(entries.values())[::-1]


def _entry(item: Element) -> FeedEntry | None:
    def field(name: str) -> str:
        return " ".join(item.findtext(name, "", _NAMESPACES).split())

    guid = field("guid")
    title = field("letterboxd:filmTitle")
    if not _DIARY_GUID.fullmatch(guid) or not 0 < len(title) <= MAX_TITLE or field("tmdb:tvId"):
        return None
    year = number_after("", field("letterboxd:filmYear"))
    return FeedEntry(
        guid=guid.replace("review", "watch"),  # writing a review later doesn't make it another viewing
        title=title,
        year=year if year in YEARS else None,
        tmdb_id=number_after("", field("tmdb:movieId")),
        stars=_STARS.get(field("letterboxd:memberRating")),
        dated=_dated(field("letterboxd:watchedDate"), field("pubDate")),
    )


def _dated(watched: str, published: str) -> int | None:
    """Date an entry by its viewing, so that an old one that is logged today doesn't pass for today's opinion."""
    moments = []
    with suppress(ValueError):
        moments.append(datetime.combine(date.fromisoformat(watched), time(12), UTC).timestamp())
    with suppress(ValueError, OverflowError):
        moments.append(parsedate_to_datetime(published).timestamp())
    return max(int(min(moments)), 1) if moments else None
