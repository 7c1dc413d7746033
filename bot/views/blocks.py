"""What an admin sees of blocking a member."""

from collections.abc import Sequence

from bot.core.person import Person
from bot.nights.removal import Removal
from bot.services.servers.blocking import Cleared
from bot.views import text
from bot.views.actions import SettingsAction
from bot.views.controls import PRIMARY, button, member_menu
from bot.views.reply import Reply

_MOST_NAMED = 20


def choose(blocked_names: Sequence[str]) -> Reply:
    effect = (
        "A block keeps a member out of nights and suggestions, clears theirs, and hides their ratings. It has Undo."
    )
    listed = (
        f"Blocked: {text.names(blocked_names, _MOST_NAMED)}. Choose one to unblock them." if blocked_names else None
    )
    return Reply(
        text.lines([effect, listed]), rows=[[member_menu("Choose a member…", (), SettingsAction.BLOCK, most=1)]]
    )


def blocked(person: Person, cleared: Cleared) -> Reply:
    counts = {"suggestion": len(cleared.suggestions), "night": len(cleared.nights), "date poll": len(cleared.polls)}
    parts = [text.count(number, noun) for noun, number in counts.items() if number]
    lines = [
        f"{text.name(person.name)} is blocked from nights and suggestions, and their ratings and reviews are hidden.",
        f"I took them off {text.listed(parts)}." if parts else None,
        "Any night that they hosted for others is yours now."
        if any(Removal(*each).names for _, each in cleared.nights)
        else None,
    ]
    return Reply(text.lines(lines), rows=[[button("Undo", SettingsAction.UNBLOCK, person.id, True)]])


def already_blocked(person: Person) -> Reply:
    rows = [
        [button("Unblock", SettingsAction.UNBLOCK, person.id, False, style=PRIMARY)],
        [button("Unblock, and put back what was cleared", SettingsAction.UNBLOCK, person.id, True)],
    ]
    return Reply(f"{text.name(person.name)} is blocked.", rows=rows)


def unblocked(person: Person, is_put_back: bool) -> Reply:
    rest = ", and I have put back what I could" if is_put_back else ""
    return Reply(f"{text.name(person.name)} is no longer blocked{rest}.")
