"""An import's questions, its preview and its result."""

from collections import Counter

from bot import sheets
from bot.imports.history import History
from bot.imports.plan import Effect, Plan
from bot.storage.people import Person
from bot.views import text
from bot.views.controls import DANGER, GOOD, PRIMARY, Action, button, member_menu, menu, option, page_buttons
from bot.views.paging import Page
from bot.views.reply import Attachment, Reply, Row, card

_HOW = [
    ("Letterboxd", "On the website: Settings, Data, Export your data. Attach the whole zip."),
    ("IMDb", "On the website: Your ratings, or your watchlist, then Export. Attach the CSV."),
    ("Trakt", "On the website: Settings, Data. Attach the zip or a JSON file."),
    ("MovieLens", "On movielens.org: Settings, Import/Export. Attach the CSV."),
    ("A spreadsheet", "CSV or xlsx, with a Title and a Rating column. A Year column helps."),
    ("A club's table (admins)", "A row for each person, a column for each film, and 1 to 5 stars in the cells."),
]


def how_to() -> Reply:
    return Reply(
        embed=card("Bring your ratings", "Get your file, then run `/import` again and attach it.", fields=_HOW)
    )


def question(draft_id: int, history: History) -> Reply:
    """For a file that leaves its scale or its meaning open."""
    cancel = button("Cancel", Action.IMPORT_CANCEL, draft_id)
    if history.needs_scale:
        buttons = [
            button(f"Out of {scale}", Action.IMPORT_SCALE, draft_id, scale, style=PRIMARY) for scale in (5, 10, 100)
        ]
        highest = max(item.value for item in history.items if item.value is not None and not item.out_of)
        return Reply(f"What are these ratings out of? The highest is {highest:g}.", rows=[[*buttons, cancel]])
    meanings = (("I've seen them", False), ("I want to see them", True))
    buttons = [button(label, Action.IMPORT_MEANING, draft_id, wanted, style=PRIMARY) for label, wanted in meanings]
    return Reply(
        "This file has no ratings, and doesn't say which list it is. What are these films?", rows=[[*buttons, cancel]]
    )


def preview(draft_id: int, plan: Plan, person: Person) -> Reply:
    """Writes the full list as a file, so it is slow."""
    history, rows = plan.history, list[Row]()
    body = _summary(plan)
    if plan.unclear:
        item, films = plan.unclear[0].item, plan.unclear[0].candidates[:24]
        options = [
            option(label, film.id, ", ".join(film.genres))
            for label, film in zip(text.labels(films, 100), films, strict=True)
        ]
        options.append(option("None of these: add it as a new film", 0))
        rows.append(
            [menu(f"Which film is “{item.label}”?", options, Action.IMPORT_WHICH, draft_id, history.items.index(item))]
        )
    cancel = button("Cancel", Action.IMPORT_CANCEL, draft_id)
    if not plan.changes:
        ending = "There is nothing new to import" + (" until you choose below." if plan.unclear else ".")
        rows.append([cancel] if plan.unclear else [])
    elif history.is_table or person.hidden:
        ending = (
            "This server will see these ratings." if history.is_table else "Your ratings stay hidden from this server."
        )
        rows.append([button("Import", Action.IMPORT_CONFIRM, draft_id, False, style=GOOD), cancel])
    else:
        ending = "With Import, this server will see these ratings."
        hide = button("Import and hide my ratings", Action.IMPORT_CONFIRM, draft_id, True)
        rows.append([button("Import", Action.IMPORT_CONFIRM, draft_id, False, style=GOOD), hide, cancel])
    heading = "Preview of the club's table" if history.is_table else f"Preview of your import from {history.source}"
    embed = card(heading, text.lines([body, ending], "\n\n"), "Nothing is imported yet. The file lists every row.")
    return Reply(embed=embed, rows=rows, files=[Attachment.fitted("import-preview.csv", _listing(plan))])


def finished(plan: Plan, hidden: bool) -> str:
    counts = plan.counts()
    ratings = text.count(counts[Effect.RATED] + counts[Effect.CHANGED], "rating")
    marks = counts[Effect.SEEN] + counts[Effect.WATCHLIST]
    done = f"Imported {ratings}" + (f" and {text.count(marks, 'other film')}." if marks else ".")
    return text.lines([done, "They are hidden from this server; `/privacy` changes that." if hidden else None], " ")


def unclaimed(page: Page[Person], news: str) -> Reply:
    if not page.total:
        return Reply(f"{news} Every name now has its member.")
    chooser = menu("Choose a name", [option(person.name, person.id) for person in page.items], Action.CLAIM_NAME)
    prompt = f"{news} Say which name is which member. Names that you leave still help with estimates."
    return Reply(prompt.strip(), rows=[[chooser], page_buttons(page.number, page.count, Action.CLAIM_PAGE)])


def which_member(person: Person) -> Reply:
    others = [
        button("Back", Action.CLAIM_PAGE, 0),
        button("Delete this name's ratings", Action.CLAIM_DELETE, person.id, style=DANGER),
    ]
    rows: list[Row] = [[member_menu("Choose the member", [], Action.CLAIM_MEMBER, person.id, most=1)], others]
    return Reply(f"Who is **{text.name(person.name)}**? They get its ratings, and keep their own.", rows=rows)


def _summary(plan: Plan) -> str:
    counts = plan.counts()
    people = {item.person for item in plan.history.items if item.person}
    notes = Counter(step.why.rpartition("; ")[2] for step in plan.changes if step.why and not step.why[-1].isdigit())
    left = Counter((step.effect, step.why) for step in plan.steps if step.effect in (Effect.KEPT, Effect.SKIPPED))
    lines = [
        (len(people), text.count(len(people), "name") + ", rating out of 5"),
        (counts[Effect.RATED], f"**{text.count(counts[Effect.RATED], 'new rating')}**"),
        (counts[Effect.CHANGED], f"**{text.count(counts[Effect.CHANGED], 'rating')} changed** to the file's newer one"),
        *((count, f"{text.count(count, 'rating')} {note}") for note, count in notes.items()),
        *((counts[e], f"{text.count(counts[e], 'film')} {e.value}") for e in (Effect.SEEN, Effect.WATCHLIST)),
        (len(plan.new_films), f"{text.count(len(plan.new_films), 'film')} added to this server's catalog"),
        (counts[Effect.SAME], f"{counts[Effect.SAME]:,} already here"),
        *((count, f"{count:,} {effect.value}: {why}") for (effect, why), count in left.items()),
        (
            len(plan.unclear),
            f"**{text.count(len(plan.unclear), 'film')} unclear**, and left out unless you choose below",
        ),
    ]
    return text.lines(f"- {line}" for count, line in lines if count)


def _listing(plan: Plan) -> bytes:
    rows = (
        (
            s.item.where,
            s.item.label,
            s.item.value,
            s.film and s.film.label,
            s.stars,
            s.effect.value,
            "yes" if s.film and not s.film.id else "",
            s.why,
        )
        for s in plan.steps
    )
    return sheets.to_csv(("Row", "In the file", "Its rating", "Film", "Stars", "Result", "New film", "Why"), rows)
