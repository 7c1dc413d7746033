"""The form that a member votes in, and what is said once it is answered."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import discord
from discord import ui

from bot.catalog.catalog import Catalog
from bot.core.film import Film
from bot.filters.limits import Breach
from bot.nights import vetoes
from bot.nights.night import Night, Phase
from bot.nights.vetoes import VetoResult
from bot.nights.voting import BallotPaper
from bot.services.nights.votes import Receipt
from bot.views import film_list, limits, text
from bot.views.actions import NightAction
from bot.views.controls import LONGEST_OPTION, PRIMARY, FilmIds, button, checkboxes, empty_form, film_options, option
from bot.views.reply import Reply

_WATCH = "watch"
_SEEN = "seen"
_VETO = "veto"
_NO_VETO = 0  # an option of its own, since a phone offers no plain way to empty a menu


def form(
    night: Night, person_id: int, films: Sequence[Film], seen_ids: Collection[int], breaches: Mapping[Film, Breach]
) -> ui.Modal:
    """Make the form, with the member's earlier ticks. Its id lists the ballot, so the answer says what was asked."""
    listed = FilmIds(entry.film_id for entry in night.ballot)
    modal = empty_form("Your vote", NightAction.VOTE, night.id, listed)
    notes = {film: film_list.premise(film) for film in films}
    notes |= {film: limits.warning_line(breach) for film, breach in breaches.items()}
    would_watch = _checkboxes(_WATCH, films, night.votes.get(person_id, ()), notes)
    hint = "Tick as many as you like. No ticks means none of these."
    modal.add_item(ui.Label(text="Which would you watch?", description=hint, component=would_watch))
    seen = _checkboxes(_SEEN, films, seen_ids, notes={})
    modal.add_item(ui.Label(text="Which have you seen?", description="Optional. It improves my picks.", component=seen))
    if vetoes.may_veto(night, person_id):
        effect = (
            f"{vetoes.needed(night)} vetoes take a film off"
            if vetoes.needed(night) > 1
            else "Takes a film off for everyone"
        )
        hint = f"{effect}. One a night, and anonymous."
        modal.add_item(ui.Label(text="Veto, if you must", description=hint, component=_veto_menu(films)))
    return modal


def read(listed: FilmIds, ticks_by_group: Mapping[str, Sequence[str]]) -> BallotPaper:
    """Read an answered form. A film that it didn't list is left out."""

    def ticked(group: str) -> frozenset[int]:
        ticks = ticks_by_group.get(group, ())
        return frozenset(film_id for film_id in listed if str(film_id) in ticks)

    return BallotPaper(frozenset(listed), ticked(_WATCH), ticked(_SEEN), min(ticked(_VETO), default=None))


def answered(receipt: Receipt, paper: BallotPaper, catalog: Catalog) -> Reply:
    """Say what became of a form, and offer the next step."""
    night = receipt.night
    lines = [_veto_news(receipt, paper, catalog), _vote_news(receipt, paper, catalog)]
    buttons = []
    if night.phase == Phase.VOTING and receipt.is_finished:
        buttons.append(button("Change my vote", NightAction.VOTE_FORM, night.id))
    elif night.phase == Phase.VOTING:
        buttons.append(button("Finish my vote", NightAction.VOTE_FORM, night.id, style=PRIMARY))
    if receipt.seen:
        lines.append(text.small(f"I've marked {text.count(receipt.seen.ticks, 'film')} as seen."))
        buttons.append(button("Undo seen", NightAction.UNDO_VOTE_SEEN, night.id, receipt.seen.at))
    return Reply(text.lines(lines), rows=[buttons])


def lost_vote(night: Night) -> Reply:
    """Tell a voter, by direct message, that a veto has left them with no tick."""
    return Reply(f"The film that you voted for was vetoed. Press **Vote** again in <#{night.channel_id}>.")


def _veto_news(receipt: Receipt, paper: BallotPaper, catalog: Catalog) -> str | None:
    if paper.veto is None or receipt.is_late:
        return None
    title = _titles([paper.veto], catalog)
    match receipt.veto:
        case VetoResult.REMOVED:
            return f"You vetoed {title}. Nobody is told who did."
        case VetoResult.COUNTED:
            return (
                f"Your veto of {title} is counted, in secret. This room needs {vetoes.needed(receipt.night)} of them."
            )
        case VetoResult.LAST_WITH_VOTES:
            return f"{title} stays: too few other films have votes. You still have your veto."
    return "Your veto wasn't used: that film is off already, or you have no veto left."


def _vote_news(receipt: Receipt, paper: BallotPaper, catalog: Catalog) -> str:
    night = receipt.night
    if receipt.is_late:
        return "The vote had closed, so that wasn't counted. See `/night show`."
    if night.phase == Phase.GATHERING:
        return "No film is left, so the host will choose what to do."

    on_ballot = [entry.film_id for entry in night.ballot]
    ticked = _titles([film_id for film_id in on_ballot if film_id in paper.would_watch], catalog)
    if receipt.is_finished:
        closing = "" if night.phase == Phase.VOTING else " The result is in the channel."
        return f"You voted for {ticked or 'none of these'}.{closing}"

    newcomers = _titles([film_id for film_id in on_ballot if film_id not in paper.listed], catalog)
    return text.lines(
        [
            None if receipt.veto == VetoResult.REMOVED else "The ballot changed while you were voting.",
            f"New on the ballot: {newcomers}." if newcomers else None,
            "Your other ticks are kept. Look again, and finish your vote." if ticked else "Now finish your vote.",
        ]
    )


def _titles(film_ids: Sequence[int], catalog: Catalog) -> str:
    films = [catalog.get(film_id) for film_id in film_ids]
    return text.listed([text.title(film) for film in films if film])


def _checkboxes(
    group: str, films: Sequence[Film], ticked_ids: Collection[int], notes: Mapping[Film, str]
) -> ui.CheckboxGroup[Any]:
    options = []
    for label, film in zip(text.labels(films, LONGEST_OPTION), films, strict=True):
        note = text.shorten(notes.get(film, ""), LONGEST_OPTION)
        options.append(
            discord.CheckboxGroupOption(
                label=label, value=str(film.id), description=note or None, default=film.id in ticked_ids
            )
        )
    return checkboxes(group, options)


def _veto_menu(films: Sequence[Film]) -> ui.Select[Any]:
    no_veto = option("No veto", _NO_VETO, chosen=True)
    return ui.Select(custom_id=_VETO, options=[no_veto, *film_options(films)], required=False, min_values=0)
