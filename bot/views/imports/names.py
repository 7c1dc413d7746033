"""Matching the names in a club's table to members."""

from bot.core.person import Person
from bot.storage.table_names import Claim
from bot.views import text
from bot.views.actions import ImportAction
from bot.views.controls import DANGER, Button, button, member_menu, menu, option, page_buttons
from bot.views.paging import Page
from bot.views.reply import Reply, Row


def unclaimed(page: Page[Person], news: str = "", undo: Button | None = None) -> Reply:
    """List the names that no member has yet."""
    undoing = [undo] if undo else []
    if not page.total:
        return Reply(text.lines([news, "Every name now has its member."]), rows=[undoing])
    options = [option(person.name, person.id) for person in page.items]
    rows: list[Row] = [
        [menu("Choose a name", options, ImportAction.CHOOSE_NAME)],
        [*page_buttons(page.number, page.count, ImportAction.NAMES_PAGE), *undoing],
    ]
    prompt = "Say which name is which member. Names that you leave still help with estimates."
    return Reply(text.lines([news, prompt]), rows=rows)


def which_member(person: Person) -> Reply:
    rows: list[Row] = [
        [member_menu("Choose the member", [], ImportAction.CLAIM_NAME, person.id, most=1)],
        [
            button("Back", ImportAction.NAMES_PAGE, 0),
            button("Delete this name's ratings", ImportAction.DELETE_NAME, person.id, style=DANGER),
        ],
    ]
    return Reply(f"Who is **{text.name(person.name)}**? They get its ratings, and keep their own.", rows=rows)


def confirm_joining(name: Person, member: Person, held_name: str) -> Reply:
    held = text.name(held_name)
    question = (
        f"**{text.name(member.name)}** already has the name **{held}**. Is **{text.name(name.name)}** the same person? "
        f"Where both scored a film, {held}'s score stays. The two names can't be parted again."
    )
    buttons = [
        button("Two people", ImportAction.NAMES_PAGE, 0),
        button("The same person", ImportAction.JOIN_NAMES, name.id, member.id, style=DANGER),
    ]
    return Reply(question, rows=[buttons])


def matched(claim: Claim) -> str:
    return f"**{text.name(claim.name)}** is now **{text.name(claim.member.name)}**."


def undo_button(claim: Claim) -> Button:
    return button("Undo", ImportAction.RELEASE, claim.id)


def released(claim: Claim) -> str:
    return f"**{text.name(claim.name)}** is no longer **{text.name(claim.member.name)}**, and has its ratings back."


def confirm_deletion(name: Person, ratings: int) -> Reply:
    question = (
        f"Delete **{text.name(name.name)}**, with {text.count(ratings, 'rating')} and any scores on past nights? "
        "That can't be undone."
    )
    buttons = [
        button("Keep them", ImportAction.NAMES_PAGE, 0),
        button("Delete them", ImportAction.DELETE_NAME, name.id, True, style=DANGER),
    ]
    return Reply(question, rows=[buttons])


def deleted(name: Person) -> str:
    return f"Deleted **{text.name(name.name)}**, with its ratings."
