"""A film's content flags, and the warning that a film is past a member's limits."""

from collections.abc import Iterable, Mapping

from bot.core.content import Content
from bot.core.film import Film
from bot.filters.limits import Breach
from bot.views import film_links, text
from bot.views.reply import Card, Reply

CONTENT_NAMES = {
    Content.GORE: "gore",
    Content.VIOLENCE: "strong violence",
    Content.SEXUAL_VIOLENCE: "sexual violence",
    Content.SEX: "sex scenes",
    Content.SUICIDE: "suicide",
    Content.ANIMAL_DEATH: "animal death",
    Content.FRIGHTENING: "frightening scenes",
}


def caveat(film: Film | None = None) -> str:
    return f"Content flags are model-written and can be wrong. [Check a film]({film_links.content_url(film)})"


def content_flags(film: Film) -> Reply:
    unknown = list(filter(film.may_contain, Content))
    groups = {"Has": film.contains, "Doesn't have": film.free_of, "I don't know about": unknown}
    lines = [f"{heading}: {', '.join(content_names(flags))}" for heading, flags in groups.items() if flags]
    return Reply(card=Card(f"Content of {text.plain_label(film)}", [text.lines(lines)], caveat(film)))


def breach_in_words(breach: Breach) -> str:
    """Say what a film has that someone rules out, to follow its name or "it"."""
    parts = [
        f"is {text.listed(breach.genres)}" if breach.genres else None,
        "is of a genre that I don't know" if breach.has_unknown_genre else None,
        f"has {text.listed(content_names(breach.contains))}" if breach.contains else None,
        f"may have {text.listed(content_names(breach.may_contain))}" if breach.may_contain else None,
    ]
    return text.lines(parts, ", and ")


def warning_line(breach: Breach) -> str:
    """Warn of a film that is named just above."""
    return f"⚠ Past your limits: it {breach_in_words(breach)}"


def warning(breaches: Mapping[Film, Breach]) -> Reply:
    lines = [f"⚠ {text.title(film)} {breach_in_words(breach)}." for film, breach in breaches.items()]
    return Reply(text.lines([*lines, text.small("That is past your `/preferences`. Only you are told.")]))


def direct_warning(breaches: Mapping[Film, Breach], channel_id: int) -> Reply:
    return Reply(text.lines([f"About the movie night in <#{channel_id}>:", warning(breaches).text]))


def content_names(flags: Iterable[str]) -> list[str]:
    return [CONTENT_NAMES[Content(flag)] for flag in flags]
