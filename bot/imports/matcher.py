"""Matches a file's rows to the catalog's films. It asks where it could be wrong, and flags every guess."""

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
from bot.imports.draft import ASK_AGAIN, NEW_FILM, SKIP
from bot.imports.rows import NOT_A_FILM
from bot.imports.upload import FilmRef

MAX_TYPO_SEARCHES = 500  # titles that are checked for typos, which is slow
_DISTINCTIVE_WORDS = 3  # words; a shorter title may well have a namesake that the catalog lacks
_NEAR_DUPLICATE_RATIO = 80  # likeness of two titles, out of 100
_AFTER_THE_TITLE = re.compile(r": | [-–—] | [(\[]")
_MIN_EPISODES = 3  # unknown titles that start alike


class RowMatch(NamedTuple):
    """The film that a row is about, with id 0 if it is new to the catalog.

    Without a film, it has `candidates` to ask the member about, or says `why_not`.
    """

    film: Film | None = None
    is_guess: bool = False
    candidates: Sequence[Film] = ()
    why_not: str = ""

    def as_question(self) -> "RowMatch":
        return RowMatch(candidates=self.candidates)


class Matcher:
    def __init__(self, catalog: Catalog, is_hand_typed: bool) -> None:
        self._catalog = catalog
        self._is_hand_typed = is_hand_typed
        self._typos_left = MAX_TYPO_SEARCHES if is_hand_typed else 0
        self._new: dict[object, Film] = {}

    def match_all(self, films: Mapping[str, FilmRef], answers: Mapping[str, int]) -> dict[str, RowMatch]:
        """Match films by their keys. A new film is one object however many rows name it."""
        found = {key: self._answered(ref, answers.get(key)) or self._match(ref) for key, ref in films.items()}
        claims = Counter(match.film.id for match in found.values() if match.film)
        certain = {match.film.id for match in found.values() if match.film and not match.is_guess}
        unknown = {key for key, match in found.items() if self._is_unknown(films[key], match)}
        series = Counter(_series_name(films[key]) for key in unknown)
        del series[""]
        for key, match in found.items():
            is_loose = match.is_guess or (match.film is None and match.candidates)
            if is_loose and not self._is_hand_typed and key not in answers:
                # A site lists a film once, so two of its rows are two films.
                if all(film.id in certain for film in match.candidates):
                    found[key] = self._as_new(films[key])
                elif match.film and claims[match.film.id] > 1:
                    found[key] = match.as_question()
            elif key in unknown and series[_series_name(films[key])] >= _MIN_EPISODES:
                found[key] = match if key in answers else RowMatch(why_not=NOT_A_FILM)
        return found

    def _is_unknown(self, ref: FilmRef, match: RowMatch) -> bool:
        if match.film:
            return not match.film.id
        return bool(_series_name(ref)) and not self._catalog.named(SearchText(ref.title))

    def _answered(self, ref: FilmRef, answer: int | None) -> RowMatch | None:
        if answer is None:
            return None
        if answer == SKIP:
            return RowMatch(why_not="you skipped it")
        if answer == NEW_FILM:
            return self._as_new(ref)
        if answer == ASK_AGAIN:
            match = self._match(ref)
            others = self._catalog.resolve(ref.title).films
            return RowMatch(candidates=list(dict.fromkeys([*match.candidates, *others]))) if others else match
        film = self._catalog.get(answer)
        return RowMatch(film) if film else None

    def _match(self, ref: FilmRef) -> RowMatch:
        film = self._by_id(ref)
        if film:
            return RowMatch(film)
        if not ref.title:
            return RowMatch(why_not="I don't know that id, and it has no title")
        by_names = [self._by_name(ref, title) for title in (ref.title, ref.other_title) if title]
        found = [match for match in by_names if match]
        if found:
            return _without_later_releases(min(found, key=lambda match: (match.film is None, match.is_guess)), ref)
        return self._by_fuzzy_title(ref) or self._as_new(ref)

    def _by_id(self, ref: FilmRef) -> Film | None:
        if ref.imdb_id and (film := self._catalog.with_imdb_id(ref.imdb_id)):
            return film
        if not ref.tmdb_id:
            return None
        # A TMDB id is sometimes on two films, and sometimes on the wrong one.
        sharing = self._catalog.with_tmdb_id(ref.tmdb_id)
        fitting = [film for film in sharing if in_year(film, ref.year) and _imdb_ids_agree(film, ref)]
        return fitting[0] if len(fitting) == 1 else None

    def _by_name(self, ref: FilmRef, title: str) -> RowMatch | None:
        text = self._catalog.search_text(title)
        found = [match for match in self._catalog.named(text, ref.year) if _imdb_ids_agree(match.film, ref)]
        if ref.year is None and not self._is_hand_typed:  # a site lists a film without a year only before its release
            found = [match for match in found if match.film.year is None]
        namesakes = matches.namesakes(found, text, ref.year)
        if not namesakes:
            return self._by_part_of_name(ref, text, found)

        films = [match.film for match in namesakes]
        spelt_alike = [match for match in namesakes if _has_exact_name(match.film, text)]
        undated = [match for match in spelt_alike if match.film.year is None and match.film.guild_id]
        if self._is_hand_typed and ref.year is None and not undated:
            rivals = [match.film for match in self._catalog.famous_rivals(text, namesakes)]
            if rivals:
                return RowMatch(candidates=[*rivals, *films])
        best = matches.certain(undated or spelt_alike or namesakes)
        if spelt_alike and ref.year is None and best != matches.certain(namesakes) and not undated:
            best = None  # `Matrix` is an obscure film's whole name, and a famous one's but for its article
        film = best or matches.far_ahead(namesakes)
        if film is None:
            return RowMatch(candidates=films)
        return self._with_confidence(ref, text, film, films, had_rivals=best is None)

    def _with_confidence(
        self, ref: FilmRef, text: SearchText, film: Film, films: list[Film], had_rivals: bool
    ) -> RowMatch | None:
        """Decide whether the best namesake is certain, a guess, worth a question, or another film."""
        is_spelt = _has_exact_name(film, text)
        is_distinctive = len(text.loose_words) >= _DISTINCTIVE_WORDS
        if ref.year is None and film.fame < matches.OBSCURE_FAME and not film.guild_id and self._is_hand_typed:
            rivals = self._catalog.resolve(ref.title) if self._may_look_for_typos() else None
            if rivals is None or rivals.best_guess != film:
                return RowMatch(candidates=rivals.films if rivals else films)
            return RowMatch(film, is_guess=True, candidates=films)
        if ref.year in (None, film.year):
            if is_spelt:
                is_by_chance = not (is_distinctive or self._is_hand_typed or _has_main_title(film, ref))
                return RowMatch(film, is_guess=had_rivals or is_by_chance, candidates=films)
            is_safe = self._is_hand_typed or len(text.loose_words) > 1
            return _guess_or_question(film, films, is_safe)
        if not is_spelt and not is_distinctive and not self._is_hand_typed:
            return None
        # A film is often dated by its wide release, a year after its premiere. An earlier date is odder.
        is_safe = is_spelt and (is_distinctive or (ref.year or 0) > (film.year or 0))
        return _guess_or_question(film, films, is_safe)

    def _by_part_of_name(self, ref: FilmRef, text: SearchText, found: Sequence[matches.TitleMatch]) -> RowMatch | None:
        """Guess that one site's Léon (1994) is another's Léon: The Professional."""
        parts = matches.with_fit(found, TitleFit.TITLE_PART, ref.year)
        if self._is_hand_typed:
            parts = matches.with_fit(found, TitleFit.SERIES_NAME, ref.year) or parts
        else:
            parts = [
                match
                for match in parts
                if len(text.loose_words) >= _DISTINCTIVE_WORDS or _starts_with(match.film, text)
            ]
        films = [match.film for match in parts]
        if len(films) != 1:
            return RowMatch(candidates=films) if films else None
        (film,) = films
        is_safe = ref.year in (None, film.year) and (
            len(text.loose_words) >= _DISTINCTIVE_WORDS or film.year == ref.year
        )
        return _guess_or_question(film, films, is_safe)

    def _by_fuzzy_title(self, ref: FilmRef) -> RowMatch | None:
        """Match a hand-typed title that includes its year, has a typo, or is cut short."""
        title, year = titles.split_year(ref.title)
        if self._is_hand_typed and year and not ref.year:
            match = self._by_name(ref._replace(title=title, year=year), title)
            if match:
                return match
        if ref.imdb_id or not self._is_hand_typed:
            return None
        if match := self._by_main_title(ref):
            return match
        if not self._may_look_for_typos():
            return None if ref.year else RowMatch(why_not="it has no year, and too many titles are unknown to check it")
        found = self._catalog.resolve(ref.label)
        has_near_duplicate = any(_is_near_duplicate(film, ref) for film in found.films)
        return RowMatch(candidates=found.films) if found.likely or found.named or has_near_duplicate else None

    def _by_main_title(self, ref: FilmRef) -> RowMatch | None:
        """Look for a title without what follows it: a translator's subtitle, a remark, or a first part's number."""
        words = SearchText(ref.title).loose_words
        main_title = _AFTER_THE_TITLE.split(ref.title)[0]
        if main_title == ref.title and words[1:][-1:] == ["1"]:
            main_title = " ".join(words[:-1])
        if main_title in ("", ref.title):
            return None
        films = self._catalog.namesakes(main_title, ref.year)
        if not films:
            return None
        return _guess_or_question(films[0], films, is_safe=len(films) == 1 and films[0].year == (ref.year or 0))

    def _may_look_for_typos(self) -> bool:
        self._typos_left -= 1
        return self._typos_left >= 0

    def _as_new(self, ref: FilmRef) -> RowMatch:
        if not ref.title:
            return RowMatch(why_not="it has no title")
        identity = ref.imdb_id or ref.tmdb_id or (*titles.plain_words(ref.title), ref.year)
        if identity not in self._new:
            self._new[identity] = _new_film(ref)
        return RowMatch(self._new[identity])


