"""Requests to an outside service, within its rate limit and ours for patience."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any, Protocol
from urllib.parse import quote

import aiohttp
from yarl import URL

from bot.files.archives import MB
from bot.runtime.token_bucket import TokenBucket

TIMEOUT = 4.0
DEFAULT_PAUSE = 60.0
LONGEST_PAUSE = 3600.0
LARGEST_REPLY = 30 * MB
LONGEST_REASON = 160  # characters
LONGEST_LINK = 250  # so that a ballot's links fit its message


class Unavailable(Exception):
    """The service is off, slow or down, or its reply made no sense."""


class Refused(Unavailable):
    """The service won't serve this client, so trying again is unlikely to help."""


class NotFound(Unavailable):
    """There is nothing at that address."""


class Busy(Unavailable):
    """The service has asked us to wait, or our own limit has."""

    def __init__(self, cause: str, seconds: float) -> None:
        super().__init__(cause)
        self.seconds = seconds


class RateLimited(Busy):
    """The service says that we ask too often."""


class NotSent(Busy):
    """Our own limit held the request back, which says nothing of the service."""


class TooSlow(Unavailable):
    """The request timed out, here or there. A smaller one might not."""


class Cache(Protocol):
    """Somewhere to keep a service's answers, as JSON values."""

    async def get(self, keys: Iterable[str]) -> dict[str, Any]: ...

    async def put(self, answers: Mapping[str, object]) -> None: ...


Monitor = Callable[[Unavailable | None], Awaitable[None]]
"""Is told how each request to a source went. None is a success."""


@asynccontextmanager
async def monitored(monitor: Monitor) -> AsyncIterator[None]:
    """Tell the monitor whether the requests made inside succeeded."""
    try:
        yield
    except NotSent:
        raise
    except Unavailable as error:
        await monitor(error)
        raise
    await monitor(None)


def user_agent(contact: str) -> str:
    who = contact or "a self-hosted Discord bot"
    return f"MovieNight/{version('movienight')} ({who}) aiohttp/{aiohttp.__version__}"


class Allowance:
    """How much may be asked of one provider. Its services share it."""

    def __init__(self, rate: TokenBucket, at_once: int = 3) -> None:
        self.at_once = asyncio.Semaphore(at_once)
        self._rate = rate
        self._paused_until = 0.0

    def take(self) -> None:
        wait = max(self._paused_until - time.monotonic(), 0) or self._rate.delay()
        if wait:
            raise NotSent("asked too often", wait)

    def pause(self, retry_after: str) -> float:
        seconds = min(float(retry_after), LONGEST_PAUSE) if retry_after.isdecimal() else DEFAULT_PAUSE
        self._paused_until = time.monotonic() + seconds
        return seconds


def wikimedia_allowance(has_contact: bool) -> Allowance:
    """Make the limit for all Wikimedia's APIs: 200 requests a minute for a client that gives a contact, else 10."""
    return Allowance(TokenBucket(20, 170 / 60) if has_contact else TokenBucket(6, 4 / 60))


def open_session() -> aiohttp.ClientSession:
    """Open the pool of connections that all sources share. It honours the proxy variables, and keeps no cookies."""
    return aiohttp.ClientSession(trust_env=True, cookie_jar=aiohttp.DummyCookieJar())


async def read_body(response: aiohttp.ClientResponse, most_bytes: int) -> bytes:
    """Read a response, or raise `TooSlow` as soon as it passes the limit."""
    body = bytearray()
    async for block in response.content.iter_any():
        body += block
        if len(body) > most_bytes:
            raise TooSlow("the reply is too large")
    return bytes(body)


