"""One estimate with its reason, and the classic methods' working behind a button."""

from collections.abc import Sequence

from bot.core.film import Film
from bot.core.stars import clamped
from bot.picks.predict import Prediction
from bot.views import reasons, text
from bot.views.actions import CardAction, FilmAction
from bot.views.card_controls import halves_button
from bot.views.controls import button, whole_stars
from bot.views.reply import Card, FilmBlock, Reply, labelled

MOST_WORKING = 11  # lines


def predictions(film: Film, leading: Prediction, classic: Sequence[Prediction], given: float | None) -> Reply:
    """Show the default estimate first. Without `classic`, offer those."""
    assert leading.stars is not None and leading.reason is not None
    lines = [
        f"About **{text.decimal_stars(leading.stars)}**",
        text.small(text.lines([reasons.because(leading.reason, film, room=reasons.IN_FULL), *leading.explanation])),
        f"You rated it **{text.stars(given)}**." if given else None,
    ]
    title = f"Your estimate for {text.plain_label(film)}"
    if not leading.is_personal:
        title = f"General estimate for {text.plain_label(film)}"
        lines.append("This isn't about your taste yet. Rate a few films with `/rate`, and it will be.")
    working = [labelled(_heading(result), _working(result)) for result in classic]
    content = Card(title, [FilmBlock(film, text.lines(lines)), *working, "Seen it? Tap your stars."], framed=False)
    more = [] if classic else [button("Other methods", FilmAction.PREDICT, film.id, 1, False, False, 0)]
    return Reply(card=content, rows=[whole_stars(CardAction.RATE, film.id), [halves_button(film), *more]])


def _heading(result: Prediction) -> str:
    if result.stars is None:
        return f"{result.method}: no estimate"
    heading = f"{result.method}: {clamped(result.stars):.2f}★"
    return heading if clamped(result.stars) == result.stars else f"{heading} (unclamped {result.stars:.2f})"


def _working(result: Prediction) -> str:
    return text.first_lines([text.plain(line, 150) for line in result.explanation], MOST_WORKING)
