"""Finds the film in a request such as `like Knives Out but darker`."""

import re
from typing import NamedTuple

from bot.catalog import titles
from bot.catalog.catalog import Catalog
from bot.catalog.matches import OBSCURE_FAME, WELL_KNOWN_FAME
from bot.core.film import Film

LONGEST_TITLE = 12  # words
_LEAD_IN = re.compile(
    r"\b(?:like|similar to|in the (?:vein|style|spirit) of|reminiscent of|[aà] la|liked|loved|enjoyed) (?=\S)",
    re.IGNORECASE,
)
_DONT = r"n['’]t|\b(?:do|did|does|is|ca|wo)nt"
_REFUSAL = re.compile(rf"(?:\b(?:not|nothing|never|no)|{_DONT}) (?:\w+ )?$", re.IGNORECASE)
_BEFORE_THE_VERB = re.compile(r"(?:\b(?:i|we|they|kids|would|feel|really|all|both)|['’]d) $", re.IGNORECASE)
_END_OF_TITLE = re.compile(r" but | without | with no |[,;]", re.IGNORECASE)


class Seeded(NamedTuple):
    film: Film | None
    rest: str  # the text without the film, and without the words that led to it


def split(typed: str, catalog: Catalog) -> Seeded:
    for lead_in in _LEAD_IN.finditer(typed):
        before = typed[: lead_in.start()]
        if _REFUSAL.search(before) or (lead_in[0].lower() == "like " and _BEFORE_THE_VERB.search(before)):
            continue
        film, rest = _opening_title(typed[lead_in.end() :], catalog)
        if film:
            return Seeded(film, f"{before}; {rest}")
    return Seeded(None, typed)


def well_known_called(typed: str, catalog: Catalog) -> Film | None:
    """Find the well-known film that has this very title."""
    return _best_known_called(typed, catalog, WELL_KNOWN_FAME - 1)


def _opening_title(text: str, catalog: Catalog) -> Seeded:
    """Take the longest title that the text opens with, or else one that is misspelt or cut short."""
    words = text.split()
    for count in range(min(len(words), LONGEST_TITLE), 0, -1):
        if film := _best_known_called(" ".join(words[:count]).rstrip(",;."), catalog, OBSCURE_FAME):
            return Seeded(film, " ".join(words[count:]))
    title = _END_OF_TITLE.split(text)[0]
    film = catalog.resolve(title).likely
    return Seeded(film, text[len(title) :]) if film and film.fame >= WELL_KNOWN_FAME else Seeded(None, text)


def _best_known_called(typed: str, catalog: Catalog, least_fame: float) -> Film | None:
    typed = titles.tidy(typed)
    namesakes = catalog.namesakes(typed, None) or catalog.namesakes(*titles.split_year(typed))
    return max((film for film in namesakes if film.fame >= least_fame), key=lambda film: film.fame, default=None)
