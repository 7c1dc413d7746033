"""A server's settings."""

from collections.abc import Sequence

from bot.core.preferences import DEFAULT_VOTE_MINUTES, Preferences
from bot.views import text
from bot.views.reply import Reply


def settings_list(chosen: Preferences, changed: bool, warnings: Sequence[str]) -> Reply:
    """List the settings, saying what happens where none is chosen."""
    zone = text.plain(chosen.timezone) if chosen.timezone else "asked for when first needed"
    channel = f"<#{chosen.channel_id}>" if chosen.channel_id else "wherever a night is started"
    ping = f"<@&{chosen.ping_role_id}>" if chosen.ping_role_id else "no role"
    hosts = f"<@&{chosen.host_role_id}> and admins" if chosen.host_role_id else "anyone"
    vote_length = text.count(chosen.vote_minutes or DEFAULT_VOTE_MINUTES, "minute")
    country = chosen.country or "not set"
    lines = [
        "Saved." if changed else None,
        *(f"⚠ {warning}" for warning in warnings),
        f"**Time zone:** {zone}",
        f"**Channel:** {channel}",
        f"**Ping:** {ping}",
        f"**Hosts:** {hosts}",
        f"**Choosing:** {'members take turns' if chosen.choosing else 'by a vote'}",
        f"**Vote length:** {vote_length}",
        f"**Country:** {country}",
        "-# Change one with the options of `/settings`.",
    ]
    return Reply(text.lines(lines))
