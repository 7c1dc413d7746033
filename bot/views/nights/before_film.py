"""A night's public message until the film starts: the lobby, a turn, the result, or the cancellation."""

from bot.nights import turns, voting
from bot.nights.night import Outcome
from bot.views import film_links, seen_form, text
from bot.views.actions import FilmAction, NightAction
from bot.views.controls import PRIMARY, button
from bot.views.nights.ballot import length_and_estimate
from bot.views.nights.presenter import NightPresenter
from bot.views.reply import Reply, card

_MOST_GOING_NAMED = 20
_MOST_IN_LINE = 10
_SEEN_FORM_HINT = "Going? Tap **Seen any?**, so that the films are new to you."


def lobby(presenter: NightPresenter) -> Reply:
    """Ask who is coming."""
    night = presenter.night
    heading = presenter.name or ("Movie night" if night.scheduled else "Movie night tonight")
    body = text.lines([presenter.when, presenter.theme, _next_step(presenter), _SEEN_FORM_HINT])
    fields = [
        _going_field(presenter, if_nobody="Nobody yet"),
        ("Came last time; coming again?", presenter.names(night.awaited, _MOST_GOING_NAMED)),
        ("Not going", presenter.names(night.declined)),
        ("Order of turns", _in_order(presenter, turns.waiting_order(night, presenter.now)) if night.by_turns else ""),
        ("Added to the ballot", text.lines(presenter.label(entry.film_id) for entry in night.ballot)),
    ]
    guest_row = [*presenter.going_buttons(), seen_form.open_button(NightAction.SEEN_FORM, night.id)]
    host_row = [
        presenter.button("Start the turn" if night.by_turns else "Open the vote", NightAction.OPEN_VOTE, style=PRIMARY),
        presenter.button("Just pick", NightAction.JUST_PICK),
        presenter.tools_button(),
    ]
    return Reply(card=card(heading, body, presenter.footer(), fields), rows=[guest_row, host_row])


def turn(presenter: NightPresenter) -> Reply:
    """Say who is choosing, and who comes after them."""
    night = presenter.night
    waiting = turns.waiting_order(night, presenter.now)
    otherwise = f"it goes to {presenter.names(waiting[:1])}" if waiting else "I'll pick"
    lines = [
        presenter.when,
        presenter.theme,
        f"If they pass, or haven't chosen {text.moment(presenter.deadline, 'R')}, {otherwise}.",
    ]
    fields = [("Next in line", _in_order(presenter, waiting)), _going_field(presenter)]
    content = card(
        f"It's {presenter.name_of(night.chooser_id)}'s turn to choose", text.lines(lines), presenter.footer(), fields
    )
    chooser_row = [
        presenter.button("Choose", NightAction.SHORTLIST, style=PRIMARY),
        presenter.button("Pass", NightAction.PASS),
    ]
    return Reply(card=content, rows=[chooser_row, [*presenter.going_buttons(), presenter.tools_button()]])


def result(presenter: NightPresenter) -> Reply:
    """Announce the film, and how it was chosen."""
    night = presenter.night
    film = presenter.film(night.film_id)
    lines = [f"{film_links.blurb(film)}\n" if film else None, presenter.when, presenter.outcome]
    if night.winner:
        lines.append(length_and_estimate(night.winner).capitalize())
    fields = [("Votes", _vote_counts(presenter)), _going_field(presenter)]
    content = card(f"We're watching {presenter.title}", text.lines(lines), presenter.footer(), fields)
    film_row = [
        presenter.button("Start film", NightAction.START_FILM, style=PRIMARY),
        presenter.button("Can't get it", NightAction.CANNOT_GET, night.film_id),
        button("About", FilmAction.CARD, night.film_id),
    ]
    return Reply(card=content, rows=[film_row, [*presenter.going_buttons(), presenter.tools_button()]])


def cancelled(presenter: NightPresenter) -> Reply:
    if presenter.night.outcome == Outcome.DELETED:
        return Reply("-# This night was taken out of the diary.")
    when = text.moment(presenter.night.starts_at)
    return Reply(card=card("No movie night", f"{when}. {presenter.outcome} Use `/night start` for a new one."))


def _next_step(presenter: NightPresenter) -> str:
    """Say what the lobby is waiting for."""
    night = presenter.night
    if night.outcome:
        return presenter.outcome
    if night.scheduled:
        moment = text.moment(max(presenter.deadline, presenter.now), "R")
        return (
            f"Whoever is going and has waited longest chooses {moment}."
            if night.by_turns
            else f"The vote opens {moment}."
        )
    step = "starts the turn" if night.by_turns else "opens the vote"
    return f"Tap **Going** or join the host in voice. The host {step} when you're all here."


def _going_field(presenter: NightPresenter, if_nobody: str = "") -> tuple[str, str]:
    attendees = presenter.night.attendees
    return f"Going ({len(attendees)})", presenter.names(attendees, _MOST_GOING_NAMED) or if_nobody


def _in_order(presenter: NightPresenter, person_ids: list[int]) -> str:
    return " → ".join(map(presenter.name_of, person_ids[:_MOST_IN_LINE]))


def _vote_counts(presenter: NightPresenter) -> str:
    """List each film's votes as they were at the close."""
    if presenter.night.voters == 1:
        return "Only one person voted, so the counts stay secret."
    if not presenter.night.voters:
        return ""
    return text.lines(
        f"{entry.votes} · {presenter.label(entry.film_id)}" for entry in voting.final_ranking(presenter.night)
    )
