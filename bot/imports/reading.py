"""Reads a draft's tabs into an `Upload`, with the first question that the member must answer, if any."""

from collections import Counter
from collections.abc import Iterator

from bot.catalog.catalog import Catalog
from bot.core.errors import UserError
from bot.core.feed import FeedEntry
from bot.core.rating import Mark, RatingSource
from bot.imports import cells, export_reader, hints, layout, limits, numbered_table, person_names, score_columns, sites
from bot.imports.columns import columns_of
from bot.imports.draft import Destination, Draft, ImportChoices, Topic
from bot.imports.recogniser import Recogniser
from bot.imports.roles import ColumnRole
from bot.imports.rows import A_TOTAL, TableReader
from bot.imports.upload import ColumnSummary, FilmRef, ImportQuestion, Item, Skipped, Upload

EXAMPLES = 3
_REVIEWS = "The zip's reviews aren't read. To add the short ones, import its reviews.csv by itself afterwards."
_NO_FILMS = "I found no films in that. Give each film its own row or line, such as `Alien (1979) - 4`."
_ABOUT_THE_FILM = (
    ColumnRole.FILM, ColumnRole.YEAR, ColumnRole.TYPE, ColumnRole.IMDB_ID, ColumnRole.TMDB_ID, ColumnRole.OTHER_TITLE,
    ColumnRole.DIRECTOR, ColumnRole.GENRES, ColumnRole.RUNTIME,
)  # fmt: skip


def read(draft: Draft, catalog: Catalog, known_names: person_names.KnownNames = person_names.NO_NAMES) -> Upload:
    if draft.source == RatingSource.OWN_EXPORT:
        return export_reader.read(draft, catalog)
    if draft.feed:
        items = list(map(_feed_item, draft.feed.entries))
        return Upload(RatingSource.LETTERBOXD, items, feed=draft.feed, links_feed=draft.links_feed)
    upload = Upload(RatingSource.OWN_SHEET)
    choices = draft.choices
    readers = list(_table_readers(draft, Recogniser(catalog), upload))
    _settle_owners(readers, choices, upload)
    is_club_table = any(reader.is_club_table for reader in readers)
    upload.ignored += [reader.table.tab for reader in readers if reader.is_club_table != is_club_table]
    readers = [reader for reader in readers if reader.is_club_table == is_club_table]
    if not readers:
        raise UserError(_NO_FILMS)

    _summarise_columns(readers, upload)
    _settle_scales(readers, choices, upload)
    for reader in readers:
        _settle_dates(reader, choices, upload)
        _read_rows(reader, choices, upload)
    if not upload.items and not upload.skipped:
        raise UserError(_NO_FILMS)

    if is_club_table:
        upload.source = RatingSource.CLUB_TABLE
    elif site := readers[0].site:
        upload.source = site.source
    if draft.has_unread_reviews:
        upload.notes.append(_REVIEWS)
    upload.could_be_log = not is_club_table and all(reader.could_be_log for reader in readers)
    upload.has_date_per_score = all(reader.has_raters or reader.owner for reader in readers)
    if name_in_doubt := person_names.unify_spellings(upload, known_names, choices.about(Topic.SAME_PERSON)):
        _ask(upload, name_in_doubt)
    if is_club_table and (me := choices.about(Topic.ONLY_MY_NAME)):
        _keep_only_person(upload, list(me)[-1])
    unexplained = [item.film.label for item in upload.items if not (item.value or item.mark or item.why_unscored)]
    if unexplained and not upload.is_club_table and choices.destination == Destination.MEMBER:
        _ask(upload, ImportQuestion(Topic.UNRATED_ARE_WATCHLIST, unexplained[:EXAMPLES]))
    return upload


def _feed_item(entry: FeedEntry) -> Item:
    film = FilmRef(entry.title, entry.year, tmdb_id=entry.tmdb_id)
    mark = None if entry.stars else Mark.SEEN
    return Item("your diary", film, entry.stars, dated=entry.dated, mark=mark, old_value=entry.old_stars)


