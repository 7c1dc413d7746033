"""The content of a recap. The picture, its alt text and the message are all made from this, so they agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from statistics import fmean
from typing import NamedTuple

from bot.core.film import Film
from bot.nights.diary import count_evenings
from bot.picks.recap import ClubRecap, MemberRecap, OwnScore, RecapYear
from bot.picks.taste_matches import TasteMatch
from bot.picks.watched import MIN_RATINGS, Picker, ScreenTime, WatchedNight
from bot.views import stats_wording, text

_LATEST_LISTED = 3  # in place of rankings
_LEAST_BARS = 5
_STILL_LIKED = 3.5  # stars; a night that got this many is not called the worst
_HIDDEN = "They keep their ratings hidden, so this shows attendance only."


class Total(NamedTuple):
    figure: str
    caption: str


class Highlight(NamedTuple):
    """One headline, such as the best night. `subject` is a film, a list of unescaped names, or fixed text."""

    label: str
    subject: Film | list[str] | str
    figure: str = ""
    caption: str = ""  # under the figure
    in_words: str = ""  # the figure and its caption, for the message


class Bar(NamedTuple):
    """One night in the year's strip."""

    day: date
    stars: float | None
    is_best: bool
    is_worst: bool


@dataclass(frozen=True)
class RecapContent:
    name: str  # the server's or the member's, unescaped
    year: RecapYear
    summary: str
    totals: Sequence[Total]
    highlights: Sequence[Highlight]  # at least one; the first is shown largest
    bars: Sequence[Bar] = ()  # earliest first
    note: str = ""
    is_personal: bool = False

    @property
    def period(self) -> str:
        return "in film" if self.year.is_over else "so far"


def club_content(recap: ClubRecap, server_name: str) -> RecapContent:
    totals = [_total(_evenings(recap.nights), "night"), *_time_total(recap.time)]
    if recap.people:
        totals.append(_total(recap.people, "member"))
    averages = {each.night.id: each.night.average for each in recap.nights}

    note = ""
    if recap.best and not all(each.can_be_ranked for each in recap.nights):
        note = f"Only nights with {MIN_RATINGS} ratings or more are ranked."
    summary = f"{stats_wording.nights_and_time(_evenings(recap.nights), recap.time)} together"
    if recap.people > 1:
        summary += f", with {recap.people} of you"
    return RecapContent(
        name=server_name or "Our club",
        year=recap.year,
        summary=f"{summary}.",
        totals=totals,
        highlights=_club_highlights(recap),
        bars=_bars(recap.year, averages, recap.best, recap.worst),
        note=note,
    )


def member_content(recap: MemberRecap) -> RecapContent:
    year = recap.year
    totals = [_total(_evenings(recap.nights), "night"), *_time_total(recap.time)]
    summary = f"{stats_wording.nights_and_time(_evenings(recap.nights), recap.time)} with the club."
    if recap.member.person.hidden:
        return RecapContent(
            recap.member.name, year, summary, totals, [_attendance(recap)], note=_HIDDEN, is_personal=True
        )

    scores: dict[int, float | None] = dict.fromkeys(each.night.id for each in recap.nights)
    for own_score in recap.own_scores:
        scores[own_score.watched.night.id] = own_score.stars
    if recap.own_scores:
        average = text.decimal_stars(fmean(own_score.stars for own_score in recap.own_scores))
        totals.append(Total(average, "average"))
        summary += f" They gave {average} on average."

    best = recap.best.watched if recap.best else None
    worst = recap.worst.watched if recap.worst else None
    bars = _bars(year, scores, best, worst)
    return RecapContent(recap.member.name, year, summary, totals, _member_highlights(recap), bars, is_personal=True)


def day_and_month(day: date) -> str:
    return f"{day.day} {day:%B}"


def _club_highlights(recap: ClubRecap) -> list[Highlight]:
    if recap.best and recap.worst:
        highlights = [
            _night_highlight("Best night", recap.best),
            _night_highlight(_worst(fmean(recap.worst.stars)), recap.worst),
        ]
    else:
        latest = recap.nights[:_LATEST_LISTED]
        highlights = [_night_highlight(_dated(recap.year, each, latest), each) for each in latest]
    if recap.divisive:
        highlights.append(_divisive(recap.divisive))
    if recap.picker:
        highlights.append(_best_picker(recap.picker))
    if recap.alike:
        label = "Taste twins" if recap.alike.is_very_close else "Closest tastes"
        highlights.append(_likeness(label, [recap.alike.one.name, recap.alike.other.name], recap.alike))
    return highlights


