"""Reads a link to a film's page on another site, pasted in place of its title."""

import re
from typing import NamedTuple
from urllib.parse import unquote

_IMDB = re.compile(r"(?:^|(?:imdb\.com/(?:[\w-]+/)?title|letterboxd\.com/imdb)/)tt(\d{5,10})\b", re.IGNORECASE)
_TMDB = re.compile(r"(?:themoviedb\.org/movie|letterboxd\.com/tmdb)/(\d{1,10})(?:-([^/?#\s>]+))?", re.IGNORECASE)
_LETTERBOXD = re.compile(r"letterboxd\.com/(?:[\w-]+/)?film/([^/?#\s>]+)", re.IGNORECASE)
_WIKIPEDIA = re.compile(r"wikipedia\.org/wiki/([^?#\s>]+)", re.IGNORECASE)
_ANY_LINK = re.compile(r"<?(?:https?://|www\.|(?:m\.)?imdb\.com/|boxd\.it/)\S+|^tt\d{5,10}\b", re.IGNORECASE)
_NTH_NAMESAKE = re.compile(r"(-\d{4})-\d$")  # Letterboxd numbers films that share a title and a year
_DISAMBIGUATION = re.compile(r" \([^()]*?(\d{4})?[^()\d]*\)$")


class FilmUrl(NamedTuple):
    """What a link says about its film. Any part may be missing."""

    words: str = ""
    imdb_id: int | None = None
    tmdb_id: int | None = None


def parse(text: str) -> FilmUrl | None:
    """Read an IMDb id, or a link to IMDb, TMDB, Letterboxd or Wikipedia. Of any other, only the words beside it."""
    if found := _IMDB.search(text):
        return FilmUrl(_words_beside(text), imdb_id=int(found[1]))
    if found := _TMDB.search(text):
        return FilmUrl(_words_of_slug(found[2] or ""), tmdb_id=int(found[1]))
    if found := _LETTERBOXD.search(text):
        return FilmUrl(_words_of_slug(_NTH_NAMESAKE.sub(r"\1", found[1])))
    if found := _WIKIPEDIA.search(text):
        return FilmUrl(_words_of_article(unquote(found[1]).replace("_", " ")))
    return FilmUrl(_words_beside(text)) if _ANY_LINK.search(text) else None


def imdb_id_in(text: str) -> int | None:
    link = parse(text)
    return link.imdb_id if link else None


def as_words(text: str) -> str:
    """Return the title that a link spells out, or else the text as it is."""
    link = parse(text)
    return link.words if link and link.words else text


def _words_beside(text: str) -> str:
    """Return what an app's Share button put around the link, which is usually the title and year."""
    return " ".join(_ANY_LINK.sub("", text).split()).strip(" -–:")


def _words_of_slug(slug: str) -> str:
    return unquote(slug).replace("-", " ").title()


def _words_of_article(article: str) -> str:
    """Turn `Dune (2021 film)` into `Dune (2021)`, and `Up (film)` into `Up`."""
    found = _DISAMBIGUATION.search(article)
    if not found:
        return article
    title = article[: found.start()]
    return f"{title} ({found[1]})" if found[1] else title
