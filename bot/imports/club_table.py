"""Reads a club's table for the command line, which takes default answers since it can't ask questions."""

from typing import NamedTuple

from bot.catalog.catalog import Catalog
from bot.core.errors import UserError
from bot.imports import numbered_table, reading
from bot.imports.attachments import open_file
from bot.imports.draft import Draft, ImportChoice, Topic
from bot.imports.roles import ColumnRole
from bot.imports.rows import OFF_THE_SCALE
from bot.imports.upload import Upload


class ClubTable(NamedTuple):
    titles: list[str]
    people: dict[str, dict[int, float]]  # each name's stars, by position in `titles`
    is_numbered: bool = False


def read(name: str, data: bytes, catalog: Catalog) -> ClubTable:
    draft = open_file(name, data)
    if len(draft.tabs) == 1 and numbered_table.is_numbered(draft.tabs[0].text):
        return _numbered(draft.tabs[0].text)
    upload = _with_usual_answers(draft, catalog)
    for where, _, why in upload.skipped:
        if why.startswith(OFF_THE_SCALE):
            raise UserError(f"In {where}, {why}. Fix it or leave it empty.")

    positions: dict[str, int] = {}
    people: dict[str, dict[int, float]] = {person: {} for person in upload.people}
    for item in upload.items:
        position = positions.setdefault(item.film.label, len(positions))
        if item.person and item.value:
            people[item.person][position] = item.value * 5 / item.out_of
    return ClubTable(list(positions), people)


def _with_usual_answers(draft: Draft, catalog: Catalog) -> Upload:
    """Read a table. Where its contents don't say, it has a row for each person and stars out of 5."""
    draft.choices.append(ImportChoice(Topic.DEFAULT_SCALE, "", 5))
    upload = reading.read(draft, catalog)
    if upload.question and upload.question.topic == Topic.FILMS_ACROSS:
        draft.choices.append(ImportChoice(Topic.FILMS_ACROSS, "", True))
        upload = reading.read(draft, catalog)
    if upload.question and ColumnRole.MEMBER in upload.question.roles:
        draft.choices.append(
            ImportChoice(Topic.COLUMN_ROLE, upload.columns[upload.question.column].name, ColumnRole.MEMBER)
        )
        upload = reading.read(draft, catalog)
    if (upload.question and upload.question.topic != Topic.SAME_PERSON) or not upload.people:
        raise UserError("I can't tell whose ratings those are. Give each person a row, and each film a column.")
    return upload


def _numbered(text: str) -> ClubTable:
    rows = numbered_table.read(text)
    people = {name: {position: stars for position, stars in enumerate(row) if stars} for name, row in rows.items()}
    width = max(map(len, rows.values()))
    return ClubTable([str(number) for number in range(1, width + 1)], people, is_numbered=True)
