"""Words for why a film was picked, and for what two films share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from bot.catalog import themes
from bot.catalog.keyword_index import Label, LabelKind
from bot.core.film import Film
from bot.picks import overlap, quiz
from bot.picks.overlap import FilmKind, Overlap
from bot.picks.reasons import DISLIKED, FriendLiked, Impersonal, LikedKind, LikeSeedFilm, LikeYours, Reason, Rewatch
from bot.views import filters, text

ACCLAIMED = 3.9  # stars
POORLY_RATED = 2.9
A_LINE = 55  # characters, for a reason in a list
IN_FULL = 200
_TITLE_WIDTH = 45
_GENRE_NOUNS = {
    "Film-Noir": "noir",
    "Children": "family film",
    "War": "war film",
    "Animation": "animation",
    "Crime": "crime film",
    "Action": "action film",
}
_GENRE_ADJECTIVES = {
    "Action": "action", "Crime": "crime", "Sci-Fi": "sci-fi", "Fantasy": "fantasy", "Romance": "romantic",
    "Mystery": "mystery", "Comedy": "comic",
}  # fmt: skip
_SEASONS = ("christmas", "halloween", "thanksgiving")
_WIDELY_SPOKEN = ("Spanish", "Portuguese", "French", "Arabic")  # so the language doesn't tell the country
_PROPER = {
    "christmas": "Christmas", "halloween": "Halloween", "thanksgiving": "Thanksgiving", "pixar": "Pixar",
    "disney": "Disney", "ghibli": "Ghibli", "marvel": "Marvel", "dc": "DC", "world war i": "World War I",
    "world war ii": "World War II", "the holocaust": "the Holocaust", "the vietnam war": "the Vietnam War",
    "the cold war": "the Cold War", "the middle ages": "the Middle Ages",
}  # fmt: skip
_LABEL_WORDINGS = {
    LabelKind.COUNTRY: "from {}",
    LabelKind.STUDIO: "from {}",
    LabelKind.COMPOSER: "music by {}",
    LabelKind.SOURCE: "adapts {}",
}
_AWARDS = {
    "Oscar": "won an Oscar",
    "Best Picture nominee": "up for Best Picture",
    "Sundance": "won at Sundance",
    **{prize: f"won the {prize}" for prize in ("Palme d'Or", "Golden Lion", "Golden Bear")},
    **{prize: f"won a {prize}" for prize in ("BAFTA", "Golden Globe", "César", "Goya", "Razzie")},
}
_NEEDS_A_NOUN = {
    "superhero", "heist", "disaster", "martial arts", "coming of age", "found footage", "masala", "pixar", "disney",
    "ghibli", "marvel", "dc", "stop-motion", "screwball", "kaiju", "wuxia",
}  # fmt: skip


def because(reason: Reason, film: Film, owner: str | None = None, room: int = A_LINE) -> str:
    """Word a reason for the member, or about `owner` for others to read, in about `room` characters."""
    match reason:
        case LikeYours(theirs, stars):
            return like_theirs(film, theirs, stars, owner, room)
        case FriendLiked(friend, stars, agrees):
            alike = f", whose taste is like {'theirs' if owner else 'yours'}," if agrees else ""
            return _fitting(
                [f"{text.name(friend.name)}{aside} gave it {text.stars(stars)}" for aside in (alike, "")], room
            )
        case LikeSeedFilm(mood):
            return shared(overlap.between(film, mood), room)
        case LikedKind(kind):
            chosen = f"{text.name(owner) if owner else 'you'} chose {quiz.KINDS.get(kind) or filters.shown(kind)}"
            return _fitting([f"{described(film, room=room - len(chosen) - 2)}; {chosen}", described(film)], room)
        case Rewatch(stars):
            who = text.name(owner) if owner else "You"
            return f"{who} gave it {text.stars(stars)}" if stars else f"{who} saw it, and didn't rate it"
        case Impersonal(favourable=False):
            if film.acclaim and film.acclaim <= POORLY_RATED:
                return "Most people rate it low"
            return described(film, room=room)
    return described(film, praising=room == IN_FULL, room=room)  # in a list, every film would be acclaimed


def with_match(matched: Sequence[Label], reason_in: Callable[[int], str], room: int = A_LINE) -> str:
    """Lead with what a search matched, and add the usual reason if it fits. `reason_in` words that for a room."""
    if not matched:
        return reason_in(room)
    premises = [label.text for label in matched if label.kind == LabelKind.PREMISE]
    if premises:
        return text.plain(premises[0], 2 * room)
    found = _sentence(match(matched))
    return _fitting([f"{found} · {reason_in(room - len(found) - 3)}", found], room)


def match(matched: Sequence[Label]) -> str:
    """Say what a search found of a film."""
    return text.plain(", ".join(map(_label, matched)), A_LINE)


def matched_or_described(matched: Sequence[Label], film: Film, room: int = A_LINE) -> str:
    return with_match(matched, lambda left: described(film, room=left), room)


def like_theirs(film: Film, theirs: Film, stars: float | None, owner: str | None = None, room: int = A_LINE) -> str:
    """Explain a pick by what it shares with `theirs`: a film that they rated or, with no stars, want to see."""
    link = overlap.between(film, theirs)
    title = text.plain(theirs.title, _TITLE_WIDTH)
    who = text.name(owner) if owner else "you"
    watchlist = f"{who}’s watchlist" if owner else "your watchlist"
    if stars is None:
        verdict = f"{title} is on {watchlist}"
        briefest = f"Like {title} on {watchlist}"
    else:
        verdict = f"{who} gave {title} {'only ' if stars <= DISLIKED else ''}{text.stars(stars)}"
        briefest = verdict
    wordings: Iterable[str]
    if link.same_series:
        wordings = [f"Same series, and {verdict}"]
    elif link.director:
        wordings = [f"Another {text.name(link.director)}, and {verdict}"]
    elif link.lead and (len(link.kind.themes) < 2 or link.lead in film.leads[:1]):
        wordings = [f"{text.name(link.lead)} again, and {verdict}"]
    elif stars is None:
        wordings = (f"{kind}, like {title} on {watchlist}" for kind in _phrases(link.kind))
    elif owner or stars <= DISLIKED:
        wordings = (f"{kind}, and {verdict}" for kind in _phrases(link.kind))
    else:
        wordings = (f"{kind}, like {title}" for kind in _phrases(link.kind))
    return _fitting(chain(map(_sentence, wordings), [briefest if owner else _sentence(briefest)]), room)


def shared(link: Overlap, room: int = A_LINE) -> str:
    """Say what two films share."""
    people = None
    if link.same_series:
        people = "the same series"
    elif link.director:
        people = f"also by {text.name(link.director)}"
    elif link.lead:
        people = f"also with {text.name(link.lead)}"
    kinds = list(_phrases(link.kind)) if link.kind.themes or link.kind.genres else []
    wordings = [text.lines([people, kind], "; ") for kind in kinds]
    if link.keywords and not link.same_series:
        in_both = text.plain(", ".join(link.keywords[:2]))
        wordings = [f"{wording}: {in_both}" for wording in wordings] + wordings
    return _sentence(_fitting([*wordings, people or "liked by the same people"], room))


def described(film: Film, praising: bool = False, room: int = A_LINE) -> str:
    """Describe a film by its genre, themes and director, for when there is no personal reason."""
    kind = overlap.kind_of(film)
    if praising and film.acclaim and film.acclaim >= ACCLAIMED:
        phrases = [f"acclaimed {phrase}" for phrase in _phrases(kind._replace(themes=_without_moods(kind.themes[:3])))]
    else:
        phrases = list(_phrases(kind._replace(themes=kind.themes[:3])))
    if 1 <= len(film.directors) <= 2:
        phrases.insert(0, f"{phrases[0]} from {text.names(film.directors)}")
    return _sentence(_fitting(phrases, room))


def theme_name(theme: str) -> str:
    return _PROPER.get(theme, theme)


def award(name: str) -> str:
    return _AWARDS.get(name, f"won {name}")


def _label(label: Label) -> str:
    if label.kind == LabelKind.AWARD:
        return award(label.text)
    return _LABEL_WORDINGS.get(label.kind, "{}").format(label.text)


def _fitting(wordings: Iterable[str], room: int) -> str:
    """Choose the first wording that fits, or else the last. They come fullest first."""
    for wording in wordings:
        if len(wording) <= room:
            break
    return wording


def _phrases(kind: FilmKind) -> Iterator[str]:
    """Word a kind of film with all its themes, and then with ever fewer."""
    for count in range(len(kind.themes), -1, -1):
        yield _phrase(kind._replace(themes=kind.themes[:count]))


def _without_moods(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(filter(themes.is_concrete, names))


def _phrase(kind: FilmKind) -> str:
    """Make "slow-burn Korean thriller about revenge" of a mood, a cinema, a form or genre, and a subject."""
    vocabulary = themes.vocabulary()
    first: dict[str, str] = {}
    for theme in kind.themes:
        if theme in vocabulary:
            first.setdefault(vocabulary[theme].kind, theme)

    noun = first.get("form") or _genre_noun(kind.genres, alone=not first)
    cinema = None if noun in ("anime", "ghibli") else kind.cinema
    if cinema in _WIDELY_SPOKEN:
        cinema = f"{cinema}-language"
    season = first.pop("subject") if first.get("subject") in _SEASONS else ""
    words = [first.get("mood"), cinema and text.name(cinema), theme_name(season), theme_name(noun)]
    if noun in _NEEDS_A_NOUN:
        words.append("film")
    if "subject" in first and not noun.startswith(first["subject"]):  # no "musical about music"
        words.append(f"about {theme_name(first['subject'])}")
    return text.lines(words, " ")


def _genre_noun(genres: tuple[str, ...], alone: bool) -> str:
    """Name the most telling genre. With nothing else to say, name the next one too: "action thriller"."""
    if not genres:
        return "film"
    if genres[:1] == ("Romance",) and "Comedy" in genres:
        return "romantic comedy"
    noun = _GENRE_NOUNS.get(genres[0], genres[0].lower())
    if alone and genres[1:] and genres[1] in _GENRE_ADJECTIVES:
        return f"{_GENRE_ADJECTIVES[genres[1]]} {noun}"
    return noun


def _sentence(phrase: str) -> str:
    return phrase[:1].upper() + phrase[1:]
