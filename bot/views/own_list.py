"""A member's own list of picks, and the screens that lead back to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from bot.core.film import Film
from bot.core.rating import Mark
from bot.picks import seen
from bot.picks.packed_numbers import whole_numbers
from bot.picks.personal import Pick
from bot.picks.saved_list import Cursor
from bot.services.picks.own_list import ListPage
from bot.services.ratings.rating import RatingChange
from bot.services.ratings.seen_forms import MOST_TO_RATE, Answered
from bot.views import film_links, reasons, seen_form, text
from bot.views.actions import OwnListAction, RatingAction
from bot.views.controls import SUCCESS, Button, button, film_options, menu, star_rows, whole_stars
from bot.views.filters import unknowns
from bot.views.picks import filter_summary, footer, quiz_button
from bot.views.ratings import rating_to_arguments, review_button
from bot.views.reply import Reply, Row, card

FEW_RATINGS = 10
_BUTTONS_A_ROW = 5
_PAST_THE_LAST = MOST_TO_RATE + 1  # a step that no Skip leads to, since two buttons can't share an id
_MENUS = {Mark.WATCHLIST: "Want to see…", Mark.SEEN: "Seen it…", Mark.DISMISSED: "Not interested…"}
_SEEN_FORM_HINT = "Seen some of these? Tap **Seen any?** and I'll find ones you haven't. It takes twenty seconds."
_NOT_KEPT = "I can't save anything just now, so this list stops here. Try `/recommend` again later."


@dataclass(frozen=True)
class Notice:
    """The line above a list that confirms the member's last action, with buttons such as Undo."""

    text: str | None = None
    buttons: Row = ()
    ends_the_quiz: bool = False


NO_NOTICE = Notice()


class RatingRound(NamedTuple):
    """A member's progress through rating the films that they ticked in a "Seen any?" form."""

    answered_at: int
    step: int = 0
    rated: int = 0

    def __str__(self) -> str:
        """Pack it as one argument of a control's id."""
        return ".".join(map(str, self))

    @classmethod
    def parse(cls, packed: str) -> Self:
        return cls(*whole_numbers(packed, ".", len(cls._fields)))


def my_picks(page: ListPage, notice: Notice = NO_NOTICE) -> Reply:
    picks = page.picks
    looking_for = filter_summary(picks.method, page.query)
    if not picks.picks:
        ending = picks.note or "That's the end of the list. Use `/recommend` to start again."
        return Reply(text.lines([notice.text, looking_for, ending]), rows=[notice.buttons])

    films = [pick.film for pick in picks.picks]
    lines = [looking_for, picks.note]
    lines += [_entry(number, pick) for number, pick in enumerate(picks.picks, page.cursor.number)]
    if not page.cursor.list_id:
        lines.append(_NOT_KEPT)
        rows = [notice.buttons, film_links.card_buttons(films)]
    else:
        leads_with_form = seen.needs_seen_form(page.member)
        lines.append(_SEEN_FORM_HINT if leads_with_form else None)
        options = film_options(films)
        menus = [[menu(prompt, options, OwnListAction.MARK, page.cursor, mark)] for mark, prompt in _MENUS.items()]
        rows = [_buttons(page, notice, leads_with_form), film_links.card_buttons(films), *menus]
    return Reply(notice.text, card("Your top picks", text.lines(lines, "\n\n"), footer(picks.method)), rows)


def shared(page: ListPage) -> Reply:
    """Show a member's list to everyone. Someone who hides their ratings shares only the titles."""
    member = page.member
    picks = page.picks
    lines = []
    for number, pick in enumerate(picks.picks, page.cursor.number):
        if member.person.hidden:
            lines.append(f"{number}. {film_links.linked_title(pick.film)}\n{film_links.blurb(pick.film)}")
        else:
            lines.append(_entry(number, pick, member.name))
    body = (
        text.lines([filter_summary(picks.method, page.query), *lines], "\n\n")
        if lines
        else "Nothing is left on this list."
    )
    content = card(f"Top picks for {text.name(member.name)}", body, footer(picks.method))
    return Reply(card=content, rows=[film_links.card_buttons([pick.film for pick in picks.picks])])


def marked(film: Film, mark: Mark, cursor: Cursor) -> Notice:
    title = text.plain_label(film)
    undo = button("Undo", OwnListAction.UNMARK, cursor, mark, film.id)
    if mark == Mark.WATCHLIST:
        return Notice(f"{title} is on your watchlist.", [undo])
    if mark == Mark.SEEN:
        rate = button("Rate it", OwnListAction.ASK_STARS, cursor, film.id)
        return Notice(f"You've seen {title}, so it's off your lists. A group may still be offered it.", [rate, undo])
    return Notice(f"I won't suggest {title} to you again.", [undo])


def already_wanted(film: Film) -> Notice:
    return Notice(f"{text.plain_label(film)} is on your watchlist already.")


def unmarked(film: Film, mark: Mark) -> Notice:
    return Notice(f"{text.plain_label(film)} is {'off your watchlist' if mark == Mark.WATCHLIST else 'back'}.")


