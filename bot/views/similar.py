"""Films like a given film."""

from bot.core.film import Film
from bot.picks import overlap
from bot.picks.similar import SimilarFilms
from bot.views import film_list, reasons, text
from bot.views.actions import FilmAction
from bot.views.controls import button, control_id
from bot.views.reply import Block, Card, FilmBlock, Reply


def similar_list(result: SimilarFilms, has_svd: bool, is_private: bool) -> Reply:
    blocks: list[Block] = [_entry(film, score, result) for film, score in result.films]
    if not blocks and result.film.genres:
        blocks = ["I can offer no film that is really like it. Try `/recommend` with a `theme`."]
    elif not blocks:
        blocks = ["I know too little about it. An admin can add its genres from `/movie`."]
    action = FilmAction.SIMILAR_IN_PRIVATE if is_private else FilmAction.SIMILAR
    way_back = control_id(action, result.film.id, result.method) if is_private else ""
    rows = [film_list.open_menu([film for film, _ in result.films], FilmAction.OPEN, way_back)]
    if has_svd and result.method != "svd":
        rows.append([button("By SVD cosine", action, result.film.id, "svd")])
    return Reply(card=Card(f"Like {text.plain_label(result.film)}", blocks, result.basis, framed=False), rows=rows)


def _entry(film: Film, score: float, result: SimilarFilms) -> FilmBlock:
    cosine = f"Cosine {score:.2f}" if result.method == "svd" else None
    line = reasons.described(film) if cosine else reasons.shared(overlap.between(film, result.film))
    return film_list.entry(film, [cosine, film_list.length(film)], line)
