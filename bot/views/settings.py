"""The panel that shows a server's settings and changes them."""

from collections.abc import Sequence
from enum import StrEnum

from discord import ui

from bot.core.film import AgeGroup
from bot.core.preferences import DEFAULT_SUGGESTIONS, DEFAULT_VOTE_MINUTES, Preferences
from bot.views import text
from bot.views.actions import SettingsAction
from bot.views.controls import Field, button, channel_menu, form, menu, option, role_menu
from bot.views.reply import Card, Reply, Row


class Setting(StrEnum):
    """A field of `Preferences`, named as its option in `/settings` is."""

    CHANNEL = "channel_id"
    PING_ROLE = "ping_role_id"
    HOST_ROLE = "host_role_id"
    CHOOSING = "choosing"
    VOTE_MINUTES = "vote_minutes"
    TIMEZONE = "timezone"
    COUNTRY = "country"
    AUDIENCE = "audience"
    SUGGESTIONS = "suggestions"


_LABELS = {
    Setting.CHANNEL: "Channel",
    Setting.PING_ROLE: "Ping",
    Setting.HOST_ROLE: "Hosts",
    Setting.CHOOSING: "Choosing",
    Setting.VOTE_MINUTES: "Vote length",
    Setting.TIMEZONE: "Time zone",
    Setting.COUNTRY: "Country",
    Setting.AUDIENCE: "Films",
    Setting.SUGGESTIONS: "Suggestions",
}
ALREADY_ABOVE_CEILING = "An open night has already chosen a film for an older audience. **Host tools** can change it."
CEILINGS = {AgeGroup.FAMILY.value: "for all ages only", AgeGroup.TEEN.value: "for teens at most"}


def panel(chosen: Preferences, changed: bool, warnings: Sequence[str]) -> Reply:
    values = text.lines(f"**{_LABELS[setting]}:** {value}" for setting, value in _in_words(chosen).items())
    problems = [f"⚠ {warning}" for warning in warnings]
    switch = "Use votes" if chosen.choosing else "Take turns"
    ceilings = [option(words.capitalize(), audience) for audience, words in CEILINGS.items()]
    rows: list[Row] = [
        [channel_menu("Post nights in…", SettingsAction.CHANNEL)],
        [role_menu("Ping a role for each night…", SettingsAction.PING_ROLE)],
        [role_menu("Let only one role host…", SettingsAction.HOST_ROLE)],
        [menu("Keep films to an audience…", ceilings, SettingsAction.AUDIENCE)],
        _reset_menu(chosen),
        [
            button("Zone and more", SettingsAction.FORM),
            button(switch, SettingsAction.TURNS, not chosen.choosing),
        ],
        [button("Block a member", SettingsAction.BLOCKS)],
    ]
    return Reply(card=Card("Settings", [*problems, values], "Saved." if changed else ""), rows=rows)


def typed_settings_form(chosen: Preferences) -> ui.Modal:
    """Ask for the settings that are typed. An empty box stands for the default."""
    minutes = str(chosen.vote_minutes or "")
    suggestions = str(chosen.suggestions or "")
    fields = [
        Field(Setting.TIMEZONE, "Time zone: a big city near you", chosen.timezone or "", "London", limit=50),
        Field(Setting.VOTE_MINUTES, "Minutes that a vote lasts", minutes, str(DEFAULT_VOTE_MINUTES), limit=3),
        Field(Setting.COUNTRY, "Country, for where films stream", chosen.country or "", "US, GB, DE…", limit=2),
        Field(Setting.SUGGESTIONS, "Open suggestions for each member", suggestions, str(DEFAULT_SUGGESTIONS), limit=4),
    ]
    return form("Zone and more", fields, SettingsAction.SAVE_FORM)


def not_changed(setting: Setting, problem: str) -> str:
    return f"{_LABELS[setting]} wasn't changed. {problem}"


def _in_words(chosen: Preferences) -> dict[Setting, str]:
    """Give each setting's value, or what happens where none is chosen."""
    return {
        Setting.CHANNEL: f"<#{chosen.channel_id}>" if chosen.channel_id else "where a night is started",
        Setting.PING_ROLE: f"<@&{chosen.ping_role_id}>" if chosen.ping_role_id else "no role",
        Setting.HOST_ROLE: f"<@&{chosen.host_role_id}> and admins" if chosen.host_role_id else "anyone",
        Setting.CHOOSING: "members take turns" if chosen.choosing else "by a vote",
        Setting.VOTE_MINUTES: text.count(chosen.vote_minutes or DEFAULT_VOTE_MINUTES, "minute"),
        Setting.TIMEZONE: text.plain(chosen.timezone) if chosen.timezone else "asked when needed",
        Setting.COUNTRY: chosen.country or "not set",
        Setting.AUDIENCE: CEILINGS.get(chosen.audience or "", "for any audience"),
        Setting.SUGGESTIONS: f"{chosen.suggestions or DEFAULT_SUGGESTIONS} each at a time",
    }


def _reset_menu(chosen: Preferences) -> Row:
    """Offer the settings that aren't at their default."""
    defaults = _in_words(Preferences())
    options = [
        option(_LABELS[setting], setting, f"Back to: {defaults[setting]}")
        for setting in Setting
        if getattr(chosen, setting)
    ]
    return [menu("Put one back to its default…", options, SettingsAction.RESET)] if options else []
