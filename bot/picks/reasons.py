"""Why a film is on someone's list, or why its estimate is low."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from bot.core.film import Film
from bot.core.rating import Mark
from bot.filters.film_filter import FilmFilter
from bot.filters.masks import FilterMask
from bot.picks import taste_matches
from bot.picks.snapshot import Member, Snapshot
from recommender import Shelf
from recommender.arrays import Floats, Ids, is_in
from recommender.taste import fact_overlap
from recommender.taste.circle import LIKED
from recommender.taste.likes import Likes

GOOD_ESTIMATE = 3.2  # below this, nothing is said in the film's favour
DISLIKED = 2.5  # stars
REPEAT_PENALTY = 0.25  # off a link's strength, for each earlier pick that names the same film
LITTLE_KNOWN_FAME = 4.0  # fame, below which a friend's word says more than a likeness


@dataclass(frozen=True)
class LikeYours:
    """The film resembles one that the member rated, or, if `stars` is None, one on their watchlist."""

    film: Film
    stars: float | None


@dataclass(frozen=True)
class FriendLiked:
    friend: Member
    stars: float
    agrees: bool  # as `/taste` would say of the two


@dataclass(frozen=True)
class LikeSeedFilm:
    """The film resembles the one that picks were asked to be like."""

    film: Film


@dataclass(frozen=True)
class LikedKind:
    """The film is of a kind that the member chose in the quiz."""

    kind: FilmFilter


@dataclass(frozen=True)
class Rewatch:
    """The member asked for a film that they have seen. `stars` is None if they didn't rate it."""

    stars: float | None


@dataclass(frozen=True)
class Impersonal:
    """No personal reason was found, so the film is only described."""

    favourable: bool


Reason = LikeYours | FriendLiked | LikeSeedFilm | LikedKind | Rewatch | Impersonal


def reasons_for(snapshot: Snapshot, member: Member, likes: Likes, estimates: Mapping[int, float]) -> list[Reason]:
    """Give each film a reason that both affected its score and would make sense to the member."""
    shelf = snapshot.catalog.shelf.only(list(estimates))
    liked = liked_films(member, likes)
    towards = link_strengths(liked, shelf)

    named: Counter[int] = Counter()
    reasons: list[Reason] = []
    for column, (film_id, stars) in enumerate(estimates.items()):
        if stars < GOOD_ESTIMATE:
            disliked = _subset(likes.disliked.films, member.history.films[member.history.stars <= DISLIKED])
            away = link_strengths(disliked, shelf)[:, column]
            reasons.append(_like_yours(snapshot, member, disliked, away, named) or Impersonal(False))
            continue
        is_little_known = shelf.fame[column] < LITTLE_KNOWN_FAME
        reasons.append(
            (_friend(snapshot, member, film_id) if is_little_known else None)
            or _like_yours(snapshot, member, liked, towards[:, column], named)
            or _friend(snapshot, member, film_id)
            or _liked_kind(snapshot, member, shelf, column)
            or Impersonal(True)
        )
    return reasons


def liked_films(member: Member, likes: Likes) -> Shelf:
    """Return the liked films that a reason may cite: those rated 4★ or more, and those on the watchlist."""
    wanted = member.marked(Mark.WATCHLIST)
    wanted = wanted[~is_in(wanted, member.history.films)]
    return _subset(likes.liked.films, np.append(member.history.films[member.history.stars >= LIKED], wanted))


def link_strengths(theirs: Shelf, films: Shelf) -> Floats:
    """Score how obviously each pair of films is related, with 0 for not at all. Shape (theirs, films)."""
    links = fact_overlap.FactOverlap(theirs, films)
    likeness = links.likeness()
    is_plain = (
        (links.series > 0)
        | (links.director > 0)
        | ((links.lead > 0) & (likeness >= 0.35))
        | ((links.themes >= 0.25) & (likeness >= 0.4))
        | ((links.cinema > 0) & (links.genres >= 0.4))
        | (links.genres >= 0.9) & (links.era >= 0.3) & (theirs.genre_matrix().sum(axis=1, keepdims=True) >= 2)
    )
    strengths = likeness + 0.6 * links.series + 0.45 * links.director + 0.15 * links.lead
    return strengths * is_plain * (theirs.films[:, None] != films.films)


def is_a_guess(snapshot: Snapshot, film: Film) -> bool:
    """Say whether a film has too few ratings and facts for a reliable estimate."""
    return not film.premise and film.rating_count + len(snapshot.friends_who_rated(film.id)) < 5


def _subset(shelf: Shelf, films: Ids) -> Shelf:
    return shelf.rows(is_in(shelf.films, films))


def _like_yours(
    snapshot: Snapshot, member: Member, theirs: Shelf, strengths: Floats, named: Counter[int]
) -> LikeYours | None:
    linked = {int(theirs.films[row]): float(strengths[row]) for row in np.flatnonzero(strengths)}
    if not linked:
        return None
    film_id = max(linked, key=lambda film_id: linked[film_id] - REPEAT_PENALTY * named[film_id])
    named[film_id] += 1
    return LikeYours(snapshot.catalog[film_id], member.history.get(film_id))


def _friend(snapshot: Snapshot, member: Member, film_id: int) -> FriendLiked | None:
    """Name a fan of the film in this server, one who agrees with the member if there is one."""
    raters = [(friend, stars) for friend, stars in snapshot.friends_who_rated(film_id) if friend.id != member.id]
    if not raters or fmean(stars for _, stars in raters) < LIKED - 0.5:
        return None
    fans = [(fan, stars) for fan, stars in raters[:8] if stars >= LIKED]
    for fan, stars in fans:
        if taste_matches.agree(member, fan):
            return FriendLiked(fan, stars, agrees=True)
    return FriendLiked(*fans[0], agrees=False) if fans else None


def _liked_kind(snapshot: Snapshot, member: Member, shelf: Shelf, column: int) -> LikedKind | None:
    for kind in member.kinds:
        if FilterMask(kind, snapshot.catalog).passes(shelf)[column]:
            return LikedKind(kind)
    return None
