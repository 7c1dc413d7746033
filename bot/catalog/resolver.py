"""From typed text to films: one set of rules for every command, its autocomplete and imports."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from bot.catalog import film_urls, matches, titles
from bot.catalog.film_set import FilmSet
from bot.catalog.matches import TitleMatch
from bot.catalog.title_index import IndexHit, TitleFit, TitleIndex
from bot.catalog.titles import SearchText
from bot.core.film import MAX_TITLE, Film

MAX_RESULTS = 25
AUTOCOMPLETE_PREFIX = "film:"  # starts the value of an autocomplete suggestion
_LONGEST_ID = 17  # digits


@dataclass(frozen=True)
class Resolution:
    """The films that typed text may mean. `sure` implies `best_guess`, which implies `likely`: all one film."""

    films: Sequence[Film] = ()  # the candidates, best first
    named_films: Sequence[Film] = ()  # those of them that have the text as a name
    sure: Film | None = None  # safe to write to
    best_guess: Film | None = None  # far better known than its namesakes; safe to write to if there is an Undo
    likely: Film | None = None  # also forgives a typo; for replies that only show a film

    @property
    def named(self) -> bool:
        return bool(self.named_films)

    @property
    def chosen_among_namesakes(self) -> bool:
        """Whether `best_guess` was preferred to other films of that name."""
        return self.best_guess is not None and self.sure is None


class Resolver:
    def __init__(self, *sets: FilmSet) -> None:
        """Search these sets. A film that is in two counts as the first has it."""
        self.sets = [films for films in sets if len(films)]
        self.withheld: Container[int] = ()  # films that `get` has, but no search finds

    def get(self, film_id: int) -> Film | None:
        for films in self.sets:
            if film := films.get(film_id):
                return film
        return None

    def with_imdb_id(self, imdb_id: int) -> Film | None:
        return next(self._findable(films.with_imdb_id(imdb_id) for films in self.sets), None)

    def with_tmdb_id(self, tmdb_id: int) -> list[Film]:
        """Find the films with a TMDB id. One is sometimes on two films."""
        return _distinct(self._findable(films.with_tmdb_id(tmdb_id) for films in self.sets))

    def resolve(self, typed: str) -> Resolution:
        typed = titles.tidy(typed[:MAX_TITLE])
        if not typed:
            return Resolution(self._best_known())
        film_id = autocomplete_id(typed)
        if film_id is not None:
            return _certainly(None if film_id in self.withheld else self.get(film_id))
        link = film_urls.parse(typed)
        if link is None:
            return self._resolve_words(typed)
        if link.imdb_id and (film := self.with_imdb_id(link.imdb_id)):
            return _certainly(film)
        with_id = self.with_tmdb_id(link.tmdb_id) if link.tmdb_id else []
        if len(with_id) == 1:
            return _certainly(with_id[0])
        return self._resolve_words(link.words) if link.words else Resolution(with_id, with_id)

    def namesakes(self, title: str, year: int | None) -> list[Film]:
        """Find the films that have exactly this name and year, or failing that a year next to it."""
        text = self.search_text(title)
        return _films(matches.namesakes(self.named(text, year), text, year))

    def named(self, text: SearchText, year: int | None = None) -> list[TitleMatch]:
        """Find the films with this name, title, subtitle or place in a series, best first."""
        return matches.ranked(self._search(lambda index: index.named(text)), year)

    def famous_rivals(self, text: SearchText, namesakes: Sequence[TitleMatch]) -> list[TitleMatch]:
        """Find better-known films that the text may be short for, though it is the whole name of `namesakes`."""
        return matches.famous_rivals(self._named_or_containing(text, None), namesakes, text)

    def _named_or_containing(self, text: SearchText, year: int | None) -> list[TitleMatch]:
        return matches.ranked(self._search(lambda index: [*index.named(text), *index.containing(text, year)]), year)

    def _resolve_words(self, typed: str) -> Resolution:
        """Resolve a title that may end in a year."""
        whole = SearchText(typed)
        title, year = titles.split_year(typed)
        bracketed = typed.endswith((")", "]"))
        if year is None or (not bracketed and any(match.fit >= TitleFit.LOOSE for match in self.named(whole))):
            return self._resolve_title(typed, None)
        dated = self._resolve_title(title, year)
        if bracketed or dated.named:
            return dated
        # The number may be part of a longer title, as in "class of 1984 ii".
        longer = _films(matches.ranked(self._search(lambda index: index.containing(whole, None)), None))
        return Resolution(_distinct([*longer, *dated.films]), likely=None if longer else dated.likely)

    def _resolve_title(self, title: str, year: int | None) -> Resolution:
        text = self.search_text(title)
        found = self._named_or_containing(text, year)
        named = matches.namesakes(found, text, year)
        in_series = matches.with_fit(found, TitleFit.SERIES_NAME, year)
        if year is None and all(match.film.fame < matches.OBSCURE_FAME for match in named):
            named = in_series + named
        named = named or in_series
        all_obscure = year is None and all(match.film.fame < matches.OBSCURE_FAME for match in named)
        if (named and all_obscure) or (not named and len(found) < MAX_RESULTS):
            found = matches.ranked([*found, *self._search(lambda index: index.near(text, year))], year)

        if not named:
            parts = matches.with_fit(found, TitleFit.TITLE_PART, year)
            but_for_article = matches.with_fit(found, TitleFit.LOOSE, year)
            if parts and but_for_article:
                return Resolution(_films(found), _films([*but_for_article, *parts]))
            sure = matches.by_subtitle(parts, text)
            return Resolution(_films(found), _films(parts), sure, sure, sure or matches.likely(found, text, year))
        rivals = matches.famous_rivals(found, named, text) if year is None else []
        listed = Resolution(_films([*rivals, *named, *found]), _films([*rivals, *named]))
        if rivals:
            return listed
        sure = matches.certain(named)
        best_guess = sure or matches.far_ahead(named)
        return replace(listed, sure=sure, best_guess=best_guess, likely=best_guess)

    def search_text(self, title: str) -> SearchText:
        """Normalise a title, reading `Matrix, The` as `The Matrix` unless a film really is called that."""
        text = SearchText(title)
        listed = titles.parse_listing(title).title
        if listed == title or any(match.fit >= TitleFit.LOOSE for match in self.named(text)):
            return text
        return SearchText(listed)

    def _search(self, search: Callable[[TitleIndex], Iterable[IndexHit]]) -> list[TitleMatch]:
        found = []
        for number, films in enumerate(self.sets):
            for position, fit, closeness in search(films.index):
                film = films.at(position)
                if film.id not in self.withheld and not any(earlier.get(film.id) for earlier in self.sets[:number]):
                    found.append(TitleMatch(film, fit, closeness))
        return found

    def _findable(self, groups: Iterable[Iterable[Film]]) -> Iterator[Film]:
        return (film for film in chain.from_iterable(groups) if film.id not in self.withheld)

    def _best_known(self) -> list[Film]:
        best = self._findable(map(films.at, films.index.best_known(MAX_RESULTS)) for films in self.sets)
        return _distinct(sorted(best, key=lambda film: -film.fame))


def autocomplete_id(text: str) -> int | None:
    """Return the film's id, if the text is the value of an autocomplete suggestion."""
    number = text.removeprefix(AUTOCOMPLETE_PREFIX)
    if number != text and number.isdecimal() and len(number) <= _LONGEST_ID:
        return int(number)
    return None


def _certainly(film: Film | None) -> Resolution:
    return Resolution([film], [film], film, film, film) if film else Resolution()


def _films(found: Iterable[TitleMatch]) -> list[Film]:
    return _distinct(match.film for match in found)


def _distinct(films: Iterable[Film]) -> list[Film]:
    by_id: dict[int, Film] = {}
    for film in films:
        by_id.setdefault(film.id, film)
    return list(by_id.values())[:MAX_RESULTS]
