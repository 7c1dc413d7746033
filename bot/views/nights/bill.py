"""The host's form for a night of several films, and what is said once it is answered."""

import re
from collections.abc import Sequence

from discord import ui

from bot.catalog.catalog import Catalog
from bot.core.film import Film
from bot.nights import bill, series
from bot.nights.night import UNDECIDED, EntryState, Night, Phase
from bot.views import controls, text
from bot.views.actions import NightAction
from bot.views.controls import PRIMARY, Field, button
from bot.views.reply import Reply

COUNT = "count"
TITLES = "titles"
_MOST_OFFERED = 3
_NUMBERING = re.compile(r"^(?:\d[.)]|[-•*]) +")
_BETWEEN_TITLES = re.compile(r"(?:[,;] *then|[,;]| then) +")


def form(night: Night, titles: str) -> ui.Modal:
    most = bill.MOST_FILMS - night.part + 1
    is_under_way = night.phase == Phase.WATCHING
    count = f"How many films{', with this one' if is_under_way else ''}? 1 to {most}"
    named = "Name any to follow, one a line" if is_under_way else "Name any in order, one a line"
    fields = [
        Field(COUNT, count, value=str(max(night.film_count, 2)), limit=1),
        Field(TITLES, named, value=titles, hint="Alien 1979\nAliens", limit=1200),
    ]
    return controls.form("Double bill or marathon", fields, NightAction.BILL, night.id)


def named_so_far(night: Night, catalog: Catalog) -> str:
    """List the films that have been lined up, as they would be typed."""
    film_ids = [entry.film_id for entry in night.entries if entry.state == EntryState.LINED_UP]
    if film_ids and night.phase == Phase.PICKED and night.film_id:
        film_ids.insert(0, night.film_id)
    return text.lines(film.label for film in map(catalog.get, film_ids) if film)


def titles_in(typed: str, catalog: Catalog) -> list[str]:
    """Split what was typed into titles: by line, or if one line is no title at its commas."""
    lines = [_NUMBERING.sub("", line.strip()) for line in typed.splitlines() if line.strip()]
    if len(lines) == 1 and not catalog.resolve(lines[0]).best_guess:
        return [part.strip() for part in _BETWEEN_TITLES.split(lines[0]) if part.strip()] or lines
    return lines


def unclear(night: Night, typed: str, candidates: Sequence[Film], text_id: int) -> Reply:
    """Say which line names no one film, and offer the form again with what was typed."""
    advice = "Add it with `/movie` first, or check the spelling."
    if candidates:
        advice = f"Give its full title and year: {', '.join(map(text.title, candidates[:_MOST_OFFERED]))}?"
    again = button("Change the list", NightAction.BILL_FORM, night.id, text_id, style=PRIMARY)
    return Reply(f"I can't tell which film “{text.plain(typed)}” is. {advice}", rows=[[again]])


def settled(night: Night, catalog: Catalog, text_id: int, may_change_series: bool) -> Reply:
    """Say what the bill now is."""
    buttons = [button("Change", NightAction.BILL_FORM, night.id, text_id)]
    if night.repeat and may_change_series and not series.matches_series(night):
        buttons.append(button("Keep it for the whole series", NightAction.APPLY_TO_SERIES, night.id))
    if night.film_count == 1:
        said = "It's just the one film."
    elif night.phase in UNDECIDED:
        said = f"There will be {night.film_count} films, best first."
    else:
        films = [catalog.get(film_id or 0) for film_id in (night.film_id, *(e.film_id for e in bill.to_follow(night)))]
        said = f"It's {', then '.join(text.title(film) for film in films if film)}."
        if len(films) < night.film_count:
            said += " We'll choose the rest as each film ends."
    return Reply(said, rows=[buttons])
