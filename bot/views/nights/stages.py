"""A night's public message: which stage it shows, whom it pings, and which night a posted one belongs to."""

from collections.abc import Callable
from dataclasses import replace

import discord

from bot.nights import gathering
from bot.nights.night import UPCOMING, Outcome, Phase
from bot.views import text
from bot.views.layout import controls_of
from bot.views.nights import after_film, ballot, before_film, verdict, wording
from bot.views.nights.presenter import NightPresenter
from bot.views.reply import Reply

_NIGHT_ACTION_PREFIX = "night_"  # of each `NightAction` whose first argument is the night's id

_STAGES: dict[Phase, Callable[[NightPresenter], Reply]] = {
    Phase.GATHERING: before_film.lobby,
    Phase.VOTING: ballot.ballot,
    Phase.CHOOSING: before_film.turn,
    Phase.PICKED: before_film.result,
    Phase.CANCELLED: before_film.cancelled,
    Phase.WATCHING: after_film.now_showing,
    Phase.RATING: after_film.rating_card,
    Phase.REVEALED: verdict.verdict,
}


def stage(presenter: NightPresenter, role_id: int | None) -> Reply:
    """Make the night's message as it should now be. `role_id` is the role that the server wants pinged."""
    night = presenter.night
    reply = _STAGES[night.phase](presenter)
    if night.quiet_post == night.post:
        return reply
    news, person_ids = _ping_text_and_targets(presenter)
    user_ids = [member.person.user_id for member in presenter.members(person_ids) if member.person.user_id]
    line, pings = wording.ping(news, user_ids, role_id if _deserves_role_ping(presenter) else None)
    return replace(reply, text=line, pings=pings) if pings else reply


def out_of_date() -> Reply:
    """Make what is left of a replaced message that can't be deleted."""
    return Reply("-# This message is out of date.")


def night_of(message: discord.Message) -> int | None:
    """Find the id of the night that a message's buttons belong to."""
    for control in controls_of(message):
        control_id = control.custom_id or ""
        if control_id.startswith(_NIGHT_ACTION_PREFIX):
            _action, night_id, *_ = control_id.split(":")
            return int(night_id)
    return None


def _ping_text_and_targets(presenter: NightPresenter) -> tuple[str, list[int]]:
    """Return the text of the post's ping, and the ids of the people to ping."""
    night = presenter.night
    guests = gathering.to_be_told(night)
    if night.phase == Phase.CANCELLED and night.outcome == Outcome.CALLED_OFF and night.part == 1:
        return "Movie night is called off.", guests
    if night.phase not in UPCOMING:
        return "", []
    if night.reminder_post == night.post:
        return f"Movie night starts {text.moment(night.starts_at, 'R')}.", night.attendees + night.awaited
    if night.maybe_post == night.post:
        return f"You said maybe. Are you coming {text.moment(night.starts_at, 'R')}?", night.maybes
    if night.moved_post == night.post:
        news = "The date is set:" if night.is_from_poll else "Movie night has moved to"
        return f"{news} {text.moment(night.starts_at)}.", guests
    if night.phase == Phase.CHOOSING and night.chooser_id:
        return "It's your turn to choose the film.", [night.chooser_id]
    if night.phase in (Phase.GATHERING, Phase.VOTING):
        return "Are you coming?", night.invited
    return "", []


def _deserves_role_ping(presenter: NightPresenter) -> bool:
    """Ping when a scheduled night is announced and when its vote opens, but only once if those come together."""
    night = presenter.night
    if night.post in (night.reminder_post, night.maybe_post):
        return False
    if night.phase == Phase.GATHERING:
        return presenter.deadline > presenter.now
    return night.scheduled and night.phase == Phase.VOTING
