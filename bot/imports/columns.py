"""Assigns each column of a table its role, by its values first and its heading second."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import islice

from bot.core.film import genres_in
from bot.core.rating import Mark
from bot.files import sheets
from bot.imports import cells, hints, score_columns
from bot.imports.hints import Hint
from bot.imports.recogniser import SAMPLE_SIZE, Recogniser
from bot.imports.roles import Column, ColumnRole
from bot.imports.sites import mark_from_list_name
from bot.imports.table import Table

_SAMPLE_CELLS = 200
_MAJORITY = 0.6
_BY_HEADING = {Hint.REVIEW: ColumnRole.REVIEW, Hint.DIRECTOR: ColumnRole.DIRECTOR, Hint.GENRES: ColumnRole.GENRES}
_DATES_BEST_FIRST = [Hint.RATED_ON, Hint.WATCHED, Hint.DATE, None]


def columns_of(
    table: Table, recogniser: Recogniser, corrections: Mapping[str, int], is_hand_typed: bool
) -> list[Column]:
    """Give each column that isn't empty its role. `corrections` are the member's, by the column's name."""
    columns = []
    for position, heading in enumerate(table.headings):
        filled = (cell for row in table.rows if not cells.is_blank(cell := row.cell(position)))
        column = Column(position, table.name_of(position), hints.of(heading), list(islice(filled, _SAMPLE_CELLS)))
        if column.name in corrections:
            column.role = ColumnRole(corrections[column.name])
            column.is_corrected = True
        if column.sample:
            columns.append(column)
    _RoleAssigner(table, columns, recogniser, is_hand_typed).assign_roles()
    return columns


