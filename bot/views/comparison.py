"""How alike two members' tastes are."""

from bot.picks.comparison import Comparison, RatedByBoth
from bot.picks.snapshot import Member
from bot.picks.taste_matches import CLOSE_GAP, MIN_IN_COMMON, VERY_CLOSE_GAP
from bot.views import text
from bot.views.actions import FilmAction
from bot.views.controls import button
from bot.views.reply import Reply, card


def comparison_card(me: Member, other: Member, result: Comparison) -> Reply:
    fields = [
        ("Biggest agreement", _both_ratings(result.agreement)),
        ("Biggest disagreement", _both_ratings(result.disagreement)),
    ]
    buttons = []
    if result.film:
        fields.append(("A film for the two of you", text.title(result.film)))
        buttons.append(button("About the film", FilmAction.CARD, result.film.id))
    content = card(f"{text.name(me.name)} and {text.name(other.name)}", _summary(result), fields=fields)
    return Reply(card=content, rows=[buttons])


def _summary(result: Comparison) -> str:
    common = text.count(result.in_common, "film")
    if result.gap is None:
        return f"You have {common} in common, and I need {MIN_IN_COMMON} to compare you. Both try `/quiz`."
    return f"**{_likeness(result.gap)}.** Over {common} you differ by {result.gap:.1f} stars on average."


def _likeness(gap: float) -> str:
    """Put a mean difference in stars into words."""
    if gap <= VERY_CLOSE_GAP:
        return "Taste twins"
    if gap <= CLOSE_GAP:
        return "Much alike"
    if gap <= 1.25:
        return "Sometimes alike"
    return "Opposites"


def _both_ratings(pair: RatedByBoth | None) -> str:
    if pair is None:
        return ""
    return f"{text.title(pair.film)}: {text.stars(pair.mine)} and {text.stars(pair.theirs)}"
