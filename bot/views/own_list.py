"""A member's own list of picks, and the screens that lead back to it."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from bot.core.availability import Wheres
from bot.core.film import Film
from bot.picks import seen
from bot.picks.packed_numbers import whole_numbers
from bot.picks.personal import Pick
from bot.picks.reasons import Rewatch
from bot.picks.saved_list import Cursor
from bot.services.picks.own_list import ListPage
from bot.services.ratings.rating import RatingChange
from bot.services.ratings.seen_forms import MOST_TO_RATE, Answered
from bot.views import film_list, reasons, seen_form, text, where
from bot.views.actions import FilmAction, OwnListAction
from bot.views.card_controls import undo_stars
from bot.views.controls import SUCCESS, button, control_id, whole_stars
from bot.views.filters import unknowns
from bot.views.picks import content_caveat, drop_rows, filter_summary, footer, quiz_button
from bot.views.ratings import rating_question
from bot.views.reply import NO_NOTICE, Block, Card, FilmBlock, Notice, Reply, Row

FEW_RATINGS = 10
_PAST_THE_LAST = MOST_TO_RATE + 1  # a step that no Skip leads to, since two buttons can't share an id
_SEEN_FORM_HINT = "Seen some? Tap **Seen any?** for new ones."
_NOT_KEPT = "I can't save anything just now, so this list stops here. Try `/recommend` again later."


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
    dropping = drop_rows(picks.method, page.query, bool(picks.picks), OwnListAction.DROP_PART)
    if not picks.picks:
        ending = picks.note or "That's the end of the list. Use `/recommend` to start again."
        return Reply(text.lines([notice.text, looking_for, ending]), rows=[notice.buttons, *dropping])

    blocks: list[Block] = [
        text.small(text.lines([looking_for, picks.note])),
        *(_entry(pick, picks.wheres) for pick in picks.picks),
    ]
    films = [pick.film for pick in picks.picks]
    if page.cursor.list_id:
        leads_with_form = seen.needs_seen_form(page.member)
        is_crowded = bool(dropping or picks.wheres)
        blocks.append(text.small(_SEEN_FORM_HINT) if leads_with_form and not is_crowded else "")
        opener = film_list.open_menu(films, FilmAction.OPEN, control_id(OwnListAction.PAGE, page.cursor))
        usual_rows = dropping or [_quiz_offer(page, notice)]
        last_rows = [notice.buttons] if notice.buttons else usual_rows
        rows = [opener, _buttons(page, leads_with_form), *last_rows]
    else:
        blocks.append(_NOT_KEPT)
        rows = [film_list.open_menu(films), notice.buttons]
    return Reply(notice.text, Card("Your top picks", blocks, _footer(page), framed=False), rows)


def shared(page: ListPage) -> Reply:
    """Show a member's list to everyone. Someone who hides their ratings shares only the films."""
    member = page.member
    picks = page.picks
    films = [pick.film for pick in picks.picks]
    looking_for = None
    if member.person.hidden:
        entries = [film_list.entry(film, [film_list.length(film)], reasons.described(film)) for film in films]
    else:
        entries = [_entry(pick, picks.wheres, member.name) for pick in picks.picks]
        looking_for = filter_summary(picks.method, page.query)
    about = text.small(looking_for or "") if films else "Nothing is left on this list."
    content = Card(f"Top picks for {text.name(member.name)}", [about, *entries], _footer(page), framed=False)
    return Reply(card=content, rows=[film_list.open_menu(films)])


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
    """Ask for a rating of one film that was ticked as seen."""
    film = films[progress.step]
    others = [
        button("Skip", OwnListAction.ASK_TICKED, cursor, progress._replace(step=progress.step + 1)),
        *notice.buttons,
        button("My list", OwnListAction.ASK_TICKED, cursor, progress._replace(step=_PAST_THE_LAST)),
    ]
    content = rating_question(film, f"{progress.step + 1} of {len(films)}")
    return Reply(notice.text, content, [whole_stars(OwnListAction.RATE_TICKED, cursor, progress, film.id), others])


def rated_ticked(
    said: str, cursor: Cursor, progress: RatingRound, film: Film, stars: float, change: RatingChange
) -> Notice:
    undo = button("Undo", OwnListAction.UNRATE_TICKED, cursor, progress, film.id, stars)
    return Notice(said, undo_stars(film, stars, change, removal=undo))


def _buttons(page: ListPage, leads_with_form: bool) -> Row:
    form = seen_form.open_button(OwnListAction.SEEN_FORM, page.cursor, leads=leads_with_form)
    turning = [
        button("More", OwnListAction.PAGE, page.following or page.cursor, disabled=not page.following),
        button("Share", OwnListAction.SHARE, page.cursor),
    ]
    return [form, *turning] if leads_with_form else [*turning, form]


def _quiz_offer(page: ListPage, notice: Notice) -> Row:
    return [quiz_button()] if len(page.member.history) < FEW_RATINGS and not notice.ends_the_quiz else []


def _footer(page: ListPage) -> str:
    first = page.cursor.number
    places = f"Picks {first}–{first + len(page.picks.picks) - 1}" if first > 1 and page.picks.picks else None
    caveat = content_caveat(page.query) if first == 1 else None
    return text.lines([places, footer(page.picks.method), caveat, where.credit(page.picks.wheres)], " · ")


def _entry(pick: Pick, wheres: Wheres, owner: str | None = None) -> FilmBlock:
    is_rated = isinstance(pick.reason, Rewatch) and pick.reason.stars  # so the reason has their own stars
    figures = [
        None if is_rated else text.decimal_stars(pick.stars),
        film_list.length(pick.film, is_brief=bool(wheres)),
        *unknowns(pick.unknown),
    ]
    if pick.is_a_guess:
        figures.append("a guess")
    if pick.on_watchlist:
        figures.append("on the watchlist")
    figures.append(where.label(pick.film, wheres))

    def reason_in(room: int) -> str:
        if pick.reason:
            return reasons.because(pick.reason, pick.film, owner, room)
        return reasons.described(pick.film, room=room)

    return film_list.entry(pick.film, figures, reasons.with_match(pick.matched, reason_in))
