"""What a host sees in private: their tools, and the forms behind them."""

from collections.abc import Sequence
from zoneinfo import ZoneInfo

from discord import ui

from bot.core.film import Film
from bot.filters.film_filter import PLAYABLE, Aspect, FilmFilter
from bot.nights import ballot, series
from bot.nights.bill import MOST_FILMS
from bot.nights.hosting import LONGEST_NAME, MOST_OPEN
from bot.nights.night import UNDECIDED, UPCOMING, Night, Phase
from bot.services.nights.planning import CalledOff
from bot.views import filters, text
from bot.views.actions import NightAction
from bot.views.controls import DANGER, LONGEST_OPTION, PRIMARY, Action, Button, Field, button, film_options, form, menu
from bot.views.nights import wording
from bot.views.reply import Reply, Row


def tools(night: Night, theme: FilmFilter, on_ballot: Sequence[Film], can_play: bool, news: str) -> Reply:
    """Offer what a host can do in the night's phase, the likeliest first.

    `can_play` is whether the group has a library or services.
    """
    choosing = []
    if night.phase in UNDECIDED:
        choosing.append(button("Just pick", NightAction.JUST_PICK, night.id))
    planning = [button("Cancel the night", NightAction.ASK_CANCEL, night.id, style=DANGER)]
    if night.phase in UPCOMING:
        choosing.append(button("Name the film", NightAction.NAME_FORM, night.id))
        planning.insert(0, button("Move", NightAction.MOVE_FORM, night.id))
    if night.phase in (*UPCOMING, Phase.WATCHING) and night.part < MOST_FILMS:
        choosing.append(button("More films", NightAction.BILL_FORM, night.id))
    ballot_rows = [*_ballot_rows(night, on_ballot), _playable_switch(night, theme, can_play)]
    return Reply(news, rows=[_likeliest(night), choosing, *ballot_rows, *theme_parts(night, theme), planning])


def cancel_buttons(night: Night, may_end_series: bool) -> list[Button]:
    """Make the ways to cancel. Each button's last argument is whether that ends the series."""
    if not night.repeat:
        return [button("Cancel the night", NightAction.CANCEL, night.id, False, style=DANGER)]
    skip = button("Skip this one", NightAction.CANCEL, night.id, False, style=DANGER)
    stop = button("Cancel it and stop repeating", NightAction.CANCEL, night.id, True, style=DANGER)
    return [skip, stop] if may_end_series else [skip]


def called_off(result: CalledOff) -> str:
    if result.night.phase == Phase.REVEALED:
        news = "That film was watched, so the night stays in `/night history`, where you can delete it."
    else:
        news = "It's called off."
    return f"{news} The series has stopped, and won't repeat." if result.ended_series else news


def night_buttons(nights: Sequence[Night], zone: ZoneInfo, action: Action, *arguments: object) -> list[Button]:
    return [button(label(night, zone), action, night.id, *arguments, style=PRIMARY) for night in nights]


def which_night(buttons: Sequence[Button]) -> Reply:
    buttons = buttons[:MOST_OPEN]
    per_row = 1 if len(buttons) <= 5 else 2
    return Reply("Which night?", rows=[buttons[start : start + per_row] for start in range(0, len(buttons), per_row)])


def label(night: Night, zone: ZoneInfo) -> str:
    """Name a night where Discord shows no timestamps."""
    start = wording.in_zone(night.starts_at, zone)
    part = f"film {night.part}" if night.part > 1 or night.is_followed else None
    stage = {Phase.WATCHING: "now showing", Phase.RATING: "being rated"}.get(night.phase)
    return text.shorten(text.lines([start, part, stage, night.name], " · "), 80)


