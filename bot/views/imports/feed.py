"""What is said of a member's Letterboxd link."""

from bot.core.feed import FEED_LENGTH
from bot.services.imports.feeds import FeedStatus
from bot.views import text
from bot.views.actions import ImportAction
from bot.views.controls import PRIMARY, Button, button
from bot.views.reply import NO_NOTICE, Notice

ONLY_THE_LATEST = (
    f"The feed has only your last {FEED_LENGTH} diary entries, and I don't read their reviews. For the rest, export "
    "your data on Letterboxd's website (Settings, Data) and attach the zip to `/import`."
)
LINKED = "Letterboxd is linked, so new diary entries arrive by themselves. `/preferences` unlinks it."


def status(feed: FeedStatus) -> str:
    state = "New diary entries arrive by themselves."
    if feed.is_paused:
        state = "I can't read it at present."
    elif feed.is_missing:
        state = "Letterboxd no longer has that name. If you changed it, link the new one with `/import`."
    return text.lines([f"Letterboxd is linked, as {text.name(feed.username)}. {state}", _waiting(feed)], " ")


def check_button(feed: FeedStatus | None) -> list[Button]:
    if not (feed and feed.waiting):
        return []
    return [button(f"Check {text.count(feed.waiting, 'title')}", ImportAction.CHECK_FEED, style=PRIMARY)]


def waiting_notice(feed: FeedStatus | None) -> Notice:
    return Notice(_waiting(feed), check_button(feed)) if feed and feed.waiting else NO_NOTICE


def _waiting(feed: FeedStatus) -> str | None:
    if not feed.waiting:
        return None
    return f"I'm not sure of {text.count(feed.waiting, 'title')} in your Letterboxd diary."
