"""A night's public message until the film starts: the lobby, a turn, the result, or the cancellation."""

from bot.nights import turns, voting
from bot.nights.night import Outcome
from bot.views import film_links, seen_form, text
from bot.views.actions import FilmAction, NightAction
from bot.views.controls import PRIMARY, button
from bot.views.nights.ballot import length_and_estimate
from bot.views.nights.scene import Scene
from bot.views.reply import Reply, card

_MOST_GOING_NAMED = 20
_MOST_IN_LINE = 10
_WHY_ASK = "Going? Tap **Seen any?**, so that the films are new to you."


def lobby(scene: Scene) -> Reply:
    """Ask who is coming."""
    night = scene.night
    heading = scene.name or ("Movie night" if night.scheduled else "Movie night tonight")
    body = text.lines([scene.when, scene.theme, _next_step(scene), _WHY_ASK])
    fields = [
        _going_field(scene, if_nobody="Nobody yet"),
        ("Came last time; coming again?", scene.names(night.awaited, _MOST_GOING_NAMED)),
        ("Not going", scene.names(night.declined)),
        ("Order of turns", _in_order(scene, turns.line(night, scene.now)) if night.by_turns else ""),
        ("Added to the ballot", text.lines(scene.label(entry.film_id) for entry in night.ballot)),
    ]
    guest_row = [*scene.going_buttons(), seen_form.open_button(NightAction.SEEN_FORM, night.id)]
    host_row = [
        scene.button("Start the turn" if night.by_turns else "Open the vote", NightAction.OPEN_VOTE, style=PRIMARY),
        scene.button("Just pick", NightAction.JUST_PICK),
        scene.tools_button(),
    ]
    return Reply(embed=card(heading, body, scene.footer(), fields), rows=[guest_row, host_row])


def turn(scene: Scene) -> Reply:
    """Say who is choosing, and who comes after them."""
    night = scene.night
    waiting = turns.line(night, scene.now)
    otherwise = f"it goes to {scene.names(waiting[:1])}" if waiting else "I'll pick"
    lines = [
        scene.when,
        scene.theme,
        f"If they pass, or haven't chosen {text.moment(scene.deadline, 'R')}, {otherwise}.",
    ]
    fields = [("Next in line", _in_order(scene, waiting)), _going_field(scene)]
    embed = card(f"It's {scene.name_of(night.chooser_id)}'s turn to choose", text.lines(lines), scene.footer(), fields)
    chooser_row = [
        scene.button("Choose", NightAction.SHORTLIST, style=PRIMARY),
        scene.button("Pass", NightAction.PASS),
    ]
    return Reply(embed=embed, rows=[chooser_row, [*scene.going_buttons(), scene.tools_button()]])


def result(scene: Scene) -> Reply:
    """Announce the film, and how it was chosen."""
    night = scene.night
    film = scene.film(night.film_id)
    lines = [f"{film_links.blurb(film)}\n" if film else None, scene.when, scene.outcome]
    if night.winner:
        lines.append(length_and_estimate(night.winner).capitalize())
    fields = [("Votes", _vote_counts(scene)), _going_field(scene)]
    embed = card(f"We're watching {scene.title}", text.lines(lines), scene.footer(), fields)
    embed.url = film_links.page_url(film) if film else None
    film_row = [
        scene.button("Start film", NightAction.START_FILM, style=PRIMARY),
        scene.button("Can't get it", NightAction.CANNOT_GET, night.film_id),
        button("About", FilmAction.CARD, night.film_id),
    ]
    return Reply(embed=embed, rows=[film_row, [*scene.going_buttons(), scene.tools_button()]])


def cancelled(scene: Scene) -> Reply:
    if scene.night.outcome == Outcome.DELETED:
        return Reply("-# This night was taken out of the diary.")
    when = text.moment(scene.night.starts_at)
    return Reply(embed=card("No movie night", f"{when}. {scene.outcome} Use `/night start` for a new one."))


def _next_step(scene: Scene) -> str:
    """Say what the lobby is waiting for."""
    night = scene.night
    if night.outcome:
        return scene.outcome
    if night.scheduled:
        moment = text.moment(max(scene.deadline, scene.now), "R")
        return (
            f"Whoever is going and has waited longest chooses {moment}."
            if night.by_turns
            else f"The vote opens {moment}."
        )
    step = "starts the turn" if night.by_turns else "opens the vote"
    return f"Tap **Going** or join the host in voice. The host {step} when you're all here."


def _going_field(scene: Scene, if_nobody: str = "") -> tuple[str, str]:
    attendees = scene.night.attendees
    return f"Going ({len(attendees)})", scene.names(attendees, _MOST_GOING_NAMED) or if_nobody


def _in_order(scene: Scene, person_ids: list[int]) -> str:
    return " → ".join(map(scene.name_of, person_ids[:_MOST_IN_LINE]))


def _vote_counts(scene: Scene) -> str:
    """List each film's votes as they were at the close."""
    if scene.night.voters == 1:
        return "Only one person voted, so the counts stay secret."
    if not scene.night.voters:
        return ""
    return text.lines(f"{entry.votes} · {scene.label(entry.film_id)}" for entry in voting.standings(scene.night))
