"""A night as data. People and films are ids, and times are Unix seconds."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from math import inf
from typing import NamedTuple

from bot.core.clock import MINUTE
from bot.core.stars import in_tenths
from bot.nights.repeats import Repeat

SMALL_ROOM = 12  # people; a larger one is a crowd, in which no one guest decides anything


class Phase(StrEnum):
    GATHERING = auto()
    VOTING = auto()
    CHOOSING = auto()  # in place of voting, where a server takes turns
    PICKED = auto()
    WATCHING = auto()
    RATING = auto()
    REVEALED = auto()
    CANCELLED = auto()


UNDECIDED = (Phase.GATHERING, Phase.VOTING, Phase.CHOOSING)
UPCOMING = (*UNDECIDED, Phase.PICKED)
UNDER_WAY = (Phase.WATCHING, Phase.RATING)
OPEN = (*UPCOMING, *UNDER_WAY)


class Outcome(StrEnum):
    """How the film was chosen, or why there is none."""

    MOST_VOTES = auto()
    BETTER_ESTIMATE = auto()
    LONGEST_WAIT = auto()
    BALLOT_ORDER = auto()
    NO_VOTES = auto()
    JUST_PICKED = auto()
    NAMED = auto()
    TURN = auto()
    ALL_PASSED = auto()
    RUNNER_UP = auto()
    NEXT_BEST = auto()
    NEXT_ON_BILL = auto()
    LOGGED = auto()
    NOTHING_LEFT = auto()
    CALLED_OFF = auto()
    LAPSED = auto()
    DELETED = auto()


class EntryState(StrEnum):
    """Where a film stands in relation to the ballot."""

    ON = auto()
    RESERVE = auto()
    LINED_UP = auto()  # to follow the night's film
    VETOED = auto()
    REMOVED = auto()  # by the host, a limit or a block
    UNAVAILABLE = auto()


class Delivery(StrEnum):
    """What became of a private warning."""

    GIVEN = auto()
    UNDELIVERED = auto()  # they take no direct messages


class SealedRating(NamedTuple):
    stars: float
    review: str | None = None
    is_imported: bool = False


@dataclass
class Seat:
    """One person's attendance, vote and score on a night. That they vetoed is kept, but not which film."""

    going: bool | None = None
    in_voice: bool = False
    voted: bool = False
    vetoed: bool = False
    answered: bool = False  # the rating card, with stars or "didn't watch"
    predicted: float | None = None  # before the film
    stars: float | None = None  # their score, once revealed
    invited: bool = False  # since they came to the series' last night
    passed: bool = False  # their turn to choose, or let it run out
    knows_the_news: bool = False  # since it was they who last moved the night or called it off
    replaced: str | None = None  # as JSON, their earlier rating of the film, in case it turns out to be the wrong one
    warning: str | None = None  # a `Delivery`, once the film has turned out to be past their limits
    maybe: bool = False  # their answer, while `going` is None
    lost_vote: bool = False  # to a veto, and they have yet to be told

    @property
    def is_in(self) -> bool:
        """Whether they count as coming: by their answer, or failing that by being in voice or having voted."""
        if self.going is not None:
            return bool(self.going)
        return bool(self.in_voice or self.voted)


@dataclass
class BallotEntry:
    """A film on the ballot or in reserve. `fan_id` would like it because of their rating of `fan_film`."""

    film_id: int
    stars: float = 0  # the group's estimate
    shown_stars: float | None = None  # the same without those who hide their ratings
    runtime_minutes: int | None = None
    suggested_at: int | None = None
    suggester_id: int | None = None
    fan_id: int | None = None
    fan_film: int | None = None
    state: EntryState = EntryState.RESERVE
    added: bool = False  # by the host
    votes: int | None = None  # fixed when the vote closes
    vetoes: int = 0  # in a crowd it takes several

    @property
    def merit(self) -> tuple[float, float]:
        """A sort key, best first, of only what is on view: the estimate as it is shown, then the wait in the queue."""
        estimate = in_tenths(self.shown_stars) if self.shown_stars else 0
        return -estimate, inf if self.suggested_at is None else self.suggested_at


