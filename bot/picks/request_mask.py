"""Makes the mask for what was asked of a pick, which may depend on who it is for."""

from collections import Counter
from collections.abc import Sequence

from bot.core.rating import Mark
from bot.filters.availability import Availability
from bot.filters.film_filter import SHARED_WATCHLIST
from bot.filters.limits import Limits
from bot.filters.masks import FilterMask
from bot.picks.query import Query
from bot.picks.snapshot import Member, Snapshot


def request_mask(
    snapshot: Snapshot, members: Sequence[Member], query: Query, limits: Limits, availability: Availability
) -> FilterMask:
    names = query.film_filter.watchlist_names
    watchlist = _watchlist(snapshot, members, names[0]) if names else ()
    return FilterMask(query.film_filter, snapshot.catalog, limits, watchlist, query.like, availability)


def wanted_by_several(members: Sequence[Member]) -> list[int]:
    """List the films that are on at least two watchlists, the most wanted first."""
    wanted = Counter(film_id for member in members for film_id in member.marks.get(Mark.WATCHLIST, ()))
    return [film_id for film_id, people in wanted.most_common() if people > 1]


def _watchlist(snapshot: Snapshot, members: Sequence[Member], whose: str) -> Sequence[int]:
    """List the films of a watchlist term. Others never see a member's whole list unless it is they who asked."""
    if whose == SHARED_WATCHLIST:
        others = members if len(members) > 1 else snapshot.members.values()
        return wanted_by_several([member for member in others if not member.person.hidden])
    owner = snapshot.members.get(int(whose)) if whose else members[0]
    return owner.marks.get(Mark.WATCHLIST, ()) if owner else ()
