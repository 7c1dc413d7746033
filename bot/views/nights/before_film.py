"""A night's public message until the film starts: the lobby, a turn, the result, or the cancellation."""

from bot.nights import turns, voting
from bot.nights.night import Outcome
from bot.views import film_links, film_list, seen_form, text, where
from bot.views.actions import FilmAction, NightAction
from bot.views.controls import PRIMARY, SECONDARY, Button, button
from bot.views.nights.ballot import figures
from bot.views.nights.presenter import NightPresenter
from bot.views.reply import Card, FilmBlock, Reply, Row, card

_MOST_NAMED = 12
_MOST_IN_LINE = 6
_LONGEST_PREMISE = 130


def lobby(presenter: NightPresenter) -> Reply:
    """Ask who is coming. Until anyone's taste is known, lead to Seen any?."""
    night = presenter.night
    heading = presenter.name or ("Movie night" if night.scheduled else "Movie night tonight")
    is_new = not night.outcome and not _knows_any_taste(presenter)
    order = turns.waiting_order(night, presenter.now) if night.by_turns else []
    details = [
        _detail("Maybe", presenter.names(night.maybes)),
        _detail("Came last time", presenter.names(night.invited, _MOST_NAMED)),
        _detail("Not going", presenter.names(night.declined)),
        _detail("Order of turns", _in_order(presenter, order)),
        _detail("Added to the ballot", ", ".join(presenter.label(entry.film_id) for entry in night.ballot)),
    ]
    blocks = [
        text.lines(presenter.about),
        text.lines([_going(presenter), *details]),
        _next_step(presenter, is_new),
    ]
    begin = "Start the turn" if night.by_turns else "Open the vote"
    is_hosts_move = not (is_new or night.scheduled)
    answers = [*presenter.going_buttons(leads=not is_new), *presenter.maybe_buttons()]
    seen = seen_form.open_button(NightAction.SEEN_FORM, night.id, leads=is_new)
    hosting = [
        presenter.button(begin, NightAction.OPEN_VOTE, style=PRIMARY if is_hosts_move else SECONDARY),
        presenter.tools_button(),
    ]
    rows = [answers, [seen], hosting] if presenter.maybe_buttons() else [[*answers, seen], hosting]
    return Reply(card=Card(heading, blocks, presenter.footer()), rows=rows)


def turn(presenter: NightPresenter) -> Reply:
    """Say who is choosing, and who comes after them."""
    night = presenter.night
    waiting = turns.waiting_order(night, presenter.now)
    otherwise = f"it goes to {presenter.names(waiting[:1])}" if waiting else "I'll pick"
    blocks = [
        text.lines(presenter.about),
        f"If they pass, or haven't chosen {text.moment(presenter.deadline, 'R')}, {otherwise}.",
        text.lines([text.small(_going_and_maybe(presenter)), _detail("Next in line", _in_order(presenter, waiting))]),
    ]
    content = Card(f"It's {presenter.name_of(night.chooser_id)}'s turn to choose", blocks, presenter.footer())
    chooser_row = [
        presenter.button("Choose", NightAction.SHORTLIST, style=PRIMARY),
        presenter.button("Pass", NightAction.PASS),
    ]
    return Reply(card=content, rows=_with_answers(presenter, chooser_row))


def result(presenter: NightPresenter) -> Reply:
    """Announce the film, and how it was chosen."""
    night = presenter.night
    film = presenter.film(night.film_id)
    blocks = [
        _winner(presenter),
        where.who_can_play(film, presenter.wheres) if film else None,
        text.lines([presenter.when, presenter.still_to_come]),
        text.lines([presenter.outcome, text.small(_vote_counts(presenter))]),
    ]
    footer = text.lines([_going_and_maybe(presenter), presenter.footer(), where.credit(presenter.wheres)])
    film_row = [
        presenter.button("Start film", NightAction.START_FILM, style=PRIMARY),
        button("About", FilmAction.CARD, night.film_id),
    ]
    if night.outcome == Outcome.TURN:  # whoever chose may take it back, and they have no Host tools
        film_row.append(presenter.button("Can't get it", NightAction.CANNOT_GET, night.film_id))
    heading = f"Next up: {presenter.title}" if night.part > 1 else f"We're watching {presenter.title}"
    return Reply(card=Card(heading, blocks, footer), rows=_with_answers(presenter, film_row))


