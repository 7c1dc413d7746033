"""Sums up a year of movie nights, for the club or for one member. A figure with too little data is None."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from statistics import fmean
from typing import NamedTuple

from bot.core.errors import UserError
from bot.core.person import Person
from bot.nights.diary import PastNight
from bot.picks import taste_matches, watched
from bot.picks.snapshot import Member, Snapshot
from bot.picks.taste_matches import TasteMatch
from bot.picks.watched import MIN_RATINGS, Picker, ScreenTime, WatchedNight

_MAX_PAIRED = 50  # members, the most regular first; the pairs grow as the square
_MIN_DISSENT = 1  # stars from the others' average
_MIN_CONTRAST = 0.1  # stars between the best night and the worst; any less and both may show the same figure


@dataclass(frozen=True)
class RecapYear:
    """A calendar year in the server's time zone."""

    number: int
    zone: tzinfo
    is_over: bool
    nights: list[PastNight]  # latest first

    def day_of(self, night: PastNight) -> date:
        return datetime.fromtimestamp(night.starts_at, self.zone).date()

    def came(self, person_id: int) -> bool:
        return any(person_id in night.came for night in self.nights)


class OwnScore(NamedTuple):
    """One member's score for a night."""

    watched: WatchedNight
    stars: float
    others: list[float]  # the rest of the room's scores

    @property
    def distance(self) -> float:
        """How many stars it is from the others' average. It needs another score."""
        return abs(self.stars - fmean(self.others))


@dataclass(frozen=True)
class ClubRecap:
    year: RecapYear
    nights: list[WatchedNight]  # latest first
    time: ScreenTime
    people: int
    best: WatchedNight | None
    worst: WatchedNight | None
    divisive: WatchedNight | None
    picker: Picker | None
    alike: TasteMatch | None


@dataclass(frozen=True)
class MemberRecap:
    """One member's year. `own_scores` is empty if they hide their ratings."""

    year: RecapYear
    member: Member
    nights: list[WatchedNight]  # that they came to, latest first
    time: ScreenTime
    own_scores: Sequence[OwnScore] = ()
    best: OwnScore | None = None
    worst: OwnScore | None = None
    dissent: OwnScore | None = None
    picker: Picker | None = None
    alike: TasteMatch | None = None


def choose_year(
    past: Sequence[PastNight], zone: tzinfo, now: int, wanted: int | None, person: Person | None = None
) -> RecapYear:
    """Take the wanted year, else this one, else the latest with a night. For a person, their own nights decide."""
    if not past:
        raise UserError("There's nothing to recap yet. Use `/night start` for your first movie night.")

    def year_of(moment: int) -> int:
        return datetime.fromtimestamp(moment, zone).year

    theirs = [night for night in past if person and person.id in night.came]
    years = {year_of(night.starts_at) for night in theirs or past}
    this_year = year_of(now)
    usual = this_year if this_year in years else max(years)

    number = wanted or usual
    nights = [night for night in past if year_of(night.starts_at) == number]
    if not nights:
        raise UserError(f"There were no movie nights in {number}. Try {usual}.")
    return RecapYear(number, zone, number < this_year, nights)


def club_recap(snapshot: Snapshot, year: RecapYear) -> ClubRecap:
    nights = watched.with_films(snapshot, year.nights)
    regulars = _regulars(snapshot, year)
    comparable = [member for member in regulars if len(member.history)]

    best = worst = None
    ranked = watched.by_average(nights)
    if ranked and fmean(ranked[0].stars) - fmean(ranked[-1].stars) >= _MIN_CONTRAST:
        best = ranked[0]
        worst = ranked[-1]

    return ClubRecap(
        year=year,
        nights=nights,
        time=watched.screen_time(nights),
        people=len(regulars),
        best=best,
        worst=worst,
        divisive=next(iter(watched.by_divisiveness(nights)), None),
        picker=watched.best_picker(watched.pickers(snapshot, nights)),
        alike=taste_matches.closest_pair(comparable[:_MAX_PAIRED]),
    )


def member_recap(snapshot: Snapshot, year: RecapYear, member: Member) -> MemberRecap:
    all_nights = watched.with_films(snapshot, year.nights)
    nights = [each for each in all_nights if member.id in each.night.came]
    time = watched.screen_time(nights)
    own_scores = [_own_score(each, member) for each in nights if member.id in each.night.scores]
    best = worst = None
    ranked = sorted(own_scores, key=_own_score_then_the_rooms, reverse=True)
    if len(ranked) >= MIN_RATINGS and ranked[0].stars > ranked[-1].stars:
        best = ranked[0]
        worst = ranked[-1]

    picks = [each for each in all_nights if each.night.picker_id == member.id]
    return MemberRecap(
        year=year,
        member=member,
        nights=nights,
        time=time,
        own_scores=own_scores,
        best=best,
        worst=worst,
        dissent=_dissent(own_scores),
        picker=Picker(member, picks) if picks else None,
        alike=taste_matches.closest_to(member, _regulars(snapshot, year)),
    )


def _regulars(snapshot: Snapshot, year: RecapYear) -> list[Member]:
    """List everyone who came that year, those who came most often first."""
    visits = Counter(person_id for night in year.nights for person_id in night.came)
    return [snapshot.members[person_id] for person_id, _ in visits.most_common() if person_id in snapshot.members]


def _own_score(each: WatchedNight, member: Member) -> OwnScore:
    scores = each.night.scores
    others = [score.stars for person_id, score in scores.items() if person_id != member.id]
    return OwnScore(each, scores[member.id].stars, others)


def _own_score_then_the_rooms(own_score: OwnScore) -> tuple[float, float]:
    return own_score.stars, fmean(own_score.watched.stars)


def _dissent(own_scores: Sequence[OwnScore]) -> OwnScore | None:
    """Find where a member was furthest from the rest of the room."""
    in_company = [own_score for own_score in own_scores if own_score.watched.can_be_ranked]
    apart = [own_score for own_score in in_company if own_score.distance >= _MIN_DISSENT]
    return max(apart, key=lambda own_score: own_score.distance, default=None)
