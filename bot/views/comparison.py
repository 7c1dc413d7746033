"""How alike two members' tastes are."""

from bot.picks.comparison import Comparison, RatedByBoth
from bot.picks.snapshot import Member
from bot.picks.taste_matches import CLOSE_GAP, MIN_IN_COMMON, VERY_CLOSE_GAP
from bot.views import text
from bot.views.film_list import open_menu
from bot.views.reply import Block, Card, FilmBlock, Reply


def comparison_card(me: Member, other: Member, result: Comparison) -> Reply:
    names = text.name(me.name), text.name(other.name)
    blocks: list[Block | None] = [
        _summary(result),
        _both_ratings("Biggest agreement", result.agreement, names),
        _both_ratings("Biggest disagreement", result.disagreement, names),
    ]
    films = [pair.film for pair in (result.agreement, result.disagreement) if pair]
    if result.film:
        blocks.append(FilmBlock(result.film, f"-# A film for the two of you\n{text.title(result.film)}"))
        films.append(result.film)
    return Reply(card=Card(" and ".join(names), blocks, framed=False), rows=[open_menu(films)])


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


def _both_ratings(label: str, pair: RatedByBoth | None, names: tuple[str, str]) -> FilmBlock | None:
    if pair is None:
        return None
    my_name, their_name = names
    scores = f"{my_name} {text.stars(pair.mine)} · {their_name} {text.stars(pair.theirs)}"
    return FilmBlock(pair.film, f"-# {label}\n{text.title(pair.film)}\n{scores}")
