"""Statistics of the films that a club watched together, shared by `/stats` and `/recap`."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from bot.core.film import Film
from bot.nights.diary import PastNight
from bot.picks.snapshot import Member, Snapshot

MIN_RATINGS = 3  # before anything is ranked
DIVISIVE_ABOVE = 0.3  # a variance, in stars squared
_MIN_RANKED = 2  # one alone is not the best of anything
_REMOVED = Film(title="A removed film")


class WatchedNight(NamedTuple):
    night: PastNight
    film: Film

    @property
    def stars(self) -> list[float]:
        return [score.stars for score in self.night.scores.values()]

    @property
    def can_be_ranked(self) -> bool:
        return len(self.night.scores) >= MIN_RATINGS


class ScreenTime(NamedTuple):
    minutes: int
    is_complete: bool  # whether every film's length is known


class Picker(NamedTuple):
    """A member, with the nights whose film they chose or suggested."""

    member: Member
    picks: list[WatchedNight]

    @property
    def rated_picks(self) -> list[WatchedNight]:
        return [pick for pick in self.picks if pick.stars]

    @property
    def ratings(self) -> int:
        return sum(len(pick.stars) for pick in self.picks)

    @property
    def average(self) -> float:
        """The mean of their nights' averages. It needs a rated pick."""
        return fmean(fmean(pick.stars) for pick in self.rated_picks)


def with_films(snapshot: Snapshot, past: Sequence[PastNight]) -> list[WatchedNight]:
    """Give each night its film. A night still counts after its film has left the catalog."""
    return [WatchedNight(night, snapshot.catalog.get(night.film_id) or _REMOVED) for night in past]


def screen_time(nights: Sequence[WatchedNight]) -> ScreenTime:
    lengths = [film.runtime_minutes or night.minutes for night, film in nights]
    return ScreenTime(sum(filter(None, lengths)), is_complete=all(lengths))


def by_average(nights: Sequence[WatchedNight]) -> list[WatchedNight]:
    """Rank the nights that have enough ratings, best first. Of two that tie, the one with more ratings leads."""
    return sorted(_rankable(nights), key=lambda each: (fmean(each.stars), len(each.stars)), reverse=True)


def by_divisiveness(nights: Sequence[WatchedNight]) -> list[WatchedNight]:
    """Rank the nights that have enough ratings and split the room, the most divisive first."""
    divisive = [each for each in _rankable(nights) if _spread(each) > DIVISIVE_ABOVE]
    return sorted(divisive, key=_spread, reverse=True)


def pickers(snapshot: Snapshot, nights: Sequence[WatchedNight]) -> list[Picker]:
    """List the members whose picks were watched, those with the most first."""
    picks: dict[Member, list[WatchedNight]] = defaultdict(list)
    for each in nights:
        if each.night.picker_id in snapshot.members:
            picks[snapshot.members[each.night.picker_id]].append(each)
    found = [Picker(member, theirs) for member, theirs in picks.items()]
    return sorted(found, key=lambda picker: len(picker.picks), reverse=True)


def best_picker(everyone: Sequence[Picker]) -> Picker | None:
    """Find whose picks went down best. Once two members have several picks, one lucky pick no longer wins."""
    rivals = [picker for picker in everyone if picker.ratings >= MIN_RATINGS]
    regulars = [picker for picker in rivals if len(picker.rated_picks) > 1]
    if len(regulars) >= _MIN_RANKED:
        rivals = regulars
    if len(rivals) < _MIN_RANKED:
        return None
    return max(rivals, key=lambda picker: (picker.average, picker.ratings))


def _rankable(nights: Sequence[WatchedNight]) -> list[WatchedNight]:
    rivals = [each for each in nights if each.can_be_ranked]
    return rivals if len(rivals) >= _MIN_RANKED else []


def _spread(watched: WatchedNight) -> float:
    """Return the variance of a night's scores, damped so that a full room counts for more than three people."""
    mean = fmean(watched.stars)
    return sum((stars - mean) ** 2 for stars in watched.stars) / (len(watched.stars) + 1)
