"""Stand-ins on loopback for Letterboxd, the Streaming Availability API, Jellyfin and Plex, with sample data."""

import json
import threading
import uuid
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

SECRET = "sample-secret-5f3a"
HANG = ("hang", b"")  # simulated time stands still, so it is for tests without simcord
TROUBLES = {
    "401": (401, {"message": f"The key {SECRET} is wrong"}),
    "403": (403, b"<html>Just a moment...</html>"),
    "429": (429, {"message": "Too many requests"}),
    "500": (500, b""),
    "a redirect": (302, b""),
    "html": (200, b"<!doctype html><html><body>Down for maintenance</body></html>"),
    "nothing": (200, b""),
    "an empty object": (200, {}),
}


class Exchange(NamedTuple):
    path: str
    query: dict
    headers: dict
    status: object
    body: object
    is_trouble: bool


class StandIn:
    """A server that records what passes. Any `trouble` is its answer after `healthy_for` more requests."""

    spec = None

    def __init__(self):
        self.exchanges = []
        self.trouble = None
        self.healthy_for = 0
        self.latency = 0
        self.url = None
        self._stopping = threading.Event()

    @contextmanager
    def running(self):
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                with suppress(OSError):  # the client has given up
                    stand_in.serve(self)

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 64

        with Server(("127.0.0.1", 0), Handler) as server:
            self.url = f"http://127.0.0.1:{server.server_port}"
            threading.Thread(target=server.serve_forever, args=(0.01,)).start()
            try:
                yield self
            finally:
                self._stopping.set()
                server.shutdown()

    def serve(self, request):
        url = urlsplit(request.path)
        query = dict(parse_qsl(url.query))
        is_trouble = bool(self.trouble) and self.healthy_for <= 0
        self.healthy_for -= 1
        status, body = self.trouble if is_trouble else self.answer(url.path, query, request.headers)
        self.exchanges.append(Exchange(url.path, query, dict(request.headers), status, body, is_trouble))
        self._stopping.wait(None if status == HANG[0] else self.latency)
        if status != HANG[0]:
            request.send_response(status)
            request.send_header("Location", "/elsewhere")
            request.end_headers()
            request.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def paths(self, start=""):
        return [exchange.path for exchange in self.exchanges if exchange.path.startswith(start)]


class Letterboxd(StandIn):
    def __init__(self):
        super().__init__()
        self.diaries = {}  # by username: items by number

    def settings(self):
        return {"LETTERBOXD": "on", "LETTERBOXD_URL": self.url}

    def log(self, username, title, year, stars=None, watched="2025-12-20", logged=None, number=None, more=""):
        """Add a diary entry, or with `number` rewrite one."""
        diary = self.diaries.setdefault(username, {})
        number = number or len(diary) + 1
        published = logged or datetime.fromisoformat(f"{watched}T23:00").replace(tzinfo=UTC)
        rating = f"<letterboxd:memberRating>{stars:.1f}</letterboxd:memberRating>" if stars else ""
        diary[number] = f"""<item><title>{escape(title)}, {year}</title>
            <guid isPermaLink="false">letterboxd-watch-{number}</guid><pubDate>{format_datetime(published)}</pubDate>
            <letterboxd:watchedDate>{watched}</letterboxd:watchedDate><letterboxd:rewatch>No</letterboxd:rewatch>
            <letterboxd:filmTitle>{escape(title)}</letterboxd:filmTitle><letterboxd:filmYear>{year}</letterboxd:filmYear>
            {rating}{more}<description><![CDATA[<p>Watched.</p>]]></description></item>"""
        return number

    def answer(self, path, query, headers):
        username = path.removeprefix("/").removesuffix("/rss/")
        if username not in self.diaries:
            return 404, b"<html>Not found</html>"
        items = list(self.diaries[username].values())[::-1][:50]
        a_list = '<item><title>A list</title><guid isPermaLink="false">letterboxd-list-1</guid></item>'
        return 200, (
            '<?xml version="1.0" encoding="utf-8"?><rss version="2.0" xmlns:letterboxd="https://letterboxd.com" '
            f'xmlns:tmdb="https://themoviedb.org"><channel>{"".join(items)}{a_list}</channel></rss>'
        ).encode()


class MediaServer(StandIn):
    def __init__(self):
        super().__init__()
        self.films = []  # of `Film`
        self.largest_page = 100


class Jellyfin(MediaServer):
    spec = "jellyfin.json"

    def settings(self):
        return {"JELLYFIN_URL": self.url, "JELLYFIN_TOKEN": SECRET}

    def answer(self, path, query, headers):
        if headers.get("Authorization") != f'MediaBrowser Token="{SECRET}"':
            return 401, b""
        start = int(query["startIndex"])
        page = list(enumerate(self.films))[start : start + min(int(query["limit"]), self.largest_page)]
        items = [
            {
                "Id": uuid.UUID(int=number).hex,
                "ServerId": "sample",
                "Type": "Movie",
                "Name": film.title,
                "ProductionYear": film.year,
                "ProviderIds": {"Imdb": film.imdb_tag} if film.imdb_id else {},
            }
            for number, film in page
        ]
        return 200, {"Items": items, "TotalRecordCount": len(self.films), "StartIndex": start}


