"""What an import would do, in words, with the buttons that confirm it."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.core.person import Person
from bot.core.rating import RatingSource
from bot.imports.draft import LIST_SOURCES, NEW_FILM, SKIP, Destination, Topic
from bot.imports.plan import LIST_EFFECTS, MARK_EFFECTS, Effect, Step
from bot.imports.preview import AmbiguousTitle, Interpretation, LeftOut, Preview
from bot.imports.roles import IGNORED_ROLES, ColumnRole
from bot.imports.rows import NOT_SHOWN_SEEN
from bot.services.imports.feeds import FeedStatus
from bot.views import text
from bot.views.actions import ImportAction
from bot.views.controls import MOST_OPTIONS, SECONDARY, SUCCESS, Button, button, film_options, menu, option
from bot.views.imports import feed
from bot.views.imports.questions import answer_button, correction_buttons, destination_buttons, unrated_meaning_buttons
from bot.views.reply import Attachment, Card, Reply, Row

_MOST_GUESSES = 5
_MOST_REASONS = 5
_MOST_NAMES = 12
_LONGEST_NOTE = 200
_HEADINGS = {RatingSource.CLUB_TABLE: "Preview of the club's table", RatingSource.OWN_SHEET: "Preview of your import"}


class Importer(NamedTuple):
    """Who is importing, and what they may do with a list."""

    person: Person
    is_admin: bool
    listed_in_library: int  # films, from earlier lists
    linked: FeedStatus | None


def preview(draft_id: int, understood: Interpretation, found: Preview, importer: Importer) -> Reply:
    """Show what an import would do."""
    is_a_list = understood.destination != Destination.MEMBER
    if is_a_list:
        ending, confirming = _list_confirmation(draft_id, understood, found, importer)
    elif understood.feed_of:
        ending, confirming = _feed_confirmation(draft_id, understood, found, importer)
    else:
        ending, confirming = _confirmation(draft_id, understood, found, importer.person)
    parts = [
        text.lines(f"- {line}" for line in _counts(understood, found)),
        text.small(text.lines(_example(step) for step in found.examples)),
        text.lines(_reading(understood, found)),
        _guesses(found),
        text.small(feed.ONLY_THE_LATEST) if understood.links_feed else None,
        f"Nothing is imported yet. {ending}" if found.has_changes else ending,
    ]
    content = Card(_heading(understood), parts, framed=False)
    rows = [
        _doubt_menu(draft_id, found.ambiguous_title) if found.ambiguous_title else [],
        confirming,
        unrated_meaning_buttons(draft_id) if any(entry.why == NOT_SHOWN_SEEN for entry in found.left_out) else [],
        [] if understood.scales or is_a_list else destination_buttons(draft_id, understood, importer.is_admin),
        _amendment_buttons(draft_id, found),
        [button("All rows", ImportAction.LIST_ROWS, draft_id), *correction_buttons(draft_id, understood)],
    ]
    return Reply(card=content, rows=rows)


def all_rows(found: Preview) -> Reply:
    """Attach the list of what would become of each row. It may be zipped, so this is slow."""
    listing = Attachment.fitted("import-preview.csv", found.report_csv)
    return Reply("Every row, and what I would do with it. Nothing is imported yet.", files=[listing])


def left_out(found: Preview, most: int) -> list[str]:
    """Give a line for each of the first `most` reasons that rows were left out, and one that counts the rest."""
    lines = [_reason(entry) for entry in found.left_out[:most]]
    if rest := sum(entry.number for entry in found.left_out[most:]):
        lines.append(f"{rest:,} more left out")
    return lines


def _reason(entry: LeftOut) -> str:
    place = text.plain(entry.where[entry.where.rfind("line ") :] if "line " in entry.where else entry.where)
    first = (
        f" ({text.lines([text.name(entry.what), place], ', ')})"
        if entry.number == 1 and entry.effect == Effect.SKIPPED
        else ""
    )
    return f"{entry.number:,} {entry.effect.value}: {text.plain(entry.why)}{first}"


def _heading(understood: Interpretation) -> str:
    if understood.destination != Destination.MEMBER:
        return f"Preview of {LIST_SOURCES[understood.destination]}"
    if understood.feed_of:
        return f"Preview of {text.name(understood.feed_of)}'s Letterboxd diary"
    return _HEADINGS.get(understood.source, f"Preview of your import from {understood.source}")


def _example(step: Step) -> str:
    assert step.film
    film = text.plain_label(step.film)
    if step.stars is None:
        return f"{film} is {step.effect.value}"
    review = f": “{text.name(step.item.review)}”" if step.item.review else ""
    return f"{text.name(step.item.person or 'You')} gave {film} {text.stars(step.stars)}{review}"


def _counts(understood: Interpretation, found: Preview) -> Iterator[str]:
    """Yield a line for each kind of effect."""
    counts = found.counts
    if counts[Effect.RATED]:
        scales = text.listed([str(scale) for scale in understood.scales])
        yield f"**{text.count(counts[Effect.RATED], 'new rating')}**, from scores out of {scales}"
    if counts[Effect.CHANGED]:
        yield f"**{text.count(counts[Effect.CHANGED], 'rating')} changed** to the file's"
    if counts[Effect.RESCORED]:
        yield f"{text.count(counts[Effect.RESCORED], 'score')} changed on past nights"
    if counts[Effect.REVIEWED]:
        yield f"{text.count(counts[Effect.REVIEWED], 'review')} added"
    for adjustment, count in found.adjustments.items():
        yield f"{text.count(count, 'rating')} {adjustment}"
    for effect in (*MARK_EFFECTS, *LIST_EFFECTS):
        if counts[effect]:
            yield f"{text.count(counts[effect], 'film')} {effect.value}"
    if found.new_films:
        such_as = ", such as" if found.new_films > len(found.new_examples) else ":"
        examples = text.listed([text.plain(label) for label in found.new_examples])
        yield f"{text.count(found.new_films, 'film')} added to this server's catalog{such_as} {examples}"
    if counts[Effect.SAME]:
        yield f"{counts[Effect.SAME]:,} already here"
    if counts[Effect.REPEATED] and understood.source in (RatingSource.OWN_SHEET, RatingSource.CLUB_TABLE):
        yield f"{text.count(counts[Effect.REPEATED], 'repeat')} of a film, where the later row counts"
    yield from left_out(found, _MOST_REASONS)
    if found.unclear:
        yield f"**{text.count(found.unclear, 'film')} unclear**, and left out unless you choose below"


def _reading(understood: Interpretation, found: Preview) -> Iterator[str]:
    """Name the people who were found and what was passed over."""
    if understood.is_club_table:
        new = [name for name in understood.people if name not in found.owners]
        known = [f"{name} ({member})" if member and member != name else name for name, member in found.owners.items()]
        if new:
            yield f"**{text.count(len(new), 'person', 'people')} to add:** {text.names(new, _MOST_NAMES)}"
        if known:
            yield f"**Here already:** {text.names(known, _MOST_NAMES)}"
    yield from (text.plain(note, _LONGEST_NOTE) for note in understood.notes)
    if understood.source not in (RatingSource.OWN_SHEET, RatingSource.CLUB_TABLE):
        return
    if len(understood.tabs) > 1:
        yield f"**Tabs:** {text.names(understood.tabs, _MOST_NAMES)}"
    unused = (*IGNORED_ROLES, ColumnRole.DIRECTOR, ColumnRole.GENRES, ColumnRole.RUNTIME, ColumnRole.PICKER)
    ignored = [column.name for column in understood.columns if column.role in unused] + understood.ignored
    if found.has_log:
        pickers = {column.name for column in understood.columns if column.role == ColumnRole.PICKER}
        ignored = [name for name in ignored if name not in pickers]
        if pickers:
            yield f"**For past nights only:** {text.names(sorted(pickers))}"
    if ignored:
        yield f"**Passed over:** {text.names(ignored, _MOST_NAMES)}"
    if understood.is_club_table and understood.has_unread_dates:
        yield "To record past nights too, write whole dates, such as 2025-01-05."
    if found.lacks_shared_dates and not understood.ambiguous_date:
        yield "No new past nights: one needs a picker, or two people's scores on the same date."


def _guesses(found: Preview) -> str | None:
    if not found.guesses:
        return None
    shown = found.matched_titles[: min(found.guesses, _MOST_GUESSES)]
    lines = [f"{text.plain(label)} → {text.plain_label(film)}" for _, label, film in shown if film]
    if found.guesses > len(shown):
        lines.append(f"…and {found.guesses - len(shown):,} more")
    return text.lines([f"**I guessed {text.count(found.guesses, 'film')}:**", text.small(text.lines(lines))])


def _confirmation(draft_id: int, understood: Interpretation, found: Preview, person: Person) -> tuple[str, Row]:
    """Return a preview's last line and the buttons that end it."""
    confirm = button("Import", ImportAction.CONFIRM, draft_id, False, style=SUCCESS)
    cancel = button("Cancel", ImportAction.CANCEL, draft_id)
    nights = _nights_button(draft_id, understood, found)
    if not found.has_changes and found.ambiguous_title:
        return "There is nothing new to import until you choose below.", [*nights, cancel]
    if not found.has_changes:
        return f"There is nothing new to import{' but past nights' if nights else ''}.", [*nights, cancel]
    if understood.is_club_table:
        return "This server will see these ratings.", [confirm, *nights, cancel]
    if person.hidden:
        return "Your ratings stay hidden from this server.", [confirm, cancel]
    hide = button("Import and hide", ImportAction.CONFIRM, draft_id, True)
    return "This server will see these ratings, unless you hide them.", [confirm, hide, cancel]


