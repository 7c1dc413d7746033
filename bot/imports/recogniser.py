"""Scores how much cells look like film titles or like people's names, using the catalog."""

import re
from collections.abc import Iterable
from itertools import islice

from bot.catalog import film_urls, titles
from bot.catalog.catalog import Catalog
from bot.catalog.matches import OBSCURE_FAME, WELL_KNOWN_FAME
from bot.catalog.title_index import TitleFit
from bot.catalog.titles import SearchText
from bot.core.film import MAX_TITLE, Film
from bot.imports import cells, hints

SAMPLE_SIZE = 40  # cells that stand for a row or a column
SURELY_A_FILM = 0.7
_BARE_ID = 0.2  # so that a column of titles wins over its ids
_OBSCURE_WORD = 0.3  # almost any word is some film's title
_LONGEST_NAME = 3  # words
_FORM_QUESTION = re.compile(
    r"(?:how (?:would|did|do) you (?:rate|like|find)|what did you think of|(?:your )?rating (?:for|of)|rate) "
    r"[\"“]?(?P<title>.+?)[\"”]?\??",
    re.IGNORECASE,
)


class Recogniser:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._weights: dict[str, float] = {}

    def film_share(self, column: Iterable[str]) -> float:
        """Score cells as films, from 0 to nearly 1. A few count for less than many."""
        sample = _sample(cell for cell in column if hints.of(cell) is None)
        return sum(map(self.film_weight, sample)) / (len(sample) + 1)

    def name_share(self, column: Iterable[str]) -> float:
        """Score cells as people's names, from 0 to nearly 1."""
        sample = _sample(column)
        return sum(map(self.is_name, sample)) / (len(sample) + 1)

    def film_weight(self, cell: str) -> float:
        """Score one cell as a film. Carol and 9 are films, but as a name and a number they prove nothing."""
        if cell not in self._weights:
            self._weights[cell] = self._film_weight(cell)
        return self._weights[cell]

    def films_called(self, cell: str) -> list[Film]:
        """Find the films of any year that have a cell's title as a name."""
        if len(cell) > MAX_TITLE:
            return []
        title, _ = titles.split_bracketed_year(title_in(cell))
        text = SearchText(titles.parse_listing(title).title if "," in title else title)
        return [match.film for match in self.catalog.named(text) if match.fit >= TitleFit.SERIES_NAME]

    def has_tmdb_id(self, title: str, cell: str) -> bool:
        """Say whether a cell is the TMDB id of a film with this title."""
        return any(film.tmdb_id and str(film.tmdb_id) == cell for film in self.films_called(title))

    def is_name(self, cell: str) -> bool:
        words = titles.plain_words(cell[: cells.LONGEST_VALUE])
        if not 0 < len(words) <= _LONGEST_NAME or hints.of(cell):
            return False
        if words[0].rstrip("0123456789") in ("member", "person", "user", "guest") or "@" in cell:
            return True
        is_a_first_name = words[0] in self.catalog.shared.films.names.first_names
        return is_a_first_name and (len(words) == 1 or not self.films_called(cell))

    def is_director_or_actor(self, cell: str) -> bool:
        """Say whether a cell starts with a director or an actor."""
        first_name = cell[: 2 * cells.LONGEST_VALUE].partition(",")[0]
        return " " in first_name and titles.plain_key(first_name) in self.catalog.shared.films.names.person_by_key

    def _film_weight(self, cell: str) -> float:
        if cells.imdb_id(cell):
            return _BARE_ID
        if len(cell) > MAX_TITLE or not cells.is_text(cell) or hints.of(cell):
            return 0
        title, year = titles.split_year(title_in(cell))
        films = self.films_called(cell) or (self.films_called(title) if year else [])
        if year and (films or cell.endswith(")")):
            return 1 if films else SURELY_A_FILM
        if not films or self.is_name(cell):
            return 0
        fame = max(film.fame for film in films)
        if fame >= WELL_KNOWN_FAME:
            return 1
        return SURELY_A_FILM if fame >= OBSCURE_FAME or len(title.split()) > 2 else _OBSCURE_WORD


def title_in(cell: str) -> str:
    """Return the title in a link, or in a form's heading such as "How was it? [Alien]"."""
    if cell.endswith("]") and " [" in cell and not cells.year(cell[-5:-1]):
        return cell[cell.rindex(" [") + 2 : -1]
    if asked := _FORM_QUESTION.fullmatch(cell[:MAX_TITLE]):
        return asked["title"]
    return film_urls.as_words(cell) if "/" in cell else cell


def _sample(column: Iterable[str]) -> list[str]:
    filled = (cell for cell in column if not cells.is_blank(cell))
    return list(dict.fromkeys(islice(filled, 4 * SAMPLE_SIZE)))[:SAMPLE_SIZE]