class Service:
    """One outside service.

    One that `is_guarded` is asked at its own address alone, and its errors aren't quoted. A redirect would take our
    key elsewhere, and an error may repeat it.
    """

    def __init__(
        self,
        session: aiohttp.ClientSession,
        base_url: str,
        headers: Mapping[str, str],
        allowance: Allowance,
        timeout: float | None = None,
        is_guarded: bool = False,
        most_bytes: int = LARGEST_REPLY,
    ) -> None:
        self._session = session
        self._base_url = base_url
        self._headers = headers
        self._allowance = allowance
        self._timeout = timeout
        self._is_guarded = is_guarded
        self._most_bytes = most_bytes

    async def get(self, path: str, **query: str | int) -> dict[str, Any]:
        """Fetch a JSON object. It never queues or retries, since someone may be waiting."""
        return await asyncio.to_thread(_parsed, dict, await self.get_bytes(path, **query))

    async def get_list(self, path: str, **query: str | int) -> list[Any]:
        return await asyncio.to_thread(_parsed, list, await self.get_bytes(path, **query))

    async def get_bytes(self, path: str, **query: str | int) -> bytes:
        return await self._request("GET", path, params=query)

    async def post(self, path: str, **form: str) -> dict[str, Any]:
        """Do as `get` does, for a question that is too long for an address."""
        return await asyncio.to_thread(_parsed, dict, await self._request("POST", path, data=form))

    async def _request(self, method: str, path: str, **options: Any) -> bytes:
        self._allowance.take()
        try:
            async with asyncio.timeout(self._timeout or TIMEOUT), self._allowance.at_once:
                return await self._fetch(method, path, options)
        except TimeoutError:
            raise TooSlow(f"no answer in {self._timeout or TIMEOUT:g} s") from None
        except aiohttp.ClientPayloadError:
            raise TooSlow("the reply was cut off") from None
        except aiohttp.ClientConnectorError as error:
            raise Unavailable(str(error)) from None
        except (aiohttp.ClientError, ValueError) as error:  # the second is for a key that no header can hold
            raise Unavailable(type(error).__name__) from None  # its text may hold the request's headers

    async def _fetch(self, method: str, path: str, options: Mapping[str, Any]) -> bytes:
        async with self._session.request(
            method, self._base_url + path, headers=self._headers, allow_redirects=not self._is_guarded, **options
        ) as response:
            if response.status != 200:
                raise await self._failure(response)
            return await read_body(response, self._most_bytes)

    async def _failure(self, response: aiohttp.ClientResponse) -> Unavailable:
        start = await response.content.read(1000)
        status = f"HTTP {response.status}"
        reason = "" if self._is_guarded else _quoted_reason(start)
        match response.status:
            case 429 if b"timed out" in start:  # as QLever reports it
                return TooSlow(f"{status}, timed out")
            case 429:
                return RateLimited(status, self._allowance.pause(response.headers.get("Retry-After", "")))
            case 503:
                return Busy(status, self._allowance.pause(response.headers.get("Retry-After", "")))
            case 500 | 504:  # how a query service reports its own time-out
                return TooSlow(status)
            case 404:
                return NotFound(status)
            case 401 | 403:
                return Refused(status + reason)
            case _:
                return Unavailable(status + reason)


def _quoted_reason(body: bytes) -> str:
    """Quote the start of an error's body as one printable line, unless it is empty or a web page."""
    line = " ".join(body.decode(errors="ignore").split())
    printable = "".join(filter(str.isprintable, line))[:LONGEST_REASON]
    return f' ("{printable}")' if printable and not printable.startswith("<") else ""


def dig(value: Any, *keys: str) -> Any:
    """Return a nested field, or None if any level is missing."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def dig_list(value: Any, *keys: str) -> list[Any]:
    """Return a nested list, which is empty if it is missing or something else."""
    found = dig(value, *keys)
    return found if isinstance(found, list) else []


def dig_text(value: Any, *keys: str) -> str:
    """Return a nested string as one printable line, which is empty if it is missing or something else."""
    found = dig(value, *keys)
    return " ".join(found.encode(errors="ignore").decode().split()) if isinstance(found, str) else ""


def dig_number(value: Any, *keys: str) -> int | None:
    """Return a nested whole number that the database can hold, or None."""
    found = dig(value, *keys)
    return found if type(found) is int and 0 <= found < 2**53 else None


def number_after(prefix: str, text: str) -> int | None:
    """Read an id such as `tt0078748` or `movie/348`."""
    digits = text.removeprefix(prefix)
    is_an_id = text.startswith(prefix) and digits.isascii() and digits.isdecimal() and len(digits) <= 10
    return int(digits) if is_an_id and int(digits) else None


def checked_link(address: str) -> str | None:
    """Return an outside address in a form that can't break out of a markdown link, if it is a web page's."""
    try:
        url = URL(address)
    except ValueError:
        return None
    link = quote(address, safe="/:?#&=%!+,;~")
    is_a_page = url.scheme in ("http", "https") and url.raw_host and not url.user
    return link if is_a_page and len(link) <= LONGEST_LINK else None


def _parsed(shape: type, body: bytes) -> Any:
    try:
        # The hook gives other threads a turn between objects, so that a long reply can't hold up the event loop.
        found = json.loads(body, object_hook=lambda value: value)
    except (ValueError, RecursionError):
        if body.lstrip().startswith(b"{"):
            raise TooSlow("the reply was cut off") from None
        raise Unavailable("the reply isn't JSON") from None
    if not isinstance(found, shape):
        raise Unavailable("the reply has the wrong shape")
    return found
