"""The summaries after an import, and after undoing one."""

from bot.imports.draft import Destination
from bot.imports.plan import LIST_EFFECTS, MARK_EFFECTS, RATING_EFFECTS, Effect
from bot.imports.preview import Preview
from bot.services.imports.undoing import UndoCounts
from bot.views import text
from bot.views.actions import ImportAction
from bot.views.controls import Button, button
from bot.views.imports.preview import left_out
from bot.views.reply import Reply

_MOST_REASONS = 3


def finished(done: Preview, hidden: bool = False, with_nights: bool = False, is_a_feed: bool = False) -> str:
    """Say what was imported and what was left out. `hidden` is whether the member hides their ratings."""
    ratings = sum(done.counts[effect] for effect in RATING_EFFECTS)
    marks = sum(done.counts[effect] for effect in MARK_EFFECTS)
    nights = done.nights if with_nights else 0
    parts = [(ratings, "rating"), (marks, "unrated film"), (nights, "past night")]
    parts.append((done.counts[Effect.RESCORED], "night score"))
    news = f"Imported {text.listed([text.count(*part) for part in parts if part[0]]) or 'nothing new'}."
    if hidden:
        news += " They are hidden from this server; `/privacy` changes that."
    return text.lines([news, *_left_out(done, is_a_feed)])


def _left_out(done: Preview, is_a_feed: bool = False) -> list[str]:
    reasons = left_out(done, _MOST_REASONS)
    if done.counts[Effect.UNCLEAR]:
        remedy = "Choose in `/preferences`" if is_a_feed else "Import the file again to choose"
        reasons.insert(0, f"{text.count(done.unclear, 'film')} left out as unclear. {remedy}")
    return [f"-# {reason}" for reason in reasons]


def finished_list(done: Preview, destination: Destination, replaced: bool) -> str:
    added = sum(done.counts[effect] for effect in LIST_EFFECTS)
    if destination == Destination.QUEUE:
        news = f"Added {text.count(added, 'film')} to the `/queue`."
    elif replaced:
        news = f"The library's list is now these {text.count(added + done.counts[Effect.SAME], 'film')}."
    else:
        news = f"Added {text.count(added, 'film')} to the library. Try `/recommend theme:in our library`."
    return text.lines([news, *_left_out(done)])


def undo_button(import_id: int) -> Button:
    return button("Undo import", ImportAction.UNDO, import_id)


def undone(result: UndoCounts) -> Reply:
    if result.was_a_list:
        return Reply("Undone. I took that list back, and left any film that was there anyway.")
    parts = [(result.ratings, "rating"), (result.marks, "mark"), (result.nights, "night")]
    parts.append((result.scores, "night score"))
    news = f"Undone. I took back {text.listed([text.count(*part) for part in parts if part[0]]) or 'nothing'}."
    if result.changed_since:
        news += f" I left {text.count(result.changed_since, 'rating')} that changed since."
    if result.in_other_imports:
        news += f" I left {text.count(result.in_other_imports, 'rating')} that another import also has."
    if result.has_unlinked:
        news += " Letterboxd is unlinked."
    return Reply(news)
