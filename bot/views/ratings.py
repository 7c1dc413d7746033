"""Replies about a member's ratings."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from discord import ui

from bot.core.film import Film
from bot.core.rating import LONGEST_REVIEW, Mark, Rating
from bot.core.stars import SCALE
from bot.picks.snapshot import Snapshot
from bot.services.ratings.rating import RatingChange
from bot.views import film_links, text
from bot.views.actions import FilmAction, ListAction, RatingAction
from bot.views.controls import Action, Button, Field, PendingAction, button, form, menu, option, star_rows
from bot.views.films import MAX_CHOICES, Choice, choice_rows, not_this_one
from bot.views.reply import Card, FilmBlock, Reply, confirm


class SavedReviewIds(NamedTuple):
    """The ids of the reviews saved for a rating's buttons: the replaced review and the new one. 0 is none."""

    old: int = 0
    new: int = 0


def ask_stars(film: Film, old: Rating | None, chosen_among_namesakes: bool = False, review_id: int = 0) -> Reply:
    question = f"How many stars for {text.title(film)}?"
    if old:
        question += f" You gave it {text.stars(old.stars)} before."
    if review_id:
        rows = star_rows(RatingAction.RATE_REVIEWED, film.id, review_id)
    else:
        rows = star_rows(RatingAction.RATE, film.id)
    if chosen_among_namesakes:
        rows.append([not_this_one(FilmAction.NAMESAKES, film.id, pending_rating(None, review_id))])
    about = FilmBlock(film, text.lines([question, text.small(text.plain(film.premise or "", 130))]))
    return Reply(card=Card("", [about], framed=False), rows=rows)


def rating_question(film: Film, progress: str) -> Card:
    """Show one film of a round of rating, with enough to recall it by and no estimate, which would sway the answer."""
    leads = f"With {text.names(film.leads[:2])}" if film.leads else ""
    about = text.lines([text.plain(film.premise or "", 130), text.small(leads), "How many stars?"])
    return Card(text.plain_label(film), [FilmBlock(film, about)], progress, framed=False)


def pending_rating(stars: float | None, review_id: int) -> PendingAction:
    """Make the action that finishes a rating once the member has chosen its film."""
    if not stars:
        return PendingAction(RatingAction.ASK_STARS, (review_id,) if review_id else ())
    return (
        PendingAction(RatingAction.RATE_REVIEWED, (review_id, stars))
        if review_id
        else PendingAction(RatingAction.RATE, (stars,))
    )


def rating_or_sequel(number: float | None) -> str:
    question = "Is that a rating, or a sequel that I don't have?"
    return question if number in SCALE else f"{question} Stars go from 1 to 5."


def pending_rating_note(stars: float | None, review: str | None) -> str | None:
    """Show what was read as stars and a review, while the film is still in doubt."""
    if not (stars and review):
        return None
    return f"It will get {text.stars(stars)} and your review: {text.review(review)}"


def rated(
    film: Film,
    given: Rating,
    change: RatingChange,
    review_ids: SavedReviewIds,
    hidden: bool,
    chosen_among_namesakes: bool,
) -> Reply:
    news = " ".join([f"You rated {text.title(film)} {text.stars(given.stars)}.", *_effects(change)])
    undoing = (film.id, given.stars, *rating_to_arguments(change.old), *review_ids)
    buttons = [] if change.is_sealed or change.was_the_last_one else [button("Undo", RatingAction.UNDO, *undoing)]
    lines = [news, given.review and f"Your review: {text.review(given.review)}"]
    if change.first and not hidden and not change.night:
        lines.append("This server can see your ratings. Rate a few more, then try `/recommend`.")
    if chosen_among_namesakes:
        buttons.append(not_this_one(RatingAction.NOT_THIS, *undoing))
    has_review = given.review or (change.old and change.old.review)
    buttons.append(review_button(film.id, "Change my review" if has_review else "Add a review"))
    return Reply(text.lines(lines), rows=[[*buttons, film_links.letterboxd_button(film)]])


def confirmation(film: Film, stars: float, change: RatingChange, is_hidden: bool) -> str:
    """Confirm a rating in a notice, where the title isn't bold since it is not one of a list's films."""
    sentences = [f"You rated {text.plain_label(film)} {text.stars(stars)}.", *_effects(change)]
    if change.first and not (is_hidden or change.is_sealed or change.was_the_last_one):
        sentences.append("This server can see your ratings.")
    return " ".join(sentences)


