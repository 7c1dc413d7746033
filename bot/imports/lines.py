"""A typed list as rows of a title, a score, a status, a person and a review. Headings apply to the lines under them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.core.film import MAX_TITLE
from bot.files.sheets import Row
from bot.imports import cells, line
from bot.imports.line import NUMBER, PLAINLY_A_SCORE, Line
from bot.imports.recognising import Recogniser
from bot.imports.sites import meaning_of_name

REVIEW_PLACE = 4
_LONGEST_LINE = MAX_TITLE + 100
_LONGEST_RUN = 4000  # characters, of several films on one line
_BULLET = re.compile(r"(?:(?:[-*•–·>]|\d{1,4}[.)]|#\d{1,4}[.:]?) +)?(?P<box>\[[ xX]?\] +|[☐☑✅✓] *)?")
_LEADING_DATE = re.compile(r"(?:\d{4}-\d\d-\d\d|[0-3]?\d/[0-3]?\d(?:/\d{2,4})?):? (?:[-–] )?+(?![\d.,/]+$)")
_BETWEEN_FILMS = re.compile(r"(?<=[\d★⭐½%])[,;] +")
_SCORE = rf"(?:{PLAINLY_A_SCORE}|{NUMBER})"
_ENDS_IN_A_SCORE = re.compile(rf"{_SCORE}$")
_PERSONS_SCORE = re.compile(rf"(?P<person>[^\W\d][\w ]{{0,30}}?):? (?P<score>{_SCORE})")
_TITLE_AND_PEOPLE = re.compile(r"(?P<title>.+)(?: [-–—]|:) (?P<people>[^-–—]+, [^-–—]+)")


class _Entry(NamedTuple):
    number: int
    line: Line
    status: str = ""
    person: str = ""


def rows_of(text_lines: Sequence[str], recogniser: Recogniser) -> list[Row]:
    """Read each line. A bare last number is a score only in a list whose other lines have scores."""
    entries = _under_headings(list(_texts(text_lines)), recogniser)
    lines = [entry.line for entry in entries]
    unscored = sum(not each.score for each in lines)
    plainly_scored = sum(bool(each.score) and not each.is_doubtful for each in lines)
    could_be_scored = sum(bool(each.score) and not each.names_a_film for each in lines)
    has_scores = plainly_scored > 0 or could_be_scored > unscored
    return [
        Row(number, [*_cells(each, has_scores), status, person, each.review])
        for number, each, status, person in entries
    ]


def is_ruled(text: str) -> bool:
    """Say whether a line is empty, a rule, or the fence around a block of code."""
    return text.startswith("```") or not text.strip("-:=_ ")


def _cells(each: Line, has_scores: bool) -> tuple[str, str]:
    if each.is_doubtful and not has_scores:
        return each.text, ""
    if each.is_doubtful and each.names_a_film:
        return each.text, f"{each.score}?"
    return each.title, each.score


def _texts(text_lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield each line that isn't empty with its number, without the date that lines of a diary start with."""
    texts = [(number, " ".join(text.split()).strip(",;| ")) for number, text in enumerate(text_lines, 1)]
    starts = [found[0] for _, text in texts if (found := _LEADING_DATE.match(text))]
    are_dates = not all(cells.score(start.strip(" :-–")) for start in starts)  # or else they are like 4/5
    for number, text in texts:
        date = _LEADING_DATE.match(text) if are_dates else None
        if not is_ruled(text):
            yield number, text[date.end() :] if date else text


def _under_headings(texts: list[tuple[int, str]], recogniser: Recogniser) -> list[_Entry]:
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
            entries[-1] = entries[-1]._replace(line=Line(above, above, lone_score))
        elif meaning := meaning_of_name(heading):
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
    return text if len(text) <= cells.LONGEST_VALUE and re.fullmatch(PLAINLY_A_SCORE, text, re.IGNORECASE) else None


def _entries(number: int, text: str, recogniser: Recogniser) -> list[_Entry]:
    """Read a line, which may hold several films, or several people's scores of one."""
    parts = _BETWEEN_FILMS.split(text) if len(text) <= _LONGEST_RUN else [text]
    if len(text) > _LONGEST_LINE and max(map(len, parts)) > _LONGEST_LINE:
        return [_Entry(number, Line(text, text))]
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
        return [_Entry(number, Line(title, title, found["score"]), "", found["person"]) for found in given if found]
    if len(parts) > 1 and all(_ENDS_IN_A_SCORE.search(part) and " " in part for part in parts):
        return [_Entry(number, line.read(part, recogniser)) for part in parts]
    return [_Entry(number, line.read(text, recogniser) if len(text) <= _LONGEST_LINE else Line(text, text), status)]
