"""Says what each column of a table holds. Its values decide, and its heading settles what they leave open."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import islice

from bot.core.film import genres_in
from bot.core.rating import Mark
from bot.files import sheets
from bot.imports import cells, hints, scores
from bot.imports.hints import Hint
from bot.imports.recognising import SAMPLE, Recogniser
from bot.imports.roles import Column, Role
from bot.imports.sites import meaning_of_name
from bot.imports.table import Table

_SAMPLE_CELLS = 200
_MOST = 0.6
_BY_HEADING = {Hint.REVIEW: Role.REVIEW, Hint.DIRECTOR: Role.DIRECTOR, Hint.GENRES: Role.GENRES}
_DATES_BEST_FIRST = [Hint.RATED_ON, Hint.WATCHED, Hint.DATE, None]


def columns_of(table: Table, recogniser: Recogniser, corrections: Mapping[str, int], is_typed: bool) -> list[Column]:
    """Give each column that isn't empty its role. `corrections` are the member's, by the column's name."""
    columns = []
    for place, heading in enumerate(table.headings):
        filled = (cell for row in table.rows if not cells.is_blank(cell := row.cell(place)))
        column = Column(place, table.name_of(place), hints.of(heading), list(islice(filled, _SAMPLE_CELLS)))
        if column.name in corrections:
            column.role = Role(corrections[column.name])
            column.is_corrected = True
        if column.sample:
            columns.append(column)
    _Reader(table, columns, recogniser, is_typed).assign_roles()
    return columns


