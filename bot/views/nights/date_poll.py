"""A date poll: its public message, the form that answers it, and its host's tools."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from zoneinfo import ZoneInfo

import discord
from discord import ui

from bot.filters.film_filter import FilmFilter
from bot.nights.date_poll import Answer, DatePoll, PollState
from bot.nights.night import Night
from bot.picks.snapshot import Member
from bot.views import filters, text
from bot.views.actions import PollAction
from bot.views.controls import DANGER, PRIMARY, SECONDARY, Field, button, checkboxes, empty_form, form, menu, option
from bot.views.nights import wording
from bot.views.reply import Card, Pings, Reply, Row, card, confirm

_CAN = "can"
_MAYBE = "maybe"
_MOST_NAMED = 8
_ROOM_FOR_NAMES = 30  # on a phone, for all the times together
_MOST_TIMES_IN_FULL = 6
_ENDINGS = {PollState.CALLED_OFF: "The poll was called off.", PollState.LAPSED: "None of the times suited."}


@dataclass
class PollPresenter:
    poll: DatePoll
    members: Mapping[int, Member]
    zone: ZoneInfo
    theme: FilmFilter
    now: int

    def names(self, person_ids: Collection[int], most: int) -> str:
        return text.names([self.members[person_id].name for person_id in person_ids if person_id in self.members], most)


def message(presenter: PollPresenter, role_id: int | None) -> Reply:
    """Show who can make which time. `role_id` is the role that the server wants pinged."""
    poll = presenter.poll
    if poll.is_over:
        ending = _ENDINGS.get(poll.state, "The date is set.")
        return Reply(card=card("No date", f"{ending} Use `/night schedule` for a new one."))
    heading = f"{text.plain(poll.plan.name)}: when?" if poll.plan.name else "When shall we watch?"
    best = poll.best_times(presenter.now)
    times = text.lines(_time_and_people(presenter, time, time in best) for time in poll.times)
    blocks = [text.small(_plan(presenter)), times, _cannot_come(presenter), _next_step(poll)]
    host = presenter.names([poll.host_id], 1) if poll.host_id else ""
    footer = text.lines([f"{len(poll.answers)} answered", f"Host: {host}" if host else None], " · ")
    news, pings = _ping(presenter, role_id)
    return Reply(news, Card(heading, blocks, footer, framed=False), _rows(presenter, best), pings=pings)


def answer_form(poll: DatePoll, person_id: int, zone: ZoneInfo, now: int) -> ui.Modal:
    """Ask which times someone can make. A checkbox can't hold a time in their own zone, so a list above it does."""
    modal = empty_form("When can you come?", PollAction.ANSWER, poll.id, poll.checksum)
    times = poll.still_to_come(now)
    own_times = [f"**{_number(poll, time)}.** {text.moment(time)}" for time in times]
    modal.add_item(ui.TextDisplay(text.lines([text.small("In your own time:"), *own_times])))
    earlier = poll.answers.get(person_id, Answer())
    labels = {time: _label(poll, time, zone) for time in times}
    hint = "No ticks means none of these."
    modal.add_item(ui.Label(text="I can make", description=hint, component=_checkboxes(_CAN, labels, earlier.can)))
    hint = "If one of these wins, I'll ask you again on the day."
    modal.add_item(ui.Label(text="Maybe", description=hint, component=_checkboxes(_MAYBE, labels, earlier.maybe)))
    return modal


def read(poll: DatePoll, ticks_by_group: Mapping[str, Sequence[str]]) -> Answer:
    def ticked(group: str) -> frozenset[int]:
        return frozenset(time for time in poll.times if str(time) in ticks_by_group.get(group, ()))

    return Answer(ticked(_CAN), ticked(_MAYBE))


def tools(poll: DatePoll, zone: ZoneInfo, now: int) -> Reply:
    rows: list[Row] = [
        [button("Close the poll", PollAction.CLOSE, poll.id, style=PRIMARY)],
        _time_menu("Choose a time myself…", poll, poll.still_to_come(now), zone),
        [_offer_button(poll), button("Cancel", PollAction.CANCEL, poll.id, False, style=DANGER)],
    ]
    return Reply("Closing the poll makes its best time the night.", rows=rows)


def times_form(poll: DatePoll) -> ui.Modal:
    when = Field("when", "Which times, in place of these?", hint="friday or saturday 8pm", required=True)
    return form("Offer other times", [when], PollAction.OFFER, poll.id)


def settled(night: Night) -> str:
    when = text.moment(night.starts_at)
    if night.post == 1:
        return f"It's on for {when}."
    return f"A night was planned for {when} already, so everyone has joined that. It keeps its own host and theme."


