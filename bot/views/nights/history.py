"""The diary of past nights, and correcting one."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from discord import ui

from bot.nights.diary import PastNight
from bot.nights.night import Outcome
from bot.picks.snapshot import Member, Snapshot
from bot.views import text
from bot.views.actions import DiaryAction, NightAction
from bot.views.controls import (
    DANGER,
    Field,
    button,
    form,
    member_menu,
    menu,
    option,
    page_buttons,
    star_rows,
)
from bot.views.nights.after_film import remove_score_button
from bot.views.paging import Page
from bot.views.reply import Block, Card, FilmBlock, Reply, Row, card

NIGHTS_A_PAGE = 5
_MOST_NAMED = 3
_MOST_IN_LINE = 25
_CHOSEN_BY_ONE = (Outcome.TURN, Outcome.NAMED, Outcome.LOGGED)
_NOT_BY_VOTE = (Outcome.JUST_PICKED, Outcome.ALL_PASSED, Outcome.NO_VOTES, Outcome.NEXT_BEST)


def history_page(page: Page[PastNight], evenings: int, snapshot: Snapshot, zone: ZoneInfo) -> Reply:
    if not page.total:
        return Reply("No movie nights yet. Use `/night start` for the first, or `/night log` for one that you've had.")
    footer = text.lines([nights_and_films(evenings, page.total), page.caption], " · ")
    content = Card("Past nights", [_block(night, snapshot) for night in page.items], footer, framed=False)
    options = [
        option(_label(night, snapshot), night.id, f"{datetime.fromtimestamp(night.starts_at, zone):%d %B %Y}")
        for night in page.items
    ]
    rows: list[Row] = [
        [menu("Rate or correct one…", options, DiaryAction.OPEN)],
        page_buttons(page.number, page.count, NightAction.HISTORY_PAGE),
    ]
    return Reply(card=content, rows=rows)


def nights_and_films(evenings: int, films: int) -> str:
    return text.lines([text.count(evenings, "night"), text.count(films, "film") if films > evenings else None], ", ")


def opened(night: PastNight, snapshot: Snapshot, own_stars: float | None, may_correct: bool) -> Reply:
    """Show a past night to one member, with stars to rate it."""
    prompt = "Were you there? Rate it."
    if own_stars:
        prompt = f"You gave it {text.stars(own_stars)}. Tap another to change it."
    correcting = [button("Correct or delete", DiaryAction.PANEL, night.id)] if may_correct else []
    if own_stars:
        correcting.insert(0, remove_score_button(night.id))
    content = Card("", [_block(night, snapshot), prompt], framed=False)
    return Reply(card=content, rows=[*star_rows(NightAction.RATE, night.id), correcting])


def panel(night: PastNight, snapshot: Snapshot, news: str | None = None) -> Reply:
    """Show a past night to its host, with a way to change each part.

    The member menus start empty, since on a phone the chips of chosen names cover the controls around them.
    """
    came = [snapshot.members[person_id] for person_id in night.came if person_id in snapshot.members]
    options = [option(member.name, member.id) for member in came]
    rows: list[Row] = [
        [member_menu("Who chose it?", [], DiaryAction.CHOOSER, night.id, most=1)],
        [member_menu("Add someone who came…", [], DiaryAction.ADD_COMPANY, night.id)],
        [menu("Take someone off…", options, DiaryAction.DROP_COMPANY, night.id)] if options else [],
        [
            button("Change the film", DiaryAction.FILM_FORM, night.id),
            button("Change the date", DiaryAction.DATE_FORM, night.id),
        ],
        [button("Delete", DiaryAction.DELETE, night.id, False, style=DANGER)],
    ]
    return Reply(news, Card("", [_block(night, snapshot)], framed=False), rows)


def confirm_deletion(night: PastNight, snapshot: Snapshot) -> Reply:
    question = f"Take this night out of the diary? Members keep their ratings of the film.\n{_entry(night, snapshot)}"
    buttons = [
        button("Delete it", DiaryAction.DELETE, night.id, True, style=DANGER),
        button("Keep it", DiaryAction.PANEL, night.id),
    ]
    return Reply(question, rows=[buttons])


def film_form(night_id: int) -> ui.Modal:
    title = Field("title", "Which film did you watch?", hint="Alien 1979", required=True)
    return form("Change the film", [title], DiaryAction.FILM_TYPED, night_id)


def date_form(night_id: int) -> ui.Modal:
    when = Field("when", "When was it?", hint="last friday, or 5 March", required=True, limit=40)
    return form("Change the date", [when], DiaryAction.DATE, night_id)


def order_of_turns(members: Sequence[Member], last_turns: Mapping[int, int], by_turns: bool) -> Reply:
    """List who has waited longest to choose a film."""
    if not members:
        return Reply("Nobody is in line yet. Use `/night start`, and those who come will be.")
    lines = []
    for place, member in enumerate(members, 1):
        last = (
            f"last chose {text.moment(last_turns[member.id], 'R')}" if member.id in last_turns else "hasn't chosen yet"
        )
        lines.append(f"{place}. {text.name(member.name)} · {last}")
    rule = "The first who is at a night chooses its film."
    footer = rule if by_turns else "This server votes. An admin can switch to turns with /settings choosing."
    return Reply(card=card("Order of turns", text.first_lines(lines, _MOST_IN_LINE), footer))


def _block(night: PastNight, snapshot: Snapshot) -> Block:
    film = snapshot.catalog.get(night.film_id)
    return FilmBlock(film, _entry(night, snapshot)) if film else _entry(night, snapshot)


def _entry(night: PastNight, snapshot: Snapshot) -> str:
    verdict = f"{text.decimal_stars(night.average)} from {len(night.scores)}" if night.average else "no ratings"
    came = [snapshot.members[person_id].name for person_id in night.came if person_id in snapshot.members]
    company = f"With {text.names(came, _MOST_NAMED)}" if came else None
    details = [
        f"{text.moment(night.starts_at, 'd')} · {verdict}",
        text.lines([_who_chose(night, snapshot), company], " · "),
    ]
    return f"**{text.plain(_label(night, snapshot))}**\n{text.small(text.lines(details))}"


def _who_chose(night: PastNight, snapshot: Snapshot) -> str | None:
    picker = snapshot.members.get(night.picker_id or 0)
    if picker:
        verb = "Chosen" if night.outcome in _CHOSEN_BY_ONE else "Suggested"
        return f"{verb} by {text.name(picker.name)}"
    if night.outcome in _CHOSEN_BY_ONE:
        return None
    return "My pick" if night.outcome in _NOT_BY_VOTE else "Won the vote"


def _label(night: PastNight, snapshot: Snapshot) -> str:
    film = snapshot.catalog.get(night.film_id)
    return text.label(film) if film else "A removed film"
