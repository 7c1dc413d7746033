"""A night's public message until the film starts: the lobby, a turn, the result, or the cancellation."""

from bot.nights import turns, voting
from bot.nights.night import Outcome
from bot.views import film_links, seen_form, text
from bot.views.actions import FilmAction, NightAction
from bot.views.controls import PRIMARY, button
from bot.views.nights.ballot import length_and_estimate
from bot.views.nights.context import NightContext
from bot.views.reply import Reply, card

_MOST_GOING_NAMED = 20
_MOST_IN_LINE = 10
_SEEN_FORM_HINT = "Going? Tap **Seen any?**, so that the films are new to you."


def lobby(context: NightContext) -> Reply:
    """Ask who is coming."""
    night = context.night
    heading = context.name or ("Movie night" if night.scheduled else "Movie night tonight")
    body = text.lines([context.when, context.theme, _next_step(context), _SEEN_FORM_HINT])
    fields = [
        _going_field(context, if_nobody="Nobody yet"),
        ("Came last time; coming again?", context.names(night.awaited, _MOST_GOING_NAMED)),
        ("Not going", context.names(night.declined)),
        ("Order of turns", _in_order(context, turns.waiting_order(night, context.now)) if night.by_turns else ""),
        ("Added to the ballot", text.lines(context.label(entry.film_id) for entry in night.ballot)),
    ]
    guest_row = [*context.going_buttons(), seen_form.open_button(NightAction.SEEN_FORM, night.id)]
    host_row = [
        context.button("Start the turn" if night.by_turns else "Open the vote", NightAction.OPEN_VOTE, style=PRIMARY),
        context.button("Just pick", NightAction.JUST_PICK),
        context.tools_button(),
    ]
    return Reply(embed=card(heading, body, context.footer(), fields), rows=[guest_row, host_row])


def turn(context: NightContext) -> Reply:
    """Say who is choosing, and who comes after them."""
    night = context.night
    waiting = turns.waiting_order(night, context.now)
    otherwise = f"it goes to {context.names(waiting[:1])}" if waiting else "I'll pick"
    lines = [
        context.when,
        context.theme,
        f"If they pass, or haven't chosen {text.moment(context.deadline, 'R')}, {otherwise}.",
    ]
    fields = [("Next in line", _in_order(context, waiting)), _going_field(context)]
    embed = card(
        f"It's {context.name_of(night.chooser_id)}'s turn to choose", text.lines(lines), context.footer(), fields
    )
    chooser_row = [
        context.button("Choose", NightAction.SHORTLIST, style=PRIMARY),
        context.button("Pass", NightAction.PASS),
    ]
    return Reply(embed=embed, rows=[chooser_row, [*context.going_buttons(), context.tools_button()]])


def result(context: NightContext) -> Reply:
    """Announce the film, and how it was chosen."""
    night = context.night
    film = context.film(night.film_id)
    lines = [f"{film_links.blurb(film)}\n" if film else None, context.when, context.outcome]
    if night.winner:
        lines.append(length_and_estimate(night.winner).capitalize())
    fields = [("Votes", _vote_counts(context)), _going_field(context)]
    embed = card(f"We're watching {context.title}", text.lines(lines), context.footer(), fields)
    embed.url = film_links.page_url(film) if film else None
    film_row = [
        context.button("Start film", NightAction.START_FILM, style=PRIMARY),
        context.button("Can't get it", NightAction.CANNOT_GET, night.film_id),
        button("About", FilmAction.CARD, night.film_id),
    ]
    return Reply(embed=embed, rows=[film_row, [*context.going_buttons(), context.tools_button()]])


def cancelled(context: NightContext) -> Reply:
    if context.night.outcome == Outcome.DELETED:
        return Reply("-# This night was taken out of the diary.")
    when = text.moment(context.night.starts_at)
    return Reply(embed=card("No movie night", f"{when}. {context.outcome} Use `/night start` for a new one."))


def _next_step(context: NightContext) -> str:
    """Say what the lobby is waiting for."""
    night = context.night
    if night.outcome:
        return context.outcome
    if night.scheduled:
        moment = text.moment(max(context.deadline, context.now), "R")
        return (
            f"Whoever is going and has waited longest chooses {moment}."
            if night.by_turns
            else f"The vote opens {moment}."
        )
    step = "starts the turn" if night.by_turns else "opens the vote"
    return f"Tap **Going** or join the host in voice. The host {step} when you're all here."


def _going_field(context: NightContext, if_nobody: str = "") -> tuple[str, str]:
    attendees = context.night.attendees
    return f"Going ({len(attendees)})", context.names(attendees, _MOST_GOING_NAMED) or if_nobody


def _in_order(context: NightContext, person_ids: list[int]) -> str:
    return " → ".join(map(context.name_of, person_ids[:_MOST_IN_LINE]))


def _vote_counts(context: NightContext) -> str:
    """List each film's votes as they were at the close."""
    if context.night.voters == 1:
        return "Only one person voted, so the counts stay secret."
    if not context.night.voters:
        return ""
    return text.lines(
        f"{entry.votes} · {context.label(entry.film_id)}" for entry in voting.final_ranking(context.night)
    )
