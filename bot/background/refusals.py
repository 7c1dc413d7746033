"""Suppressing Discord's permanent errors, while those worth a retry still raise."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

import discord

_TOO_MANY_OLD_EDITS = 30046


@contextmanager
def unless_refused() -> Iterator[None]:
    """Pass over what Discord would refuse again: a missing permission, a deleted thing, an archived thread, a limit.

    Its own failures and its rate limit still raise, since those are worth another try.
    """
    try:
        yield
    except discord.HTTPException as error:
        is_rate_limit = error.status == HTTPStatus.TOO_MANY_REQUESTS or error.code == _TOO_MANY_OLD_EDITS
        if is_rate_limit or error.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            raise