def limits_set(night: Night, theme: FilmFilter, left_out: tuple[str, ...]) -> Reply:
    """Show how the theme was read. In a series, offer to keep it for the nights to come."""
    said = f"The theme is {filters.shown(theme)}." if theme else "Any film will do."
    rows = theme_parts(night, theme)
    if night.repeat and not series.matches_series(night):
        said += " That is for this night only."
        rows.append([button("Keep it for the whole series", NightAction.APPLY_TO_SERIES, night.id)])
    return Reply(text.lines([filters.left_out(left_out), said]), rows=rows)


def theme_as_read(night: Night, theme: FilmFilter, left_out: tuple[str, ...]) -> Reply | None:
    """Show the host of a new night how its theme was read, if that took any guessing."""
    is_a_guess = len(theme.clauses) > 1 and any(term.aspect in (Aspect.WORDS, Aspect.LIKE) for term in theme.terms)
    return limits_set(night, theme, left_out) if is_a_guess or left_out else None


def theme_parts(night: Night, theme: FilmFilter) -> list[Row]:
    if len(theme.clauses) < 2 or not ballot.is_open_to_change(night):
        return []
    return filters.drop_rows(filters.parts(theme), NightAction.DROP_THEME_PART, night.id, theme.id)


def title_form(heading: str, action: Action, night: Night) -> ui.Modal:
    return form(heading, [Field("title", "Title", hint="Alien 1979", required=True)], action, night.id)


def theme_field(theme: FilmFilter) -> Field:
    typed = filters.wording(theme)[:LONGEST_OPTION].strip()
    return Field("theme", "Theme, or empty for any", value=typed, hint="christmas, or korean thriller")


def limits_form(night: Night, theme: FilmFilter) -> ui.Modal:
    runtime = str(night.max_runtime) if night.max_runtime else ""
    fields = [
        theme_field(theme),
        Field("runtime", "Longest runtime in minutes, or empty", value=runtime, hint="120", limit=10),
        Field("name", "A name for the night, or empty", value=night.name or "", limit=LONGEST_NAME),
    ]
    return form("Theme and length", fields, NightAction.LIMITS, night.id)


def move_form(night: Night) -> ui.Modal:
    when = Field("when", "To when?", hint="friday 8pm", required=True)
    return form("Move the night", [when], NightAction.MOVE, night.id)


def _likeliest(night: Night) -> Row:
    if night.phase in (Phase.PICKED, Phase.WATCHING):
        return [button("Can't get it", NightAction.CANNOT_GET, night.id, night.film_id, style=PRIMARY)]
    if night.phase == Phase.RATING:
        return [button("Reveal now", NightAction.REVEAL, night.id, style=PRIMARY)]
    if night.phase != Phase.VOTING:
        return []
    if night.anyone_has_voted:
        return [button("Close the vote", NightAction.CLOSE_VOTE, night.id, style=PRIMARY)]
    return [
        button("Deal other films", NightAction.DEAL, night.id, style=PRIMARY),
        button("Close the vote", NightAction.CLOSE_VOTE, night.id),
    ]


def _ballot_rows(night: Night, on_ballot: Sequence[Film]) -> list[Row]:
    if not ballot.is_open_to_change(night):
        return []
    buttons = [button("Theme and length", NightAction.LIMITS_FORM, night.id)]
    if night.phase == Phase.VOTING or (night.phase == Phase.GATHERING and not night.by_turns):
        buttons.append(button("Add a film", NightAction.ADD_FORM, night.id))
    if not on_ballot:
        return [buttons]
    options = film_options(on_ballot, with_genres=True)
    return [buttons, [menu("Remove a film from the ballot…", options, NightAction.REMOVE_FILM, night.id)]]


def _playable_switch(night: Night, theme: FilmFilter, can_play: bool) -> Row:
    is_required = PLAYABLE in theme.terms
    if not (ballot.is_open_to_change(night) and (can_play or is_required)):
        return []
    label = "Allow films that we can't play" if is_required else "Only films that we can play"
    return [button(label, NightAction.REQUIRE_PLAYABLE, night.id, not is_required)]
