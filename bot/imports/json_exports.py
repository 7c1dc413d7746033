"""Opens JSON, which is our own export or else Trakt's. Trakt's is flattened into a tab."""

import json
from collections.abc import Iterator
from typing import Any

from bot.core.errors import UserError
from bot.core.rating import RatingSource
from bot.imports import export_reader, limits
from bot.imports.draft import Draft, Tab, as_cell, tab_separated_line

_HEADER = ["Title", "Year", "IMDb ID", "TMDB ID", "Type", "Your rating", "Date rated", "Status"]


def open_json(name: str, text: str) -> Draft:
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError):
        raise UserError("That JSON is damaged, cut short or nested too deeply. Export it again.") from None
    ours = export_reader.open_json(name, parsed)
    if ours:
        return ours
    rows = list(_trakt_rows(parsed))
    if not rows and _trakt_entries(parsed):
        raise UserError("That JSON isn't a Trakt export, or one from `/export`. Attach a CSV instead.")
    limits.check(len(rows), limits.MAX_ROWS, "rows")
    lines = [tab_separated_line([as_cell(cell) for cell in row]) for row in [_HEADER, *rows]]
    flat = "\n".join(lines).encode(errors="replace").decode()  # JSON can hold half a surrogate pair, and UTF-8 can't
    return Draft([Tab(name, flat, is_tab_separated=True)], RatingSource.TRAKT)


def _trakt_rows(parsed: Any) -> Iterator[list[Any]]:
    for entry in _trakt_entries(parsed):
        kind = "movie" if _at(entry, "movie") else "show"
        film = _at(entry, kind)
        if isinstance(film, dict):
            ids = _at(film, "ids")
            status = "watchlist" if "listed_at" in entry else "seen"
            listed = [film.get("title"), film.get("year"), _at(ids, "imdb"), _at(ids, "tmdb"), kind]
            yield [*listed, entry.get("rating"), entry.get("rated_at"), status]


def _trakt_entries(parsed: Any) -> list[Any]:
    """Return a list of entries, or those of an object that holds several such lists."""
    if not isinstance(parsed, dict):
        return parsed
    return [entry for value in parsed.values() if isinstance(value, list) for entry in value]


def _at(parent: Any, key: str) -> Any:
    return parent.get(key) if isinstance(parent, dict) else None