def _table_readers(draft: Draft, recogniser: Recogniser, upload: Upload) -> Iterator[TableReader]:
    across = draft.choices.value(Topic.FILMS_ACROSS)
    corrections = draft.choices.about(Topic.COLUMN_ROLE)
    rows = 0
    for tab in map(layout.split_aligned_columns, draft.tabs):
        if numbered_table.is_numbered(tab.text):
            raise UserError("That table doesn't name its films. Add a row of titles, and save it as CSV.")
        found = layout.find(tab, recogniser, None if across is None else bool(across))
        tables = [table for table in found.tables if table.rows]
        if not tables and not draft.source and len(draft.tabs) > 1:
            upload.ignored.append(tab.name)
        for table in tables:
            rows += len(table.rows)
            limits.check(rows, limits.MAX_ROWS, "rows")
            site = sites.site_of(table.headings, draft.source)
            if found.films_if_transposed and not site:
                films = [cell for cell in table.column(table.film_column)[:EXAMPLES] if cell]
                _ask(upload, ImportQuestion(Topic.FILMS_ACROSS, films, list(found.films_if_transposed[:EXAMPLES])))
            columns = columns_of(table, recogniser, corrections, is_hand_typed=not site)
            if draft.choices.destination != Destination.MEMBER:
                columns = [column for column in columns if column.role in _ABOUT_THE_FILM]
            yield TableReader(
                table, columns, site, recogniser, is_confirmed_log=bool(draft.choices.value(Topic.CLUB_LOG))
            )


def _settle_owners(readers: list[TableReader], choices: ImportChoices, upload: Upload) -> None:
    """Find out whether a workbook has a tab for each person, as it seems to if they score the same films."""
    scored = [reader for reader in readers if reader.has_scores and not reader.site]
    tabs = list(dict.fromkeys(reader.table.tab for reader in scored))
    if len(tabs) < 2 or any(reader.is_club_table for reader in scored):
        return
    answer = choices.value(Topic.TABS_ARE_PEOPLE)
    if answer:
        for reader in scored:
            reader.owner = reader.table.tab
    elif answer is None and not all(any(map(cells.year, tab.split())) for tab in tabs):
        tabs_a_film = Counter(film for reader in scored for film in set(reader.table.column(reader.table.film_column)))
        is_shared = 4 * sum(count > 1 for count in tabs_a_film.values()) >= len(tabs_a_film)
        if is_shared or any(map(scored[0].recogniser.is_name, tabs)):
            _ask(upload, ImportQuestion(Topic.TABS_ARE_PEOPLE, tabs))


def _summarise_columns(readers: list[TableReader], upload: Upload) -> None:
    positions: dict[str, int] = {}
    for reader in readers:
        upload.is_transposed |= reader.table.is_transposed
        upload.ignored += reader.table.ignored
        if reader.table.tab not in upload.tabs:
            upload.tabs.append(reader.table.tab)
        upload.notes += _unread_columns(reader)
        for column in reader.columns:
            if column.name not in positions:
                positions[column.name] = len(positions)
                upload.columns.append(
                    ColumnSummary(column.name, column.role or ColumnRole.OTHER, _example(column.sample[0]))
                )
            if column.possible_roles:
                examples = [_example(cell) for cell in dict.fromkeys(column.sample)][:EXAMPLES]
                _ask(
                    upload,
                    ImportQuestion(
                        Topic.COLUMN_ROLE, examples, column=positions[column.name], roles=column.possible_roles
                    ),
                )


def _unread_columns(reader: TableReader) -> Iterator[str]:
    """Explain the columns that were passed over although they seem to hold scores or films."""
    for column in reader.scores_in_words[:1]:
        yield f"Scores in words, such as “{_example(column.sample[0])}”, can't be read. Write them as numbers."
    for column in [] if reader.site else reader.columns_with(ColumnRole.OTHER):
        if column.hint is None and reader.recogniser.film_share(column.sample) >= 0.5:
            yield f"{column.name} lists films too, and I read only one column of them. Import it by itself."


