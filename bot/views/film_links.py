"""Links to pages about a film, and its title as one."""

from urllib.parse import quote

from bot.core.film import Film
from bot.sources.wikipedia import article_url
from bot.views import text
from bot.views.controls import Button, link

_LONGEST_QUERY = 60  # bytes, which keeps five films' links well within a message
_LONGEST_ARTICLE = 200  # characters of its address
# JustWatch translates the path of its search page, in some countries.
_JUSTWATCH_PATHS = {
    "search": "AU CA DK EE FI GB ID IE IN LT LV MY NL NO NZ PH SE SG TH US ZA",
    "Suche": "AT CH DE",
    "buscar": "ES MX",
    "busca": "BR",
    "recherche": "FR",
    "cerca": "IT",
    "arama": "TR",
    "поиск": "RU",
    "検索": "JP",
    "검색": "KR",
}
_JUSTWATCH_PATH_IN = {country: path for path, countries in _JUSTWATCH_PATHS.items() for country in countries.split()}


def linked_title(film: Film) -> str:
    """Give the title in bold, as a link. Discord shows escapes in a link, so one that needs any has it alongside."""
    label = text.label(film)
    if text.plain(label) == label:
        return f"**[{label}]({page_url(film)})**"
    return f"{text.title(film)} [About]({page_url(film)})"


def letterboxd_button(film: Film) -> Button:
    return link("Letterboxd", letterboxd_url(film))


def page_url(film: Film) -> str:
    """Return the best page about a film that is known to exist, or else a search."""
    if film.tmdb_id or film.imdb_id:
        return letterboxd_url(film)
    if film.article and len(article_url(film.article)) <= _LONGEST_ARTICLE:
        return article_url(film.article)
    return letterboxd_url(film)


def trailer_url(film: Film) -> str:
    return f"https://www.youtube.com/results?search_query={_dated_query(film)}%20trailer"


def imdb_url(film: Film) -> str:
    if film.imdb_tag:
        return f"https://www.imdb.com/title/{film.imdb_tag}/"
    return f"https://www.imdb.com/find/?q={_dated_query(film)}"


def letterboxd_url(film: Film) -> str:
    if film.tmdb_id:
        return f"https://letterboxd.com/tmdb/{film.tmdb_id}"
    if film.imdb_tag:
        return f"https://letterboxd.com/imdb/{film.imdb_tag}/"
    return f"https://letterboxd.com/search/{_dated_query(film)}/"


def justwatch_url(film: Film, country: str | None) -> str:
    """Return JustWatch's search in that country, or where its address isn't known, a web search for its page."""
    country = country or "US"
    region = "uk" if country == "GB" else country.lower()
    if path := _JUSTWATCH_PATH_IN.get(country):
        return f"https://www.justwatch.com/{region}/{quote(path)}?q={_query(film)}"
    return f"https://duckduckgo.com/?q={_dated_query(film)}%20justwatch.com%2F{region}"


def content_url(film: Film | None) -> str:
    """Return where people report what a film contains: a search for it, or with no film the site itself."""
    return f"https://www.doesthedogdie.com/{f'search?q={_query(film)}' if film else ''}"


def _query(film: Film) -> str:
    return quote(film.title.encode()[:_LONGEST_QUERY].decode(errors="ignore"), safe="")


def _dated_query(film: Film) -> str:
    return f"{_query(film)}%20{film.year}" if film.year else _query(film)
