"""Parses a typed list, such as `Alien - 4` on each line, into rows of title, score, status, person and review."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.catalog import rating_text, titles
from bot.core.film import MAX_TITLE
from bot.files.sheets import Row
from bot.imports import cells
from bot.imports.recogniser import Recogniser
from bot.imports.sites import mark_from_list_name

_NUMBER = r"(?:\d{1,3}(?:[.,]\d{1,2})?(?: ?½)?)"
_WITH_A_UNIT = rf"{_NUMBER} ?(?:(?:/|out of) ?(?:100|10|20|5)(?: stars?)?|%|stars?|★|⭐\ufe0f?)(?![\w/])"
_EXPLICIT_SCORE = rf"(?:{_WITH_A_UNIT}|[★⭐🌟][★⭐🌟☆½\ufe0f]*|\*{{1,10}}½?$)"
_BREAK = r"(?: ?[-–—:=,;|] ?| ?[(\[])"
# Tried in order.
_SCORED_LINE_PATTERNS = [
    re.compile(rf"(?!\d+%)(?P<score>{_EXPLICIT_SCORE})(?:{_BREAK}| )(?P<title>.+)", re.IGNORECASE),
    re.compile(
        rf"(?P<title>.+?)(?:{_BREAK}| ?)(?<![\d.,★⭐🌟*])(?P<score>{_EXPLICIT_SCORE})(?P<review>.*)", re.IGNORECASE
    ),
    re.compile(
        rf"(?P<title>.+?)(?: [-–—=|] ?|[:;] ?|, |(?<!\d),| \()(?P<score>{_NUMBER})\)?(?P<review>(?: [-–—(]|[,;] ).*)?"
    ),
    re.compile(r"(?P<title>.+?) [-–—=|] ?(?P<score>(?:10|\d)(?:[.,]\d)?)[+-]?(?P<review> .*)?"),
]
_ENDS_IN_A_NUMBER = re.compile(rf"(?P<title>.+) (?P<score>{_NUMBER})\+?")
_HOLDS_STARS = re.compile(r" [1-5](?:[.,]\d)?[,.!]? \D")
_CREDIT = re.compile(r"(?P<title>.+?)(?: [-–—] | \(|, )(?P<by>(?:dir\.?|directed by|by) )?(?P<name>[^()]+)\)?")
REVIEW_COLUMN = 4
_LONGEST_LINE = MAX_TITLE + 100
_LONGEST_RUN = 4000  # characters, of several films on one line
_BULLET = re.compile(r"(?:(?:[-*•–·>]|\d{1,4}[.)]|#\d{1,4}[.:]?) +)?(?P<box>\[[ xX]?\] +|[☐☑✅✓] *)?")
_LEADING_DATE = re.compile(r"(?:\d{4}-\d\d-\d\d|[0-3]?\d/[0-3]?\d(?:/\d{2,4})?):? (?:[-–] )?+(?![\d.,/]+$)")
_BETWEEN_FILMS = re.compile(r"(?<=[\d★⭐½%])[,;] +")
_SCORE = rf"(?:{_EXPLICIT_SCORE}|{_NUMBER})"
_ENDS_IN_A_SCORE = re.compile(rf"{_SCORE}$")
_PERSONS_SCORE = re.compile(rf"(?P<person>[^\W\d][\w ]{{0,30}}?):? (?P<score>{_SCORE})")
_TITLE_AND_PEOPLE = re.compile(r"(?P<title>.+)(?: [-–—]|:) (?P<people>[^-–—]+, [^-–—]+)")


class _ParsedLine(NamedTuple):
    """One line of a list, as a title and perhaps a score."""

    text: str
    title: str
    score: str = ""
    is_doubtful: bool = False  # whether its last number could as well be part of its title
    names_a_film: bool = False  # as a whole
    review: str = ""


def _parse_line(text: str, recogniser: Recogniser) -> _ParsedLine:
    text = titles.tidy(text)
    names_a_film = _names_a_film(text, recogniser)
    for pattern in _SCORED_LINE_PATTERNS:
        found = pattern.fullmatch(text)
        if found and (not names_a_film or _is_title_then_score(found, recogniser)):
            title = _without_credit(found["title"].strip(' "'), recogniser)
            remark = (found.groupdict().get("review") or "").strip(" -–—,;:()[]")
            is_a_review = any(map(str.isalpha, remark)) and cells.is_text(remark)
            return _ParsedLine(text, title, found["score"], review=remark if is_a_review else "")

    if not names_a_film and _HOLDS_STARS.search(text):
        (*sequels, rated), review = rating_text.parse_with_review(recogniser.catalog, text)
        if review and rated.stars:
            is_open = bool(sequels)
            return _ParsedLine(
                text, rated.text, f"{rated.stars:g}", is_doubtful=is_open, names_a_film=is_open, review=review
            )

    found = _ENDS_IN_A_NUMBER.fullmatch(text)
    score = cells.score(found["score"]) if found else None
    if not found or not score or score.value > 10:
        return _ParsedLine(text, text if names_a_film else _without_credit(text, recogniser))
    if not found["score"].isdecimal() or found["title"].endswith(")"):
        return _ParsedLine(text, found["title"], found["score"])
    if names_a_film and not recogniser.films_called(found["title"]):
        return _ParsedLine(text, text)  # District 9
    return _ParsedLine(text, found["title"], found["score"], is_doubtful=True, names_a_film=names_a_film)


def _without_credit(title: str, recogniser: Recogniser) -> str:
    """Take the director off `Alien - Ridley Scott`."""
    found = _CREDIT.fullmatch(title)
    is_credited = found and (found["by"] or recogniser.is_director_or_actor(found["name"]))
    return found["title"] if found and is_credited and not recogniser.films_called(title) else title


def _is_title_then_score(found: re.Match[str], recogniser: Recogniser) -> bool:
    """Say whether a line that could be a title is a film and a score all the same: `Rocky - 4`, but not `12 Stars`."""
    return " " in found[0] and found.start("score") > 0 and bool(recogniser.films_called(found["title"]))


def _names_a_film(text: str, recogniser: Recogniser) -> bool:
    """Say whether the whole text is a film's name. `Alien 4` is not, though it is a way to find one."""
    return bool(rating_text.starting_with(text, recogniser.films_called(text)))


