"""The buttons under a film's card, and the notices that confirm them."""

import discord

from bot.core.film import Film
from bot.core.rating import Mark, Rating
from bot.services.ratings.own_state import OwnState
from bot.services.ratings.rating import OwnRating, RatingChange
from bot.views import ratings, text
from bot.views.actions import CardAction, FilmAction, QueueAction, RatingAction
from bot.views.controls import SUCCESS, Button, button, star_rows, whole_stars
from bot.views.layout import controls_of
from bot.views.reply import Notice, Reply, Row

ASKING_STARS = Notice("How many stars?")
_BACK = "Back"
_MARK_LABELS = {Mark.WATCHLIST: "Want", Mark.SEEN: "Seen it", Mark.DISMISSED: "Not interested"}
_MARKED = {
    Mark.WATCHLIST: "Added to your watchlist.",
    Mark.SEEN: "Marked as seen, so it's off your lists. A group may still be offered it.",
    Mark.DISMISSED: "I won't suggest it to you again.",
}


def public_rows(film: Film, extra: Row) -> list[Row]:
    """Make the buttons of a card that everyone sees. None changes that card."""
    suggest = button("Suggest", QueueAction.SUGGEST, film.id, False)
    return [
        whole_stars(CardAction.RATE, film.id),
        _mark_buttons(film, frozenset()),
        [halves_button(film), suggest, _similar_button(film)],
        [button("For me", CardAction.SHOW, film.id), _content_button(film), *extra],
    ]


def own_rows(film: Film, own: OwnState, with_halves: bool, extra: Row) -> list[Row]:
    """Make the buttons of a member's own card, with what they have chosen standing out."""
    if with_halves:
        return [*star_rows(CardAction.RATE, film.id), [*extra, button("Cancel", CardAction.SHOW, film.id)]]
    if own.backs_it:
        suggest = button("✓ Suggested", CardAction.WITHDRAW, film.id, style=SUCCESS)
    else:
        suggest = button("Suggest", CardAction.SUGGEST, film.id)
    return [
        whole_stars(CardAction.RATE, film.id),
        _rating_buttons(film, own.rating) if own.rating else _mark_buttons(film, own.marks),
        [halves_button(film), suggest, _similar_button(film)],
        [*extra, _content_button(film)],
    ]


def halves_button(film: Film) -> Button:
    return button("Half stars", CardAction.HALVES, film.id)


def back_button(way_back: str) -> Button:
    """Make the button that returns to a list. `way_back` is the id of a control that shows the list."""
    return button(_BACK, way_back)


def way_back_in(message: discord.Message | None) -> str:
    """Read back where a posted card's Back leads, or "" if it has none."""
    buttons = [control for control in controls_of(message) if isinstance(control, discord.Button)]
    return next((found.custom_id or "" for found in buttons if found.label == _BACK), "")


def all_ratings_button(film: Film) -> Button:
    return button("All ratings", CardAction.ALL_RATINGS, film.id)


def admin_button(film: Film) -> Button:
    return button("Admin", CardAction.ADMIN_TOOLS, film.id)


def admin_tools(film: Film, has_reviews: bool, is_unapproved: bool, about_duplicates: Row) -> Reply:
    tools = [button("Edit", FilmAction.CORRECT_FORM, film.id)]
    if film.guild_id:
        tools.append(button("Remove", FilmAction.REMOVE, film.id, False))
    if has_reviews:
        tools.append(button("Remove a review", RatingAction.REVIEWS_MENU, film.id))
    said = f"Change {text.title(film)} for this server."
    if is_unapproved:
        tools.insert(0, button("Approve", FilmAction.APPROVE, film.id, style=SUCCESS))
        said += " A member typed it in, so it doesn't yet come up for others as they type."
    return Reply(said, rows=[tools, about_duplicates])


def rated(film: Film, stars: float, change: RatingChange, is_hidden: bool) -> Notice:
    said = ratings.confirmation(film, stars, change, is_hidden)
    return Notice(said, undo_stars(film, stars, change, removal=_undo_rating(film, stars, None)))


def undo_stars(film: Film, stars: float, change: RatingChange, removal: Button) -> Row:
    """Make the Undo for one tap on the stars: `removal` for a new rating, or else back to the one that it replaced."""
    if change.was_the_last_one:
        return []
    if change.old_sealed_stars:
        return [button("Undo", CardAction.RESEAL, film.id, stars, change.old_sealed_stars)]
    return [_undo_rating(film, stars, change.old) if change.old else removal]


def unrated(film: Film, old: Rating, review_id: int) -> Notice:
    return Notice(f"Removed your {text.stars(old.stars)}.", [_undo_rating(film, 0, old, review_id)])


def reviewed(film: Film, review_ids: ratings.SavedReviewIds) -> Notice:
    undo = button("Undo", CardAction.RESTORE_REVIEW, film.id, *review_ids)
    return Notice("Your review is saved." if review_ids.new else "You have no review of it.", [undo])


def marked(film: Film, mark: Mark, was_dismissed: bool) -> Notice:
    return Notice(_MARKED[mark], [button("Undo", CardAction.UNDO_MARK, film.id, mark, False, was_dismissed)])


def unmarked(film: Film, mark: Mark) -> Notice:
    said = "It's off your watchlist." if mark == Mark.WATCHLIST else "It can be recommended again."
    return Notice(said, [button("Undo", CardAction.UNDO_MARK, film.id, mark, True, False)])


def withdrawn(film: Film, since: int, filter_id: int) -> Notice:
    return Notice("You no longer back it.", [button("Undo", CardAction.BACK_AGAIN, film.id, since, filter_id)])


def _undo_rating(film: Film, stars: float, old: Rating | None, review_id: int = 0) -> Button:
    return button("Undo", CardAction.UNDO_RATING, film.id, stars, *ratings.rating_to_arguments(old), review_id)


def _rating_buttons(film: Film, given: OwnRating) -> Row:
    review = button("Change my review" if given.review else "Add a review", CardAction.REVIEW_FORM, film.id)
    return [review] if given.is_sealed else [review, button("Unrate", CardAction.UNRATE, film.id)]


def _mark_buttons(film: Film, marks: frozenset[Mark]) -> Row:
    buttons = []
    for mark, label in _MARK_LABELS.items():
        if mark in marks:
            buttons.append(button(f"✓ {label}", CardAction.UNMARK, film.id, mark, style=SUCCESS))
        elif mark != Mark.WATCHLIST or Mark.SEEN not in marks:
            buttons.append(button(label, CardAction.MARK, film.id, mark))
    return buttons


def _similar_button(film: Film) -> Button:
    return button("Similar", CardAction.SIMILAR, film.id)


def _content_button(film: Film) -> Button:
    return button("Content", CardAction.CONTENT, film.id)
