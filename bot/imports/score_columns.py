"""Finds a table's columns of scores, whose scores they are, and their scale."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from statistics import median

from bot.catalog import titles
from bot.imports import cells, hints
from bot.imports.cells import RawScore
from bot.imports.hints import Hint
from bot.imports.roles import Column, ColumnRole
from bot.imports.table import Table

RATING_HINTS = (Hint.MY_SCORE, Hint.SCORE)
_MAY_HEAD_SCORES = (
    None,
    *RATING_HINTS,
    Hint.SCORE_OR_NAME,
    Hint.SUMMARY,
    Hint.IMDB,
    Hint.TMDB,
    Hint.PERSON,
    Hint.PICKER,
)
_ROWS_TRIED = 200
_MAX_COMPARED_COLUMNS = 40  # columns, each with all those before it
_ROUNDING = 0.051  # of an average that is shown to one decimal
_MIN_EVIDENCE = 3  # rows in which a column is the mean of others that differ
_MIN_COUNTER_ROWS = 6  # rows; nobody scores this many films 1, 2, 3…


class SummaryDetector:
    """Collects series of scores, to test whether another series is just their mean, sum or count."""

    def __init__(self, size: int) -> None:
        self._seen: list[list[float]] = [[] for _ in range(size)]

    def add(self, values: Sequence[float | None]) -> None:
        for seen, value in zip(self._seen, values, strict=True):
            if value:
                seen.append(value)

    def is_summed_up_by(self, values: Sequence[float | None], min_evidence: int = _MIN_EVIDENCE) -> bool:
        """Say whether these values are the mean, sum or count of those added so far.

        To rule out coincidence, the added scores must differ in at least `min_evidence` positions.
        """
        pairs = [(value, seen) for value, seen in zip(values, self._seen, strict=True) if value]
        telling = sum(len(set(seen)) > 1 for _, seen in pairs if seen)
        has_odd_decimals = any((2 * value) % 1 for value, _ in pairs)
        if telling < (1 if has_odd_decimals else min_evidence):
            return False
        gaps = sum(bool(seen) and not value for value, seen in zip(values, self._seen, strict=True))
        allowed_misses = len(pairs) // 10 if gaps <= len(pairs) / 2 else -1
        for summary in (lambda seen: sum(seen) / len(seen), sum, len):
            if summary is len and telling < _MIN_COUNTER_ROWS:
                continue
            misses = sum(not seen or abs(value - summary(seen)) > _ROUNDING for value, seen in pairs)
            if misses <= allowed_misses:
                return True
        return False


def could_be_scores(column: Column) -> bool:
    """Say whether a column is mostly scores, or scores and a few words such as `absent`."""
    if column.hint not in _MAY_HEAD_SCORES:
        return False
    others = [cell for cell in column.sample if not cells.score(cell)]
    if len(others) == len(column.sample):
        return False
    is_mostly_scores = 2 * len(others) <= len(column.sample)
    are_only_excuses = len(set(others)) <= 3 and all(map(cells.is_text, others))
    return is_mostly_scores or are_only_excuses or column.hint in RATING_HINTS


def exclude_non_scores(table: Table, scored: list[Column], film_position: int, is_name: Callable[[str], bool]) -> None:
    """Assign roles to the numeric columns that aren't members' scores: counters, summaries and sites' ratings."""
    rows = table.rows[:_ROWS_TRIED]
    values = {column: [value_of(row.cell(column.position)) for row in rows] for column in scored}
    headings = {column.name.casefold() for column in scored}
    for column in scored:
        is_a_maximum = column.name.casefold() == "max" and "min" in headings
        is_nameless = column.hint is None and not is_name(hints.name_in(column.name))
        if is_a_maximum or column.hint in (Hint.SUMMARY, Hint.IMDB, Hint.TMDB):
            column.role = ColumnRole.SUMMARY
        elif is_nameless and (
            _is_non_person_heading(column.name) or _is_row_counter(values[column], column.position < film_position)
        ):
            column.role = ColumnRole.OTHER

    left = [column for column in scored if column.role is None]
    for in_order in (left, left[::-1]) if len(left) <= _ROWS_TRIED else ():
        detector = SummaryDetector(len(rows))
        for column in in_order:
            min_evidence = 1 if column.hint == Hint.SCORE else _MIN_EVIDENCE
            if column.role is None and detector.is_summed_up_by(values[column], min_evidence):
                column.role = ColumnRole.SUMMARY
            elif column.role is None:
                may_be_one = column is left[-1] and column.hint is None and not is_name(column.name)
                if may_be_one and detector.is_summed_up_by(values[column], min_evidence=1):
                    column.possible_roles = (ColumnRole.MEMBER, ColumnRole.SUMMARY)
                detector.add(values[column])

    left = [column for column in scored if column.role is None]
    for column in left[2:] if len(left) <= _MAX_COMPARED_COLUMNS else ():
        may_be_one = column.name.casefold() == "max" or not is_name(hints.name_in(column.name))
        if may_be_one and _is_an_extreme(values[column], [values[other] for other in left[: left.index(column)]]):
            column.possible_roles = (ColumnRole.MEMBER, ColumnRole.SUMMARY)
    if len(left) > 1 and _are_ticks_or_ranks([values[column] for column in left]):
        for column in left:
            column.role = ColumnRole.OTHER

    typical = {column: median(_score_values(column) or [0]) for column in scored if column.role is None}
    if 2 * sum(value <= 10 for value in typical.values()) >= len(typical):
        for column, value in typical.items():
            if value > 10 and column.hint not in RATING_HINTS:
                column.role = ColumnRole.OTHER


