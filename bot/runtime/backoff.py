"""Waits longer after each failure in a row."""

from bot.core.clock import Clock


class Backoff:
    """Doubles its pause from `first` up to `longest` seconds."""

    def __init__(self, clock: Clock, first: int, longest: int) -> None:
        self._clock = clock
        self._first = first
        self._longest = longest
        self._pause = 0
        self._failed_at = 0

    @property
    def seconds_left(self) -> int:
        return max(self._pause - abs(self._clock() - self._failed_at), 0)

    def note_failure(self) -> None:
        """Start a pause. Failures during one are of requests that were already under way."""
        if not self.seconds_left:
            self._pause = min(max(2 * self._pause, self._first), self._longest)
            self._failed_at = self._clock()

    def note_success(self) -> None:
        self._pause = 0