class _Reader:
    def __init__(self, table: Table, columns: list[Column], recogniser: Recogniser, is_typed: bool) -> None:
        self._is_typed = is_typed
        self._table = table
        self._columns = columns
        self._recogniser = recogniser
        self._film_place = next((column.place for column in self._having(Role.FILM)), table.film_column)

    def assign_roles(self) -> None:
        for column in self._undecided():
            if column.place == self._film_place:
                column.role = Role.IMDB_ID if column.hint == Hint.IMDB else Role.FILM
            else:
                column.role = self._role_by_values(column)
        self._keep_best(Role.YEAR, lambda column: -self._agreement_of_years(column))
        self._keep_best(Role.DATE, _rank_as_date)

        scored = [column for column in self._undecided() if scores.could_be_scores(column)]
        scores.pass_over_impostors(self._table, scored, self._film_place, self._recogniser.is_name)
        scored = [column for column in scored if column.role is None]
        for column in self._undecided():
            if column not in scored:
                column.role = self._role_of_words(column, scored)
        self._keep_best(Role.RATER, lambda column: (bool(column.doubt), any("@" in cell for cell in column.sample)))
        scores.assign_owners(scored, self._columns, has_header=any(self._table.headings))
        for column in scored:
            if column.role == Role.SCORE and self._is_typed and not column.doubt:
                self._check_it_is_theirs(column)

    def _check_it_is_theirs(self, column: Column) -> None:
        """Doubt a lone column of scores that seems to be someone else's, several people's, or a site's."""
        if self._having(Role.RATER) or column.hint == Hint.MY_SCORE:
            return
        if meaning_of_name(self._table.tab) == Mark.WATCHLIST and not self._having(Role.DATE):
            column.doubt = (Role.SCORE, Role.SUMMARY)
        elif column.hint is None and (self._table.is_turned or self._recogniser.is_name(hints.name_in(column.name))):
            column.doubt = (Role.SCORE, Role.MEMBER)
        else:
            date_place = next((date.place for date in self._having(Role.DATE)), None)
            rows = [row for row in self._table.rows[:_SAMPLE_CELLS] if row.cell(column.place)]
            viewings = {(row.cell(self._film_place), row.cell(date_place)[:10].partition(" ")[0]) for row in rows}
            if len(rows) > 2 and len(viewings) <= _MOST * len(rows):
                column.doubt = (Role.SCORE, Role.SUMMARY)

    def _role_by_values(self, column: Column) -> Role | None:
        hint = column.hint
        if _share(column.sample, cells.imdb_id) >= _MOST:
            return Role.IMDB_ID
        if self._are_bare_ids(column):
            return Role.TMDB_ID if hint == Hint.TMDB else Role.IMDB_ID
        if self._is_typed and column.name.lower().endswith("id") and self._are_tmdb_ids(column):
            return Role.TMDB_ID
        if hint == Hint.RUNTIME:
            return Role.RUNTIME
        if _share(column.sample, lambda cell: cells.year(cell) or cells.is_span_of_years(cell)) >= _MOST:
            return self._role_of_years(column) if self._is_typed else Role.YEAR
        if _share(column.sample, cells.is_date) >= _MOST:
            return Role.YEAR if self._are_release_dates(column) else Role.DATE
        if hint and hint in _DATES_BEST_FIRST and _share(column.sample, lambda cell: cells.moment(cell, True)) >= _MOST:
            return Role.DATE  # as a count of days
        if hint == Hint.STATUS or _share(column.sample, cells.status) >= _MOST:
            return Role.STATUS
        if hint == Hint.WATCHED and _share(column.sample, lambda cell: cells.tick(cell) is not None) >= _MOST:
            return Role.STATUS
        if hint and hint in _DATES_BEST_FIRST and any(map(cells.is_date, column.sample)):
            return Role.DATE  # with "unknown" for the rest
        types = _share(column.sample, cells.is_type)
        has_films = any(map(cells.is_a_film, column.sample)) and len(set(column.sample)) <= 10
        if (hint == Hint.TYPE and (has_films or types >= _MOST)) or (hint is None and has_films and types >= 0.8):
            return Role.TYPE
        return None

    def _role_of_words(self, column: Column, scored: list[Column]) -> Role:
        hint = column.hint
        if hint in _BY_HEADING:
            return _BY_HEADING[hint]
        if hint in (Hint.FILM, Hint.OTHER_TITLE):
            return Role.OTHER_TITLE
        if hint == Hint.PICKER:
            return Role.PICKER
        if hint not in (None, Hint.NAME, Hint.PERSON) or _share(column.sample, _is_a_label) < _MOST:
            return Role.OTHER
        if sum(other.hint not in scores.RATING_HINTS for other in scored) > 1:
            members = {hints.name_in(other.name).casefold() for other in scored}
            is_of_members = _share(column.sample, lambda cell: cell.casefold() in members) >= 0.5
            if is_of_members:
                return Role.PICKER
            are_people = any(self._recogniser.is_name(hints.name_in(other.name)) for other in scored)
            return Role.RATER if hint and not are_people else Role.OTHER
        if hint:
            return Role.RATER if scored else Role.PICKER
        return self._role_of_labels(column, has_scores=bool(scored))

    def _role_of_labels(self, column: Column, has_scores: bool) -> Role:
        """Tell whether a column of short words, under a heading that says nothing, names who gave each score."""
        if _share(column.sample, self._recogniser.is_in_films) >= 0.5 or _share(column.sample, genres_in) >= 0.5:
            return Role.OTHER
        are_ticks = all(cells.tick(cell) is not None for cell in column.sample)
        if not has_scores or are_ticks or len(set(column.sample)) < 2:
            return Role.OTHER
        pairs = {(row.cell(self._film_place), row.cell(column.place)) for row in self._table.rows[:2000]}
        labels_a_film = Counter(film for film, label in pairs if film and label)
        sharing = sum(count for count in labels_a_film.values() if count > 1) / len(pairs)
        names = self._recogniser.name_share(column.sample)
        repeat = len(set(column.sample)) < len(column.sample)
        if sharing >= 0.5 and (names >= 0.3 or (repeat and sharing >= 0.8)):
            return Role.RATER
        if names >= 0.3 or sharing >= 0.3:
            column.doubt = (Role.RATER, Role.PICKER, Role.OTHER)
            return Role.RATER
        return Role.OTHER

    def _are_bare_ids(self, column: Column) -> bool:
        numbers = [sheets.whole_number(cell[: cells.LONGEST_VALUE]) or 0 for cell in column.sample[:SAMPLE]]
        if column.hint in (Hint.IMDB, Hint.TMDB):
            return _share(numbers, bool) >= _MOST and max(numbers) > 10  # or else they are that site's ratings
        if column.hint or min(numbers) < 10_000:
            return False
        films = [self._recogniser.catalog.with_imdb_id(number) for number in numbers]
        return _share(films, lambda film: film and film.premise) >= _MOST

    def _are_tmdb_ids(self, column: Column) -> bool:
        pairs = [(row.cell(column.place), row.cell(self._film_place)) for row in self._table.rows[:SAMPLE]]
        return any(self._recogniser.has_tmdb_id(title, cell) for cell, title in pairs)

    def _years_and_films(self, column: Column) -> list[tuple[int, list[int]]]:
        """Pair a column's years with those of the films that each row could be about."""
        pairs = []
        for row in self._table.rows[:SAMPLE]:
            year = cells.year_of_release(row.cell(column.place))
            films = self._recogniser.films_called(row.cell(self._film_place))
            if year and (known := [film.year for film in films if film.year]):
                pairs.append((year, known))
        return pairs

    def _agreement_of_years(self, column: Column) -> float:
        return _share(self._years_and_films(column), lambda pair: any(abs(pair[0] - year) <= 1 for year in pair[1]))

    def _role_of_years(self, column: Column) -> Role:
        """Tell years of release from those in which a club met, which are few, recent, and too late for old films."""
        pairs = self._years_and_films(column)
        years = {year for year, _ in pairs}
        too_late = sum(year > max(known) + 1 for year, known in pairs)
        if too_late < max(2, len(pairs) / 4) or max(years) - min(years) > 20:
            return Role.YEAR
        if 3 * too_late >= 2 * len(pairs) and len(years) <= len(pairs) / 2:
            return Role.OTHER
        column.doubt = (Role.YEAR, Role.OTHER)
        return Role.YEAR

    def _are_release_dates(self, column: Column) -> bool:
        if column.hint:
            return column.hint in (Hint.RELEASED, Hint.YEAR)
        years = [year for year, _ in self._years_and_films(column)]
        return self._agreement_of_years(column) >= 0.8 and (min(years) < 2000 or max(years) - min(years) > 10)

    def _keep_best(self, role: Role, rank: Callable[[Column], object]) -> None:
        """Where several columns could have a role that only one can, pass over the rest."""
        rivals = self._having(role)
        if len(rivals) > 1:
            for column in sorted(rivals, key=rank)[1:]:  # type: ignore[arg-type]
                column.role = Role.OTHER
                column.doubt = ()

    def _having(self, role: Role) -> list[Column]:
        return [column for column in self._columns if column.role == role]

    def _undecided(self) -> list[Column]:
        return [column for column in self._columns if column.role is None]


def _rank_as_date(column: Column) -> int:
    return _DATES_BEST_FIRST.index(column.hint) if column.hint in _DATES_BEST_FIRST else len(_DATES_BEST_FIRST)


def _is_a_label(cell: str) -> bool:
    return len(cell) <= cells.LONGEST_VALUE and len(cell.split()) <= 4 and cells.is_worded(cell) and "://" not in cell


def _share(values: Iterable[object], test: Callable[..., object]) -> float:
    results = [bool(test(value)) for value in values]
    return sum(results) / len(results) if results else 0
