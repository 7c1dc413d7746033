"""A night's public message while its vote is open."""

from bot.core.film import Film
from bot.core.rating import Mark
from bot.nights import voting
from bot.nights.night import BallotEntry, EntryState
from bot.picks.snapshot import Member
from bot.views import film_links, reasons, seen_form, text
from bot.views.actions import NightAction
from bot.views.controls import PRIMARY
from bot.views.nights.presenter import NightPresenter
from bot.views.reply import Reply, card

_MOST_NAMED_BY_A_FILM = 3
_MOST_VETOES_SHOWN = 5
_BUTTONS_A_ROW = 5


def ballot(presenter: NightPresenter) -> Reply:
    """List the films to vote on, and how far the vote has got."""
    night = presenter.night
    heading = f"{presenter.name}: vote for the film" if presenter.name else "Vote for the film"
    body = text.lines(
        [text.lines([presenter.when, presenter.theme]), listed(presenter, night.ballot), _vote_status(presenter)],
        "\n\n",
    )
    voter_row = [
        presenter.button("Vote", NightAction.VOTE_MENU, style=PRIMARY),
        presenter.button("Veto", NightAction.VETO_MENU),
        *presenter.going_buttons(),
    ]
    host_row = [presenter.button("Close the vote", NightAction.CLOSE_VOTE), presenter.tools_button()]
    if night.scheduled and not night.anyone_has_voted:  # its vote may open before its guests have seen the lobby
        host_row.insert(0, seen_form.open_button(NightAction.SEEN_FORM, night.id))
    cards = film_links.card_buttons(presenter.films(night.ballot))
    rows = [voter_row, host_row, cards[:_BUTTONS_A_ROW], cards[_BUTTONS_A_ROW:]]
    return Reply(card=card(heading, body, presenter.footer()), rows=rows)


def listed(presenter: NightPresenter, entries: list[BallotEntry]) -> str:
    """Number some films, each with its premise and why it is there."""
    return text.lines(f"{place}. {_entry(presenter, entry)}" for place, entry in enumerate(entries, 1))


def length_and_estimate(entry: BallotEntry) -> str:
    length = text.runtime(entry.runtime_minutes) if entry.runtime_minutes else "length unknown"
    if not entry.shown_stars:
        return length
    return f"{length} · about {text.decimal_stars(entry.shown_stars)}"


def _vote_status(presenter: NightPresenter) -> str:
    night = presenter.night
    lines = []
    vetoed = [presenter.label(entry.film_id) for entry in night.entries if entry.state == EntryState.VETOED]
    if vetoed:
        lines.append(f"Vetoed: {', '.join(vetoed[-_MOST_VETOES_SHOWN:])}")

    attendees = night.attendees
    waiting = [person_id for person_id in attendees if not night.seats[person_id].voted]
    voted = len(attendees) - len(waiting)
    lines.append(presenter.progress(f"{voted} of {len(attendees)} have voted.", waiting))
    early = ", or when all have voted" if voting.may_close_early(night, presenter.now) else ""
    lines.append(f"Closes {text.moment(presenter.deadline, 'R')}{early}.")
    return text.lines(lines)


def _entry(presenter: NightPresenter, entry: BallotEntry) -> str:
    film = presenter.film(entry.film_id)
    if film is None:
        return presenter.label(entry.film_id)
    guests = presenter.members(presenter.night.attendees)
    reason = _reason(presenter, entry, film, guests)
    seen_by = [member.id for member in guests if entry.film_id in member.seen]
    if seen_by:
        reason += f" · seen by {presenter.names(seen_by, _MOST_NAMED_BY_A_FILM)}"
    heading = f"{film_links.linked_title(film)} · {length_and_estimate(entry)}"
    return text.lines([heading, film_links.blurb(film), f"*{reason}*"])


def _reason(presenter: NightPresenter, entry: BallotEntry, film: Film, guests: list[Member]) -> str:
    """Say why a film is on the ballot."""
    if entry.suggested_at is not None:
        return f"Suggested by {presenter.name_of(entry.suggester_id)}"
    if entry.added:
        return "Added by the host"

    wanted_by = [member.id for member in guests if entry.film_id in member.marks.get(Mark.WATCHLIST, ())]
    if len(wanted_by) > 1:
        return f"On the watchlists of {presenter.names(wanted_by, _MOST_NAMED_BY_A_FILM)}"

    fan = presenter.member(entry.fan_id)
    liked = presenter.film(entry.fan_film)
    if fan and liked:
        stars = fan.history.get(liked.id)
        if stars:
            return reasons.like_theirs(film, liked, stars, fan.name)
    return reasons.described(film)
