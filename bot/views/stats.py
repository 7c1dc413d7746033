"""The reply to `/stats`."""

from collections.abc import Sequence
from statistics import fmean

from bot.picks.stats import CHARTED_FILMS, NightStats, RatedFilm, ServerStats
from bot.picks.watched import MIN_RATINGS
from bot.views import stats_wording, text
from bot.views.reply import Attachment, Reply, card

_CHART_NAME = "ratings.png"
_LATEST_LISTED = 3
_PICKERS_LISTED = 5
_TITLE_WIDTH = 50
_FIRST_NIGHT = "No movie nights yet. Use `/night start` for the first."


def stats_card(found: ServerStats) -> Reply:
    """Show a server's figures. It draws a chart, so it is slow."""
    together = found.together
    if together.nights:
        summary = f"**{stats_wording.nights_and_time(len(together.nights), together.time)}** together."
        if len(together.nights) > _LATEST_LISTED:
            summary += " `/night history` has them all."
        fields = [*_night_fields(together), ("Other ratings", _others_in_brief(found))]
    elif found.ratings:
        summary = _FIRST_NIGHT
        fields = _others_in_full(found)
    else:
        return Reply(f"{_FIRST_NIGHT} Meanwhile `/quiz` teaches me your taste.")

    footer = f"{text.count(found.ratings, 'rating')} in all · It takes {MIN_RATINGS} to rank a film"
    return Reply(card=card("This server's stats", summary, footer, fields, _chart(found)))


def _night_fields(together: NightStats) -> list[tuple[str, str]]:
    return [
        ("Best nights", text.lines(map(_with_average, together.best))),
        ("Most divisive", text.lines(map(_with_range, together.divisive))),
        ("Latest", text.lines(map(_with_average, together.nights[:_LATEST_LISTED]))),
        ("Whose picks you watched", _pickers(together)),
        ("My predictions", _accuracy(together.prediction_errors)),
    ]


def _others_in_brief(found: ServerStats) -> str:
    lines = []
    if found.best:
        lines.append(f"Best: {_with_average(found.best[0])}")
    if found.divisive:
        lines.append(f"Most divisive: {_with_range(found.divisive[0])}")
    if found.toughest:
        lines.append(f"Toughest critic: {_toughest_critic(found)}")
    return text.lines(lines)


def _others_in_full(found: ServerStats) -> list[tuple[str, str]]:
    too_few = f"No film has {MIN_RATINGS} ratings yet. Ask everyone to try `/quiz`."
    return [
        ("Best films", text.lines(map(_with_average, found.best)) or too_few),
        ("Most divisive", text.lines(map(_with_range, found.divisive))),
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
    return stats_wording.picture(_CHART_NAME, rating_spread(heading, films), alt_text)


def _described(rated: RatedFilm) -> str:
    film, stars = rated
    average = text.decimal_stars(fmean(stars))
    return f"{text.label(film, _TITLE_WIDTH)}, {stats_wording.star_range(stars)} stars, average {average}"
