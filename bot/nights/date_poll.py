"""Finding a night's date: who can make which of several times, and which of them wins."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import NamedTuple
from zlib import crc32

from bot.core.clock import HOUR
from bot.core.errors import UserError
from bot.nights.gathering import VOTE_OPENS_BEFORE
from bot.nights.request import NightRequest

CLOSES_BEFORE = VOTE_OPENS_BEFORE + 2 * HOUR  # so that the night has a lobby before its vote
FEWEST_GUESTS = 2  # for a time to suit
LONGEST_TIE = 12 * HOUR


class PollState(StrEnum):
    OPEN = auto()
    TIED = auto()  # this and the next wait for the host
    NONE_SUITS = auto()
    SETTLED = auto()
    CALLED_OFF = auto()
    LAPSED = auto()


class Answer(NamedTuple):
    """The times that one person can make, and those that they may."""

    can: frozenset[int] = frozenset()
    maybe: frozenset[int] = frozenset()


@dataclass
class DatePoll:
    id: int
    guild_id: int
    host_id: int | None
    channel_id: int
    plan: NightRequest
    times: list[int] = field(default_factory=list)  # earliest first
    state: PollState = PollState.OPEN
    deadline: int | None = None  # None once it is over
    post: int = 0  # moves when it deserves a new message rather than an edit
    quiet_post: int | None = None  # a post that only repeats the last one, so pings nobody
    revision: int = 1
    answers: dict[int, Answer] = field(default_factory=dict)  # by person
    awaited: set[int] = field(default_factory=set)  # those who answered only about times that have been replaced

    @property
    def is_over(self) -> bool:
        return self.deadline is None

    @property
    def checksum(self) -> int:
        """A number that changes with its times."""
        return crc32(str(self.times).encode())

    def who_can(self, time: int) -> list[int]:
        return [person_id for person_id, answer in self.answers.items() if time in answer.can]

    def who_may(self, time: int) -> list[int]:
        return [person_id for person_id, answer in self.answers.items() if time in answer.maybe]

    def still_to_come(self, now: int) -> list[int]:
        return [time for time in self.times if time > now]

    def best_times(self, now: int) -> list[int]:
        """List the times that suit the most, where maybes only break a tie. None suits one person alone."""
        counts = {time: (len(self.who_can(time)), len(self.who_may(time))) for time in self.still_to_come(now)}
        suitable = {time: count for time, count in counts.items() if sum(count) >= FEWEST_GUESTS}
        return [time for time, count in suitable.items() if count == max(suitable.values())]


def require_undecided(poll: DatePoll) -> None:
    if poll.is_over:
        raise UserError("That poll is over. See `/night show`, or `/night schedule` another.")


def offer(poll: DatePoll, times: Sequence[int], now: int) -> None:
    """Open the poll on these times, which its host is taken to manage. Ticks of times that it had already stay."""
    if poll.host_id:
        earlier = poll.answers.get(poll.host_id, Answer())
        poll.answers[poll.host_id] = earlier._replace(can=earlier.can | (set(times) - set(poll.times)))
    poll.times = sorted(times)
    for person_id, (can, maybe) in list(poll.answers.items()):
        poll.answers[person_id] = Answer(can.intersection(times), maybe.intersection(times))
        if not any(poll.answers[person_id]):  # they have said nothing of these
            poll.answers.pop(person_id)
            poll.awaited.add(person_id)
    poll.state = PollState.OPEN
    poll.deadline = _in_good_time(poll.times[0], now)
    poll.post += 1


def answer(poll: DatePoll, person_id: int, can: Collection[int], maybe: Collection[int], now: int) -> None:
    """Record someone's ticks in place of their earlier ones. A time that is ticked as both is a maybe.

    A late answer opens a poll that nothing had suited, for others to follow.
    """
    require_undecided(poll)
    offered = frozenset(poll.times)
    poll.awaited.discard(person_id)
    poll.answers[person_id] = Answer(offered.intersection(can).difference(maybe), offered.intersection(maybe))
    if poll.state == PollState.NONE_SUITS and (best := poll.best_times(now)):
        poll.state = PollState.OPEN
        poll.deadline = _in_good_time(best[0], now)


def close(poll: DatePoll, now: int) -> int | None:
    """Return the best time. If there isn't just one, the poll waits for its host instead."""
    require_undecided(poll)
    best = poll.best_times(now)
    if len(best) == 1:
        return best[0]
    if best:
        _wait(poll, PollState.TIED, min(now + LONGEST_TIE, (now + best[0]) // 2))
    elif poll.still_to_come(now):
        _wait(poll, PollState.NONE_SUITS, poll.times[-1])
    else:
        end(poll, PollState.LAPSED)
    return None


def advance(poll: DatePoll, now: int) -> int | None:
    """Do whatever is due, and return the time if that settles it. A tie that the host leaves goes to the earliest."""
    if poll.deadline is None or now < poll.deadline:
        return None
    best = poll.best_times(now)
    return best[0] if poll.state == PollState.TIED and best else close(poll, now)


def choose(poll: DatePoll, time: int, now: int) -> int:
    """Return the time that the host chose, if it can still be had."""
    require_undecided(poll)
    if time not in poll.still_to_come(now):
        raise UserError("That time has passed, or is no longer offered. Choose another.")
    return time


def repost(poll: DatePoll, channel_id: int) -> None:
    """Have the poll posted again, in this channel and without pinging anyone."""
    require_undecided(poll)
    poll.channel_id = channel_id
    poll.post += 1
    poll.quiet_post = poll.post


def end(poll: DatePoll, state: PollState) -> None:
    require_undecided(poll)
    poll.state = state
    poll.deadline = None


def _wait(poll: DatePoll, state: PollState, deadline: int) -> None:
    if poll.state != state:
        poll.post += 1
    poll.state = state
    poll.deadline = deadline


def _in_good_time(first: int, now: int) -> int:
    """Return when to close: over a day before the first time, unless that leaves less than half the wait to answer."""
    return max(first - CLOSES_BEFORE, (now + first) // 2)