def confirm_cancelling(poll: DatePoll) -> Reply:
    question = f"Call off the poll that starts with {text.moment(poll.times[0])}?"
    return confirm(question, "Cancel the poll", PollAction.CANCEL, poll.id, True)


def cancel_button(poll: DatePoll, zone: ZoneInfo) -> ui.Button[Any]:
    """Name a poll among the nights that could be cancelled."""
    return button(f"Poll: {wording.in_zone(poll.times[0], zone)}…", PollAction.CANCEL, poll.id, False, style=PRIMARY)


def _plan(presenter: PollPresenter) -> str:
    plan = presenter.poll.plan
    repeat = wording.repeating(plan.repeat)
    theme = f"Theme: {filters.shown(presenter.theme)}" if presenter.theme else None
    return text.lines([wording.bill(plan.film_count), theme, f"Then {repeat}" if repeat else None], " · ")


def _time_and_people(presenter: PollPresenter, time: int, is_best: bool) -> str:
    poll = presenter.poll
    can, may = poll.who_can(time), poll.who_may(time)
    is_brief = len(poll.times) > _MOST_TIMES_IN_FULL
    most = 1 if is_brief else min(_MOST_NAMED, _ROOM_FOR_NAMES // len(poll.times))
    people = [f"{len(can)} can: {presenter.names(can, most)}" if can else "Nobody yet"]
    if may:
        people.append(f"{len(may)} maybe" if is_brief else f"maybe {presenter.names(may, most // 2)}")
    when = f"**{_number(poll, time)}.** {text.moment(time)}"
    return text.lines([when, text.small(f"{'⭐ ' if is_best else ''}{' · '.join(people)}")])


def _cannot_come(presenter: PollPresenter) -> str | None:
    absent = [person_id for person_id, answer in presenter.poll.answers.items() if not any(answer)]
    return text.small(f"None of these: {presenter.names(absent, 3)}") if absent else None


def _next_step(poll: DatePoll) -> str:
    closes = text.moment(poll.deadline or 0, "R")
    if poll.state == PollState.TIED:
        return f"The host breaks the tie, or {closes} I take the earliest of the best."
    if poll.state == PollState.NONE_SUITS:
        return "No time suits two people yet. The host can offer others."
    return f"The best time becomes the night {closes}."


def _rows(presenter: PollPresenter, best: list[int]) -> list[Row]:
    poll = presenter.poll
    style = PRIMARY if poll.state == PollState.OPEN else SECONDARY
    buttons = [
        button("Tick my times", PollAction.ANSWER_FORM, poll.id, style=style),
        button("Host tools", PollAction.TOOLS, poll.id),
    ]
    if poll.state == PollState.TIED:
        return [_time_menu("Host: choose the time…", poll, best, presenter.zone), buttons]
    return [[_offer_button(poll)], buttons] if poll.state == PollState.NONE_SUITS else [buttons]


def _ping(presenter: PollPresenter, role_id: int | None) -> tuple[str | None, Pings | None]:
    poll = presenter.poll
    if poll.quiet_post == poll.post:
        return None, None
    is_open = poll.state == PollState.OPEN
    asked = [presenter.members.get(person_id or 0) for person_id in (poll.awaited if is_open else [poll.host_id])]
    user_ids = [member.person.user_id for member in asked if member and member.person.user_id]
    news = "Can you make one of these instead?" if is_open else "The date is up to you."
    return wording.ping(news, user_ids, role_id if is_open else None)


def _offer_button(poll: DatePoll) -> ui.Button[Any]:
    return button("Offer other times", PollAction.OFFER_FORM, poll.id)


def _time_menu(prompt: str, poll: DatePoll, times: Sequence[int], zone: ZoneInfo) -> Row:
    options = [option(_label(poll, time, zone), time, f"{len(poll.who_can(time))} can") for time in times]
    return [menu(prompt, options, PollAction.CHOOSE, poll.id)] if options else []


def _checkboxes(group: str, labels: Mapping[int, str], ticked: Collection[int]) -> ui.CheckboxGroup[Any]:
    options = [
        discord.CheckboxGroupOption(label=label, value=str(time), default=time in ticked)
        for time, label in labels.items()
    ]
    return checkboxes(group, options)


def _number(poll: DatePoll, time: int) -> int:
    return poll.times.index(time) + 1


def _label(poll: DatePoll, time: int, zone: ZoneInfo) -> str:
    return f"{_number(poll, time)}. {wording.in_zone(time, zone)}"