def _member_highlights(recap: MemberRecap) -> list[Highlight]:
    if recap.best and recap.worst:
        highlights = [
            _opinion_highlight("Best night", recap.best),
            _opinion_highlight(_worst(recap.worst.stars), recap.worst),
        ]
    elif recap.own_scores:
        latest = recap.own_scores[:_LATEST_LISTED]
        highlights = [_opinion_highlight(_dated(recap.year, each.watched, recap.nights), each) for each in latest]
    else:
        highlights = [_attendance(recap)]
    if recap.dissent:
        highlights.append(_opinion_highlight("Against the room", recap.dissent))
    if recap.picker:
        highlights.append(_picks(recap.picker))
    if recap.alike:
        label = "Taste twin" if recap.alike.is_very_close else "Closest taste"
        highlights.append(_likeness(label, [recap.alike.other.name], recap.alike))
    return highlights


def _night_highlight(label: str, each: WatchedNight) -> Highlight:
    if not each.stars:
        return Highlight(label, each.film)
    average = text.decimal_stars(fmean(each.stars))
    ratings = len(each.stars)
    return Highlight(label, each.film, average, text.count(ratings, "rating"), f"{average} from {ratings}")


def _opinion_highlight(label: str, own_score: OwnScore) -> Highlight:
    stars = text.stars(own_score.stars)
    if not own_score.others:
        return Highlight(label, own_score.watched.film, stars, in_words=stars)
    room = text.decimal_stars(fmean(own_score.others))
    return Highlight(label, own_score.watched.film, stars, f"others {room}", f"{stars}, where others gave {room}")


def _divisive(each: WatchedNight) -> Highlight:
    figure = f"{min(each.stars):g}–{max(each.stars):g}★"
    ratings = text.count(len(each.stars), "rating")
    return Highlight("Most divisive", each.film, figure, ratings, f"{stats_wording.star_range(each.stars)}★")


def _best_picker(picker: Picker) -> Highlight:
    average = text.decimal_stars(picker.average)
    picks = text.count(len(picker.rated_picks), "pick")
    return Highlight("Best picker", [picker.member.name], average, picks, f"{average} over {picks}")


def _picks(picker: Picker) -> Highlight:
    if len(picker.picks) == 1:
        return _night_highlight("Their pick", picker.picks[0])
    films = text.count(len(picker.picks), "film")
    if not picker.rated_picks:
        return Highlight("Their picks", films)
    average = text.decimal_stars(picker.average)
    return Highlight("Their picks", films, average, "on average", f"{average} on average")


def _likeness(label: str, names: list[str], alike: TasteMatch) -> Highlight:
    gap = f"{alike.gap:.1f}"  # rounded as in `/taste`
    films = text.count(alike.in_common, "film")
    return Highlight(label, names, f"{gap}★", "apart", f"{gap} stars apart over {films}")


def _attendance(recap: MemberRecap) -> Highlight:
    came = _evenings(recap.nights)
    held = count_evenings(recap.year.nights)
    return Highlight("Attendance", f"{came} of {text.count(held, 'night')}", f"{came / held:.0%}")


def _worst(stars: float) -> str:
    return "Least loved" if stars >= _STILL_LIKED else "Worst night"


def _dated(year: RecapYear, each: WatchedNight, listed: Sequence[WatchedNight]) -> str:
    """Label a night by its date. The latest says so, since on the ticket it could be taken for the best."""
    day = day_and_month(year.day_of(each.night))
    if len(listed) > 1 and each is listed[0]:
        return f"Latest, {day}"
    return day


def _total(number: int, noun: str) -> Total:
    return Total(f"{number:,}", noun if number == 1 else f"{noun}s")


def _time_total(time: ScreenTime) -> list[Total]:
    if not time.minutes:
        return []
    length = stats_wording.length(time)
    figure, caption = _total(length.number, length.unit)
    return [Total(figure if time.is_complete else f"{figure}+", caption)]


def _bars(
    year: RecapYear, stars: dict[int, float | None], best: WatchedNight | None, worst: WatchedNight | None
) -> list[Bar]:
    """Make a chart's bar for each night in `stars`, which is by night id, or none if too few have scores."""
    if sum(map(bool, stars.values())) < _LEAST_BARS:
        return []
    bars = []
    for night in reversed(year.nights):
        if night.id in stars:
            is_best = best is not None and night is best.night
            is_worst = worst is not None and night is worst.night
            bars.append(Bar(year.day_of(night), stars[night.id], is_best, is_worst))
    return bars


def _evenings(nights: Sequence[WatchedNight]) -> int:
    return count_evenings(each.night for each in nights)