def identify(catalog: Catalog, listed: Sequence[Film]) -> list[int]:
    """Give the catalog's id for each film that a service lists, or 0 where it has none or would have to ask."""
    refs = [
        FilmRef(film.title, film.year, next(iter(film.aliases), None), film.imdb_id, film.tmdb_id) for film in listed
    ]
    matched = Matcher(catalog, is_hand_typed=False).match_all({ref.key: ref for ref in refs}, answers={})
    films = [matched[ref.key].film for ref in refs]
    return [film.id if film else 0 for film in films]


def _without_later_releases(match: RowMatch, ref: FilmRef) -> RowMatch:
    """Rule out the films that came out after a row's date. If that leaves none or several, the member is asked."""
    if not ref.watched_year:
        return match
    if match.film and (match.film.year or 0) <= ref.watched_year:
        return match
    earlier = [film for film in match.candidates if (film.year or 0) <= ref.watched_year]
    if len(earlier) == 1 and _has_main_title(earlier[0], ref) and earlier[0].fame >= matches.OBSCURE_FAME:
        return RowMatch(earlier[0], is_guess=True, candidates=earlier)
    return RowMatch(candidates=earlier or match.candidates)


def _is_near_duplicate(film: Film, ref: FilmRef) -> bool:
    """Say whether a typed title is so like a film's that adding it could make two of one film."""
    key = titles.loose_key(ref.title)
    if not ref.year and titles.loose_key(film.title).startswith(key):
        return True
    likeness = max(fuzz.ratio(key, titles.loose_key(name)) for name in film.typed_names)
    return likeness >= _NEAR_DUPLICATE_RATIO and in_year(film, ref.year)


