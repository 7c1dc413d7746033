"""The one step from a draft's tabs to an upload, whatever their shape. It notes the first thing that is left open."""

from collections import Counter
from collections.abc import Iterator

from bot.catalog.catalog import Catalog
from bot.core.errors import UserError
from bot.core.rating import Mark, RatingSource
from bot.imports import cells, hints, layout, limits, names, numbered, own_reader, scores, sites
from bot.imports.columns import columns_of
from bot.imports.draft import Choices, Draft, Topic
from bot.imports.recognising import Recogniser
from bot.imports.roles import Role
from bot.imports.rows import A_TOTAL, Sheet
from bot.imports.upload import ColumnNote, Item, Question, Skipped, Upload

EXAMPLES = 3
_REVIEWS = "The zip's reviews aren't read. To add the short ones, import its reviews.csv by itself afterwards."
_NO_FILMS = "I found no films in that. Give each film its own row or line, such as `Alien (1979) - 4`."


def read(draft: Draft, catalog: Catalog, known_names: names.KnownNames = names.NO_NAMES) -> Upload:
    if draft.source == RatingSource.OWN_EXPORT:
        return own_reader.read(draft, catalog)
    upload = Upload(RatingSource.SHEET)
    choices = draft.choices
    sheets = list(_sheets(draft, Recogniser(catalog), upload))
    _settle_owners(sheets, choices, upload)
    is_a_clubs = any(sheet.is_a_clubs for sheet in sheets)
    upload.passed_over += [sheet.table.tab for sheet in sheets if sheet.is_a_clubs != is_a_clubs]
    sheets = [sheet for sheet in sheets if sheet.is_a_clubs == is_a_clubs]
    if not sheets:
        raise UserError(_NO_FILMS)

    _note_columns(sheets, upload)
    _settle_scales(sheets, choices, upload)
    for sheet in sheets:
        _settle_dates(sheet, choices, upload)
        _read_rows(sheet, choices, upload)
    if not upload.items and not upload.skipped:
        raise UserError(_NO_FILMS)

    if is_a_clubs:
        upload.source = RatingSource.TABLE
    elif site := sheets[0].site:
        upload.source = site.source
    if draft.has_unread_reviews:
        upload.notes.append(_REVIEWS)
    upload.could_be_log = not is_a_clubs and all(sheet.could_be_log for sheet in sheets)
    upload.dates_each_score = all(sheet.has_raters or sheet.owner for sheet in sheets)
    if name_in_doubt := names.unify(upload, known_names, choices.about(Topic.SAME_PERSON)):
        _ask(upload, name_in_doubt)
    if is_a_clubs and (me := choices.about(Topic.ME)):
        _keep_only(upload, list(me)[-1])
    unexplained = [item.film.label for item in upload.items if not (item.value or item.mark or item.why_unscored)]
    if unexplained and not upload.is_table:
        _ask(upload, Question(Topic.WANTED, unexplained[:EXAMPLES]))
    return upload


def _sheets(draft: Draft, recogniser: Recogniser, upload: Upload) -> Iterator[Sheet]:
    across = draft.choices.value(Topic.ACROSS)
    corrections = draft.choices.about(Topic.ROLE)
    rows = 0
    for tab in map(layout.with_tabs_for_gaps, draft.tabs):
        if numbered.is_numbered(tab.text):
            raise UserError("That table doesn't name its films. Add a row of titles, and save it as CSV.")
        found = layout.find(tab, recogniser, None if across is None else bool(across))
        tables = [table for table in found.tables if table.rows]
        if not tables and not draft.source and len(draft.tabs) > 1:
            upload.passed_over.append(tab.name)
        for table in tables:
            rows += len(table.rows)
            limits.check(rows, limits.MAX_ROWS, "rows")
            site = sites.site_of(table.headings, draft.source)
            if found.other_way and not site:
                films = [cell for cell in table.column(table.film_column)[:EXAMPLES] if cell]
                _ask(upload, Question(Topic.ACROSS, films, list(found.other_way[:EXAMPLES])))
            columns = columns_of(table, recogniser, corrections, is_typed=not site)
            yield Sheet(table, columns, site, recogniser, is_said_to_be_log=bool(draft.choices.value(Topic.CLUB_LOG)))


def _settle_owners(sheets: list[Sheet], choices: Choices, upload: Upload) -> None:
    """Find out whether a workbook has a tab for each person, as it seems to if they score the same films."""
    scored = [sheet for sheet in sheets if sheet.has_scores and not sheet.site]
    tabs = list(dict.fromkeys(sheet.table.tab for sheet in scored))
    if len(tabs) < 2 or any(sheet.is_a_clubs for sheet in scored):
        return
    answer = choices.value(Topic.TABS_ARE_PEOPLE)
    if answer:
        for sheet in scored:
            sheet.owner = sheet.table.tab
    elif answer is None and not all(any(map(cells.year, tab.split())) for tab in tabs):
        tabs_a_film = Counter(film for sheet in scored for film in set(sheet.table.column(sheet.table.film_column)))
        is_shared = 4 * sum(count > 1 for count in tabs_a_film.values()) >= len(tabs_a_film)
        if is_shared or any(map(scored[0].recogniser.is_name, tabs)):
            _ask(upload, Question(Topic.TABS_ARE_PEOPLE, tabs))


