"""Reads `Inception 4`, which Discord delivers as one piece of text, as a film, its stars and perhaps a review."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from bot.catalog import film_urls, series, titles
from bot.catalog.resolver import Resolution, Resolver, autocomplete_id
from bot.catalog.titles import SearchText
from bot.core import stars
from bot.core.film import Film

_MOST_SPLITS = 5
_YEAR = re.compile(r"\(?(18|19|20)\d\d\)?")
_PART_NUMBER = re.compile(r"(?<!/)(?<! of) \d+(\.0)?$", re.IGNORECASE)  # as in `Rocky 4` or `M3GAN 2.0`
_ONLY_A_NUMBER = re.compile(r"\d([.,]\d|½)?( ?stars?|★|/5)?")
_MAX_STARS_ON_ANY_SCALE = 10  # a number up to this may be stars on another scale


class ParsedRating(NamedTuple):
    text: str
    found: Resolution
    stars: float | None  # may be off the scale


def parse_with_review(
    resolver: Resolver, typed: str, given: float | None = None
) -> tuple[list[ParsedRating], str | None]:
    """Parse `Elf 4 still funny` as `Elf 4` and a review, unless the whole text names a film."""
    whole = parse(resolver, typed, given)
    if given is not None or any(map(_names_a_film, whole)):
        return whole, None
    splits = list(islice(_splits(typed), _MOST_SPLITS))
    for head, review in splits:
        if _YEAR.fullmatch(review):  # `Dune 4 1984`
            title, number = stars.split_trailing(head) or (head, 0)
            return parse(resolver, f"{title} {review}", number), None
        found = parse(resolver, head)
        if found[-1].stars and _names_a_film(found[-1]):
            return found, review
    if whole[-1].stars is None:
        for head, review in reversed(splits):  # the film is unknown, so its title is taken to end at the first stars
            if not review[0].isdigit() and not starting_with(head, whole[0].found.films):
                return parse(resolver, head), review
    return whole, None


def parse(resolver: Resolver, typed: str, given: float | None = None) -> list[ParsedRating]:
    """Parse a title and stars. There are two results where the number could be stars or a sequel's: `Rocky 4`.

    The sequel's comes first, and has no films if it is not in the catalog: `Scream 7`. With stars `given` separately,
    a number belongs to the title, unless it came with a picked suggestion or a link.
    """
    typed = titles.tidy(typed)
    split = stars.split_trailing(typed)
    if split is None:
        return [ParsedRating(typed, resolver.resolve(typed), given)]
    title, number = split
    if autocomplete_id(title) is not None or film_urls.parse(title):
        return [ParsedRating(title, resolver.resolve(title), number if given is None else given)]
    whole = ParsedRating(typed, resolver.resolve(typed), given)
    if given is not None:
        return [whole]

    rated = ParsedRating(title, resolver.resolve(title), number)
    if typed.split()[-1].isdecimal() and _PART_NUMBER.search(typed):
        sequels = _numbered(whole.found, typed, rated.found)
    else:
        sequels = _with_fraction(resolver, whole, title, number)
    can_be_stars = number in stars.SCALE and rated.found.named
    if sequels and not can_be_stars:
        return [whole]
    if sequels:
        return [ParsedRating(typed, Resolution(sequels, sequels), None), _only_namesakes(rated)]
    if rated.found.named and _may_be_unknown_sequel(resolver, typed, rated, number):
        return [ParsedRating(typed, Resolution(), None), _only_namesakes(rated)]
    # With no film to give them to, a large number is more likely the title's than a slip: "Apollo 18".
    return [rated if number <= _MAX_STARS_ON_ANY_SCALE or rated.found.named else whole]


def _may_be_unknown_sequel(resolver: Resolver, typed: str, rated: ParsedRating, number: float) -> bool:
    if _PART_NUMBER.search(typed):
        return number > _MAX_STARS_ON_ANY_SCALE or series.may_have_part(resolver, rated.text, rated.found, int(number))
    return typed.endswith(".5") and series.has_half_parts(resolver, rated.text)


def starting_with(typed: str, films: Iterable[Film]) -> list[Film]:
    """Keep the films that have a name beginning with the typed words."""
    words = SearchText(typed).loose_words
    return [
        film for film in films if any(SearchText(name).loose_words[: len(words)] == words for name in film.typed_names)
    ]


def _with_fraction(resolver: Resolver, whole: ParsedRating, title: str, number: float) -> list[Film]:
    """Find films with such a number in their title, however it is written: Jackass 2.5, The Lion King 1½."""
    films = starting_with(whole.text, whole.found.films)
    if films or number % 1 != 0.5:
        return films
    spellings = [f"{title} {int(number)}{half}" for half in (".5", "½", " 1/2")]
    return [film for spelling in spellings for film in _films_called(resolver, spelling)]


def _films_called(resolver: Resolver, name: str) -> list[Film]:
    return starting_with(name, [match.film for match in resolver.named(SearchText(name))])


def _names_a_film(reading: ParsedRating) -> bool:
    return bool(reading.found.named or reading.found.likely or autocomplete_id(reading.text) is not None)


def _splits(typed: str) -> Iterator[tuple[str, str]]:
    """Yield each way to cut text just after some stars, the latest first. `Elf 2: …` is a title, so it isn't cut."""
    words = typed.split()
    for cut in range(len(words) - 1, 1, -1):
        head = " ".join(words[:cut]).rstrip(",.;!")
        review = " ".join(words[cut:]).lstrip("-–—:, ")
        split = stars.split_trailing(head)
        is_only_stars = _ONLY_A_NUMBER.fullmatch(review)  # `Jackass 2.5 4`
        if split and split[1] in stars.SCALE and review and not is_only_stars:
            yield head, review


def _numbered(found: Resolution, typed: str, without_number: Resolution) -> list[Film]:
    """Find the films that the whole text could name, as `terminator 2` does Terminator 2: Judgment Day."""
    words = SearchText(typed).loose_words
    if found.named:
        called = [
            film
            for film in found.named_films
            if any(words[-1] in SearchText(name).loose_words for name in film.typed_names)
        ]
        return called or [film for film in found.named_films if str(film.part) == words[-1]]
    starting = starting_with(typed, found.films)
    if starting or found.likely is None or found.likely in without_number.named_films:
        return starting
    return [found.likely]


def _only_namesakes(reading: ParsedRating) -> ParsedRating:
    return reading._replace(found=replace(reading.found, films=reading.found.named_films))
