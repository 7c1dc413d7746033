"""Which film each row is about. A wrong match is worse than a question, and a loose one is always announced."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from bot.catalog import matches, titles
from bot.catalog.catalog import Catalog
from bot.catalog.matches import in_year
from bot.catalog.title_index import TitleFit
from bot.catalog.titles import SearchText
from bot.core.film import Film, genres_in
from bot.imports.draft import ASK, NEW_FILM, SKIP
from bot.imports.rows import NOT_A_FILM
from bot.imports.upload import Named

MOST_TYPOS = 500  # titles that are checked for typos, which is slow
_DISTINCTIVE = 3  # words; a shorter title may well have a namesake that the catalog lacks
_NEAR_TWIN = 80  # likeness of two titles, out of 100
_AFTER_THE_TITLE = re.compile(r": | [-–—] | [(\[]")
_EPISODES = 3  # unknown titles that start alike


class Match(NamedTuple):
    """A row's film, which has id 0 if it is new. With no film, it has `candidates` to ask about or a reason."""

    film: Film | None = None
    is_guess: bool = False
    candidates: Sequence[Film] = ()
    why_not: str = ""

    def as_question(self) -> "Match":
        return Match(candidates=self.candidates)


class Matcher:
    def __init__(self, catalog: Catalog, is_typed: bool) -> None:
        self._catalog = catalog
        self._is_typed = is_typed
        self._typos_left = MOST_TYPOS if is_typed else 0
        self._new: dict[object, Film] = {}

    def match_all(self, films: Mapping[str, Named], answers: Mapping[str, int]) -> dict[str, Match]:
        """Match films by their keys. A new film is one object however many rows name it."""
        found = {key: self._answered(named, answers.get(key)) or self._match(named) for key, named in films.items()}
        claims = Counter(match.film.id for match in found.values() if match.film)
        certain = {match.film.id for match in found.values() if match.film and not match.is_guess}
        unknown = {key for key, match in found.items() if self._is_unknown(films[key], match)}
        series = Counter(_series(films[key]) for key in unknown)
        del series[""]
        for key, match in found.items():
            is_loose = match.is_guess or (match.film is None and match.candidates)
            if is_loose and not self._is_typed and key not in answers:
                # A site lists a film once, so two of its rows are two films.
                if all(film.id in certain for film in match.candidates):
                    found[key] = self._as_new(films[key])
                elif match.film and claims[match.film.id] > 1:
                    found[key] = match.as_question()
            elif key in unknown and series[_series(films[key])] >= _EPISODES:
                found[key] = match if key in answers else Match(why_not=NOT_A_FILM)
        return found

    def _is_unknown(self, named: Named, match: Match) -> bool:
        if match.film:
            return not match.film.id
        return bool(_series(named)) and not self._catalog.named(SearchText(named.title))

    def _answered(self, named: Named, answer: int | None) -> Match | None:
        if answer is None:
            return None
        if answer == SKIP:
            return Match(why_not="you skipped it")
        if answer == NEW_FILM:
            return self._as_new(named)
        if answer == ASK:
            match = self._match(named)
            others = self._catalog.resolve(named.title).films
            return Match(candidates=list(dict.fromkeys([*match.candidates, *others]))) if others else match
        film = self._catalog.get(answer)
        return Match(film) if film else None

    def _match(self, named: Named) -> Match:
        film = self._by_id(named)
        if film:
            return Match(film)
        if not named.title:
            return Match(why_not="I don't know that id, and it has no title")
        by_names = [self._by_name(named, title) for title in (named.title, named.other_title) if title]
        found = [match for match in by_names if match]
        if found:
            return _out_by_then(min(found, key=lambda match: (match.film is None, match.is_guess)), named)
        return self._typed_loosely(named) or self._as_new(named)

    def _by_id(self, named: Named) -> Film | None:
        if named.imdb_id and (film := self._catalog.with_imdb_id(named.imdb_id)):
            return film
        if not named.tmdb_id:
            return None
        # A TMDB id is sometimes on two films, and sometimes on the wrong one.
        sharing = self._catalog.with_tmdb_id(named.tmdb_id)
        fitting = [film for film in sharing if in_year(film, named.year) and _may_be(film, named)]
        return fitting[0] if len(fitting) == 1 else None

    def _by_name(self, named: Named, title: str) -> Match | None:
        text = self._catalog.reading(title)
        found = [match for match in self._catalog.named(text, named.year) if _may_be(match.film, named)]
        if named.year is None and not self._is_typed:  # a site lists a film without a year only before its release
            found = [match for match in found if match.film.year is None]
        namesakes = matches.namesakes(found, text, named.year)
        if not namesakes:
            return self._by_part_of_name(named, text, found)

        films = [match.film for match in namesakes]
        spelt_alike = [match for match in namesakes if _is_spelt(match.film, text)]
        undated = [match for match in spelt_alike if match.film.year is None and match.film.guild_id]
        if self._is_typed and named.year is None and not undated:
            rivals = [match.film for match in self._catalog.famous_rivals(text, namesakes)]
            if rivals:
                return Match(candidates=[*rivals, *films])
        best = matches.certain(undated or spelt_alike or namesakes)
        if spelt_alike and named.year is None and best != matches.certain(namesakes) and not undated:
            best = None  # `Matrix` is an obscure film's whole name, and a famous one's but for its article
        film = best or matches.far_ahead(namesakes)
        if film is None:
            return Match(candidates=films)
        return self._weighed(named, text, film, films, had_rivals=best is None)

    def _weighed(self, named: Named, text: SearchText, film: Film, films: list[Film], had_rivals: bool) -> Match | None:
        """Decide whether the best namesake is certain, a guess, worth a question, or another film."""
        is_spelt = _is_spelt(film, text)
        is_distinctive = len(text.words) >= _DISTINCTIVE
        if named.year is None and film.fame < matches.OBSCURE_FAME and not film.guild_id and self._is_typed:
            rivals = self._catalog.resolve(named.title) if self._may_look_for_typos() else None
            if rivals is None or rivals.best_guess != film:
                return Match(candidates=rivals.films if rivals else films)
            return Match(film, is_guess=True, candidates=films)
        if named.year in (None, film.year):
            if is_spelt:
                is_by_chance = not (is_distinctive or self._is_typed or _is_its_title(film, named))
                return Match(film, is_guess=had_rivals or is_by_chance, candidates=films)
            is_safe = self._is_typed or len(text.words) > 1
            return _guess_or_question(film, films, is_safe)
        if not is_spelt and not is_distinctive and not self._is_typed:
            return None
        # A film is often dated by its wide release, a year after its premiere. An earlier date is odder.
        is_safe = is_spelt and (is_distinctive or (named.year or 0) > (film.year or 0))
        return _guess_or_question(film, films, is_safe)

    def _by_part_of_name(self, named: Named, text: SearchText, found: Sequence[matches.TitleMatch]) -> Match | None:
        """Guess that one site's Léon (1994) is another's Léon: The Professional."""
        parts = matches.with_fit(found, TitleFit.TITLE_PART, named.year)
        if self._is_typed:
            parts = matches.with_fit(found, TitleFit.SERIES_NAME, named.year) or parts
        else:
            parts = [match for match in parts if len(text.words) >= _DISTINCTIVE or _starts_with(match.film, text)]
        films = [match.film for match in parts]
        if len(films) != 1:
            return Match(candidates=films) if films else None
        (film,) = films
        is_safe = named.year in (None, film.year) and (len(text.words) >= _DISTINCTIVE or film.year == named.year)
        return _guess_or_question(film, films, is_safe)

    def _typed_loosely(self, named: Named) -> Match | None:
        """Look for a typed title that holds its year, a slip, or only its first words."""
        title, year = titles.split_year(named.title)
        if self._is_typed and year and not named.year:
            match = self._by_name(named._replace(title=title, year=year), title)
            if match:
                return match
        if named.imdb_id or not self._is_typed:
            return None
        if match := self._by_main_title(named):
            return match
        if not self._may_look_for_typos():
            return None if named.year else Match(why_not="it has no year, and too many titles are unknown to check it")
        found = self._catalog.resolve(named.label)
        has_near_twin = any(_is_near_twin(film, named) for film in found.films)
        return Match(candidates=found.films) if found.likely or found.named or has_near_twin else None

    def _by_main_title(self, named: Named) -> Match | None:
        """Look for a title without what follows it: a translator's subtitle, a remark, or a first part's number."""
        words = SearchText(named.title).words
        main_title = _AFTER_THE_TITLE.split(named.title)[0]
        if main_title == named.title and words[1:][-1:] == ["1"]:
            main_title = " ".join(words[:-1])
        if main_title in ("", named.title):
            return None
        films = self._catalog.namesakes(main_title, named.year)
        if not films:
            return None
        return _guess_or_question(films[0], films, is_safe=len(films) == 1 and films[0].year == (named.year or 0))

    def _may_look_for_typos(self) -> bool:
        self._typos_left -= 1
        return self._typos_left >= 0

    def _as_new(self, named: Named) -> Match:
        if not named.title:
            return Match(why_not="it has no title")
        identity = named.imdb_id or named.tmdb_id or (*titles.plain_words(named.title), named.year)
        if identity not in self._new:
            self._new[identity] = _new_film(named)
        return Match(self._new[identity])


