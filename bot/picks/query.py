"""What a member asked for: a method, a filter, and perhaps a film that the picks should be like."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self, get_args

from bot.filters.film_filter import NO_FILTER, FilmFilter
from bot.picks.packed_numbers import whole_numbers

MethodName = Literal["taste", "baseline", "neighbors", "svd"]
METHODS: tuple[MethodName, ...] = get_args(MethodName)
DEFAULT_METHOD: MethodName = "taste"
_BY_INITIAL = {method[0]: method for method in METHODS}


@dataclass(frozen=True)
class Query:
    method: MethodName = DEFAULT_METHOD
    film_filter: FilmFilter = NO_FILTER
    like: int = 0  # a film's id

    @property
    def id(self) -> "QueryId":
        return QueryId(self.method, self.film_filter.id, self.like)

    @property
    def part_count(self) -> int:
        """How many parts could be dropped: each clause of the filter, and then the film."""
        return len(self.film_filter.clauses) + bool(self.like)

    def without_part(self, position: int) -> "Query":
        if position == len(self.film_filter.clauses):
            return replace(self, like=0)
        return replace(self, film_filter=self.film_filter.without_clause(position))


class QueryId(NamedTuple):
    """A query short enough for a control's id. It holds the filter's id instead of the filter."""

    method: MethodName
    filter_id: int
    like: int

    def __str__(self) -> str:
        return f"{self.method[0]}{self.filter_id}.{self.like}"

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(_BY_INITIAL[text[:1]], *whole_numbers(text[1:], ".", 2))
