"""Films like a given film."""

from bot.core.film import Film
from bot.picks import overlap
from bot.picks.similar import SimilarFilms
from bot.views import film_links, reasons, text
from bot.views.actions import FilmAction
from bot.views.controls import button
from bot.views.reply import Reply, card


def similar_list(result: SimilarFilms, has_svd: bool) -> Reply:
    lines = [_entry(place, film, score, result) for place, (film, score) in enumerate(result.films, 1)]
    if lines:
        body = text.lines(lines)
    elif result.film.genres:
        body = "I know no film that is really like it. Try `/recommend` with a `theme`."
    else:
        body = "I know too little about it. An admin can add its genres from `/movie`."
    rows = [film_links.card_buttons([film for film, _ in result.films])]
    if has_svd and result.method != "svd":
        rows.append([button("By SVD cosine", FilmAction.SIMILAR, result.film.id, "svd")])
    return Reply(card=card(f"Like {text.plain_label(result.film)}", body, text.plain(result.basis, 200)), rows=rows)


def _entry(place: int, film: Film, score: float, result: SimilarFilms) -> str:
    heading = f"{place}. {film_links.linked_title(film)}"
    if result.method == "svd":
        return f"{heading} · {score:.2f}"
    return f"{heading}\n{reasons.shared(overlap.between(film, result.film))}"
