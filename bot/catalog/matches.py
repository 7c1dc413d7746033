"""Ranks the films that match typed text, and decides whether one of them is clearly meant."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.catalog import titles
from bot.catalog.title_index import FAME_PER_POINT, TitleFit
from bot.catalog.titles import SearchText
from bot.core.film import Film

TYPO_CLOSENESS = 0.88  # a name at least this close is a typo away
OBSCURE_FAME = 2.5  # on the scale of `Film.fame`
WELL_KNOWN_FAME = 5.0
FAR_BETTER_KNOWN = 3.0  # eight times the audience
MOST_RIVALS = 3  # leaves one button for the film with exactly that title

_POSSESSIVE = re.compile(r"(?<=\w{4})['’]s\b")  # Howl's, but not It's
_CALLED_A_MOVIE = ("movie", "themovie")


class TitleMatch(NamedTuple):
    film: Film
    fit: TitleFit
    closeness: float  # 0-1: the share of the name that the text accounts for


def ranked(matches: Iterable[TitleMatch], year: int | None) -> list[TitleMatch]:
    """Keep each film's best match, the best first. A translated title names a film only if no own title does."""
    matches = list(matches)
    if not any(match.fit >= TitleFit.LOOSE and in_year(match.film, year) for match in matches):
        matches = [m._replace(fit=TitleFit.LOOSE) if m.fit == TitleFit.TRANSLATION else m for m in matches]
    best: dict[int, TitleMatch] = {}
    for match in sorted(matches, key=lambda match: -_score(match, year)):
        best.setdefault(match.film.id, match)
    return list(best.values())


def in_year(film: Film, year: int | None) -> bool:
    """Say whether a film is from about this year. Catalogs often date one a year apart."""
    return year is None or (film.year is not None and abs(film.year - year) <= 1)


def with_fit(matches: Iterable[TitleMatch], fit: TitleFit, year: int | None) -> list[TitleMatch]:
    return [match for match in matches if match.fit == fit and in_year(match.film, year)]


def namesakes(matches: Iterable[TitleMatch], text: SearchText, year: int | None) -> list[TitleMatch]:
    """Keep the films whose whole name is the text. If any has the exact year, drop those a year off."""
    named = [m for m in matches if m.fit >= TitleFit.LOOSE and in_year(m.film, year) and _article_agrees(m, text, year)]
    return [match for match in named if year and match.film.year == year] or named


def certain(named: Sequence[TitleMatch]) -> Film | None:
    """Return the first film if it is the only one, or beats all on both fit and fame: Heat, not The Heat."""
    if not named:
        return None
    first, *others = named
    if all(first.fit > other.fit and first.film.fame > other.film.fame for other in others):
        return first.film
    return None


def far_ahead(named: Sequence[TitleMatch]) -> Film | None:
    """Return the namesake that is far better known than all the others."""
    for match in named:
        if is_far_ahead(match, [other for other in named if other is not match]):
            return match.film
    return None


def is_far_ahead(match: TitleMatch, others: Iterable[TitleMatch]) -> bool:
    return all(match.film.fame >= other.film.fame + FAR_BETTER_KNOWN for other in others)


def by_subtitle(parts: Sequence[TitleMatch], text: SearchText) -> Film | None:
    """Return the only match if the text is its subtitle, of three words or more: `empire strikes back`."""
    if len(parts) != 1 or len(text.loose_words) < 3:
        return None
    film = parts[0].film
    return None if titles.loose_key(film.title).startswith(text.loose_key) else film


def famous_rivals(matches: Iterable[TitleMatch], named: Sequence[TitleMatch], text: SearchText) -> list[TitleMatch]:
    """Find better-known films that the member may have meant instead of those in `named`, best known first."""
    fame = max(match.film.fame for match in named)
    better_known = [match for match in matches if match.film.fame > fame and match.film.fame >= WELL_KNOWN_FAME]
    rivals = [match for match in better_known if _is_rival(match, fame, text)]
    return sorted(rivals, key=lambda match: -match.film.fame)[:MOST_RIVALS]


def likely(matches: Sequence[TitleMatch], text: SearchText, year: int | None) -> Film | None:
    """Return the first film if it is well ahead of the next, and differs from the text by at most a typo."""
    if not matches:
        return None
    first = matches[0]
    numbers = {word for word in text.loose_words if word.isdigit()}
    has_the_numbers = any(numbers <= set(SearchText(name).loose_words) for name in first.film.typed_names)
    if first.fit == TitleFit.FUZZY:
        is_close = first.closeness >= TYPO_CLOSENESS
    else:
        is_close = first.closeness >= 0.45 and first.fit < TitleFit.LOOSE
    is_ahead = len(matches) == 1 or _score(first, year) - _score(matches[1], year) >= 0.3
    return first.film if has_the_numbers and is_close and is_ahead and in_year(first.film, year) else None


def _is_rival(match: TitleMatch, namesakes_fame: float, text: SearchText) -> bool:
    """Say whether the text could be short for this film. The more obscure its exact matches, the less it takes."""
    names = [SearchText(_POSSESSIVE.sub("", name)) for name in match.film.names]
    if any(name.loose_key == text.loose_key + ending for name in names for ending in _CALLED_A_MOVIE):
        return True  # `super mario bros`
    if match.film.fame < namesakes_fame + FAR_BETTER_KNOWN:
        return False
    if match.fit == TitleFit.TRANSLATION:
        return namesakes_fame < OBSCURE_FAME
    if match.fit >= TitleFit.TITLE_PART:
        return True  # `lord of the rings`, `endgame`, or `the alien` for Alien
    if namesakes_fame > WELL_KNOWN_FAME:
        return False
    if any(name.loose_words[: len(text.loose_words)] == text.loose_words for name in names):
        return True  # `django`, `howl`
    if namesakes_fame >= OBSCURE_FAME:
        return False
    if match.fit == TitleFit.FUZZY:
        return match.closeness >= TYPO_CLOSENESS  # `dark night`
    has_the_words = any(set(text.loose_words) <= set(name.loose_words) for name in names)
    return has_the_words and match.closeness >= 0.4  # `budapest`


def _score(match: TitleMatch, year: int | None) -> float:
    """Score a match. Whole names come before the rest; within each class, fame can outweigh a slightly better fit."""
    score = match.film.fame / FAME_PER_POINT
    score += {
        TitleFit.EXACT: 4.1,
        TitleFit.LOOSE: 4.0,
        TitleFit.SERIES_NAME: 3.0,
        TitleFit.TITLE_PART: 1.7,
        TitleFit.TRANSLATION: 1.7,
        TitleFit.PREFIX: 1.2 + match.closeness / 2,
        TitleFit.ALL_WORDS: 1.0 + match.closeness / 2,
        TitleFit.FUZZY: 5 * match.closeness - 3.5,
    }[match.fit]
    if year is None or not in_year(match.film, year):
        return score
    if match.fit == TitleFit.FUZZY:
        return score + 0.8
    return score + (4 if match.film.year == year else 3)


def _article_agrees(match: TitleMatch, text: SearchText, year: int | None) -> bool:
    """An article may be left out, but `The Batman` is not `Batman`, unless the year says so."""
    article = titles.article_of(text.plain_words)
    if match.fit == TitleFit.EXACT or not article or (year and match.film.year == year):
        return True
    return any(titles.article_of(titles.plain_words(name)) == article for name in match.film.typed_names)
