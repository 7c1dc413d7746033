"""The welcome, and help: the essentials first, with a page for each topic."""

from enum import StrEnum

from bot.views.actions import HelpAction
from bot.views.controls import button
from bot.views.picks import quiz_button
from bot.views.reply import Card, Reply, Row

_TOPICS_A_ROW = 3


class HelpTopic(StrEnum):
    RATE = "Rate"
    PICK = "Pick"
    WATCH = "Watch"
    EXPLORE = "Explore"
    DATA = "My data"
    ADMINS = "Admins"


_ESSENTIALS = {
    "/quiz": "Start here: I learn your taste in a minute",
    "/recommend": "Films for you, or for the group",
    "/night start": "Vote on a film, watch it, then rate it",
    "/rate Inception 4": "Every rating makes your picks better",
}

_PAGES = {
    HelpTopic.RATE: {
        "/quiz": "Teach me your taste in a minute",
        "/rate Inception 4": "Give 1 to 5 stars, halves too",
        "/ratings": "List yours, or a friend's",
        "/unrate": "Take a rating back",
        "/import": "Bring your Letterboxd or IMDb history",
    },
    HelpTopic.PICK: {
        "/recommend": "Films for you",
        "/recommend theme:90s comedy": "Ask for anything that you fancy",
        "/recommend who:group": "One film for everyone here",
        "/watchlist": "The films that you want to see",
        "/preferences": "Your streaming services, and what I should never offer",
    },
    HelpTopic.WATCH: {
        "/night start": "Run a movie night now",
        "/night schedule": "Plan one, repeat it, or poll for the date",
        "/suggest": "Put a film forward for a night",
        "/queue": "See what has been suggested",
        "/night history": "What you have watched together",
    },
    HelpTopic.EXPLORE: {
        "/movie": "A film's card, with friends' ratings",
        "/similar": "More films like one that you name",
        "/predict": "What you would give a film",
        "/taste": "How alike you and a friend are",
        "/stats": "This server's best films and nights",
        "/recap": "The year, as a poster",
    },
    HelpTopic.DATA: {
        "/privacy": "See what I store, and hide your ratings",
        "/export": "Download a copy",
        "/forget": "Delete it all",
    },
    HelpTopic.ADMINS: {
        "/settings": "Time zone, channel, roles, votes or turns, blocks",
        "/import": "Bring the club's spreadsheet, or its library",
        "/catalog import": "Add films from a file",
        "/catalog status": "Count the films, and check for duplicates",
    },
}


def welcome() -> Reply:
    blocks = [
        "I learn what each of you likes, and find the film that suits everyone.",
        "Start with the one-minute quiz, and get your first picks.",
    ]
    footer = "This server can see your ratings, unless you hide them in `/privacy`."
    return Reply(
        card=Card("Movie Night is here", blocks, footer), rows=[[quiz_button(), button("Help", HelpAction.ESSENTIALS)]]
    )


def essentials() -> Reply:
    return Reply(card=Card("Movie Night", _commands(_ESSENTIALS), "Tap a topic for the rest."), rows=_topic_rows(None))


def topic_page(topic: HelpTopic) -> Reply:
    return Reply(card=Card(f"Help: {topic}", _commands(_PAGES[topic])), rows=_topic_rows(topic))


def _commands(purposes: dict[str, str]) -> list[str]:
    return [f"`{command}`\n-# {purpose}" for command, purpose in purposes.items()]


def _topic_rows(shown: HelpTopic | None) -> list[Row]:
    buttons = [button(topic, HelpAction.TOPIC, topic, disabled=topic == shown) for topic in HelpTopic]
    return [buttons[:_TOPICS_A_ROW], buttons[_TOPICS_A_ROW:]]