def ask_stars(film: Film, cursor: Cursor) -> Reply:
    rows = [*star_rows(OwnListAction.RATE, cursor, film.id), [button("Back", OwnListAction.PAGE, cursor)]]
    return Reply(f"How many stars for {text.title(film)}?", rows=rows)


def rated(film: Film, stars: float, change: RatingChange, cursor: Cursor, is_hidden: bool) -> Notice:
    buttons = _undo(film, stars, change, button("Undo", OwnListAction.UNRATE, cursor, film.id, stars))
    return Notice(confirmation(film, stars, change, is_hidden), [*buttons, review_button(film.id)])


def confirmation(film: Film, stars: float, change: RatingChange, is_hidden: bool) -> str:
    sentences = [f"You rated {text.plain_label(film)} {text.stars(stars)}."]
    if change.is_sealed:
        sentences.append("It's tonight's film, so that stays sealed until the reveal.")
    elif change.old:
        sentences.append(f"It was {text.stars(change.old.stars)}.")
    elif change.first and not is_hidden:
        sentences.append("This server can see your ratings.")
    return " ".join(sentences)


def unrated(film: Film) -> Notice:
    return Notice(f"Undone. {text.plain_label(film)} is unrated.")


def noted(answers: Answered, before: Cursor) -> Notice:
    """Confirm the answers to "Seen any?". Undo returns to the page `before`."""
    return Notice(seen_form.noted(answers), [button("Undo", OwnListAction.UNDO_SEEN, before, answers.at)])


def answered(answers: Answered, before: Cursor, redone: Cursor) -> Notice:
    """Say that the list is redone after a form, and offer to rate its ticks."""
    acknowledgement = noted(answers, before)
    notice = f"{acknowledgement.text} Here is your list again."
    buttons = list(acknowledgement.buttons)
    if answers.ticks:
        few = min(answers.ticks, MOST_TO_RATE)
        notice += f" Rate {few} that you ticked, one tap each, and it gets better still."
        start = RatingRound(answers.at)
        buttons.insert(
            0, button(f"Rate {text.count(few, 'film')}", OwnListAction.ASK_TICKED, redone, start, style=SUCCESS)
        )
    return Notice(notice, buttons)


def ask_ticked(films: Sequence[Film], cursor: Cursor, progress: RatingRound, notice: Notice = NO_NOTICE) -> Reply:
    """Ask for a rating of one film that was ticked as seen. As in the quiz, no estimate is shown."""
    film = films[progress.step]
    body = text.lines([text.plain(film.premise or "", 130), "How many stars?"])
    others = [
        button("Skip", OwnListAction.ASK_TICKED, cursor, progress._replace(step=progress.step + 1)),
        *notice.buttons,
        button("Back to my list", OwnListAction.ASK_TICKED, cursor, progress._replace(step=_PAST_THE_LAST)),
    ]
    content = card(text.plain_label(film), body, f"{progress.step + 1} of {len(films)}")
    return Reply(notice.text, content, [whole_stars(OwnListAction.RATE_TICKED, cursor, progress, film.id), others])


def rated_ticked(
    said: str, cursor: Cursor, progress: RatingRound, film: Film, stars: float, change: RatingChange
) -> Notice:
    undo = button("Undo", OwnListAction.UNRATE_TICKED, cursor, progress, film.id, stars)
    return Notice(said, _undo(film, stars, change, undo))


def _undo(film: Film, stars: float, change: RatingChange, removal: Button) -> list[Button]:
    """Offer to remove a new rating, or to go back to the one that it replaced."""
    if change.old is None:
        return [removal]
    return (
        []
        if change.is_sealed
        else [button("Undo", RatingAction.UNDO, film.id, stars, *rating_to_arguments(change.old))]
    )


def _buttons(page: ListPage, notice: Notice, leads_with_form: bool) -> Row:
    form = seen_form.open_button(OwnListAction.SEEN_FORM, page.cursor, leads=leads_with_form)
    turning = [
        button("More", OwnListAction.PAGE, page.following or page.cursor, disabled=not page.following),
        button("Share", OwnListAction.SHARE, page.cursor),
    ]
    buttons = [form, *notice.buttons, *turning] if leads_with_form else [*notice.buttons, *turning, form]
    if len(page.member.history) < FEW_RATINGS and not notice.ends_the_quiz and len(buttons) < _BUTTONS_A_ROW:
        buttons.append(quiz_button())
    return buttons


def _entry(number: int, pick: Pick, owner: str | None = None) -> str:
    notes = unknowns(pick.unknown)
    if pick.is_a_guess:
        notes.append("a guess")
    if pick.on_watchlist:
        notes.append("on the watchlist")
    heading = text.lines(
        [f"{number}. {film_links.linked_title(pick.film)}", text.decimal_stars(pick.stars), *notes], " · "
    )
    reason = f"*{reasons.because(pick.reason, pick.film, owner)}*" if pick.reason else None
    return text.lines([heading, film_links.blurb(pick.film), reason])
