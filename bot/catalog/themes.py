"""The vocabulary of themes, onto which the guide, MovieLens's tags and Wikidata's genres and subjects are mapped."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from bot.catalog import pipe_tables, titles
from bot.catalog.pipe_tables import listed


class Theme(NamedTuple):
    name: str
    kind: str  # mood ("slow-burn"), form ("slasher") or subject ("sharks"), which decides how it is worded
    synonyms: tuple[str, ...]
    narrower: tuple[str, ...]  # a film about baseball is about sport, but whoever asks for baseball means no other


@cache
def vocabulary() -> dict[str, Theme]:
    return {
        row["theme"]: Theme(row["theme"], row["kind"], listed(row["synonyms"]), listed(row["narrower"]))
        for row in pipe_tables.read("themes.csv")
    }


def is_concrete(name: str) -> bool:
    """Say whether a theme is a form or a subject, and not a mood."""
    return name in vocabulary() and vocabulary()[name].kind != "mood"


@lru_cache(20_000)
def from_label(text: str) -> str | None:
    """Return the theme that a tag or a label means, in any spelling: `Coming-of-age film`."""
    words = titles.plain_words(text)
    if words[-1:] in (["film"], ["films"], ["movie"], ["movies"]) and "".join(words) not in _by_key():
        words = words[:-1]
    return _by_key().get("".join(words))


def from_labels(labels: Iterable[str]) -> tuple[str, ...]:
    """Return the themes that any of the labels mean, in their order."""
    return tuple(dict.fromkeys(filter(None, map(from_label, labels))))


@cache
def _by_key() -> dict[str, str]:
    return {
        titles.plain_key(spelling): theme.name
        for theme in vocabulary().values()
        for spelling in (theme.name, *theme.synonyms, *theme.narrower)
    }
