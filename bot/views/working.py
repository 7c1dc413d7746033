"""Replies that show a method's figures: similar films, and predictions side by side."""

from collections.abc import Sequence

from bot.catalog.film import Film
from bot.picks.predict import Prediction
from bot.picks.similar import Similar
from bot.stars import clamped
from bot.views import text
from bot.views.controls import Action, button
from bot.views.picks import because
from bot.views.reply import Reply, card


def similar(result: Similar, has_svd: bool) -> Reply:
    rows = [f"{place}. {text.title(film)} · {score:.2f}" for place, (film, score) in enumerate(result.films, 1)]
    body = text.lines(rows) or "I know too little about it. An admin can add its genres from `/movie`."
    other = (
        [button("By SVD cosine", Action.SIMILAR, result.film.id, "svd")] if has_svd and result.method != "svd" else []
    )
    return Reply(embed=card(f"Like {text.plain(text.label(result.film))}", body, result.basis), rows=[other])


def predictions(film: Film, results: Sequence[Prediction], given: float | None) -> Reply:
    def heading(result: Prediction) -> str:
        if result.stars is None:
            return f"{result.method}: no estimate"
        shown = clamped(result.stars)
        return f"{result.method}: {shown:.2f}★" + (f" (unclamped {result.stars:.2f})" if shown != result.stars else "")

    def working(result: Prediction) -> str:
        lines = text.first_lines([text.plain(line, 150) for line in result.working], 11)
        return text.lines([lines, because(result.reason) if result.reason else None])

    fields = [(heading(result), working(result)) for result in results]
    body = f"You rated it **{text.stars(given)}**." if given else ""
    return Reply(embed=card(f"Your estimate for {text.plain(text.label(film))}", body, fields=fields))
