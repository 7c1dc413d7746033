"""Suggests ways to finish a half-typed filter."""

from collections.abc import Iterator

from bot.catalog import themes, titles
from bot.catalog.catalog import Catalog
from bot.catalog.film_features import CINEMAS
from bot.filters.parsing import parse
from recommender import GENRES

EXAMPLES = (
    "feel-good", "christmas", "korean thriller", "horror comedy", "for kids", "under 100 minutes", "90s action",
    "rom-com", "anime", "heist", "mind-bending", "true story", "like Knives Out but darker", "hidden gem",
    "set in Paris", "horror, no gore", "my watchlist", "rewatch",
)  # fmt: skip
_AUDIENCES_AND_LENGTHS = ("for kids", "for all ages", "for teens", "under 90 minutes", "under 2 hours")
_OTHERS = ("hidden gem", "my watchlist", "rewatch", "no gore", "not scary", "no sex scenes", "no animal death")
_PLACES = ("in our library", "on our services", "on netflix", "on prime video", "on disney+", "what we can play")
_LANGUAGES_OFFERED = 30
_LONGEST_ENDING = 3  # words


def completions(typed: str, catalog: Catalog, this_year: int) -> Iterator[str]:
    """Yield whole texts that half-typed text may be heading for, itself first if it already makes sense."""
    words = typed.split()
    if not words:
        yield from EXAMPLES
        return
    parsed = parse(typed, catalog, this_year)
    if parsed.film_filter and not parsed.left_out:
        yield " ".join(words)
    for start in range(max(len(words) - _LONGEST_ENDING, 0), len(words)):
        before = " ".join(words[:start])
        if not parse(f"{before} {EXAMPLES[0]}", catalog, this_year).left_out:  # with an ending, since `no` needs one
            for ending in _starting_with(titles.plain_phrase(" ".join(words[start:])), catalog):
                yield f"{before} {ending}".strip()


def _starting_with(start: str, catalog: Catalog) -> Iterator[str]:
    names = catalog.shared.films.names
    phrases = [
        *map(str.lower, GENRES),
        *(name.removeprefix("the ") for name in themes.vocabulary()),
        *names.languages.listed[:_LANGUAGES_OFFERED],
        *CINEMAS,
        *_AUDIENCES_AND_LENGTHS,
        *_OTHERS,
        *_PLACES,
    ]
    for phrase in phrases:
        if titles.plain_phrase(phrase).startswith(start):
            yield phrase
    if len(start) >= 3:
        yield from (label for words, label in catalog.shared.search.common_labels.items() if words.startswith(start))
        for key, name in zip(names.people_keys.listed, names.people.listed, strict=True):
            if key.startswith(start) or f" {start}" in key:
                yield name