def _settle_scales(readers: list[TableReader], choices: ImportChoices, upload: Upload) -> None:
    answered = choices.about(Topic.COLUMN_SCALE)
    for reader in readers:
        for column in reader.columns:
            column.out_of = answered.get(column.name) or hints.scale_in(column.name)
    given = [list(reader.scores()) for reader in readers]
    limits.check(sum(map(len, given)), limits.MAX_RATINGS, "ratings")
    any_is_higher = any(score.value > 5 and not score.out_of for its_scores in given for score in its_scores)
    for reader, its_scores in zip(readers, given, strict=True):
        titles = " ".join([*(cell for row in reader.table.above for cell in row.cells), reader.table.headings[0]])
        reader.out_of = (
            choices.value(Topic.SCALE)
            or (reader.site and reader.site.out_of)
            or hints.scale_in(titles)
            or score_columns.scale_of(its_scores, reader.is_club_table and not any_is_higher)
            or choices.value(Topic.DEFAULT_SCALE)
        )
        bare = [score.value for score in its_scores if not score.out_of]
        if bare and not reader.out_of:
            tab = [reader.table.tab] if len(upload.tabs) > 1 else []
            _ask(upload, ImportQuestion(Topic.DEFAULT_SCALE, [f"{max(bare):g}"], tab))
        elif reader.out_of == 10 and not choices.value(Topic.SCALE):
            _ask_about_low_columns(reader, upload)


def _ask_about_low_columns(reader: TableReader, upload: Upload) -> None:
    headings = [column.name for column in upload.columns]
    for column in reader.columns_with(ColumnRole.MEMBER):
        if not column.out_of and score_columns.seems_out_of_five(column):
            _ask(
                upload, ImportQuestion(Topic.COLUMN_SCALE, column.sample[:EXAMPLES], column=headings.index(column.name))
            )


def _settle_dates(reader: TableReader, choices: ImportChoices, upload: Upload) -> None:
    for column in reader.columns_with(ColumnRole.DATE)[:1]:
        dates = reader.table.column(column.position)
        reader.day_first = cells.day_comes_first(dates)
        answer = choices.value(Topic.DAY_FIRST)
        if reader.day_first is None and answer is not None:
            reader.day_first = bool(answer)
        if reader.day_first is None:
            upload.ambiguous_date = upload.ambiguous_date or next(filter(cells.is_ambiguous_date, dates), None)


def _read_rows(reader: TableReader, choices: ImportChoices, upload: Upload) -> None:
    wanted = choices.value(Topic.UNRATED_ARE_WATCHLIST)
    if wanted is None:
        reader.unrated = reader.meaning_of_unrated()
    else:
        reader.unrated = Mark.WATCHLIST if wanted else Mark.SEEN
        reader.unknown_status = reader.unrated
    above = [] if reader.site else reader.table.above
    for why, rows in (("it is above the table", above), (A_TOTAL, reader.table.totals)):
        for row in rows:
            upload.skipped.append(Skipped(f"{reader.table.tab} line {row.line}", _example(" ".join(row.cells)), why))
    for entry in reader.read():
        if isinstance(entry, Item):
            upload.items.append(entry)
        else:
            upload.skipped.append(entry)
    limits.check(len(upload.skipped) - limits.MAX_ROWS, limits.MAX_RATINGS, "cells that aren't scores")


def _keep_only_person(upload: Upload, name: str) -> None:
    """Reduce a club's table to one name's scores, to be imported as the member's own."""
    others = [item for item in upload.items if item.person != name]
    upload.skipped += [Skipped(item.where, item.film.label, "it isn't yours") for item in others]
    upload.items = [item._replace(person=None, is_a_night=False) for item in upload.items if item.person == name]
    upload.source = RatingSource.OWN_SHEET


def _ask(upload: Upload, question: ImportQuestion) -> None:
    """Note a question, unless an earlier one is still open."""
    upload.question = upload.question or question


def _example(cell: str) -> str:
    return " ".join(cell[: cells.LONGEST_VALUE].split())