class _Entry(NamedTuple):
    number: int
    line: _ParsedLine
    status: str = ""
    person: str = ""


def rows_of(text_lines: Sequence[str], recogniser: Recogniser) -> list[Row]:
    """Read each line. A bare last number is a score only in a list whose other lines have scores."""
    entries = _entries_under_headings(list(_numbered_lines(text_lines)), recogniser)
    lines = [entry.line for entry in entries]
    unscored = sum(not each.score for each in lines)
    plainly_scored = sum(bool(each.score) and not each.is_doubtful for each in lines)
    could_be_scored = sum(bool(each.score) and not each.names_a_film for each in lines)
    has_scores = plainly_scored > 0 or could_be_scored > unscored
    return [
        Row(number, [*_cells(each, has_scores), status, person, each.review])
        for number, each, status, person in entries
    ]


def is_separator_line(text: str) -> bool:
    """Say whether a line is empty, a rule, or the fence around a block of code."""
    return text.startswith("```") or not text.strip("-:=_ ")


def _cells(each: _ParsedLine, has_scores: bool) -> tuple[str, str]:
    if each.is_doubtful and not has_scores:
        return each.text, ""
    if each.is_doubtful and each.names_a_film:
        return each.text, f"{each.score}?"
    return each.title, each.score


def _numbered_lines(text_lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield each line that isn't empty with its number, without the date that lines of a diary start with."""
    texts = [(number, " ".join(text.split()).strip(",;| ")) for number, text in enumerate(text_lines, 1)]
    starts = [found[0] for _, text in texts if (found := _LEADING_DATE.match(text))]
    are_dates = not all(cells.score(start.strip(" :-–")) for start in starts)  # or else they are like 4/5
    for number, text in texts:
        date = _LEADING_DATE.match(text) if are_dates else None
        if not is_separator_line(text):
            yield number, text[date.end() :] if date else text


def _entries_under_headings(texts: list[tuple[int, str]], recogniser: Recogniser) -> list[_Entry]:
    """Parse the lines, giving each the status, person or score of the heading above it."""
    entries: list[_Entry] = []
    scores_come_first = bool(texts) and _lone_score(texts[0][1]) is not None
    status = ""
    person = ""
    shared_score = ""
    for number, text in texts:
        heading = text[:-1].strip() if text.endswith(":") and len(text) <= cells.LONGEST_VALUE else ""
        lone_score = _lone_score(text)
        if lone_score and (scores_come_first or heading):
            shared_score = lone_score
        elif lone_score and entries and not entries[-1].line.score:
            above = entries[-1].line.title
            entries[-1] = entries[-1]._replace(line=_ParsedLine(above, above, lone_score))
        elif meaning := mark_from_list_name(heading):
            status = meaning
        elif heading and recogniser.is_name(heading):
            person = heading
        else:
            for entry in _entries(number, text, recogniser):
                scored = entry.line if entry.line.score else entry.line._replace(score=shared_score)
                entries.append(_Entry(number, scored, entry.status or status, entry.person or person))
    return entries


def _lone_score(text: str) -> str | None:
    """Return the score that is all that a line says. A bare number may be a title, and so may 50/50."""
    text = text.removesuffix(":")
    return text if len(text) <= cells.LONGEST_VALUE and re.fullmatch(_EXPLICIT_SCORE, text, re.IGNORECASE) else None


def _entries(number: int, text: str, recogniser: Recogniser) -> list[_Entry]:
    """Read a line, which may hold several films, or several people's scores of one."""
    parts = _BETWEEN_FILMS.split(text) if len(text) <= _LONGEST_RUN else [text]
    if max(map(len, parts)) > _LONGEST_LINE:
        return [_Entry(number, _ParsedLine(text, text))]
    bullet = _BULLET.match(text)
    assert bullet
    text = text[bullet.end() :] or text
    status = ""
    if bullet["box"]:
        status = "seen" if bullet["box"].strip("[] ☐") else "watchlist"

    shared = _TITLE_AND_PEOPLE.fullmatch(text) if len(text) <= _LONGEST_LINE else None
    given = [_PERSONS_SCORE.fullmatch(part) for part in shared["people"].split(", ")] if shared else []
    if shared and all(found and recogniser.film_weight(found["person"]) < 1 for found in given):
        title = shared["title"]
        return [
            _Entry(number, _ParsedLine(title, title, found["score"]), "", found["person"]) for found in given if found
        ]
    if len(parts) > 1 and all(_ENDS_IN_A_SCORE.search(part) and " " in part for part in parts):
        return [_Entry(number, _parse_line(part, recogniser)) for part in parts]
    return [
        _Entry(number, _parse_line(text, recogniser) if len(text) <= _LONGEST_LINE else _ParsedLine(text, text), status)
    ]