@dataclass
class Night:
    """One movie night, from its lobby to its reveal. On an evening of several films, each has a `Night` of its own."""

    id: int
    guild_id: int
    host_id: int | None
    channel_id: int
    starts_at: int
    scheduled: bool = False
    vote_seconds: int = 10 * MINUTE
    name: str | None = None
    filter_id: int = 0  # its theme's, or 0 for none
    max_runtime: int | None = None

    film_count: int = 1  # this one and those planned after it
    part: int = 1  # its film's place in the evening
    part_of: int | None = None  # the id of the evening's first, unless this is it
    is_followed: bool = False  # whether the next part exists
    typed_when: str | None = None  # as JSON, a past night's date as typed and when, until the server has a time zone

    repeat_weeks: int = 0  # this and the next are its `repeat`, which only a series' latest night has
    repeat_monthly: str | None = None
    series_id: int | None = None  # the id of the series' first night, unless this is it
    series_time: str | None = None  # this night's place in its series, as an ISO wall-clock time
    series_name: str | None = None  # this and the next three are what the following nights start with
    series_filter_id: int = 0
    series_max_runtime: int | None = None
    series_film_count: int = 1

    phase: Phase = Phase.GATHERING
    deadline: int | None = None  # when the phase ends by itself
    remind_at: int | None = None
    chooser_id: int | None = None  # whose turn it is, and then who chose the film, if one person did
    is_last_call: bool = False  # whether the turns now under way are the last round
    voters: int | None = None  # how many had voted at the close
    film_id: int | None = None
    outcome: Outcome | None = None
    started_at: int | None = None
    revealed_at: int | None = None

    post: int = 1  # moves when the night deserves a new message rather than an edit
    reminder_post: int | None = None  # the post that is the reminder
    moved_post: int | None = None  # the post that tells of a new time
    moved_at: int | None = None
    is_from_poll: bool = False  # whether that time is a date poll's, and not a change
    maybe_post: int | None = None  # the post that asks those who said Maybe
    quiet_post: int | None = None  # a post that only repeats the last one, so pings nobody
    revision: int = 1

    seats: dict[int, Seat] = field(default_factory=dict)  # by person
    entries: list[BallotEntry] = field(default_factory=list)  # those first in line for the ballot first
    votes: dict[int, set[int]] = field(default_factory=dict)  # the films that each person ticked
    sealed: dict[int, SealedRating] = field(default_factory=dict)  # by person, until the reveal

    # About its server. These are read with the night, and never saved.
    by_turns: bool = False
    last_turns: dict[int, int] = field(default_factory=dict)  # when each person last chose a film

    def copy(self) -> "Night":
        """Copy it deeply, many times faster than `deepcopy` does a night of hundreds."""
        return replace(
            self,
            seats={person_id: Seat(**vars(seat)) for person_id, seat in self.seats.items()},
            entries=[BallotEntry(**vars(entry)) for entry in self.entries],
            votes={person_id: set(film_ids) for person_id, film_ids in self.votes.items()},
            sealed=dict(self.sealed),
        )

    def without_scores_of(self, person_ids: Collection[int]) -> "Night":
        """Return a copy for showing, without these people's ratings and predictions."""
        night = self.copy()
        for person_id in night.seats.keys() & person_ids:
            night.seats[person_id] = replace(night.seats[person_id], stars=None, predicted=None, replaced=None)
            night.sealed.pop(person_id, None)
        return night

    def seat(self, person_id: int) -> Seat:
        """Return a person's seat, adding one if they have none."""
        return self.seats.setdefault(person_id, Seat())

    def enter(self, phase: Phase, deadline: int | None, new_post: bool = True) -> None:
        self.phase = phase
        self.deadline = deadline
        if new_post:
            self.post += 1

    def entry_of(self, film_id: int | None) -> BallotEntry | None:
        """Return a film's entry, whatever its state."""
        return next((entry for entry in self.entries if entry.film_id == film_id), None)

    @property
    def attendees(self) -> list[int]:
        return [person_id for person_id, seat in self.seats.items() if seat.is_in]

    @property
    def awaited(self) -> list[int]:
        """Those who were invited and haven't answered, and those who said Maybe."""
        undecided = {person_id: seat for person_id, seat in self.seats.items() if seat.going is None and not seat.is_in}
        return [person_id for person_id, seat in undecided.items() if seat.invited or seat.maybe]

    @property
    def maybes(self) -> list[int]:
        return [person_id for person_id in self.awaited if self.seats[person_id].maybe]

    @property
    def invited(self) -> list[int]:
        """Those who were invited and have said nothing."""
        return [person_id for person_id in self.awaited if not self.seats[person_id].maybe]

    @property
    def is_a_crowd(self) -> bool:
        return len(self.attendees) > SMALL_ROOM

    @property
    def repeat(self) -> Repeat:
        return Repeat(self.repeat_weeks, self.repeat_monthly)

    @repeat.setter
    def repeat(self, repeat: Repeat) -> None:
        self.repeat_weeks, self.repeat_monthly = repeat

    @property
    def declined(self) -> list[int]:
        return [person_id for person_id, seat in self.seats.items() if seat.going is False]

    @property
    def anyone_has_voted(self) -> bool:
        return any(seat.voted for seat in self.seats.values())

    @property
    def ballot(self) -> list[BallotEntry]:
        """The films to vote on. Hidden ratings may have chosen them, so they are put in an order that shows none."""
        entries = [entry for entry in self.entries if entry.state == EntryState.ON]
        return sorted(entries, key=lambda entry: (entry.merit, entry.film_id))

    @property
    def reserves(self) -> list[BallotEntry]:
        return [entry for entry in self.entries if entry.state == EntryState.RESERVE]

    @property
    def films_on_offer(self) -> list[int]:
        """The films that its message says where to watch: the ballot's, and then the chosen one."""
        if self.phase in (Phase.PICKED, Phase.WATCHING) and self.film_id:
            return [self.film_id]
        return [entry.film_id for entry in self.ballot] if self.phase == Phase.VOTING else []

    @property
    def winner(self) -> BallotEntry | None:
        return self.entry_of(self.film_id)

    def depends_on(self, film_id: int) -> bool:
        """Say whether this is the night's film, or on its ballot or bill, or in its tally."""
        entry = self.entry_of(film_id)
        is_listed = entry and (entry.state in (EntryState.ON, EntryState.LINED_UP) or entry.votes is not None)
        return self.film_id == film_id or bool(is_listed)

    @property
    def due_at(self) -> int | None:
        """When the night next does something by itself."""
        timers = [moment for moment in (self.deadline, self.remind_at) if moment]
        return min(timers, default=None)
