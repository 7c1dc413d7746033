"""Turns films into the arrays that the recommender works on."""

from collections.abc import Container, Iterable
from datetime import date
from functools import lru_cache

from bot.catalog import television, titles
from bot.core.content import content_bits
from bot.core.film import AgeGroup, Film
from recommender import Shelf
from recommender.shelf import FilmFacts

LEAST_AGES = {AgeGroup.FAMILY.value: 8, AgeGroup.TEEN.value: 13, AgeGroup.ADULT.value: 17}
# Languages whose films share one audience.
CINEMAS = {
    "Indian": ("Hindi", "Tamil", "Telugu", "Malayalam", "Kannada", "Bengali", "Marathi", "Punjabi", "Gujarati"),
    "Chinese": ("Mandarin", "Cantonese", "Hokkien", "Chinese"),
    "Nordic": ("Swedish", "Danish", "Norwegian", "Finnish", "Icelandic"),
}
_CINEMA_OF = {language: cinema for cinema, languages in CINEMAS.items() for language in languages}


def shelf_of(films: Iterable[Film], today: date = date.max, not_offered: Container[int] = ()) -> Shelf:
    def is_offered(film: Film) -> bool:
        return film.may_be_offered(today) and film.id not in not_offered and not television.is_television(film)

    return Shelf.of({film.id: _facts(film, is_offered(film)) for film in films})


def cinema_of(film: Film) -> str | None:
    """Name a film's national or regional cinema, such as Korean or Indian. None if it is in English."""
    if film.language in (None, "English"):
        return None
    return _CINEMA_OF.get(film.language or "", film.language)


@lru_cache(16_384)
def name_key(name: str) -> str:
    """Normalise the name of a person or a series, so that two sources' spellings are one trait."""
    return titles.loose_key(name)


def _facts(film: Film, offered: bool) -> FilmFacts:
    return FilmFacts(
        year=film.year,
        genres=film.genres,
        fame=film.fame,
        acclaim=film.acclaim,
        themes=film.themes,
        cinema=cinema_of(film),
        language=film.language,
        series=name_key(film.series) if film.series else None,
        directors=[name_key(name) for name in film.directors],
        leads=[name_key(name) for name in film.leads],
        minutes=film.runtime_minutes,
        least_age=LEAST_AGES.get(film.audience or ""),
        offered=offered,
        contains=content_bits(film.contains),
        free_of=content_bits(film.free_of),
    )
