"""Finds what two films have in common that a person would notice: series, people, themes, keywords and genres."""

from typing import NamedTuple

from bot.catalog import series
from bot.catalog.film_features import cinema_of, name_key
from bot.catalog.keyword_index import is_telling_of
from bot.core.film import Film

# From the most telling to the least.
_GENRE_ORDER = (
    "Documentary", "Horror", "Western", "Musical", "Film-Noir", "Animation", "War", "Sci-Fi", "Thriller", "Romance",
    "Fantasy", "Crime", "Mystery", "Comedy", "Action", "Adventure", "Children", "Drama",
)  # fmt: skip


class FilmKind(NamedTuple):
    """A sort of film, such as "Korean thriller about revenge"."""

    themes: tuple[str, ...]
    genres: tuple[str, ...]  # the most telling first
    cinema: str | None


class Overlap(NamedTuple):
    kind: FilmKind
    same_series: bool
    director: str | None
    lead: str | None
    keywords: tuple[str, ...]  # the most defining of both first


def kind_of(film: Film) -> FilmKind:
    return FilmKind(film.themes, tuple(genre for genre in _GENRE_ORDER if genre in film.genres), cinema_of(film))


def between(film: Film, other: Film) -> Overlap:
    ours = kind_of(film)
    genres = tuple(genre for genre in ours.genres if genre in other.genres)
    cinema = ours.cinema if ours.cinema == cinema_of(other) else None
    if film.series and other.series:
        same_series = name_key(film.series) == name_key(other.series)
    else:
        same_series = not (film.premise and other.premise) and series.same_series(film, other)
    return Overlap(
        kind=FilmKind(_in_both(film.themes, other.themes), genres, cinema),
        same_series=same_series,
        director=_first_shared(film.directors[:2], other.directors[:2]),
        lead=_first_shared(film.leads, other.leads),
        keywords=tuple(filter(is_telling_of, _in_both(film.keywords, other.keywords))),
    )


def _in_both(ours: tuple[str, ...], theirs: tuple[str, ...]) -> tuple[str, ...]:
    """List what two rankings share, what is highest in both first."""
    return tuple(sorted(filter(theirs.__contains__, ours), key=lambda item: ours.index(item) + theirs.index(item)))


def _first_shared(ours: tuple[str, ...], theirs: tuple[str, ...]) -> str | None:
    keys = set(map(name_key, theirs))
    return next((name for name in ours if name_key(name) in keys), None)