def assign_owners(scored: list[Column], columns: list[Column], has_header: bool) -> None:
    """Assign each column of scores to the importing member, to each row's rater, or to the name in its heading."""
    roles_taken = {column.role for column in columns}
    own = [column for column in scored if column.hint == Hint.MY_SCORE]
    plain = [column for column in scored if column.hint == Hint.SCORE]
    named = [column for column in scored if column.hint not in RATING_HINTS]
    for column in scored:
        column.role = ColumnRole.OTHER if column in named else ColumnRole.SUMMARY
    if ColumnRole.SCORE in roles_taken:
        return
    has_raters = ColumnRole.RATER in roles_taken
    if ColumnRole.MEMBER in roles_taken or (len(named) > 1 and not own and not has_raters):
        for column in named + own:
            column.role = ColumnRole.MEMBER
        if not has_header:
            _ask_which(named)
        return

    candidates = own or plain or named
    if len(candidates) > 1:
        _ask_which(candidates)
    elif candidates:
        (column,) = candidates
        column.role = ColumnRole.SCORE
        if ColumnRole.PICKER in roles_taken and not has_raters and not own:
            column.possible_roles = (
                (ColumnRole.SCORE, ColumnRole.SUMMARY)
                if column in plain
                else (ColumnRole.SCORE, ColumnRole.MEMBER, ColumnRole.SUMMARY)
            )


def scale_of(given: Iterable[RawScore], is_club_table: bool) -> int | None:
    """Work out what bare scores are out of, where that is beyond doubt.

    Low scores prove nothing, as 5 may be out of 10, and so does an 8/10 beside them. They are taken to be out of 5
    only beside a 4/5, or in a club's table.
    """
    given = list(given)
    bare = [score.value for score in given if not score.out_of and score.value]
    stated = {score.out_of for score in given if score.out_of}
    over_five = sum(value > 5 for value in bare)
    over_ten = sum(value > 10 for value in bare)
    if not over_five:
        return 5 if stated == {5} or (is_club_table and stated != {10}) else None
    if stated == {10} and not over_ten:
        return 10
    if 2 * over_ten >= len(bare):
        return 100 if max(bare) > 20 else None
    is_more_than_a_slip = over_five == len(bare) or (over_five > 1 and 5 * over_five >= len(bare))
    return 10 if is_more_than_a_slip and 10 * over_ten < len(bare) else None


def seems_out_of_five(column: Column) -> bool:
    """Say whether one person's scores, in a table out of 10, never pass 5."""
    given = [score for cell in column.sample if (score := cells.score(cell)) and not score.out_of]
    return len(given) >= _MIN_EVIDENCE and max(score.value for score in given) <= 5


def value_of(cell: str) -> float | None:
    score = cells.score(cell)
    return score.value if score else None


def _ask_which(candidates: list[Column]) -> None:
    for column in candidates:
        column.role = ColumnRole.SCORE
        column.possible_roles = (ColumnRole.SCORE, ColumnRole.OTHER)


def _is_non_person_heading(heading: str) -> bool:
    """Say whether a heading ends in a word that rules out a person, as `award_notes` and `Guest count` do."""
    words = titles.plain_words(heading)
    return len(words) > 1 and hints.of(words[-1]) in (Hint.OTHER, Hint.SUMMARY, Hint.REVIEW)


def _is_an_extreme(values: Sequence[float | None], others: Sequence[Sequence[float | None]]) -> bool:
    """Say whether a column is, in every row, the highest or the lowest of the others."""
    rows = [(value, set(filter(None, rest))) for value, *rest in zip(values, *others, strict=True) if value]
    if sum(len(rest) > 1 for _, rest in rows) < _MIN_EVIDENCE:
        return False
    return any(all(rest and value == extreme(rest) for value, rest in rows) for extreme in (min, max))


def _score_values(column: Column) -> list[float]:
    return [score.value for cell in column.sample if (score := cells.score(cell))]


def _are_ticks_or_ranks(columns: Sequence[Sequence[float | None]]) -> bool:
    """Say whether a grid records who came, in 1s and 0s, or each person's order of the films."""
    filled = [sorted(value for value in column if value is not None) for column in columns]
    are_ticks = all(set(values) <= {0, 1} for values in filled) and sum(map(len, filled)) > 3
    return are_ticks or all(len(values) > 3 and values == list(range(1, len(values) + 1)) for values in filled)


def _is_row_counter(values: Sequence[float | None], is_before_the_film: bool) -> bool:
    numbers = [value for value in values if value is not None]
    steps = {after - before for before, after in pairwise(numbers)}
    if len(numbers) >= _MIN_COUNTER_ROWS and steps in ({1}, {-1}):
        return True
    starts_at_one = numbers[:1] == [1] and steps <= {0, 1}
    return is_before_the_film and (starts_at_one or (len(numbers) > 2 and steps in ({1}, {-1})))