class _RoleAssigner:
    def __init__(self, table: Table, columns: list[Column], recogniser: Recogniser, is_hand_typed: bool) -> None:
        self._is_hand_typed = is_hand_typed
        self._table = table
        self._columns = columns
        self._recogniser = recogniser
        self._film_position = next(
            (column.position for column in self._columns_with(ColumnRole.FILM)), table.film_column
        )

    def assign_roles(self) -> None:
        for column in self._undecided():
            if column.position == self._film_position:
                column.role = ColumnRole.IMDB_ID if column.hint == Hint.IMDB else ColumnRole.FILM
            else:
                column.role = self._role_by_values(column)
        self._keep_best(ColumnRole.YEAR, lambda column: -self._agreement_of_years(column))
        self._keep_best(ColumnRole.DATE, _rank_as_date)

        scored = [column for column in self._undecided() if score_columns.could_be_scores(column)]
        score_columns.exclude_non_scores(self._table, scored, self._film_position, self._recogniser.is_name)
        scored = [column for column in scored if column.role is None]
        for column in self._undecided():
            if column not in scored:
                column.role = self._role_of_words(column, scored)
        self._keep_best(
            ColumnRole.RATER, lambda column: (bool(column.possible_roles), any("@" in cell for cell in column.sample))
        )
        score_columns.assign_owners(scored, self._columns, has_header=any(self._table.headings))
        for column in scored:
            if column.role == ColumnRole.SCORE and self._is_hand_typed and not column.possible_roles:
                self._question_lone_score_column(column)

    def _question_lone_score_column(self, column: Column) -> None:
        """Have the member asked about a lone column of scores that may be someone else's or a site's."""
        if self._columns_with(ColumnRole.RATER) or column.hint == Hint.MY_SCORE:
            return
        if mark_from_list_name(self._table.tab) == Mark.WATCHLIST and not self._columns_with(ColumnRole.DATE):
            column.possible_roles = (ColumnRole.SCORE, ColumnRole.SUMMARY)
        elif column.hint is None and (
            self._table.is_transposed or self._recogniser.is_name(hints.name_in(column.name))
        ):
            column.possible_roles = (ColumnRole.SCORE, ColumnRole.MEMBER)
        else:
            date_position = next((date.position for date in self._columns_with(ColumnRole.DATE)), None)
            rows = [row for row in self._table.rows[:_SAMPLE_CELLS] if row.cell(column.position)]
            viewings = {(row.cell(self._film_position), row.cell(date_position)[:10].partition(" ")[0]) for row in rows}
            if len(rows) > 2 and len(viewings) <= _MAJORITY * len(rows):
                column.possible_roles = (ColumnRole.SCORE, ColumnRole.SUMMARY)

    def _role_by_values(self, column: Column) -> ColumnRole | None:
        hint = column.hint
        if _share(column.sample, cells.imdb_id) >= _MAJORITY:
            return ColumnRole.IMDB_ID
        if self._are_bare_ids(column):
            return ColumnRole.TMDB_ID if hint == Hint.TMDB else ColumnRole.IMDB_ID
        if self._is_hand_typed and column.name.lower().endswith("id") and self._are_tmdb_ids(column):
            return ColumnRole.TMDB_ID
        if hint == Hint.RUNTIME:
            return ColumnRole.RUNTIME
        if _share(column.sample, lambda cell: cells.year(cell) or cells.is_span_of_years(cell)) >= _MAJORITY:
            return self._role_of_years(column) if self._is_hand_typed else ColumnRole.YEAR
        if _share(column.sample, cells.is_date) >= _MAJORITY:
            return ColumnRole.YEAR if self._are_release_dates(column) else ColumnRole.DATE
        if (
            hint
            and hint in _DATES_BEST_FIRST
            and _share(column.sample, lambda cell: cells.timestamp(cell, True)) >= _MAJORITY
        ):
            return ColumnRole.DATE  # as a count of days
        if hint == Hint.STATUS or _share(column.sample, cells.status) >= _MAJORITY:
            return ColumnRole.STATUS
        if hint == Hint.WATCHED and _share(column.sample, lambda cell: cells.yes_or_no(cell) is not None) >= _MAJORITY:
            return ColumnRole.STATUS
        if hint and hint in _DATES_BEST_FIRST and any(map(cells.is_date, column.sample)):
            return ColumnRole.DATE  # with "unknown" for the rest
        types = _share(column.sample, cells.is_type)
        has_films = any(map(cells.is_a_film, column.sample)) and len(set(column.sample)) <= 10
        if (hint == Hint.TYPE and (has_films or types >= _MAJORITY)) or (hint is None and has_films and types >= 0.8):
            return ColumnRole.TYPE
        return None

    def _role_of_words(self, column: Column, scored: list[Column]) -> ColumnRole:
        hint = column.hint
        if hint in _BY_HEADING:
            return _BY_HEADING[hint]
        if hint in (Hint.FILM, Hint.OTHER_TITLE):
            return ColumnRole.OTHER_TITLE
        if hint == Hint.PICKER:
            return ColumnRole.PICKER
        if hint not in (None, Hint.NAME, Hint.PERSON) or _share(column.sample, _is_a_label) < _MAJORITY:
            return ColumnRole.OTHER
        if sum(other.hint not in score_columns.RATING_HINTS for other in scored) > 1:
            members = {hints.name_in(other.name).casefold() for other in scored}
            is_of_members = _share(column.sample, lambda cell: cell.casefold() in members) >= 0.5
            if is_of_members:
                return ColumnRole.PICKER
            are_people = any(self._recogniser.is_name(hints.name_in(other.name)) for other in scored)
            return ColumnRole.RATER if hint and not are_people else ColumnRole.OTHER
        if hint:
            return ColumnRole.RATER if scored else ColumnRole.PICKER
        return self._role_of_labels(column, has_scores=bool(scored))

    def _role_of_labels(self, column: Column, has_scores: bool) -> ColumnRole:
        """Decide whether a column of short words, under an unknown heading, names who gave each score."""
        if (
            _share(column.sample, self._recogniser.is_director_or_actor) >= 0.5
            or _share(column.sample, genres_in) >= 0.5
        ):
            return ColumnRole.OTHER
        are_ticks = all(cells.yes_or_no(cell) is not None for cell in column.sample)
        if not has_scores or are_ticks or len(set(column.sample)) < 2:
            return ColumnRole.OTHER
        pairs = {(row.cell(self._film_position), row.cell(column.position)) for row in self._table.rows[:2000]}
        labels_a_film = Counter(film for film, label in pairs if film and label)
        sharing = sum(count for count in labels_a_film.values() if count > 1) / len(pairs)
        names = self._recogniser.name_share(column.sample)
        repeat = len(set(column.sample)) < len(column.sample)
        if sharing >= 0.5 and (names >= 0.3 or (repeat and sharing >= 0.8)):
            return ColumnRole.RATER
        if names >= 0.3 or sharing >= 0.3:
            column.possible_roles = (ColumnRole.RATER, ColumnRole.PICKER, ColumnRole.OTHER)
            return ColumnRole.RATER
        return ColumnRole.OTHER

    def _are_bare_ids(self, column: Column) -> bool:
        numbers = [sheets.whole_number(cell[: cells.LONGEST_VALUE]) or 0 for cell in column.sample[:SAMPLE_SIZE]]
        if column.hint in (Hint.IMDB, Hint.TMDB):
            return _share(numbers, bool) >= _MAJORITY and max(numbers) > 10  # or else they are that site's ratings
        if column.hint or min(numbers) < 10_000:
            return False
        films = [self._recogniser.catalog.with_imdb_id(number) for number in numbers]
        return _share(films, lambda film: film and film.premise) >= _MAJORITY

    def _are_tmdb_ids(self, column: Column) -> bool:
        pairs = [(row.cell(column.position), row.cell(self._film_position)) for row in self._table.rows[:SAMPLE_SIZE]]
        return any(self._recogniser.has_tmdb_id(title, cell) for cell, title in pairs)

    def _years_and_films(self, column: Column) -> list[tuple[int, list[int]]]:
        """Pair a column's years with those of the films that each row could be about."""
        pairs = []
        for row in self._table.rows[:SAMPLE_SIZE]:
            year = cells.year_of_release(row.cell(column.position))
            films = self._recogniser.films_called(row.cell(self._film_position))
            if year and (known := [film.year for film in films if film.year]):
                pairs.append((year, known))
        return pairs

    def _agreement_of_years(self, column: Column) -> float:
        return _share(self._years_and_films(column), lambda pair: any(abs(pair[0] - year) <= 1 for year in pair[1]))

    def _role_of_years(self, column: Column) -> ColumnRole:
        """Tell years of release from those in which a club met, which are few, recent, and too late for old films."""
        pairs = self._years_and_films(column)
        years = {year for year, _ in pairs}
        too_late = sum(year > max(known) + 1 for year, known in pairs)
        if too_late < max(2, len(pairs) / 4) or max(years) - min(years) > 20:
            return ColumnRole.YEAR
        if 3 * too_late >= 2 * len(pairs) and len(years) <= len(pairs) / 2:
            return ColumnRole.OTHER
        column.possible_roles = (ColumnRole.YEAR, ColumnRole.OTHER)
        return ColumnRole.YEAR

    def _are_release_dates(self, column: Column) -> bool:
        if column.hint:
            return column.hint in (Hint.RELEASED, Hint.YEAR)
        years = [year for year, _ in self._years_and_films(column)]
        return self._agreement_of_years(column) >= 0.8 and (min(years) < 2000 or max(years) - min(years) > 10)

    def _keep_best(self, role: ColumnRole, rank: Callable[[Column], object]) -> None:
        """Leave a role to the best-ranked column that has it, and ignore the others."""
        rivals = self._columns_with(role)
        if len(rivals) > 1:
            for column in sorted(rivals, key=rank)[1:]:  # type: ignore[arg-type]
                column.role = ColumnRole.OTHER
                column.possible_roles = ()

    def _columns_with(self, role: ColumnRole) -> list[Column]:
        return [column for column in self._columns if column.role == role]

    def _undecided(self) -> list[Column]:
        return [column for column in self._columns if column.role is None]


def _rank_as_date(column: Column) -> int:
    return _DATES_BEST_FIRST.index(column.hint) if column.hint in _DATES_BEST_FIRST else len(_DATES_BEST_FIRST)


def _is_a_label(cell: str) -> bool:
    return len(cell) <= cells.LONGEST_VALUE and len(cell.split()) <= 4 and cells.is_text(cell) and "://" not in cell


def _share(values: Iterable[object], test: Callable[..., object]) -> float:
    results = [bool(test(value)) for value in values]
    return sum(results) / len(results) if results else 0
