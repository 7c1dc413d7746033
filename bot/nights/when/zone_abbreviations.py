"""Reads the short names that people give time zones, such as EST, Pacific and UTC+2."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

# People write EST all year, so a name stands for a region's clocks, with their summer time.
# A name that several regions use goes to the one that is usually meant.
_NAMES_BY_ZONE = {
    "UTC": "utc",
    "America/New_York": "et est edt eastern",
    "America/Chicago": "ct cst cdt central",
    "America/Denver": "mt mst mdt mountain",
    "America/Los_Angeles": "pt pst pdt pacific",
    "America/Anchorage": "akst akdt",
    "Pacific/Honolulu": "hst",
    "America/Halifax": "ast adt atlantic",
    "America/St_Johns": "nst ndt",
    "America/Sao_Paulo": "brt",
    "Europe/London": "gmt bst uk british",
    "Europe/Lisbon": "wet",
    "Europe/Paris": "cet cest",
    "Europe/Athens": "eet eest",
    "Europe/Moscow": "msk",
    "Africa/Lagos": "wat",
    "Africa/Maputo": "cat",
    "Africa/Nairobi": "eat",
    "Africa/Johannesburg": "sast",
    "Asia/Jerusalem": "idt",
    "Asia/Dubai": "gst",
    "Asia/Karachi": "pkt",
    "Asia/Kolkata": "ist",
    "Asia/Bangkok": "ict",
    "Asia/Jakarta": "wib",
    "Asia/Kuala_Lumpur": "myt",
    "Asia/Singapore": "sgt",
    "Asia/Hong_Kong": "hkt",
    "Asia/Manila": "pht",
    "Asia/Seoul": "kst",
    "Asia/Tokyo": "jst",
    "Australia/Perth": "awst",
    "Australia/Adelaide": "acst acdt",
    "Australia/Sydney": "aet aest aedt",
    "Pacific/Auckland": "nzt nzst nzdt",
}
ZONE_BY_SHORT_NAME = {name: zone for zone, names in _NAMES_BY_ZONE.items() for name in names.split()}

OFFSET = re.compile(r"(?:utc|gmt)\s?(?P<sign>[+-])\s?(?P<hours>1[0-4]|0?\d)(?::?(?P<minutes>00|30|45))?")
_ZONE = re.compile(
    rf"""
    (?<![a-z]) (?:us[ /])? (?:{OFFSET.pattern} | (?P<name>{"|".join(ZONE_BY_SHORT_NAME)}))
    (?:[ ]standard|[ ]daylight|[ ]summer)? (?:[ ]time)?
    (?=[ ]|$) (?![ ][+-])
    """,
    re.VERBOSE,
)
_BARE_OFFSET = re.compile(r"(?<=[\dm]) ?(?=\+(?:1[0-4]|0\d):?(?:00|30|45)$)|(?<=[ap]m) (?=-(?:1[0-2]|0\d)(?:00|30)$)")
_IANA_NAME = re.compile(r"(?<!\S)[a-z]+(?:/[a-z_-]+){1,2}(?!\S)")


def split_zone(text: str, home: ZoneInfo, year: int) -> tuple[tzinfo, str]:
    """Return the zone that the text names, or else `home`, and the text without it."""
    named = _IANA_NAME.search(text)
    if named and named[0] in _iana_names():
        return ZoneInfo(_iana_names()[named[0]]), " ".join(text.replace(named[0], " ").split())
    if "utc" not in text and "gmt" not in text:
        text = _BARE_OFFSET.sub(" utc", text, count=1)
    found = _ZONE.search(text)
    if not found:
        return home, text
    rest = " ".join(f"{text[: found.start()]} {text[found.end() :]}".split())
    if found["name"]:
        return _named_zone(found["name"], home, year), rest
    offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or "0"))
    if found["sign"] == "-":
        offset = -offset
    return timezone(offset), rest


def seasonal_offsets(zone_name: str) -> tuple[timedelta | None, ...]:
    """Return a zone's offsets in January and July, to tell whether two zones keep the same time."""
    return tuple(moment.utcoffset() for moment in _both_seasons(ZoneInfo(zone_name), 2026))


def _named_zone(name: str, home: ZoneInfo, year: int) -> tzinfo:
    """Find the zone for a short name. The server's own comes first: IST is Irish time in Dublin."""
    if name.upper() in (moment.tzname() for moment in _both_seasons(home, year)):
        return home
    if name == "gmt":  # away from Britain, it is another word for UTC
        return UTC
    return ZoneInfo(ZONE_BY_SHORT_NAME[name])


def _both_seasons(zone: ZoneInfo, year: int) -> list[datetime]:
    return [datetime(year, month, 15, tzinfo=zone) for month in (1, 7)]


@cache
def _iana_names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}