class Plex(MediaServer):
    spec = "plex.yaml"

    def settings(self):
        return {"PLEX_URL": self.url, "PLEX_TOKEN": SECRET}

    def answer(self, path, query, headers):
        if path == "/identity":
            return 200, {"MediaContainer": {"machineIdentifier": "sample"}}
        if headers.get("X-Plex-Token") != SECRET:
            return 401, b"<html>Unauthorized</html>"
        if path == "/library/sections/all":
            kinds = {"1": "show", "2": "movie"}
            sections = [{"key": key, "type": kind, "uuid": key, "language": "en"} for key, kind in kinds.items()]
            return 200, {"MediaContainer": {"Directory": sections}}
        if path != "/library/sections/2/all":
            return 404, b""
        start = int(query["X-Plex-Container-Start"])
        page = list(enumerate(self.films))[start : start + min(int(query["X-Plex-Container-Size"]), self.largest_page)]
        items = [
            {"key": f"/library/metadata/{number}", "type": "movie", "addedAt": 1, "title": film.title}
            | ({"year": film.year} if film.year else {})
            | ({"Guid": [{"id": f"imdb://{film.imdb_tag}"}]} if film.imdb_id else {})
            for number, film in page
        ]
        return 200, {"MediaContainer": {"size": len(items), "totalSize": len(self.films), "Metadata": items}}


class StreamingApi(StandIn):
    spec = "streaming-availability.yaml"
    NAMES = {"netflix": "Netflix", "prime": "Prime Video", "disney": "Disney+", "sampleflix": "SampleFlix"}  # noqa: RUF012
    COUNTRIES = {"gb": "United Kingdom", "us": "United States"}  # noqa: RUF012

    def __init__(self):
        super().__init__()
        self.shows = {}  # by `Film`, the most popular first: its options by country

    def settings(self):
        return {"STREAMING_URL": self.url, "STREAMING_KEY": SECRET}

    def offer(self, films, service=None, country="gb", kind="subscription", **more):
        """Put films on a service, or with none only make them known."""
        for film in films:
            options = self.shows.setdefault(film, {})
            if service:
                link = f"https://{service}.example/title/{len(self.shows)}"
                option = {"service": self._service(service), "type": kind, "link": link, "audios": [], "subtitles": []}
                options.setdefault(country, []).append(option | {"availableSince": 1, "expiresSoon": False} | more)

    def answer(self, path, query, headers):
        if headers.get("X-API-Key") != SECRET:
            return 401, {"message": "Invalid key"}
        country = query.get("country")
        if path == "/countries":
            return 200, {code: self._country(code) for code in self.COUNTRIES}
        if path == "/shows/search/title":
            return 200, [self._show(film, country) for film in self.shows if film.title == query["title"]]
        if path == "/shows/search/filters":
            return 200, self._search(country, query)
        for film in self.shows:
            if path in (f"/shows/{film.imdb_tag}", f"/shows/movie/{film.tmdb_id}"):
                return 200, self._show(film, country)
        return 404, {"message": "Not Found"}

    def _search(self, country, query):
        catalogs = query["catalogs"].split(",")
        genre = {"scifi": "Sci-Fi"}.get(query.get("genres"), query.get("genres", "").title())
        films = [
            film
            for film, options in self.shows.items()
            if any(f"{each['service']['id']}.{each['type']}" in catalogs for each in options.get(country, ()))
            and (not genre or genre in film.genres)
        ]
        start = int(query.get("cursor", "0").partition(":")[0])
        page = {"shows": [self._show(film, country) for film in films[start : start + 20]]}
        has_more = start + 20 < len(films)
        return page | {"hasMore": has_more} | ({"nextCursor": f"{start + 20}:A & B?"} if has_more else {})

    def _country(self, code):
        kinds = {"addon": False, "buy": True, "rent": True, "free": False, "subscription": True}
        services = [self._service(service) | {"streamingOptionTypes": kinds, "addons": []} for service in self.NAMES]
        return {"countryCode": code, "name": self.COUNTRIES[code], "services": services}

    def _service(self, service):
        images = dict.fromkeys(["lightThemeImage", "darkThemeImage", "whiteImage"], "")
        return {"id": service, "name": self.NAMES[service], "homePage": "", "themeColorCode": "", "imageSet": images}

    def _show(self, film, country):
        return {
            "itemType": "show",
            "showType": "movie",
            "id": "1",
            "imdbId": film.imdb_tag or "",
            "tmdbId": f"movie/{film.tmdb_id}" if film.tmdb_id else "",
            "title": film.title,
            "originalTitle": film.title,
            "releaseYear": film.year or 0,
            "overview": "",
            "genres": [],
            "cast": [],
            "rating": 50,
            "imageSet": {
                "verticalPoster": dict.fromkeys(["w240", "w360", "w480", "w600", "w720"], ""),
                "horizontalPoster": dict.fromkeys(["w360", "w480", "w720", "w1080", "w1440"], ""),
            },
            "streamingOptions": {code: each for code, each in self.shows[film].items() if country in (None, code)},
        }
