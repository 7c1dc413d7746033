"""Tells television from films. MovieLens lists series, episodes and specials among its films, and marks none."""

import re
from functools import cache

from bot.catalog import pipe_tables
from bot.core.film import Film

# From about this MovieLens id on (2013), television is common among its best-rated listings.
FIRST_DOUBTFUL_ID = 100_000

_SHOWS_LISTED_BY_EPISODE = (
    "black mirror|doctor who|sherlock|prime suspect|hornblower|louis theroux|top gear|saturday night live|"
    "robot chicken|family guy presents"
)
_TELEVISION_TITLE = re.compile(
    rf"^(?:{_SHOWS_LISTED_BY_EPISODE})(?::| \d)"
    r"|[:,-] (?:season|series) \d+\b|\bs\d\d?e\d\d?\b"
    r"|\bthe (?:complete )?series$|\b(?:mini-?|tv )series\b|\b(?:series|season) finale\b"
)


def is_television(film: Film) -> bool:
    """Say whether this is known to be a series or a part of one. Nothing in the guide is."""
    if film.premise:
        return False
    title = film.title.casefold()
    if film.television or _TELEVISION_TITLE.search(title):
        return True
    years = _years_by_title().get(title)
    return years is not None and (film.year is None or film.year in years)


def is_unconfirmed(film: Film) -> bool:
    """Say whether this may be television: a late MovieLens listing that neither the guide nor Wikidata has."""
    is_late_listing = film.movielens_id is not None and film.movielens_id >= FIRST_DOUBTFUL_ID
    return is_late_listing and not (film.premise or film.released or film.article)


@cache
def _years_by_title() -> dict[str, set[int]]:
    """Read the model-written list of well-known series."""
    years: dict[str, set[int]] = {}
    for row in pipe_tables.read("television.csv"):
        years.setdefault(row["title"].casefold(), set()).add(int(row["year"]))
    return years
