"""The token bucket behind every rate limit, on members and on our own requests."""

import asyncio
import time


class TokenBucket:
    """Allows `burst` at once, and refills at `per_second`."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst = burst
        self._per_second = per_second
        self._tokens = float(burst)
        self._refilled_at = time.monotonic()

    def delay(self) -> float:
        """Take a token and return 0, or return the seconds until there is one."""
        self._refill()
        if self._tokens < 1:
            return (1 - self._tokens) / self._per_second
        self._tokens -= 1
        return 0

    async def wait(self) -> None:
        """Take a token, sleeping until there is one."""
        while delay := self.delay():
            await asyncio.sleep(delay + 0.001)

    def _refill(self) -> None:
        now = time.monotonic()
        elapsed = max(now - self._refilled_at, 0)
        self._tokens = min(self._tokens + elapsed * self._per_second, self._burst)
        self._refilled_at = now
