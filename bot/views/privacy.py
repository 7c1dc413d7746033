"""Replies to `/privacy`, `/export` and `/forget`."""

from bot.storage.backups import KEPT_DAYS
from bot.views.actions import PrivacyAction
from bot.views.controls import DANGER, PRIMARY, button
from bot.views.reply import Attachment, Reply, card

_STORED = (
    "Your Discord id and name, ratings, reviews, marks, `/preferences` and any Letterboxd link, and what you did on "
    "nights. No messages."
)
_ALWAYS_SEEN = "Your suggestions, your nights, and whether you've voted. Never which films you ticked or vetoed."


def privacy(hidden: bool, is_blocked: bool = False) -> Reply:
    """Say what is stored and who sees it, with a button to hide or show the member's ratings."""
    if hidden:
        audience = "**Only you.** They still shape your own picks, and the choice of film for three or more."
        switch_label = "Show my ratings"
    else:
        audience = "**This server**, and no other. Friends also see what you both want to watch, and can stream."
        switch_label = "Hide my ratings"
    if is_blocked:
        audience = "**Only you**, while an admin has you blocked. When that ends this server may see them again."
    fields = [
        ("What I store", _STORED),
        ("Who sees your ratings", audience),
        ("What this server always sees", _ALWAYS_SEEN),
        ("Leaving", "`/export` gives you a copy. `/forget` deletes it all."),
    ]
    switch = button(switch_label, PrivacyAction.SET_HIDDEN, not hidden, style=PRIMARY)
    return Reply(card=card("Your data", fields=fields), rows=[[switch]])


def confirm_forgetting() -> Reply:
    buttons = [
        button("Delete in this server", PrivacyAction.FORGET, False, style=DANGER),
        button("Delete in every server", PrivacyAction.FORGET, True, style=DANGER),
        button("Keep it", PrivacyAction.KEEP),
    ]
    prompt = "Delete your ratings and all else that I hold about you? It can't be undone. `/export` gives you a copy."
    return Reply(prompt, rows=[buttons])


def forgotten(everywhere: bool) -> Reply:
    where = "every server" if everywhere else "this server"
    return Reply(
        f"Your data in {where} is deleted, and leaves the backups within {KEPT_DAYS} days. Posted messages stay."
    )


def exported(files: list[Attachment]) -> Reply:
    """Say what each of a member's files is for. The first is the CSV, and the last is Letterboxd's if it needs one."""
    names = [file.name for file in files]
    for_import = next(name for name in names if name.startswith("everything"))
    for_letterboxd = names[-1] if names[-1].startswith("letterboxd") else names[0]
    unzip = ", unzipped" if for_letterboxd.endswith(".zip") else ""
    fields = [
        ("To take it with you", f"For Letterboxd, use `{for_letterboxd}`{unzip}."),
        ("To bring it back", f"Give `{for_import}` to `/import`."),
    ]
    footer = (
        "That brings back your ratings, reviews, watchlist and what you have seen or dismissed. "
        "The rest, such as nights and suggestions, doesn't come back."
    )
    return Reply(card=card("Your data in this server", footer=footer, fields=fields), files=files)
