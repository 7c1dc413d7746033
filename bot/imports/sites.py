"""Recognises other sites' exports, and knows their scales and what an unrated film in them means."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.core.errors import UserError
from bot.core.rating import Mark, RatingSource
from bot.files import sheets


class Site(NamedTuple):
    source: RatingSource
    signature: set[str]  # headings that only its files have together
    out_of: int
    unrated: Mark | None = None  # what a row without a rating means; None if that varies


_SITES = (
    Site(RatingSource.LETTERBOXD, {"name", "year", "letterboxduri"}, 5),
    Site(RatingSource.LETTERBOXD, {"name", "year", "position", "url"}, 5, Mark.WATCHLIST),
    Site(RatingSource.IMDB, {"const", "title"}, 10, Mark.WATCHLIST),
    Site(RatingSource.MOVIELENS, {"movieid", "imdbid", "title", "rating"}, 5),
    Site(RatingSource.MOVIELENS, {"movieid", "imdbid", "title"}, 5, Mark.WATCHLIST),
    Site(RatingSource.OWN_EXPORT, {"title", "year", "imdbid", "tmdbid", "rating", "ratedat"}, 5),
    Site(RatingSource.TMDB, {"tmdbid", "name", "seasonnumber"}, 10),
    Site(RatingSource.SIMKL, {"simklid", "title"}, 10),
    Site(RatingSource.TRAKT, {"traktid", "title"}, 10),
)
_WANTED = re.compile(r"watchlist|wishlist|towatch|tosee|want|suggest|queue|upcoming|(un|not|notyet)(watched|seen)")
_SEEN = re.compile(r"watched|seen|history|diary|^filmscsv$")


def site_of(headings: Sequence[str], source: RatingSource | None) -> Site | None:
    """Recognise an export by its headings, unless its source is known already."""
    present = {sheets.heading(heading) for heading in headings}
    if present == {"movieid", "title", "genres"}:
        raise UserError("That is MovieLens's list of films, with nobody's ratings. An admin can use `/catalog import`.")
    if source:
        return next((site._replace(unrated=None) for site in _SITES if site.source == source), None)
    return next((site for site in _SITES if site.signature <= present), None)


def mark_from_list_name(name: str) -> Mark | None:
    """Infer "seen" or "watchlist" from the name of a file, tab or heading, such as Letterboxd's watched.csv."""
    key = sheets.heading(name)
    if _WANTED.search(key):
        return Mark.WATCHLIST
    return Mark.SEEN if _SEEN.search(key) else None
