"""What the operator sets in the environment or in `.env`."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from dotenv import dotenv_values

GROUPLENS = "https://files.grouplens.org/datasets/movielens"
NEXT_QUERY_SERVICE = "https://query-next.wikidata.org/sparql"

# In the data folder.
BOT_LOCK = "bot.lock"
IMPORT_LOCK = "import.lock"

_OFF = ("off", "none", "no", "false", "0")


@dataclass(frozen=True)
class Settings:
    data: Path = Path("data")
    token: str = field(default="", repr=False)
    movielens: str = "ml-32m"
    movielens_url: str = GROUPLENS
    wikidata: bool = True
    wikidata_refresh: bool = True  # the weekly search for new films, which only the demo leaves out
    wikidata_contact: str = ""
    wikidata_url: str = "https://www.wikidata.org/w/api.php"
    wikidata_sparql_url: str = "https://query.wikidata.org/sparql"
    wikipedia_url: str = "https://en.wikipedia.org/w/api.php"
    tmdb_token: str = field(default="", repr=False)
    tmdb_logo_url: str = ""
    tmdb_url: str = "https://api.themoviedb.org/3"
    letterboxd: bool = True
    letterboxd_url: str = "https://letterboxd.com"
    jellyfin_url: str = field(default="", repr=False)  # a pasted address may hold a token
    jellyfin_token: str = field(default="", repr=False)
    plex_url: str = field(default="", repr=False)
    plex_token: str = field(default="", repr=False)
    library_servers: frozenset[int] = frozenset()  # the Discord servers that may see those two
    streaming_key: str = field(default="", repr=False)
    streaming_url: str = "https://api.movieofthenight.com/v4"
    streaming_requests: int = 1000  # a month

    @classmethod
    def from_environment(cls) -> Self:
        """The environment wins over the working folder's `.env`. An empty value counts as unset."""
        found = [*dotenv_values(".env", encoding="utf-8-sig").items(), *os.environ.items()]
        env = {name: value.strip() for name, value in found if value and value.strip()}
        return cls(
            data=Path(env.get("MOVIENIGHT_DATA", cls.data)).expanduser().resolve(),
            token=env.get("DISCORD_TOKEN", cls.token),
            movielens=env.get("MOVIELENS", cls.movielens),
            movielens_url=env.get("MOVIELENS_URL", cls.movielens_url).rstrip("/"),
            wikidata=env.get("WIKIDATA", "on").lower() not in _OFF,
            wikidata_contact=env.get("WIKIDATA_CONTACT", cls.wikidata_contact),
            wikidata_url=env.get("WIKIDATA_URL", cls.wikidata_url),
            wikidata_sparql_url=env.get("WIKIDATA_SPARQL_URL", cls.wikidata_sparql_url),
            wikipedia_url=env.get("WIKIPEDIA_URL", cls.wikipedia_url),
            tmdb_token=env.get("TMDB_TOKEN", cls.tmdb_token),
            tmdb_logo_url=env.get("TMDB_LOGO_URL", cls.tmdb_logo_url),
            tmdb_url=env.get("TMDB_URL", cls.tmdb_url).rstrip("/"),
            letterboxd=env.get("LETTERBOXD", "on").lower() not in _OFF,
            letterboxd_url=env.get("LETTERBOXD_URL", cls.letterboxd_url).rstrip("/"),
            jellyfin_url=env.get("JELLYFIN_URL", cls.jellyfin_url),
            jellyfin_token=env.get("JELLYFIN_TOKEN", cls.jellyfin_token),
            plex_url=env.get("PLEX_URL", cls.plex_url),
            plex_token=env.get("PLEX_TOKEN", cls.plex_token),
            library_servers=frozenset(_whole_numbers(env.get("LIBRARY_SERVERS", ""))),
            streaming_key=env.get("STREAMING_KEY", cls.streaming_key),
            streaming_url=env.get("STREAMING_URL", cls.streaming_url).rstrip("/"),
            streaming_requests=_count(env.get("STREAMING_REQUESTS", ""), cls.streaming_requests),
        )

    @property
    def database(self) -> Path:
        return self.data / "movienight.db"

    @property
    def has_contact(self) -> bool:
        """Whether `wikidata_contact` is one that Wikimedia accepts: an email address or a URL."""
        return "@" in self.wikidata_contact or "://" in self.wikidata_contact

    @property
    def refreshes_films(self) -> bool:
        return self.wikidata and self.wikidata_refresh

    @property
    def sparql_urls(self) -> list[str]:
        """The addresses to try in turn. Wikidata is moving its query service, so its successor comes first."""
        is_wikidatas = self.wikidata_sparql_url == Settings.wikidata_sparql_url
        return [NEXT_QUERY_SERVICE, self.wikidata_sparql_url] if is_wikidatas else [self.wikidata_sparql_url]

    @property
    def wants_movielens(self) -> bool:
        return self.movielens.lower() not in ("none", *_OFF)


def _whole_numbers(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"[0-9]+", text)]


def _count(text: str, default: int) -> int:
    digits = re.sub("[,_ ]", "", text)
    return int(digits) if digits.isdecimal() else default
