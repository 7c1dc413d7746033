"""The names of the people, series and languages in a set of films, for recognising them in a filter."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from bot.catalog import titles
from bot.catalog.packed_strings import PackedStrings
from bot.core.film import Film

MOST_PEOPLE = 15_000
KNOWN_BY_SURNAME = 1500  # the best-known people, who may be named by a surname alone
KNOWN_BY_FIRST_NAME = 200  # or by a first name that none of those shares: Keanu
SHORTEST_FIRST_NAME = 5  # letters


@dataclass(frozen=True, eq=False)
class NameIndex:
    """Each list has the best known first."""

    people: PackedStrings
    people_keys: PackedStrings
    series: PackedStrings
    languages: PackedStrings

    @classmethod
    def of(cls, films: Sequence[Film]) -> Self:
        # Directors count twice: "Nolan" and "Anderson" mean directors before they mean actors.
        people = _best_known(films, lambda film: (*film.directors, *film.directors, *film.leads))[:MOST_PEOPLE]
        return cls(
            people=PackedStrings.of(people),
            people_keys=PackedStrings.of(map(titles.plain_phrase, people)),
            series=PackedStrings.of(_best_known(films, lambda film: [film.series])),
            languages=PackedStrings.of(_best_known(films, lambda film: [film.language])),
        )

    @cached_property
    def person_by_key(self) -> dict[str, str]:
        """People by their name without spaces, and the best known also by one of their names."""
        found: dict[str, str] = {}
        named = list(zip(self.people_keys.listed, self.people.listed, strict=True))
        for key, name in named:
            found.setdefault(key.replace(" ", ""), name)
        for key, name in named[:KNOWN_BY_SURNAME]:
            words = key.split()
            for start in range(1, len(words)):
                found.setdefault("".join(words[start:]), name)
        first_names = Counter(key.split()[0] for key, _ in named[:KNOWN_BY_SURNAME])
        for key, name in named[:KNOWN_BY_FIRST_NAME]:
            first_name = key.split()[0]
            if first_names[first_name] == 1 and len(first_name) >= SHORTEST_FIRST_NAME:
                found.setdefault(first_name, name)
        return found

    @cached_property
    def first_names(self) -> set[str]:
        """The first words of people's names, without case or accents."""
        names = (key.split() for key in self.people_keys.listed)
        return {words[0] for words in names if len(words) > 1 and len(words[0]) > 1} - set(titles.ARTICLES)

    @cached_property
    def series_by_key(self) -> dict[str, str]:
        return {titles.loose_key(name): name for name in reversed(self.series.listed)}


def _best_known(films: Sequence[Film], names_of: Callable[[Film], Iterable[str | None]]) -> list[str]:
    audiences: Counter[str] = Counter()
    for film in films:
        for name in filter(None, names_of(film)):
            audiences[" ".join(name.split())] += round(2**film.fame)
    return [name for name, _ in audiences.most_common()]