def _guess_or_question(film: Film, candidates: Sequence[Film], is_safe: bool) -> RowMatch:
    guess = RowMatch(film, is_guess=True, candidates=candidates)
    return guess if is_safe else guess.as_question()


def _has_exact_name(film: Film, text: SearchText) -> bool:
    """Say whether a film has this very name, but for case, accents and punctuation. I.T. is not It."""
    return any(titles.plain_words(name) == text.plain_words for name in film.typed_names)


def _has_main_title(film: Film, ref: FilmRef) -> bool:
    """Say whether a row has a film's main title. Another film may be called what this one is also known as."""
    return any(
        titles.plain_words(title) == titles.plain_words(film.title) and title.endswith("!") == film.title.endswith("!")
        for title in (ref.title, ref.other_title or "")
    )


def _starts_with(film: Film, text: SearchText) -> bool:
    return titles.plain_words(film.title)[: len(text.plain_words)] == text.plain_words


def _imdb_ids_agree(film: Film, ref: FilmRef) -> bool:
    return not (film.imdb_id and ref.imdb_id and film.imdb_id != ref.imdb_id)


def _series_name(ref: FilmRef) -> str:
    """Return what comes before the colon in a title with no year, as a streaming history lists episodes."""
    name, colon, _ = ref.title.partition(": ")
    return name if colon and not ref.year and not ref.imdb_id else ""


def _new_film(ref: FilmRef) -> Film:
    return Film(
        title=ref.title,
        year=ref.year,
        genres=genres_in(ref.genres),
        aliases=(ref.other_title,) if ref.other_title else (),
        runtime_minutes=ref.runtime_minutes,
        directors=(ref.director,) if ref.director else (),
        imdb_id=ref.imdb_id,
        tmdb_id=ref.tmdb_id,
    )
