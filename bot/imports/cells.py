"""Parses single cells as people write them: scores, dates, years, ids, types and statuses."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from dateutil import parser

from bot.catalog import film_urls
from bot.core.clock import DAY
from bot.core.film import YEARS
from bot.core.rating import Mark
from bot.files import sheets

LONGEST_VALUE = 40  # characters; anything longer is words
HIGHEST_SCORE = 100

_FRACTION = re.compile(r"(?P<value>.+?) ?(?:/|out of|of) ?(?P<scale>5|10|20|100)(?: stars?)?")
_STARRED_NUMBER = re.compile(r"(?P<value>[\d.,]*)(?P<half> ?½| 1/2)? ?(?:stars?|★|⭐\ufe0f?|\*)?")
_LABELLED = re.compile(r"(?P<score>(?:10|\d)(?:[.,]\d)?(?:/5|/10)?) (?:[-–=] |\()[^\d]+")  # a form's "5 - Loved it"
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_STAR_SYMBOLS = "★⭐🌟*☆½\ufe0f "

_NUMERIC_DATE = re.compile(r"(\d\d?)([/.-])(\d\d?)[/.-](\d{4}|\d\d)\b.*")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(T|$)")
_COMPACT_DATE = re.compile(r"(19|20)\d{6}")  # 20240105
_DATE_PART = re.compile(r"\d+|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_DAY_COUNT = re.compile(r"(?P<days>[3-6]\d{4})([.,]\d+)?")  # how a spreadsheet stores a date
_DAY_COUNT_AT_EPOCH = 25569  # on 1 January 1970

# Types are translated, and there are more words for a film than for these, so a row is a film unless it says this.
_NOT_A_FILM = re.compile(
    r"^(tv|anime|book|manga|comic|novel|album|ova|ona)s?$|shows?$|season|s[eé]ri|[eé]pis[oó]d|folge|odcinek|aflevering|avsnitt|game|jeu|spiel(?!film)|gioco"
    r"|juego|jogo|podcast|music ?video|clip|sp[eé][cz]ial|сери|эпизод|シリーズ|エピソード|सीरीज़|एपिसोड"
)
_YEAR_SPAN = re.compile(
    r"(?:^|\()(?:19|20)\d\d ?[-–—] ?(?:(?:19|20)\d\d|1[3-9]|[2-9]\d|present|now)?\)?$", re.IGNORECASE
)
_A_FILM = re.compile(r"movie|film|pel[ií]cula|video|short|фильм|映画")
_STATUSES = {
    Mark.SEEN: "seen watched completed finished rewatch rewatched done",
    Mark.WATCHLIST: "watchlist wishlist want wanted wanttosee wanttowatch towatch tosee plantowatch planned planning "
    "watching inprogress notstarted todo onhold hold paused unwatched notwatched notyet",
    Mark.DISMISSED: "notinterested dropped",
    Mark.UNSEEN: "haventseen",
}
_MARK_OF = {word: mark for mark, words in _STATUSES.items() for word in words.split()}
_YES = {"yes", "ja", "oui", "si", "sí", "y", "x", "true", "✓", "✔", "✅"}
_NO = {"no", "nein", "nee", "non", "n", "false", "✗", "❌"}


class RawScore(NamedTuple):
    """A score as the file has it, before it is converted to stars."""

    value: float
    out_of: int | None  # if the cell itself says


def is_blank(cell: str) -> bool:
    return len(cell) < 5 and cell.lower() in sheets.BLANKS


def score(cell: str) -> RawScore | None:
    """Read a score such as `4`, `4½ stars`, `8/10`, `80%` or `★★★½`."""
    return _score(cell.lower()) if 0 < len(cell) <= LONGEST_VALUE else None


@lru_cache(4096)
def _score(text: str) -> RawScore | None:
    text = text.translate(_FULL_WIDTH)
    labelled = _LABELLED.fullmatch(text)
    text = labelled["score"] if labelled else text
    found = _star_symbols(text) or _fraction(text)
    if found:
        return found
    value = _number(text)
    return RawScore(value, None) if value is not None and 0 <= value <= HIGHEST_SCORE else None


def _number(text: str) -> float | None:
    found = _STARRED_NUMBER.fullmatch(text)
    if not found:
        return sheets.number(text)
    value = sheets.number(found["value"])
    return value + 0.5 if value is not None and found["half"] else value


def _fraction(text: str) -> RawScore | None:
    found = _FRACTION.fullmatch(text.replace("%", "/100"))
    value = _number(found["value"].strip()) if found else None
    return RawScore(value, int(found["scale"])) if found and value is not None else None


def _star_symbols(text: str) -> RawScore | None:
    filled = sum(map(text.count, "★⭐🌟*")) + 0.5 * text.count("½")
    if text.strip(_STAR_SYMBOLS) or not filled:
        return None
    return RawScore(filled, 5 if filled + text.count("☆") <= 5 else 10)


def year(cell: str) -> int | None:
    number = sheets.whole_number(cell.strip("()")) if len(cell) <= LONGEST_VALUE else None
    return number if number in YEARS else None


def is_span_of_years(cell: str) -> bool:
    """Say whether a cell is, or ends in, the years that a series ran: `2014 - 2024`, `Fargo (2014–)`."""
    return _YEAR_SPAN.search(cell) is not None


def year_of_release(cell: str) -> int | None:
    """Read a year, or the year of a whole date."""
    found = year(cell)
    if found is None and (parsed := _parsed(cell, day_first=False)):
        return parsed.year if parsed.year in YEARS else None
    return found


def is_date(cell: str) -> bool:
    return _parsed(cell, day_first=False) is not None


def day_comes_first(column: Iterable[str]) -> bool | None:
    """Infer from a whole column whether 05/01 is the fifth of January. Returns None if it is ambiguous."""
    dates = [found for cell in set(column) if (found := _NUMERIC_DATE.fullmatch(cell[:LONGEST_VALUE]))]
    first_must_be_day = any(int(found[1]) > 12 for found in dates)
    second_must_be_day = any(int(found[3]) > 12 for found in dates)
    if first_must_be_day != second_must_be_day:
        return first_must_be_day
    return True if dates and all(found[2] == "." for found in dates) else None  # no month-first country writes dots


def is_ambiguous_date(cell: str) -> bool:
    """Say whether a date changes with the order of its day and month."""
    found = _NUMERIC_DATE.fullmatch(cell[:LONGEST_VALUE])
    return found is not None and int(found[1]) != int(found[3]) and max(int(found[1]), int(found[3])) <= 12


def timestamp(cell: str, day_first: bool | None) -> int | None:
    """Read a date as Unix seconds, of at least 1, and in UTC if it has no zone. An ambiguous one is None."""
    if day_first is None and is_ambiguous_date(cell):
        return None
    day_count = _DAY_COUNT.fullmatch(cell)
    if day_count:
        return (int(day_count["days"]) - _DAY_COUNT_AT_EPOCH) * DAY
    parsed = _parsed(cell, bool(day_first and _NUMERIC_DATE.fullmatch(cell[:LONGEST_VALUE])))
    return max(int(parsed.timestamp()), 1) if parsed else None


def _parsed(cell: str, day_first: bool) -> datetime | None:
    return _parsed_date(cell, day_first) if 6 <= len(cell) <= LONGEST_VALUE else None


@lru_cache(4096)
def _parsed_date(text: str, day_first: bool) -> datetime | None:
    if len(_DATE_PART.findall(text)) < 3 and not _COMPACT_DATE.fullmatch(text):
        return None
    try:
        if _ISO_DATE.match(text):
            parsed = datetime.fromisoformat(text)
        else:
            parsed = parser.parse(text, dayfirst=day_first, ignoretz=True)
    except (ValueError, ArithmeticError):
        return None
    if parsed.year not in YEARS or (sheets.number(text.replace("e", "x")) is not None and not text.isdecimal()):
        return None
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)


def imdb_id(cell: str) -> int | None:
    """Read an id such as tt0114709, or a link that holds one."""
    return film_urls.imdb_id_in(cell) if "tt" in cell[:200].lower() and len(cell) <= 200 else None


def is_type(cell: str) -> bool:
    return is_not_a_film(cell) or is_a_film(cell)


def is_a_film(cell: str) -> bool:
    return len(cell) <= LONGEST_VALUE and bool(_A_FILM.search(cell.lower()))


def is_not_a_film(cell: str) -> bool:
    return len(cell) <= LONGEST_VALUE and bool(_NOT_A_FILM.search(cell.lower()))


def status(cell: str) -> Mark | None:
    """Read `completed` or `plan to watch`."""
    return _MARK_OF.get(sheets.heading(cell[:LONGEST_VALUE]))


def yes_or_no(cell: str) -> bool | None:
    """Read yes or no, or a number of viewings."""
    text = cell.lower()
    if text.isdecimal() and len(text) < 3:
        return int(text) > 0
    return text in _YES if text in _YES or text in _NO else None


def is_data(cell: str) -> bool:
    """Say whether a cell holds a value that no heading would."""
    return bool(score(cell) or year(cell) or is_date(cell) or imdb_id(cell))


def is_text(cell: str) -> bool:
    """Say whether a cell holds words, and not a blank, a number, a date or an id."""
    return not is_blank(cell) and not is_data(cell) and sheets.number(cell[:LONGEST_VALUE]) is None