def _feed_confirmation(
    draft_id: int, understood: Interpretation, found: Preview, importer: Importer
) -> tuple[str, Row]:
    """End a feed's preview. It can be confirmed with nothing new, which links it or settles what was skipped."""
    person = importer.person
    ending, buttons = _confirmation(draft_id, understood, found, person)
    if not found.has_changes:
        label = "Link it" if understood.links_feed else "Done"
        buttons = [button(label, ImportAction.CONFIRM, draft_id, False, style=SUCCESS), *buttons]
    if understood.links_feed:
        audience = "" if found.has_changes or person.hidden else ", and this server sees their ratings"
        ending += f" Once it's linked, new entries arrive by themselves{audience}."
        if importer.linked and importer.linked.username != understood.feed_of:
            ending += f" It takes the place of {text.name(importer.linked.username)}."
    return ending, buttons


def _list_confirmation(
    draft_id: int, understood: Interpretation, found: Preview, importer: Importer
) -> tuple[str, Row]:
    is_library = understood.destination == Destination.LIBRARY
    ending = "I'll prefer the library's films in this server's picks." if is_library else "They'll be your suggestions."
    buttons = [button("Import", ImportAction.CONFIRM_LIST, draft_id, False, style=SUCCESS)]
    if not found.has_changes:
        ending = "There is nothing new to add."
        buttons = []
    if is_library and importer.listed_in_library and (found.has_changes or found.counts[Effect.SAME]):
        ending += f" The library has {text.count(importer.listed_in_library, 'film')} from earlier lists."
        buttons.append(button("Replace the library", ImportAction.CONFIRM_LIST, draft_id, True))
    return ending, [*buttons, button("Cancel", ImportAction.CANCEL, draft_id)]


