"""The reply to `/stats`."""

from collections.abc import Sequence
from itertools import starmap
from statistics import fmean

from bot.picks.stats import CHARTED_FILMS, NightStats, RatedFilm, ServerStats
from bot.picks.watched import MIN_RATINGS
from bot.views import stats_wording, text
from bot.views.actions import StatsAction
from bot.views.controls import button
from bot.views.reply import Attachment, Card, Reply, card, labelled

_CHART_NAME = "ratings.png"
_LATEST_LISTED = 3
_PICKERS_LISTED = 5
_TITLE_WIDTH = 50
_FIRST_NIGHT = "No movie nights yet. Use `/night start` for the first."


def stats_card(found: ServerStats) -> Reply:
    """Show a server's nights or, without any, its ratings. It draws a chart, so it is slow."""
    together = found.together
    buttons = []
    if together.nights:
        summary = f"**{stats_wording.nights_and_time(together.evenings, together.time)}** together."
        fields = _night_fields(together)
        buttons.append(button("More stats", StatsAction.MORE))
    elif found.ratings:
        summary = _FIRST_NIGHT
        fields = _rating_fields(found)
    else:
        return Reply(f"{_FIRST_NIGHT} Meanwhile `/quiz` teaches me your taste.")

    blocks = [summary, _chart(found), *starmap(labelled, fields)]
    return Reply(card=Card("This server's stats", blocks, _footer(found)), rows=[buttons])


def more_stats(found: ServerStats) -> Reply:
    """Show who picked, how well I predicted, and the ratings given outside nights."""
    fields = [
        ("Whose picks you watched", _pickers(found.together)),
        ("My predictions", _accuracy(found.together.prediction_errors)),
        ("Most divisive nights", text.lines(map(_with_range, found.together.divisive))),
        *_rating_fields(found, " outside nights"),
    ]
    return Reply(card=card("More stats", "`/night history` lists every night.", _footer(found), fields))


def _footer(found: ServerStats) -> str:
    return f"{text.count(found.ratings, 'rating')} in all · It takes {MIN_RATINGS} to rank a film"


def _night_fields(together: NightStats) -> list[tuple[str, str]]:
    latest = together.nights[: 1 if together.best else _LATEST_LISTED]  # the chart has the others
    return [
        ("Best nights", text.lines(map(_with_average, together.best))),
        ("Most divisive", text.lines(map(_with_range, together.divisive[:1]))),
        ("Latest", text.lines(map(_with_average, latest))),
    ]


def _rating_fields(found: ServerStats, scope: str = "") -> list[tuple[str, str]]:
    too_few = f"No film has {MIN_RATINGS} ratings yet. Ask everyone to try `/quiz`."
    return [
        (f"Best films{scope}", text.lines(map(_with_average, found.best)) or too_few),
        (f"Most divisive{scope}", text.lines(map(_with_range, found.divisive))),
        ("Toughest critic", _toughest_critic(found)),
    ]


def _with_average(rated: RatedFilm) -> str:
    if not rated.stars:
        return _title(rated)
    return f"{_title(rated)} · {text.decimal_stars(fmean(rated.stars))} from {len(rated.stars)}"


def _with_range(rated: RatedFilm) -> str:
    return f"{_title(rated)} · {stats_wording.star_range(rated.stars)}★"


def _title(rated: RatedFilm) -> str:
    return f"**{text.plain(text.label(rated.film, _TITLE_WIDTH))}**"


def _pickers(together: NightStats) -> str:
    counts = [f"{text.name(member.name)}: {len(picks)}" for member, picks in together.pickers[:_PICKERS_LISTED]]
    unlisted = len(together.pickers) - len(counts)
    if unlisted:
        counts.append(f"{unlisted} more")
    lines = [" · ".join(counts)]

    best = together.best_picker
    if best:
        picks = text.count(len(best.rated_picks), "pick")
        lines.append(f"Best picker: {text.name(best.member.name)}, {text.decimal_stars(best.average)} over {picks}")
    return text.lines(lines)


def _toughest_critic(found: ServerStats) -> str:
    if found.toughest is None:
        return ""
    member, stars_below = found.toughest
    return f"{text.name(member.name)}, {stars_below:.1f} stars below the others"


def _accuracy(prediction_errors: Sequence[float]) -> str:
    if not prediction_errors:
        return ""
    return (
        f"Off by {fmean(prediction_errors):.1f} stars on average, over {text.count(len(prediction_errors), 'rating')}"
    )


def _chart(found: ServerStats) -> Attachment | None:
    """Draw the latest nights, or without any the most rated films, and describe it for those who can't see it."""
    heading = "Latest nights"
    films = [night for night in found.together.nights if night.stars][:CHARTED_FILMS]
    if not films:
        heading = "Most rated films"
        films = found.most_rated
    if not films:
        return None

    from bot.views.chart import rating_spread  # matplotlib is large, and most runs never need it

    alt_text = f"Chart of members' scores. {heading}: {'; '.join(map(_described, films))}."
    return Attachment(_CHART_NAME, rating_spread(heading, films), alt_text)


def _described(rated: RatedFilm) -> str:
    film, stars = rated
    average = text.decimal_stars(fmean(stars))
    return f"{text.label(film, _TITLE_WIDTH)}, {stats_wording.star_range(stars)} stars, average {average}"
