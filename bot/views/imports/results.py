"""The summaries after an import, and after undoing one."""

from bot.imports.plan import MARK_EFFECTS, RATING_EFFECTS, Effect
from bot.imports.preview import Preview
from bot.services.imports.undoing import UndoCounts
from bot.views import text
from bot.views.actions import ImportAction
from bot.views.controls import Button, button
from bot.views.imports.preview import left_out
from bot.views.reply import Reply

_MOST_REASONS = 3


def finished(done: Preview, hidden: bool = False, with_nights: bool = False) -> str:
    """Say what was imported and what was left out. `hidden` is whether the member hides their ratings."""
    ratings = sum(done.counts[effect] for effect in RATING_EFFECTS)
    marks = sum(done.counts[effect] for effect in MARK_EFFECTS)
    nights = done.nights if with_nights else 0
    parts = [(ratings, "rating"), (marks, "unrated film"), (nights, "past night")]
    parts.append((done.counts[Effect.RESCORED], "night score"))
    news = f"Imported {text.listed([text.count(*part) for part in parts if part[0]]) or 'nothing new'}."
    if hidden:
        news += " They are hidden from this server; `/privacy` changes that."

    reasons = [left_out(entry) for entry in done.left_out[:_MOST_REASONS]]
    if rest := sum(entry.number for entry in done.left_out[_MOST_REASONS:]):
        reasons.append(f"{rest:,} more left out")
    if done.counts[Effect.UNCLEAR]:
        reasons.insert(0, f"{text.count(done.unclear, 'film')} left out as unclear. Import the file again to choose")
    return text.lines([news, *(f"-# {reason}" for reason in reasons)])


def undo_button(import_id: int) -> Button:
    return button("Undo import", ImportAction.UNDO, import_id)


def undone(result: UndoCounts) -> Reply:
    parts = [(result.ratings, "rating"), (result.marks, "mark"), (result.nights, "night")]
    parts.append((result.scores, "night score"))
    news = f"Undone. I took back {text.listed([text.count(*part) for part in parts if part[0]]) or 'nothing'}."
    if result.changed_since:
        news += f" I left {text.count(result.changed_since, 'rating')} that changed since."
    if result.in_other_imports:
        news += f" I left {text.count(result.in_other_imports, 'rating')} that another import also has."
    return Reply(news)
