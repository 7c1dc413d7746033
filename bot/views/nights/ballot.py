"""A night's public message while its vote is open."""

from bot.core.film import Film
from bot.core.rating import Mark
from bot.nights import voting
from bot.nights.ballot import BALLOT_SIZE
from bot.nights.night import BallotEntry, EntryState
from bot.picks.reasons import LikeSeedFilm
from bot.picks.snapshot import Member
from bot.views import film_list, reasons, seen_form, text, where
from bot.views.actions import NightAction
from bot.views.controls import PRIMARY
from bot.views.nights.presenter import NightPresenter
from bot.views.reply import Block, Card, Divider, Reply

_MOST_NAMED_BY_A_FILM = 2
_MOST_VETOES_SHOWN = 3
_MOST_AWAITED_NAMED = 3
_POSTERS_WHEN_CROWDED = 3
_LONGEST_REASON = 48  # characters: two lines beside a poster


def ballot(presenter: NightPresenter) -> Reply:
    """List the films to vote on, and how far the vote has got."""
    night = presenter.night
    film = "the next film" if night.part > 1 else "the film"
    heading = f"{presenter.name}: vote for {film}" if presenter.name else f"Vote for {film}"
    about = text.lines(presenter.about, " · ")
    blocks = [text.small(about), *listed(presenter, night.ballot)]
    footer = text.lines(
        [_vote_status(presenter), _closing(presenter), presenter.footer(), where.credit(presenter.wheres)]
    )
    voter_row = [presenter.button("Vote", NightAction.VOTE_FORM, style=PRIMARY), *presenter.going_buttons(leads=False)]
    other_row = [*presenter.maybe_buttons(), presenter.tools_button()]
    if night.scheduled and not night.anyone_has_voted:  # its vote may open before its guests have seen the lobby
        other_row = [seen_form.open_button(NightAction.SEEN_FORM, night.id), presenter.tools_button()]
    rows = [film_list.open_menu(presenter.films(night.ballot)), voter_row, other_row]
    return Reply(card=Card(heading, blocks, footer, framed=False), rows=rows)


def listed(presenter: NightPresenter, entries: list[BallotEntry]) -> list[Block]:
    """Give each film its figures, and a line on why it is there. A crowded ballot says less, to fit a phone."""
    if len(entries) <= BALLOT_SIZE:
        return [_entry(presenter, entry) for entry in entries]
    blocks = [_short_entry(presenter, entry, place < _POSTERS_WHEN_CROWDED) for place, entry in enumerate(entries)]
    return [*blocks, Divider()]


def figures(entry: BallotEntry, is_brief: bool = False) -> list[str]:
    """Give the group's estimate, if there is one, and the length."""
    length = text.runtime(entry.runtime_minutes, is_brief) if entry.runtime_minutes else "length unknown"
    return [text.decimal_stars(entry.shown_stars), length] if entry.shown_stars else [length]


def _vote_status(presenter: NightPresenter) -> str:
    night = presenter.night
    lines = []
    vetoed = [presenter.label(entry.film_id) for entry in night.entries if entry.state == EntryState.VETOED]
    if vetoed:
        lines.append(f"Vetoed: {', '.join(vetoed[-_MOST_VETOES_SHOWN:])}")
    if vetoed and night.anyone_has_voted:
        lines.append("If that was your only tick, vote again.")

    attendees = night.attendees
    waiting = [person_id for person_id in attendees if not night.seats[person_id].voted]
    voted = len(attendees) - len(waiting)
    progress = f"{voted} of {len(attendees)} have voted."
    if voted and waiting and not vetoed:  # the next name to leave this list would be the vetoer's
        progress += f" Waiting for {presenter.names(waiting, _MOST_AWAITED_NAMED)}."
    if night.maybes:
        progress += f" Maybe: {presenter.names(night.maybes, _MOST_NAMED_BY_A_FILM)}."
    return text.lines([*lines, progress])


def _closing(presenter: NightPresenter) -> str:
    early = ", or when all have voted" if voting.may_close_early(presenter.night, presenter.now) else ""
    return f"Closes {text.moment(presenter.deadline, 'R')}{early}."


def _entry(presenter: NightPresenter, entry: BallotEntry) -> Block:
    film = presenter.film(entry.film_id)
    if film is None:
        return presenter.label(entry.film_id)
    guests = presenter.members(presenter.night.attendees)
    line = _credit(presenter, entry) or _reason(presenter, entry, film, guests)
    return film_list.entry(film, _facts(presenter, entry, film, guests), line)


def _short_entry(presenter: NightPresenter, entry: BallotEntry, has_poster: bool) -> Block:
    film = presenter.film(entry.film_id)
    if film is None:
        return presenter.label(entry.film_id)
    guests = presenter.members(presenter.night.attendees)
    block = film_list.entry(film, [*_facts(presenter, entry, film, guests), _credit(presenter, entry)], None)
    return block if has_poster else block.text


def _facts(presenter: NightPresenter, entry: BallotEntry, film: Film, guests: list[Member]) -> list[str | None]:
    place = where.label(film, presenter.wheres)
    return [*figures(entry, is_brief=bool(place)), place, _seen_by(entry, guests)]


def _seen_by(entry: BallotEntry, guests: list[Member]) -> str | None:
    """Give only a count, since a name that came into view together with a veto would tell whose it was."""
    seen_by = sum(entry.film_id in member.seen for member in guests)
    return f"seen by {seen_by}" if seen_by else None


def _credit(presenter: NightPresenter, entry: BallotEntry) -> str | None:
    """Say who put a film forward, unless the bot did."""
    if entry.suggested_at is not None:
        return f"Suggested by {presenter.name_of(entry.suggester_id)}"
    return "Added by the host" if entry.added else None


def _reason(presenter: NightPresenter, entry: BallotEntry, film: Film, guests: list[Member]) -> str:
    """Say why the bot put a film on the ballot."""
    wanted_by = [member.id for member in guests if entry.film_id in member.marks.get(Mark.WATCHLIST, ())]
    if len(wanted_by) > 1:
        return f"On the watchlists of {presenter.names(wanted_by, _MOST_NAMED_BY_A_FILM)}"

    mask = presenter.mask
    matched = mask.matched_labels(film)
    if mask.seed_film and not matched:
        return reasons.because(LikeSeedFilm(mask.seed_film), film, room=_LONGEST_REASON)
    fan = presenter.member(entry.fan_id)
    liked = presenter.film(entry.fan_film)
    if fan and liked and not matched:
        stars = fan.history.get(liked.id)
        if stars:
            return reasons.like_theirs(film, liked, stars, fan.name)
    return reasons.matched_or_described(matched, film, _LONGEST_REASON)
