"""The questions and warnings that come with starting a night."""

from discord import ui

from bot.nights.night import Night
from bot.views.actions import NightAction
from bot.views.controls import PRIMARY, Field, button, form, menu, option
from bot.views.reply import Reply, Row

COMMON_ZONES = (
    "America/Los_Angeles", "America/Denver", "America/Chicago", "America/New_York", "America/Mexico_City",
    "America/Sao_Paulo", "Europe/London", "Europe/Paris", "Europe/Berlin", "Europe/Madrid", "Europe/Athens",
    "Europe/Istanbul", "Europe/Moscow", "Africa/Lagos", "Africa/Johannesburg", "Asia/Dubai", "Asia/Kolkata",
    "Asia/Jakarta", "Asia/Singapore", "Asia/Manila", "Asia/Tokyo", "Australia/Perth", "Australia/Sydney",
    "Pacific/Auckland", "UTC",
)  # fmt: skip
NOT_IN_THREAD = (
    "I'm not in this private thread, so reminders and timed results won't appear. "
    "Mention me in a message here to let me in."
)
NO_EVENTS = "The night is on, but without the Create Events permission I can't add it to this server's events."


def cannot_post(channel_id: int) -> str:
    return (
        f"I can't post in <#{channel_id}> by myself, so reminders and timed results won't appear. "
        "Ask an admin to give me View Channel, Send Messages and Embed Links there."
    )


def cannot_ping(role_id: int) -> str:
    return f"I can't ping <@&{role_id}>. In that role's settings, turn on “Allow anyone to mention this role”."


def already_on(night: Night, film_id: int | None = None) -> Reply:
    """Refuse a second night, and offer to give `film_id` to the open one if that has no film yet."""
    message = (
        f"A movie night is already on in <#{night.channel_id}>. Join that one, or its host can `/night cancel` it."
    )
    buttons = [button("Show it here", NightAction.SHOW, night.id, style=PRIMARY)]
    if film_id and night.film_id is None:
        buttons.append(button("Make this its film", NightAction.NAME_FILM, film_id, night.id))
    return Reply(message, rows=[buttons])


def ask_zone(request_id: int) -> Reply:
    """Ask for the server's time zone. The answer carries on with the request that `request_id` stands for."""
    zones = [option(_city(zone), zone, description=zone) for zone in COMMON_ZONES]
    rows: list[Row] = [
        [menu("Choose a city with your time", zones, NightAction.ZONE_CHOSEN, request_id)],
        [button("Another city", NightAction.ZONE_FORM, request_id)],
    ]
    prompt = "Which time zone does this server go by? I only ask once, and everyone sees times in their own."
    return Reply(prompt, rows=rows)


def zone_form(request_id: int) -> ui.Modal:
    city = Field("zone", "A big city with your time", hint="Toronto", required=True, limit=50)
    return form("Time zone", [city], NightAction.ZONE_CHOSEN, request_id)


def _city(zone: str) -> str:
    """Turn "America/New_York" into "New York"."""
    return zone.split("/")[-1].replace("_", " ")
