"""/taste and /stats."""

from collections.abc import Sequence
from statistics import fmean

from bot.picks.fun import LEAST_IN_COMMON, Comparison, Pair, Rated, Stats
from bot.picks.server import Member
from bot.views import text
from bot.views.controls import Action, button
from bot.views.reply import Attachment, Reply, card

_LIKENESS = ((0.5, "Taste twins"), (0.85, "Much alike"), (1.25, "Sometimes alike"), (5, "Opposites"))


def comparison(me: Member, other: Member, result: Comparison) -> Reply:
    def pair(found: Pair | None) -> str:
        return f"{text.title(found.film)}: {text.stars(found.mine)} and {text.stars(found.theirs)}" if found else ""

    common = text.count(result.in_common, "film")
    if result.gap is None:
        body = f"You have {common} in common, and I need {LEAST_IN_COMMON} to compare you. Both try `/quiz`."
    else:
        verdict = next(words for most, words in _LIKENESS if result.gap <= most)
        body = f"**{verdict}.** Over {common} you differ by {result.gap:.1f} stars on average."
    fields = [
        ("Biggest agreement", pair(result.agreement)),
        ("Biggest disagreement", pair(result.disagreement)),
        ("A film for the two of you", text.title(result.film) if result.film else ""),
    ]
    embed = card(f"{text.name(me.name)} and {text.name(other.name)}", body, fields=fields)
    return Reply(embed=embed, rows=[[button("About the film", Action.MOVIE, result.film.id)] if result.film else []])


def stats(found: Stats) -> Reply:
    """Draws a chart, so it is slow."""
    from bot.views.chart import rating_spread  # matplotlib is large, and most runs never need it

    if not found.ratings:
        return Reply("There are no ratings yet. Start with `/quiz`.")

    def films(rated: Sequence[Rated], spread: bool = False) -> str:
        figures = (f"{min(s):g} to {max(s):g}★" if spread else f"{fmean(s):.1f}★ from {len(s)}" for _, s in rated)
        return text.lines(f"{text.title(film)} · {figure}" for (film, _), figure in zip(rated, figures, strict=True))

    toughest = found.toughest and f"{text.name(found.toughest[0].name)}, {found.toughest[1]:.1f} stars below the others"
    accuracy = (
        f"Off by {fmean(found.misses):.1f} stars on average, over {text.count(len(found.misses), 'rating')}"
        if found.misses
        else ""
    )
    fields = [
        ("Best films", films(found.best) or "No film has two ratings yet. Try `/quiz`."),
        ("Most divisive", films(found.divisive, spread=True)),
        ("Toughest critic", toughest or ""),
        ("Winning suggestions", text.lines(f"{text.name(member.name)}: {wins}" for member, wins in found.winners)),
        ("My predictions on movie nights", accuracy),
    ]
    embed = card("This server's stats", footer=text.count(found.ratings, "rating"), fields=fields)
    embed.set_image(url="attachment://ratings.png")
    described = "; ".join(
        f"{text.label(film, 50)}, {min(s):g} to {max(s):g} stars, average {fmean(s):.1f}" for film, s in found.charted
    )
    alt_text = text.shorten(f"Chart of how members rated the most-rated films. {described}.", 1024)
    return Reply(embed=embed, files=[Attachment("ratings.png", rating_spread(found.charted), alt_text)])