def _note_columns(sheets: list[Sheet], upload: Upload) -> None:
    places: dict[str, int] = {}
    for sheet in sheets:
        upload.is_turned |= sheet.table.is_turned
        upload.passed_over += sheet.table.passed_over
        if sheet.table.tab not in upload.tabs:
            upload.tabs.append(sheet.table.tab)
        upload.notes += _unread_columns(sheet)
        for column in sheet.columns:
            if column.name not in places:
                places[column.name] = len(places)
                upload.columns.append(ColumnNote(column.name, column.role or Role.OTHER, _example(column.sample[0])))
            if column.doubt:
                examples = [_example(cell) for cell in dict.fromkeys(column.sample)][:EXAMPLES]
                _ask(upload, Question(Topic.ROLE, examples, column=places[column.name], roles=column.doubt))


def _unread_columns(sheet: Sheet) -> Iterator[str]:
    """Explain the columns that were passed over although they seem to hold scores or films."""
    for column in sheet.scores_in_words[:1]:
        yield f"Scores in words, such as “{_example(column.sample[0])}”, can't be read. Write them as numbers."
    for column in [] if sheet.site else sheet.having(Role.OTHER):
        if column.hint is None and sheet.recogniser.film_share(column.sample) >= 0.5:
            yield f"{column.name} lists films too, and I read only one column of them. Import it by itself."


def _settle_scales(sheets: list[Sheet], choices: Choices, upload: Upload) -> None:
    answered = choices.about(Topic.COLUMN_SCALE)
    for sheet in sheets:
        for column in sheet.columns:
            column.out_of = answered.get(column.name) or hints.scale_in(column.name)
    given = [list(sheet.scores()) for sheet in sheets]
    limits.check(sum(map(len, given)), limits.MAX_RATINGS, "ratings")
    any_is_higher = any(score.value > 5 and not score.out_of for its_scores in given for score in its_scores)
    for sheet, its_scores in zip(sheets, given, strict=True):
        titles = " ".join([*(cell for row in sheet.table.above for cell in row.cells), sheet.table.headings[0]])
        sheet.out_of = (
            choices.value(Topic.SCALE)
            or (sheet.site and sheet.site.out_of)
            or hints.scale_in(titles)
            or scores.scale_of(its_scores, sheet.is_a_clubs and not any_is_higher)
            or choices.value(Topic.OPEN_SCALE)
        )
        bare = [score.value for score in its_scores if not score.out_of]
        if bare and not sheet.out_of:
            tab = [sheet.table.tab] if len(upload.tabs) > 1 else []
            _ask(upload, Question(Topic.OPEN_SCALE, [f"{max(bare):g}"], tab))
        elif sheet.out_of == 10 and not choices.value(Topic.SCALE):
            _doubt_low_columns(sheet, upload)


def _doubt_low_columns(sheet: Sheet, upload: Upload) -> None:
    headings = [column.name for column in upload.columns]
    for column in sheet.having(Role.MEMBER):
        if not column.out_of and scores.seems_out_of_five(column):
            _ask(upload, Question(Topic.COLUMN_SCALE, column.sample[:EXAMPLES], column=headings.index(column.name)))


def _settle_dates(sheet: Sheet, choices: Choices, upload: Upload) -> None:
    for column in sheet.having(Role.DATE)[:1]:
        dates = sheet.table.column(column.place)
        sheet.day_first = cells.day_comes_first(dates)
        answer = choices.value(Topic.DAY_FIRST)
        if sheet.day_first is None and answer is not None:
            sheet.day_first = bool(answer)
        if sheet.day_first is None:
            upload.open_date = upload.open_date or next(filter(cells.is_two_dates, dates), None)


def _read_rows(sheet: Sheet, choices: Choices, upload: Upload) -> None:
    wanted = choices.value(Topic.WANTED)
    if wanted is None:
        sheet.unrated = sheet.meaning_of_unrated()
    else:
        sheet.unrated = Mark.WATCHLIST if wanted else Mark.SEEN
        sheet.unknown_status = sheet.unrated
    above = [] if sheet.site else sheet.table.above
    for why, rows in (("it is above the table", above), (A_TOTAL, sheet.table.totals)):
        for row in rows:
            upload.skipped.append(Skipped(f"{sheet.table.tab} line {row.line}", _example(" ".join(row.cells)), why))
    for entry in sheet.read():
        if isinstance(entry, Item):
            upload.items.append(entry)
        else:
            upload.skipped.append(entry)
    limits.check(len(upload.skipped) - limits.MAX_ROWS, limits.MAX_RATINGS, "cells that aren't scores")


def _keep_only(upload: Upload, name: str) -> None:
    """Make a club's table one member's own sheet."""
    others = [item for item in upload.items if item.person != name]
    upload.skipped += [Skipped(item.where, item.film.label, "it isn't yours") for item in others]
    upload.items = [item._replace(person=None, is_a_night=False) for item in upload.items if item.person == name]
    upload.source = RatingSource.SHEET


def _ask(upload: Upload, question: Question) -> None:
    upload.question = upload.question or question


def _example(cell: str) -> str:
    return " ".join(cell[: cells.LONGEST_VALUE].split())
