"""A person in one server."""

from typing import NamedTuple


class Person(NamedTuple):
    """One Discord user in two servers is two people."""

    id: int
    guild_id: int
    user_id: int | None  # None for a name in a club's table that no member has claimed
    name: str
    active_at: int
    hidden: bool  # whether their ratings are kept from the server
    revision: int  # moves whenever their ratings, marks or liked kinds do
