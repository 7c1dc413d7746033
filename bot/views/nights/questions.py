"""Confirmations for the actions that discard a night's votes, date or scores."""

from bot.core.film import Film
from bot.nights.night import Night, Phase
from bot.views import text
from bot.views.actions import DiaryAction, NightAction
from bot.views.reply import Reply, confirm


def just_pick(night: Night) -> Reply:
    question = "People have voted. Throw their votes away, and let me pick? To count them, close the vote instead."
    return confirm(question, "Pick without the votes", NightAction.JUST_PICK, night.id, True)


def start_early(night: Night) -> Reply:
    question = f"This night is planned for {text.moment(night.starts_at)}. Move it to now, and start the film?"
    return confirm(question, "Start it now", NightAction.START_FILM, night.id, True)


def did_not_watch(night: Night) -> Reply:
    question = "You have rated this one. Take your stars, and any review, off this night?"
    if night.phase == Phase.REVEALED:
        question = "Take you and your score off this night? Your own rating of the film stays."
    return confirm(question, "I didn't watch it", NightAction.RATE, night.id, 0, True)


def change_film(night: Night, film: Film, scores: int) -> Reply:
    question = (
        f"Change the film to {text.title(film)}? The night would lose {text.count(scores, 'score')} given to the "
        "other film by name. Members keep their ratings."
    )
    return confirm(question, "Change it", DiaryAction.FILM, film.id, night.id, True)


def drop_score(night: Night, name: str, person_id: int) -> Reply:
    question = f"Take {text.name(name)} off this night? Any score of theirs would go too."
    return confirm(question, "Take them off", DiaryAction.DROP_CONFIRMED, night.id, person_id)
