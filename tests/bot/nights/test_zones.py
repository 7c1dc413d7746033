from contextlib import suppress
from zoneinfo import ZoneInfo, available_timezones

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.errors import UserError
from bot.nights.when import zones
from bot.nights.when.gazetteer import all_places
from bot.nights.when.zone_abbreviations import ZONE_BY_SHORT_NAME

NAMES = {
    "America/Los_Angeles": ["Seattle", "Pacific", "Pacific Standard Time", "Portland", "LA", "Washington state",
                            "Seattle, US (America/Los_Angeles)"],
    "America/New_York": [" new york ", "Boston", "Portland, Maine", "portland me usa", "EST", "Washington, D.C.",
                         "america/new york", "Cambridge, MA"],
    "America/Chicago": ["Paris, Texas", "Birmingham AL", "St. Louis, US"],
    "America/Toronto": ["London, Ontario"],
    "America/Sao_Paulo": ["São Paulo", "Sao Paulo"],
    "Asia/Kolkata": ["Mumbai", "Bombay", "Bangalore", "India", "Hyderabad"],
    "Asia/Shanghai": ["Beijing", "China"],
    "Atlantic/Reykjavik": ["Reykjavík"],
    "Atlantic/Azores": ["Azores"],
    "Europe/Berlin": ["Munich", "München", "Muenchen", "Cologne", "Hanover", "Germany"],
    "Europe/London": ["UK", "GMT", "Scotland", "London", "Birmingham", "EUROPE/LONDON"],
    "Europe/Paris": ["CET", "Paris", "Central European Time"],
    "Etc/GMT+1": ["etc/gmt+1"],
    "UTC": ["utc"],
}  # fmt: skip


@pytest.mark.parametrize(("typed", "zone"), [(typed, zone) for zone, names in NAMES.items() for typed in names])
def test_zones(typed, zone):
    assert zones.find_zone(typed) == zone
    assert zones.zones_matching(typed)[0][1] == zone


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("USA", "several time zones.*New York"),
        ("Australia", "several time zones.*Sydney"),
        ("Texas", "several time zones.*Houston"),
        ("Cambridge", "more than one place.*Europe/London"),
        ("Georgia", "Asia/Tbilisi.*America/New_York"),
        ("UTC+2", "offset"),
        ("Seatle", "such as Seattle"),
        ("Seattle, France", "big city"),
        ("west", "big city"),
        ("", "big city"),
    ],
)
def test_refusals_say_what_to_type(typed, cause):
    with pytest.raises(UserError, match=cause):
        zones.find_zone(typed)


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("sea", "Seattle, US (America/Los_Angeles)"),
        ("seatle", "Seattle, US (America/Los_Angeles)"),
        ("portland, ma", "Portland, US (America/New_York)"),
        ("germ", "Germany (Europe/Berlin)"),
        ("australia", "Sydney, AU (Australia/Sydney)"),
        ("europe/lon", "Europe/London"),
    ],
)
def test_the_best_suggestion_is_first(typed, label):
    assert zones.zones_matching(typed)[0][0] == label


def test_suggestions_match_the_start_of_a_name():
    assert "Timbuktu" not in str(zones.zones_matching("UK"))


def test_empty_text_suggests_cities_round_the_world():
    suggested = [zone for _, zone in zones.zones_matching("")]
    assert len(set(suggested)) == zones.MOST_SUGGESTIONS
    assert {"America/New_York", "Europe/London", "Asia/Tokyo", "UTC"} <= set(suggested)


def test_every_zone_in_the_data_exists_and_is_found_by_name():
    used = {place.zone for place in all_places() if place.zone} | set(ZONE_BY_SHORT_NAME.values())
    assert used <= available_timezones()
    assert all(zones.find_zone(zone.upper()) == zone for zone in used)


@given(st.text(max_size=100) | st.text("aeilnorst ,/", max_size=5))
def test_any_text_gives_real_zones_or_a_message(typed):
    with suppress(UserError):
        ZoneInfo(zones.find_zone(typed))
    suggestions = zones.zones_matching(typed)
    assert len(suggestions) <= zones.MOST_SUGGESTIONS
    for label, zone in suggestions:
        assert len(label) <= 100  # Discord's limit
        assert zones.find_zone(zone) == zone


@pytest.mark.parametrize(("typed", "code"), [("us", "US"), ("GB", "GB"), ("UK", "GB"), (" de ", "DE")])
def test_country_codes(typed, code):
    assert zones.country_code(typed) == code


@pytest.mark.parametrize("typed", ["ZZ", "EU", "", "#", "12", "ß"])
def test_other_letters_are_not_countries(typed):
    with pytest.raises(UserError, match="two-letter code"):
        zones.country_code(typed)
