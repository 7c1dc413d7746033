"""A film, and the genres that it can have."""

import re
from datetime import date
from enum import StrEnum, auto
from typing import NamedTuple

from recommender import GENRES

MAX_TITLE = 300
YEARS = range(1870, 2100)
_GENRE_SPELLINGS = {genre.lower(): genre for genre in GENRES} | {
    "animated": "Animation",
    "anime": "Animation",
    "family": "Children",
    "kids": "Children",
    "noir": "Film-Noir",
    "romantic": "Romance",
    "science fiction": "Sci-Fi",
    "science-fiction": "Sci-Fi",
    "sci fi": "Sci-Fi",
    "scifi": "Sci-Fi",
    "superhero": "Action",
}
_GENRE = re.compile(rf"\b({'|'.join(_GENRE_SPELLINGS)})\b")


class AgeGroup(StrEnum):
    """The youngest age group that a film suits. The values are stored, as `Film.audience`."""

    FAMILY = auto()
    TEEN = auto()
    ADULT = auto()


class Film(NamedTuple):
    """All that is known of a film. `id` is 0 until it is stored, and `guild_id` is None if every server has it."""

    id: int = 0
    guild_id: int | None = None
    title: str = ""
    year: int | None = None
    genres: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    runtime_minutes: int | None = None
    directors: tuple[str, ...] = ()

    movielens_id: int | None = None
    imdb_id: int | None = None
    tmdb_id: int | None = None

    # In the reference edition of MovieLens.
    reference_id: int | None = None
    rating_count: int = 0
    rating_mean: float | None = None
    recent_count: float | None = None  # its ratings, each weighed by how lately its author was active

    language: str | None = None
    leads: tuple[str, ...] = ()
    series: str | None = None
    part: int | None = None
    themes: tuple[str, ...] = ()  # the most defining first
    audience: str | None = None
    premise: str | None = None
    fame: float = 0  # about 9 if everyone has seen it, and one less for each halving of its audience
    acclaim: float | None = None  # the mean stars of a wide audience
    article: str | None = None  # its title in English Wikipedia
    released: str | None = None  # the ISO date by which it is certainly out
    pornographic: bool = False
    television: bool = False  # a source says that it is a series or a part of one

    keywords: tuple[str, ...] = ()  # the guide's, the most defining first
    tags: tuple[str, ...] = ()  # other sources' keywords, which may spoil, so they are searched and never volunteered
    countries: tuple[str, ...] = ()  # the main one first
    studios: tuple[str, ...] = ()
    composers: tuple[str, ...] = ()
    based_on: tuple[str, ...] = ()  # authors, then works
    awards: tuple[str, ...] = ()
    directed_by_a_woman: bool = False
    translations: tuple[str, ...] = ()  # its titles in other countries, too loose to tell duplicates by
    contains: tuple[str, ...] = ()  # of `Content`; a flag that is in neither this nor the next is unknown
    free_of: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return f"{self.title} ({self.year})" if self.year else self.title

    @property
    def names(self) -> tuple[str, ...]:
        return self.title, *self.aliases

    @property
    def typed_names(self) -> tuple[str, ...]:
        """All that a member may call it."""
        return *self.names, *self.translations

    @property
    def imdb_tag(self) -> str | None:
        return imdb_tag(self.imdb_id) if self.imdb_id else None

    def may_contain(self, flag: str) -> bool:
        """Say whether a content flag is unknown either way."""
        return flag not in (*self.contains, *self.free_of)

    def may_be_offered(self, today: date) -> bool:
        """Say whether it is out, and is not pornography."""
        if self.pornographic:
            return False
        if self.released and not self.rating_count:  # a film that people have rated is out, whatever its date
            return self.released <= today.isoformat()
        return self.year is None or self.year <= today.year


def imdb_tag(imdb_id: int) -> str:
    return f"tt{imdb_id:07}"


def genres_in(text: str) -> tuple[str, ...]:
    """Find the genres that any text names, in our spelling: `Children's|science fiction film`."""
    return tuple(sorted({_GENRE_SPELLINGS[name] for name in _GENRE.findall(text.lower())}))


def without_genres(text: str) -> str:
    """Return what `genres_in` passes over, in lower case."""
    return _GENRE.sub(" ", text.lower())
