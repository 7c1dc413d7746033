"""Our own CSV of ratings, written and read. Its first five columns are named as Letterboxd's importer names them."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from bot import sheets
from bot.catalog.film import Film
from bot.imports.columns import Sheet
from bot.imports.history import History, Item
from bot.storage.ratings import Rating

HEADER = ("Title", "Year", "imdbID", "tmdbID", "Rating", "RatedAt")


def write(ratings: Iterable[tuple[Film, Rating]]) -> bytes:
    return sheets.to_csv(
        HEADER, ((f.title, f.year, f.imdb_tag, f.tmdb_id, r.stars, iso(r.rated_at)) for f, r in ratings)
    )


def iso(seconds: int | None) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}" if seconds else ""


def is_header(headings: Sequence[str]) -> bool:
    return set(map(sheets.heading, HEADER)) <= set(headings)


def read(sheet: Sheet) -> History:
    history = History("Movie Night", 5)
    for cells in sheet:
        item = Item(cells.where, sheets.unguarded(cells["title"]), cells.whole("year"), dated=cells.date("ratedat"))
        cells.add_to(history, item._replace(imdb_id=cells.whole("imdbid"), tmdb_id=cells.whole("tmdbid")), "rating")
    return history
