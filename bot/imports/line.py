"""One line of a typed list, as a title and perhaps a score."""

import re
from typing import NamedTuple

from bot.catalog import rating_text, titles
from bot.catalog.titles import SearchText
from bot.imports import cells
from bot.imports.recognising import Recogniser

NUMBER = r"(?:\d{1,3}(?:[.,]\d{1,2})?(?: ?½)?)"
_WITH_A_UNIT = rf"{NUMBER} ?(?:(?:/|out of) ?(?:100|10|20|5)(?: stars?)?|%|stars?|★|⭐\ufe0f?)(?![\w/])"
PLAINLY_A_SCORE = rf"(?:{_WITH_A_UNIT}|[★⭐🌟][★⭐🌟☆½\ufe0f]*|\*{{1,10}}½?$)"
_BREAK = r"(?: ?[-–—:=,;|] ?| ?[(\[])"
# Tried in order.
_SCORED = [
    re.compile(rf"(?!\d+%)(?P<score>{PLAINLY_A_SCORE})(?:{_BREAK}| )(?P<title>.+)", re.IGNORECASE),
    re.compile(
        rf"(?P<title>.+?)(?:{_BREAK}| ?)(?<![\d.,★⭐🌟*])(?P<score>{PLAINLY_A_SCORE})(?P<review>.*)", re.IGNORECASE
    ),
    re.compile(
        rf"(?P<title>.+?)(?: [-–—=|] ?|[:;] ?|, |(?<!\d),| \()(?P<score>{NUMBER})\)?(?P<review>(?: [-–—(]|[,;] ).*)?"
    ),
    re.compile(r"(?P<title>.+?) [-–—=|] ?(?P<score>(?:10|\d)(?:[.,]\d)?)[+-]?(?P<review> .*)?"),
]
_ENDS_IN_A_NUMBER = re.compile(rf"(?P<title>.+) (?P<score>{NUMBER})\+?")
_HOLDS_STARS = re.compile(r" [1-5](?:[.,]\d)?[,.!]? \D")
_CREDIT = re.compile(r"(?P<title>.+?)(?: [-–—] | \(|, )(?P<by>(?:dir\.?|directed by|by) )?(?P<name>[^()]+)\)?")


class Line(NamedTuple):
    text: str
    title: str
    score: str = ""
    is_doubtful: bool = False  # whether its last number could as well be part of its title
    names_a_film: bool = False  # as a whole
    review: str = ""


def read(text: str, recogniser: Recogniser) -> Line:
    text = titles.tidy(text)
    names_a_film = _names_a_film(text, recogniser)
    for pattern in _SCORED:
        found = pattern.fullmatch(text)
        if found and (not names_a_film or _is_set_apart(found, recogniser)):
            title = _without_credit(found["title"].strip(' "'), recogniser)
            remark = (found.groupdict().get("review") or "").strip(" -–—,;:()[]")
            is_a_review = any(map(str.isalpha, remark)) and cells.is_worded(remark)
            return Line(text, title, found["score"], review=remark if is_a_review else "")

    if not names_a_film and _HOLDS_STARS.search(text):
        (*sequels, rated), review = rating_text.parse_with_review(recogniser.catalog, text)
        if review and rated.stars:
            is_open = bool(sequels)
            return Line(text, rated.text, f"{rated.stars:g}", is_doubtful=is_open, names_a_film=is_open, review=review)

    found = _ENDS_IN_A_NUMBER.fullmatch(text)
    score = cells.score(found["score"]) if found else None
    if not found or not score or score.value > 10:
        return Line(text, text if names_a_film else _without_credit(text, recogniser))
    if not found["score"].isdecimal() or found["title"].endswith(")"):
        return Line(text, found["title"], found["score"])
    if names_a_film and not recogniser.films_called(found["title"]):
        return Line(text, text)  # District 9
    return Line(text, found["title"], found["score"], is_doubtful=True, names_a_film=names_a_film)


def _without_credit(title: str, recogniser: Recogniser) -> str:
    """Take the director off `Alien - Ridley Scott`."""
    found = _CREDIT.fullmatch(title)
    is_credited = found and (found["by"] or recogniser.is_in_films(found["name"]))
    return found["title"] if found and is_credited and not recogniser.films_called(title) else title


def _is_set_apart(found: re.Match[str], recogniser: Recogniser) -> bool:
    """Say whether a line that could be a title is a film and a score all the same: `Rocky - 4`, but not `12 Stars`."""
    return " " in found[0] and found.start("score") > 0 and bool(recogniser.films_called(found["title"]))


def _names_a_film(text: str, recogniser: Recogniser) -> bool:
    """Say whether the whole text is a film's name. `Alien 4` is not, though it is a way to find one."""
    words = SearchText(text).words
    return any(
        words == SearchText(name).words[: len(words)] for film in recogniser.films_called(text) for name in film.names
    )
