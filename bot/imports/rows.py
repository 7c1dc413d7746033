"""Turns the rows of one table into items, once its columns are understood."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from bot.catalog import titles, typed_film
from bot.catalog.titles import SearchText
from bot.core.clock import date_of
from bot.core.errors import UserError
from bot.core.film import MAX_TITLE
from bot.core.rating import Mark, RatingSource
from bot.files import sheets
from bot.files.sheets import Row
from bot.imports import cells, hints, score_columns, sections
from bot.imports.cells import RawScore
from bot.imports.hints import Hint
from bot.imports.recogniser import Recogniser, title_in
from bot.imports.roles import Column, ColumnRole
from bot.imports.sites import Site, mark_from_list_name
from bot.imports.table import Table
from bot.imports.upload import FilmRef, Item, Skipped

NOT_A_FILM = "a series, episode or other non-film"
OFF_THE_SCALE = "the score isn't on a scale of up to"
A_TOTAL = "a total or an average"
NOT_SHOWN_SEEN = "no score or date shows that you saw it"
IN_WORDS = "scores in words can't be read"
LONGEST_NAME = 64
_ID_LIMIT = 2**40
_EPISODE = re.compile(
    r": (season|series|staffel|saison|temporada|stagione|seizoen|limited series|miniseries|collection)\b[^:]{0,20}: "
    r"|: (part|volume|book) \w{1,6}: .*: |: episode \d+$|\bs\d\d? ?e\d\d?\b|\bseasons? \d[\d -]*\)?$| s\d\d?$"
    r"|[(\[](tv|(tv |mini-? ?)?series|(tv )?show)( [\d–-]+)?[)\]]$",
    re.IGNORECASE,
)
_TWO_SCRIPTS = re.compile(r"([^/]*[\u0370-\u1fff\u3040-\ud7ff][^/]*?) ?/ ?([ -.0-~]+?)(?: ?/.*)?")  # 异形/Alien
_NO_SHOWING = re.compile(
    r"((summer|winter|bank|public) )?(holidays?|vacation|break)|(week )?off|cancell?ed|postponed|skipped"
    r"|no (film|movie|meeting|club|night)|tb[acd]",
    re.IGNORECASE,
)
_MONTHS = {month.casefold() for month in calendar.month_name[1:]}


@dataclass
class TableReader:
    """Reads one table's rows as items, given its columns' roles, its scale and its order of dates."""

    table: Table
    columns: list[Column]
    site: Site | None
    recogniser: Recogniser
    owner: str | None = None  # whose tab it is, where each tab is one person's
    out_of: int | None = None  # of bare scores; None while that is open
    unrated: Mark | None = None  # what a row without a score means; None while that is open
    unknown_status: Mark | None = None  # what a status that we don't know means, once the member has said
    day_first: bool | None = None
    is_confirmed_log: bool = False

    def columns_with(self, *roles: ColumnRole) -> list[Column]:
        return [column for column in self.columns if column.role in roles]

    def cell(self, row: Row, role: ColumnRole) -> str:
        cell = row.cell(self._positions.get(role))
        is_a_sites_title = self.site and role == ColumnRole.FILM  # which may be None or ?
        return "" if cells.is_blank(cell) and not is_a_sites_title else cell

    @cached_property
    def _positions(self) -> dict[ColumnRole | None, int]:
        return {column.role: column.position for column in reversed(self.columns)}

    @cached_property
    def _score_columns(self) -> list[tuple[Column, str | None]]:
        """Each column of scores, with the person in its heading."""
        members = [(column, _name(hints.name_in(column.name))) for column in self.columns_with(ColumnRole.MEMBER)]
        return members or [(column, None) for column in self.columns_with(ColumnRole.SCORE)[:1]]

    @cached_property
    def has_raters(self) -> bool:
        """Whether a column says who gave each score. One name alone is the member's, unless they say otherwise."""
        for column in self.columns_with(ColumnRole.RATER):
            names = {cell.casefold() for cell in self.table.column(column.position) if cell}
            return len(names) > 1 or column.is_corrected
        return False

    @property
    def has_scores(self) -> bool:
        return bool(self._score_columns)

    @property
    def is_club_table(self) -> bool:
        """Whether it is about several people, and not the member's own."""
        if self.columns_with(ColumnRole.MEMBER) or self.has_raters or self.owner:
            return True
        return self.could_be_log and (self.is_confirmed_log or bool(self.columns_with(ColumnRole.PICKER)))

    @property
    def could_be_log(self) -> bool:
        return bool(self.columns_with(ColumnRole.DATE)) and not self.has_scores and not self.site

    @cached_property
    def scores_in_words(self) -> list[Column]:
        """The columns that are headed as scores and hold none."""
        unread = [column for column in self.columns_with(ColumnRole.OTHER) if hints.is_about_scores(column.name)]
        return [] if self.has_scores else [column for column in unread if all(map(cells.is_text, column.sample))]

    def scores(self) -> Iterator[RawScore]:
        """Yield every score. One whose heading states a scale has that."""
        for column, _ in self._score_columns:
            for cell in self.table.column(column.position):
                if score := cells.score(cell):
                    yield RawScore(score.value, score.out_of or column.out_of)

    def meaning_of_unrated(self) -> Mark | None:
        """Work out what a row without a score means, if the file says."""
        if self.site and self.site.unrated:
            return self.site.unrated
        if self.has_scores:
            return Mark.SEEN if self.site else None
        headed = {hints.of(heading) for heading in self.table.headings}
        by_name = mark_from_list_name(self.table.tab) or mark_from_list_name(
            " ".join(row.cell(0) for row in self.table.above)
        )
        return by_name or (Mark.SEEN if self.site and headed & {Hint.WATCHED, Hint.SCORE} else None)

    def read(self) -> Iterator[Item | Skipped]:
        """Yield at least one item or skipped entry for every row."""
        is_club_table = self.is_club_table
        is_a_log = is_club_table and bool(self.columns_with(ColumnRole.DATE))
        left_out = dict.fromkeys(self._summary_rows(), A_TOTAL)
        if not self.site:
            left_out |= dict.fromkeys(sections.rows_of_series(self.table), NOT_A_FILM)
        shared_dates = self._shared_dates() if is_a_log else {}
        film_cell = ""
        for row in self.table.rows:
            # Where a row is one person's score, a merged cell names the film once for all of them.
            film_cell = self.cell(row, ColumnRole.FILM) or (
                film_cell if self.has_raters and self._is_scored(row) else ""
            )
            film = self._film(row, film_cell)
            where = self.table.where(row)
            why = left_out.get(row.line) or self._skip_reason(row, film)
            if why:
                yield Skipped(where, film.title[:MAX_TITLE] or " ".join(row.cells)[:MAX_TITLE].strip(), why)
                continue
            item = Item(
                where,
                film,
                dated=cells.timestamp(self.cell(row, ColumnRole.DATE), self.day_first),
                review=" ".join(self._text(row, ColumnRole.REVIEW).split()) or None,
                picker=_name(self.cell(row, ColumnRole.PICKER)) if is_a_log else None,
                is_a_night=is_a_log,
                shared_date=shared_dates.get(row.line),
            )
            found = list(self._scored(row, item, is_club_table))
            yield from found
            if not found or (is_a_log and all(isinstance(entry, Skipped) for entry in found)):
                yield self._unscored(row, item, is_club_table)

    def _unscored(self, row: Row, item: Item, is_club_table: bool) -> Item:
        if is_club_table:
            is_in_words = any(row.cell(column.position) for column in self.scores_in_words)
            return item._replace(why_unscored=IN_WORDS if is_in_words else "")
        mark = self._mark(row)
        is_in_doubt = mark is None and self.has_scores and not self.cell(row, ColumnRole.STATUS)
        return item._replace(mark=mark, why_unscored=NOT_SHOWN_SEEN if is_in_doubt else "")

    def _shared_dates(self) -> dict[int, int | None]:
        """Give an undated row of a log the date above it, as in a double bill or a merged cell. Keyed by line."""
        dates = {}
        last_dated = max(row.line for row in self.table.rows if self.cell(row, ColumnRole.DATE))
        date = None
        films: set[str] = set()
        for row in self.table.rows:
            film = self.cell(row, ColumnRole.FILM)
            if row.cell(self._positions[ColumnRole.DATE]):
                date = cells.timestamp(self.cell(row, ColumnRole.DATE), self.day_first)
                films = set()
            films.update(filter(None, [film]))
            if len(films) <= 2 and (self._is_scored(row) or row.line < last_dated):
                dates[row.line] = date
        return dates

    def _scored(self, row: Row, item: Item, is_club_table: bool) -> Iterator[Item | Skipped]:
        for column, member in self._score_columns:
            cell = row.cell(column.position)
            if cells.is_blank(cell):
                continue
            person = member or self.owner or (_name(self.cell(row, ColumnRole.RATER)) if self.has_raters else None)
            where = self.table.where(row, column.position) if member else item.where
            score = cells.score(cell)
            out_of = (score and score.out_of) or column.out_of or self.out_of or 5
            if score is None:
                yield Skipped(where, item.film.label, _why_no_score(cell))
            elif score.value == 0 and is_club_table:
                yield Skipped(where, item.film.label, "0 means not rated")
            elif not 0 < score.value <= out_of:
                yield Skipped(where, item.film.label, f"{OFF_THE_SCALE} {out_of}")
            elif is_club_table and not person:
                yield Skipped(where, item.film.label, "it doesn't say whose score it is")
            else:
                review = None if member else item.review
                yield item._replace(where=where, value=score.value, out_of=out_of, person=person, review=review)

    def _film(self, row: Row, cell: str) -> FilmRef:
        if "\n" in cell and len(self.table.headings) > 1 and any(mark in cell for mark in ",;\t"):
            raise UserError(f"Line {row.line} opens a quote that closes lines later. Fix it and try again.")
        text = " ".join(self._unguarded(cell[: 2 * MAX_TITLE]).replace("\0", "").split())
        id_cell = self.cell(row, ColumnRole.IMDB_ID)
        id_in_title = cells.imdb_id(text)
        title = "" if id_in_title and " " not in text else title_in(text)
        other_title = " ".join(self.cell(row, ColumnRole.OTHER_TITLE)[:MAX_TITLE].split())
        if self.site and self.site.source == RatingSource.MOVIELENS:
            title, year, aliases = titles.parse_listing(title)
            other_title = aliases[0] if aliases else ""
        elif self.cell(row, ColumnRole.YEAR) and self.site:
            year = None  # a site's title is exact, brackets and all
        else:
            title, year = titles.split_bracketed_year(title)
        in_two_scripts = _TWO_SCRIPTS.fullmatch(title)
        if in_two_scripts and not other_title:
            other_title, title = in_two_scripts.groups()
        minutes = typed_film.minutes_in(self.cell(row, ColumnRole.RUNTIME)[: cells.LONGEST_VALUE])
        year = cells.year_of_release(self.cell(row, ColumnRole.YEAR)) or (year and cells.year(str(year)))
        return FilmRef(
            title=title,
            year=year,
            other_title=other_title if other_title and other_title != title else None,
            imdb_id=_plausible(id_in_title or cells.imdb_id(id_cell) or _whole_number(id_cell), _ID_LIMIT),
            tmdb_id=self._tmdb_id(row, title),
            runtime_minutes=_plausible(minutes, typed_film.MAX_RUNTIME),
            genres=self.cell(row, ColumnRole.GENRES)[:MAX_TITLE],
            director=_name(self.cell(row, ColumnRole.DIRECTOR).partition(",")[0]),
            watched_year=None if year or self.site else self._watched_year(row, title),
        )

    def _tmdb_id(self, row: Row, title: str) -> int | None:
        """Read a TMDB id. A column that doesn't say whose ids it holds may mix sites, so there the title must agree."""
        cell = self.cell(row, ColumnRole.TMDB_ID)
        if not cell:
            return None
        column = self.columns_with(ColumnRole.TMDB_ID)[0]
        is_believed = column.hint == Hint.TMDB or column.is_corrected or self.recogniser.has_tmdb_id(title, cell)
        return _plausible(_whole_number(cell), _ID_LIMIT) if is_believed else None

    def _watched_year(self, row: Row, title: str) -> int | None:
        """Return the year of a row's date, if that rules out a later film with the same title."""
        date = cells.timestamp(self.cell(row, ColumnRole.DATE), bool(self.day_first))
        if date is None:
            return None
        year = date_of(date).year
        found = self.recogniser.catalog.named(SearchText(title))
        return year if any((match.film.year or 0) > year for match in found) else None

    def _skip_reason(self, row: Row, film: FilmRef) -> str | None:
        """Return why a row should be skipped as not a film, or None."""
        if len(film.title) > MAX_TITLE:
            return "the title is too long"
        if not film.title and not film.imdb_id:
            return "it names no film"
        if cells.is_not_a_film(self.cell(row, ColumnRole.TYPE)):
            return NOT_A_FILM
        if self.site or film.imdb_id:
            return None
        ran_for_years = cells.is_span_of_years(self.cell(row, ColumnRole.YEAR))
        is_titled_as_series = _EPISODE.search(film.title) or cells.is_span_of_years(film.title)
        if ran_for_years or (is_titled_as_series and not self.recogniser.films_called(film.title)):
            return NOT_A_FILM
        if film.year:
            return None
        is_a_heading = sections.is_heading(row, self.table.film_column) or film.title.endswith(":")
        if is_a_heading or self._is_a_divider(row, film):
            return "it looks like a heading"
        if hints.of(film.title) in (Hint.SUMMARY, Hint.FILM, Hint.SCORE) and not self._is_well_known(film):
            return A_TOTAL
        is_unscored = not any(cells.score(row.cell(column.position)) for column, _ in self._score_columns)
        if is_unscored and self.cell(row, ColumnRole.DATE) and _NO_SHOWING.fullmatch(film.title):
            return "it looks like a week with no film"
        return None

    def _is_a_divider(self, row: Row, film: FilmRef) -> bool:
        """Say whether a row is a month or a year by itself, or people's names above their lists."""
        filled = list(filter(None, row.cells))
        if len(filled) > 1:
            return row is self.table.rows[0] and all(map(self.recogniser.is_name, filled))
        return len(self.columns) > 1 and (film.title.casefold() in _MONTHS or (cells.year(film.title) or 0) > 2012)

    def _is_well_known(self, film: FilmRef) -> bool:
        return any(known.premise for known in self.recogniser.films_called(film.title))

    def _summary_rows(self) -> set[int]:
        """Find a last row, in any language, that is the mean or the sum of those above it."""
        rows = self.table.rows
        if self.site or len(rows) < 3 or len(self._score_columns) < 2:
            return set()
        detector = score_columns.SummaryDetector(len(self._score_columns))
        found = set()
        for index, row in enumerate(rows):
            values = [score_columns.value_of(row.cell(column.position)) for column, _ in self._score_columns]
            is_unknown = index >= len(rows) - 3 and not self.recogniser.film_weight(self.cell(row, ColumnRole.FILM))
            if is_unknown and detector.is_summed_up_by(values, min_evidence=2):
                found.add(row.line)
            else:
                detector.add(values)
        return found

    def _mark(self, row: Row) -> Mark | None:
        status = self.cell(row, ColumnRole.STATUS)
        if any(column.hint == Hint.WATCHED for column in self.columns_with(ColumnRole.STATUS)[:1]) and not cells.status(
            status
        ):
            return Mark.SEEN if cells.yes_or_no(status) else Mark.WATCHLIST
        if status:
            return cells.status(status) or self.unknown_status
        if self.site or cells.timestamp(self.cell(row, ColumnRole.DATE), bool(self.day_first)) is None:
            return self.unrated
        if self.has_scores:
            return Mark.SEEN
        return self.unrated or (Mark.SEEN if self.columns_with(ColumnRole.DATE)[0].hint == Hint.WATCHED else None)

    def _is_scored(self, row: Row) -> bool:
        return any(row.cell(column.position) for column, _ in self._score_columns)

    def _text(self, row: Row, role: ColumnRole) -> str:
        return self._unguarded(row.cell(self._positions.get(role)))

    def _unguarded(self, cell: str) -> str:
        is_our_csv = self.site and self.site.source == RatingSource.OWN_EXPORT
        return sheets.unescape_formula(cell) if is_our_csv else cell


def _why_no_score(cell: str) -> str:
    if cell.endswith("?") and cells.score(cell[:-1]):
        return f"its {cell[:-1]} may not be a score, so write that as {cell[:-1]}/5 or {cell[:-1]}/10"
    return f"“{cell[: cells.LONGEST_VALUE]}” isn't a score"


def _name(cell: str) -> str | None:
    return " ".join(cell[:LONGEST_NAME].replace("\0", "").split()) or None


def _whole_number(cell: str) -> int | None:
    return sheets.whole_number(cell) if 0 < len(cell) <= cells.LONGEST_VALUE else None


def _plausible(number: int | None, limit: int) -> int | None:
    return number if number and 0 < number < limit else None