def _out_by_then(match: Match, named: Named) -> Match:
    """Rule out the films that came out after a row's date. If that leaves none or several, the member is asked."""
    if not named.seen_in:
        return match
    if match.film and (match.film.year or 0) <= named.seen_in:
        return match
    earlier = [film for film in match.candidates if (film.year or 0) <= named.seen_in]
    if len(earlier) == 1 and _is_its_title(earlier[0], named) and earlier[0].fame >= matches.OBSCURE_FAME:
        return Match(earlier[0], is_guess=True, candidates=earlier)
    return Match(candidates=earlier or match.candidates)


def _is_near_twin(film: Film, named: Named) -> bool:
    """Say whether a typed title is so like a film's that adding it could make two of one film."""
    key = titles.loose_key(named.title)
    if not named.year and titles.loose_key(film.title).startswith(key):
        return True
    likeness = max(fuzz.ratio(key, titles.loose_key(name)) for name in film.names)
    return likeness >= _NEAR_TWIN and in_year(film, named.year)


def _guess_or_question(film: Film, candidates: Sequence[Film], is_safe: bool) -> Match:
    guess = Match(film, is_guess=True, candidates=candidates)
    return guess if is_safe else guess.as_question()


def _is_spelt(film: Film, text: SearchText) -> bool:
    """Say whether a film has this very name, but for case, accents and punctuation. I.T. is not It."""
    return any(titles.plain_words(name) == text.plain for name in film.names)


def _is_its_title(film: Film, named: Named) -> bool:
    """Say whether a row has a film's main title. Another film may be called what this one is also known as."""
    return any(
        titles.plain_words(title) == titles.plain_words(film.title) and title.endswith("!") == film.title.endswith("!")
        for title in (named.title, named.other_title or "")
    )


def _starts_with(film: Film, text: SearchText) -> bool:
    return titles.plain_words(film.title)[: len(text.plain)] == text.plain


def _may_be(film: Film, named: Named) -> bool:
    return not (film.imdb_id and named.imdb_id and film.imdb_id != named.imdb_id)


def _series(named: Named) -> str:
    """Return what comes before the colon in a title with no year, as a streaming history lists episodes."""
    name, colon, _ = named.title.partition(": ")
    return name if colon and not named.year and not named.imdb_id else ""


def _new_film(named: Named) -> Film:
    return Film(
        title=named.title,
        year=named.year,
        genres=genres_in(named.genres),
        aliases=(named.other_title,) if named.other_title else (),
        runtime_minutes=named.runtime_minutes,
        directors=(named.director,) if named.director else (),
        imdb_id=named.imdb_id,
        tmdb_id=named.tmdb_id,
    )
