"""A member's preferences: their limits, their streaming services and their Letterboxd link."""

from collections.abc import Mapping
from math import ceil
from typing import NamedTuple

from bot.core.availability import Country, Subscription
from bot.filters.limits import MOST_BOUND, Limits
from bot.services.imports.feeds import FeedStatus
from bot.views import text
from bot.views.actions import PreferenceAction
from bot.views.controls import MOST_OPTIONS, Button, button, menu, option
from bot.views.imports import feed
from bot.views.limits import CONTENT_NAMES, caveat, content_names
from bot.views.reply import Card, Reply, Row
from recommender import GENRES


class MemberPreferences(NamedTuple):
    limits: Limits
    has_streaming: bool  # whether the bot has a source for it
    subscription: Subscription | None
    countries: Mapping[str, Country]
    feed: FeedStatus | None


def preferences(chosen: MemberPreferences, news: str | None = None) -> Reply:
    """Show a member their preferences, with a menu for each kind."""
    limits = chosen.limits
    ruled_out = text.listed([*content_names(limits.content), *limits.genres])
    state = f"I never offer you {ruled_out}." if ruled_out else "Tick whatever I should never offer you."
    small_print = [
        f"It holds for your picks, and for groups of up to {MOST_BOUND} that you're in. I never say whose limit it is.",
        "If a night's film breaks one anyway, I send you a direct message, if you allow those.",
        "Films whose content I don't know are left out too." if limits.content else None,
    ]
    flags = [option(name.capitalize(), flag, chosen=flag in limits.content) for flag, name in CONTENT_NAMES.items()]
    genres = [option(genre, genre, chosen=genre in limits.genres) for genre in GENRES]
    rows = [
        [menu("Never offer me this content…", flags, PreferenceAction.CONTENT, many=True)],
        [menu("Never offer me these genres…", genres, PreferenceAction.GENRES, many=True)],
        _services_menu(chosen),
        _buttons(chosen),
    ]
    blocks = [
        text.lines([news, state], " "),
        text.small(text.lines(small_print, " ")),
        _streaming(chosen),
        feed.status(chosen.feed) if chosen.feed else None,
    ]
    return Reply(card=Card("Your preferences", blocks, caveat()), rows=rows)


def which_country(countries: Mapping[str, Country], has_chosen: bool) -> Reply:
    """Offer the countries in order, in as many menus as they take."""
    options = [option(country.name, code) for code, country in sorted(countries.items(), key=lambda each: each[1].name)]
    size = ceil(len(options) / ceil(len(options) / MOST_OPTIONS))
    rows: list[Row] = []
    for start in range(0, len(options), size):
        part = options[start : start + size]
        rows.append([menu(f"Country: {part[0].label} to {part[-1].label}", part, PreferenceAction.COUNTRY, start)])
    clearing = [button("Remove my services", PreferenceAction.NO_STREAMING)] if has_chosen else []
    rows.append([button("Back", PreferenceAction.SHOW), *clearing])
    return Reply("Where do you stream from? I know the services of these countries.", rows=rows)


def _streaming(chosen: MemberPreferences) -> str | None:
    if not chosen.has_streaming:
        return None
    if chosen.subscription is None:
        return "Add your streaming services, and I'll prefer films that you can play."
    country = chosen.countries[chosen.subscription.country]
    names = [country.services[service] for service in chosen.subscription.services if service in country.services]
    if not names:
        return f"Tick your streaming services in {text.name(country.name)}, and I'll prefer films that you can play."
    seen_by = text.small("Nights say who can stream a film, unless you hide in `/privacy`.")
    return text.lines([f"You have {text.names(names)} in {text.name(country.name)}.", seen_by])


def _services_menu(chosen: MemberPreferences) -> Row:
    if chosen.subscription is None:
        return []
    code, ticked = chosen.subscription
    options = [option(name, key, chosen=key in ticked) for key, name in chosen.countries[code].services.items()]
    return [menu("My streaming services…", options, PreferenceAction.SERVICES, code, many=True)]


def _buttons(chosen: MemberPreferences) -> list[Button]:
    buttons = []
    if chosen.has_streaming:
        label = "Change my country" if chosen.subscription else "Add my streaming services"
        buttons.append(button(label, PreferenceAction.COUNTRIES))
    if chosen.feed:
        buttons += [*feed.check_button(chosen.feed), button("Unlink Letterboxd", PreferenceAction.UNLINK)]
    return buttons
