"""A member's list of picks, saved so that its buttons act on the films that were shown."""

import json
from dataclasses import dataclass
from typing import NamedTuple, Self

from bot.filters.film_filter import FilmFilter
from bot.picks.packed_numbers import whole_numbers
from bot.picks.query import MethodName, Query


@dataclass(frozen=True)
class SavedList:
    """Films in order. Marks and ratings never change it; they only decide which of its films a page shows."""

    query: Query
    method: MethodName  # that found the films, which is `taste` if the query's found none
    stars: dict[int, float]  # the estimates by film, best first
    is_complete: bool  # whether there are no more films to find
    note: str | None = None

    def position_after(self, film_id: int) -> int:
        return list(self.stars).index(film_id) + 1

    def to_json(self) -> str:
        query = [self.query.method, self.query.film_filter.to_json(), self.query.like]
        return json.dumps([query, self.method, self.stars, self.is_complete, self.note])

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Read one back. Raises ValueError for any other text."""
        match json.loads(text):
            case [[asked_method, str(film_filter), int(like)], method, dict(stars), bool(is_complete), note]:
                query = Query(asked_method, FilmFilter.from_json(film_filter), like)
                by_film = {int(film_id): float(estimate) for film_id, estimate in stars.items()}
                return cls(query, method, by_film, is_complete, note)
        raise ValueError(text)


class Cursor(NamedTuple):
    """Where a page of a kept list begins. `list_id` is 0 if the list couldn't be stored."""

    list_id: int
    start: int = 0  # a position in the list
    number: int = 1  # that the page's first film is shown with

    def __str__(self) -> str:
        """Pack it as one argument of a control's id."""
        return ".".join(map(str, self))

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(*whole_numbers(text, ".", len(cls._fields)))
