"""Making files to import, and reading them as the bot does."""

import io
from functools import cache

import openpyxl

from bot.catalog import guide, precedence
from bot.catalog.catalog import Catalog, SharedCatalog
from bot.catalog.film_set import FilmSet
from bot.core.facts import Origin, StoredFilm, statement_of
from bot.imports import reading
from bot.imports.attachments import open_file
from bot.imports.draft import ImportChoice
from bot.imports.plan import make_plan
from testkit.club import SAMPLES


def catalog_of(films):
    return Catalog(SharedCatalog(FilmSet.of(films)))


@cache
def guide_catalog():
    films = [film._replace(id=number) for number, film in enumerate(guide.films(), 1)]
    return catalog_of(
        precedence.films_of([StoredFilm(film, Origin.GUIDE, {Origin.GUIDE: statement_of(film)}) for film in films])
    )


def sample(name):
    return name.rpartition("/")[2], (SAMPLES / name).read_bytes()


def workbook(rows=None, **tabs):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, its_rows in ({"Sheet1": rows} if rows else tabs).items():
        sheet = book.create_sheet(name.replace("_", " ").strip())
        for row in its_rows:
            sheet.append(row)
    book.save(data)
    return "sheet.xlsx", data.getvalue()


def plan_of(file, catalog=None, **answers):
    """`file` is text, or a name and bytes. Each answer is named as its topic is."""
    draft = open_file(*(("a.csv", file.encode()) if isinstance(file, str) else file))
    draft.choices += [ImportChoice(topic, "", value) for topic, value in answers.items()]
    catalog = catalog or guide_catalog()
    return make_plan(catalog, reading.read(draft, catalog), {}, draft.choices, {})


def stored_by(plan):
    """What it would store, as `person: film stars` or `film mark`."""
    return sorted(
        f"{f'{step.item.person}: ' if step.item.person else ''}{step.film.title} "
        + (f"{step.stars:g}" if step.stars else step.effect.name.lower())
        for step in plan.changes
    )
