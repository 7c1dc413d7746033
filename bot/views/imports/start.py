"""/import with no file: how to get one, the form for a pasted list, and what can still be undone."""

from collections.abc import Sequence

import discord

from bot.core.clock import date_of
from bot.core.feed import ARRIVALS
from bot.core.rating import RatingSource
from bot.services.imports.feeds import FeedStatus
from bot.storage.imports import Import
from bot.storage.table_names import Claim
from bot.views import text
from bot.views.actions import ImportAction
from bot.views.controls import PRIMARY, Field, button, form, menu, option
from bot.views.imports import feed
from bot.views.reply import Reply, Row, card, confirm

PASTED = "list"
PROFILE = "profile"
LONGEST_PROFILE = 200
_LONGEST_PASTE = 4000  # Discord's limit
_HOW_TO_EXPORT = [
    ("Letterboxd", "On the website: Settings, Data, Export your data. Attach the whole zip."),
    ("IMDb", "On the website: Your ratings, or your watchlist, then Export. Attach the CSV."),
    ("Trakt, TMDB, Simkl, MovieLens, Netflix", "Attach the site's export as it is."),
    ("A spreadsheet", "CSV or xlsx, in any layout. An admin can bring a whole club's."),
    ("A list of films", "It can also go to the queue. An admin can make it the club's library."),
]


def how_to(
    has_names: bool, imports: Sequence[Import], claims: Sequence[Claim], linked: FeedStatus | None, can_link: bool
) -> Reply:
    """Say how to start. `has_names` is whether there are names from a table for this admin to match."""
    body = "Type or paste a list of films, or run `/import` again and attach a file."
    buttons = [button("Paste a list", ImportAction.PASTE_FORM, style=PRIMARY)]
    buttons += feed.check_button(linked)
    if can_link and (not linked or linked.is_missing):
        buttons.append(button("Link Letterboxd", ImportAction.LINK_FORM))
    if has_names:
        buttons.append(button("Match the table's names to members", ImportAction.NAMES_PAGE, 0))
    rows: list[Row] = [buttons]
    if imports:
        imports = sorted(imports, key=lambda done: done.source == ARRIVALS)  # which could crowd the others out
        options = [option(_described(done), done.id, f"{date_of(done.made_at):%d %B}".lstrip("0")) for done in imports]
        rows.append([menu("Undo an import", options, ImportAction.UNDO_CHOSEN)])
    if claims:
        options = [option(f"{claim.name} is not {claim.member.name}", claim.id) for claim in claims]
        rows.append([menu("Undo a matched name", options, ImportAction.RELEASE_CHOSEN)])
    footer = feed.status(linked) if linked else ""
    return Reply(card=card("Bring your ratings", body, footer, _HOW_TO_EXPORT), rows=rows)


def link_form() -> discord.ui.Modal:
    box = Field(PROFILE, "Your username, or your profile's link", required=True, limit=LONGEST_PROFILE)
    return form("Link Letterboxd", [box], ImportAction.LINK)


def confirm_emptying(films: int) -> Reply:
    question = f"Take the {text.count(films, 'film')} from imported lists out of the library? It can't be undone."
    return confirm(question, "Empty it", ImportAction.EMPTY_LIBRARY, True)


def paste_form() -> discord.ui.Modal:
    hint = "Alien - 4.5\nHeat (1995) 8/10\nUp ★★★\nJaws"
    box = Field(PASTED, "One film a line, with or without a score", hint=hint, required=True, limit=_LONGEST_PASTE)
    return form("Paste a list", [box], ImportAction.PASTE)


def _described(done: Import) -> str:
    if done.source == RatingSource.CLUB_TABLE:
        return f"The club's table, with {text.count(done.size, 'rating')}"
    return f"{text.count(done.size, 'film')} from {done.source}"