def _nights_button(draft_id: int, understood: Interpretation, found: Preview) -> list[Button]:
    if found.has_log and understood.ambiguous_date:
        return [button("Record past nights too", ImportAction.ASK_DATES, draft_id)]
    if not found.nights:
        return []
    nights = text.count(found.nights, "past night")
    label = f"Import with {nights}" if found.has_changes else f"Record {nights}"
    return [button(label, ImportAction.CONFIRM, draft_id, False, True, style=SUCCESS)]


def _amendment_buttons(draft_id: int, found: Preview) -> Row:
    buttons = []
    if found.ambiguous_title:
        buttons.append(
            answer_button("Skip this film", draft_id, Topic.FILM, SKIP, found.ambiguous_title.position, style=SECONDARY)
        )
    if found.guesses:
        buttons.append(answer_button("Check my guesses", draft_id, Topic.ASK_GUESSES, True, style=SECONDARY))
    if found.replaceable:
        buttons.append(answer_button("Use the file's scores", draft_id, Topic.REPLACE, True))
    return buttons


def _doubt_menu(draft_id: int, ambiguous_title: AmbiguousTitle) -> Row:
    """Ask which film an unclear row means."""
    films = ambiguous_title.candidates[: MOST_OPTIONS - 1]  # leaves room for "None of these"
    options = film_options(films, with_genres=True)
    options.append(option("None of these: add it as a new film", NEW_FILM))
    return [
        menu(
            f"Which film is “{ambiguous_title.label}”?", options, ImportAction.WHICH, draft_id, ambiguous_title.position
        )
    ]