def cancelled(presenter: NightPresenter) -> Reply:
    if presenter.night.part > 1:
        return Reply("-# That was the last film of the night.")
    when = text.moment(presenter.night.starts_at)
    return Reply(card=card("No movie night", f"{when}. {presenter.outcome} Use `/night start` for a new one."))


def _with_answers(presenter: NightPresenter, first_row: list[Button]) -> list[Row]:
    """Add the ways to say who is coming, and Host tools, which goes in the shorter row."""
    answers = [*presenter.going_buttons(leads=False), *presenter.maybe_buttons()]
    if len(answers) > len(first_row):
        return [[*first_row, presenter.tools_button()], answers]
    return [first_row, [*answers, presenter.tools_button()]]


def _winner(presenter: NightPresenter) -> FilmBlock | None:
    night = presenter.night
    film = presenter.film(night.film_id)
    if film is None:
        return None
    facts = figures(night.winner) if night.winner else []
    premise = text.plain(film_list.premise(film), _LONGEST_PREMISE)
    about = f"{premise} [Trailer]({film_links.trailer_url(film)})"
    return FilmBlock(film, text.lines([" · ".join(facts), text.small(about)]))


def _knows_any_taste(presenter: NightPresenter) -> bool:
    """Say whether anyone in the server has rated a film or answered about one."""
    return any(member.has_said_anything or member.marks for member in presenter.snapshot.members.values())


def _next_step(presenter: NightPresenter, is_new: bool) -> str:
    """Say what the lobby is waiting for."""
    night = presenter.night
    if night.outcome and presenter.film_filter.needs_streaming:
        return f"{presenter.outcome} For streaming I go by the `/preferences` of those who are going and aren't hidden."
    if night.outcome:
        return presenter.outcome
    if is_new:
        hint = "I don't know this group yet. If you're coming, start with **Seen any?**"
    else:
        hint = "Coming? Tap **Going**. For films that are new to you, tap **Seen any?**"
    return text.lines([hint, text.small(_what_follows(presenter))])


def _what_follows(presenter: NightPresenter) -> str:
    night = presenter.night
    if not night.scheduled:
        return f"The host {'starts the turn' if night.by_turns else 'opens the vote'} when all are in."
    moment = text.moment(max(presenter.deadline, presenter.now), "R")
    if night.by_turns:
        return f"Whoever is going and has waited longest chooses {moment}."
    return f"The vote opens {moment}."


def _going(presenter: NightPresenter) -> str:
    attendees = presenter.night.attendees
    if not attendees:
        return "Nobody is going yet."
    return f"Going ({len(attendees)}): {presenter.names(attendees, _MOST_NAMED)}"


def _going_and_maybe(presenter: NightPresenter) -> str:
    maybes = presenter.night.maybes
    return text.lines([_going(presenter), f"{len(maybes)} maybe" if maybes else None], " · ")


def _detail(label: str, value: str) -> str | None:
    return text.small(f"{label}: {value}") if value else None


def _in_order(presenter: NightPresenter, person_ids: list[int]) -> str:
    return " → ".join(map(presenter.name_of, person_ids[:_MOST_IN_LINE]))


def _vote_counts(presenter: NightPresenter) -> str:
    """List each film's votes as they were at the close."""
    if presenter.counts_are_secret:
        return "So few voted that the counts stay secret."
    if not presenter.night.voters or (presenter.night.film_count > 2 and presenter.night.outcome == Outcome.NAMED):
        return ""
    ranking = voting.final_ranking(presenter.night)
    if presenter.night.film_count > 2:  # the bill names them, in the same order
        return f"Votes: {', '.join(str(entry.votes) for entry in ranking)}"
    return text.lines(f"{entry.votes} · {presenter.label(entry.film_id)}" for entry in ranking)