def _effects(change: RatingChange) -> list[str]:
    """Say what a rating replaced, and what it did to a night."""
    if change.is_sealed:
        return ["It's tonight's film, so that stays sealed until the reveal."]
    if change.was_the_last_one:
        return ["That was the last rating, so the verdict is in."]
    sentences = []
    if change.old:
        sentences.append(f"It was {text.stars(change.old.stars)}.")
    if change.night:
        sentences.append(f"That's your score for the night of {text.moment(change.night.starts_at, 'D')} too.")
    return sentences


def unsealed(film: Film, stars: float, review_id: int) -> Reply:
    again = pending_rating(stars, review_id)
    undo = button("Undo", again.action, film.id, *again.arguments)
    return Reply(f"Removed your sealed rating of {text.title(film)}.", rows=[[undo]])


def unrated(film: Film, change: RatingChange, review_id: int) -> Reply:
    old = change.old
    if old is None:
        return Reply(
            f"{text.title(film)} can be recommended to you again.", rows=[[_mark_again(film, change.unmarked)]]
        )
    undo = button("Undo", RatingAction.UNDO, film.id, 0, *rating_to_arguments(old), review_id)
    return Reply(f"Removed your {text.stars(old.stars)} for {text.title(film)}.", rows=[[undo]])


def _mark_again(film: Film, marks: Collection[Mark]) -> Button:
    """Make the Undo for taking back Seen it or Not interested."""
    return button("Undo", ListAction.MARK_AGAIN, film.id, Mark.SEEN in marks, Mark.DISMISSED in marks)


def review_button(film_id: int, label: str = "Add a review") -> Button:
    return button(label, RatingAction.REVIEW_FORM, film_id)


def review_form(film: Film, review: str | None, action: Action = RatingAction.REVIEW) -> ui.Modal:
    line = Field("review", "One line, or empty for none", review or "", "Still funny", limit=LONGEST_REVIEW)
    return form(text.shorten(film.title, 45), [line], action, film.id)


def reviewed(film: Film, review: str | None, is_sealed: bool, old_review_id: int = 0) -> Reply:
    """Confirm a review. `old_review_id` is the id under which the replaced review is saved, or 0."""
    buttons = [review_button(film.id, "Change my review" if review else "Add a review")]
    if old_review_id:
        buttons.append(button("Bring back the old one", RatingAction.RESTORE_REVIEW, film.id, old_review_id))
    if review is None:
        return Reply(f"You have no review of {text.title(film)}.", rows=[buttons])
    sealed = "It's sealed until the reveal." if is_sealed else None
    return Reply(text.lines([f"Your review of {text.title(film)}: {text.review(review)}", sealed]), rows=[buttons])


def confirm_removal(film: Film, person_id: int, review: str) -> Reply:
    question = f"Remove this review of {text.title(film)} for good?\n{text.review(review)}"
    return confirm(question, "Remove it", RatingAction.REMOVE_REVIEW, film.id, person_id)


def which_review(film: Film, reviews: Mapping[int, str], snapshot: Snapshot) -> Reply:
    """Let an admin choose a review to remove."""
    options = [option(snapshot.members[person_id].name, person_id, review) for person_id, review in reviews.items()]
    return Reply("Whose review?", rows=[[menu("Remove a review…", options, RatingAction.ASK_REMOVE_REVIEW, film.id)]])


def which_to_unrate(typed: str, films: Sequence[Film]) -> Reply:
    if not films:
        return Reply(f"You haven't rated “{text.plain(typed)}”. `/ratings` lists the films that you have.")
    choices = [Choice(film, PendingAction(RatingAction.UNRATE)) for film in films[:MAX_CHOICES]]
    return Reply("Which one should I remove?", rows=choice_rows(choices))


def undone(film: Film, stars: float) -> Reply:
    state = f"back at {text.stars(stars)}" if stars else "unrated"
    return Reply(f"Undone. {text.title(film)} is {state}.")


def rating_to_arguments(old: Rating | None) -> tuple[float, int, str, str]:
    """Encode a rating as arguments of a button's id, so that Undo can restore it."""
    if old is None:
        return 0, 0, "", ""
    return old.stars, old.rated_at or 0, old.source, old.source_value or ""


def rating_from_arguments(
    film_id: int, stars: float, rated_at: int, source: str, value: str, review: str | None = None
) -> Rating | None:
    return Rating(film_id, stars, rated_at or None, source, value or None, review) if stars else None
