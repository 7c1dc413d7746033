"""Fetches a MovieLens edition by name. A broken download resumes, and a finished one is checked and kept."""

import asyncio
import hashlib
import re
import shutil
from pathlib import Path

import aiohttp

from bot.core.errors import UserError
from bot.core.settings import GROUPLENS
from bot.files.archives import MB, ZIP_SIGNATURE
from bot.runtime.progress import Progress

MAX_BYTES = 1024 * MB
ROOM_PER_BYTE = 2.5  # the zip, and then the ratings and models that are made from it
TERMS = (
    "MovieLens data is from GroupLens, University of Minnesota (Harper and Konstan, 2015). It is for research and "
    "non-commercial use only, must be credited, and implies no endorsement. The full terms are in each edition's "
    "README: https://grouplens.org/datasets/movielens/"
)
_KNOWN_MD5 = {f"{GROUPLENS}/ml-32m.zip": "d472be332d4daa821edc399621853b57"}
_BY_HAND = "Or get the zip another way, and run `movienight import PATH`."
_TIMEOUT = aiohttp.ClientTimeout(connect=10, sock_read=30)
_EXPIRED = 10  # OpenSSL's X509_V_ERR_CERT_HAS_EXPIRED


def is_edition_name(source: str) -> bool:
    return re.fullmatch(r"ml-[a-z0-9-]+", source, re.IGNORECASE) is not None


async def download(base_url: str, name: str, folder: Path, progress: Progress) -> Path:
    """Return the edition's zip in the folder, fetching whatever of it isn't there yet."""
    target = folder / f"{name.lower()}.zip"
    if target.exists():
        return target
    url = f"{base_url}/{target.name}"
    partial = target.with_suffix(".part")
    try:
        async with aiohttp.ClientSession(timeout=_TIMEOUT, trust_env=True, auto_decompress=False) as session:
            await _fetch_the_rest(session, url, partial, progress)
            expected = _KNOWN_MD5.get(url) or await _published_md5(session, url)
    except aiohttp.ClientConnectorCertificateError as error:
        raise UserError(f"{_certificate_trouble(error)} {_BY_HAND}") from error
    except (aiohttp.ClientError, TimeoutError) as error:
        cause = _cause(error)
        raise UserError(f"Couldn't download {url} ({cause}). The next try resumes it. {_BY_HAND}") from error
    if expected and await asyncio.to_thread(_md5, partial) != expected:
        partial.unlink()
        raise UserError(f"{url} arrived damaged: its checksum is wrong. The next try starts afresh. {_BY_HAND}")
    return partial.replace(target)


async def probe(base_url: str, name: str) -> tuple[int | None, str | None]:
    """Begin an edition's download and break it off. Returns its size and the checksum that it would be held to."""
    url = f"{base_url}/{name.lower()}.zip"
    try:
        async with aiohttp.ClientSession(timeout=_TIMEOUT, trust_env=True, auto_decompress=False) as session:
            async with session.get(url, headers={"Accept-Encoding": "identity"}) as response:
                _require_edition(response, name)
                if await response.content.readexactly(len(ZIP_SIGNATURE)) != ZIP_SIGNATURE:
                    raise UserError(f"{url} isn't a zip. Check MOVIELENS_URL. {_BY_HAND}")
            published = await _published_md5(session, url)
    except aiohttp.ClientConnectorCertificateError as error:
        raise UserError(f"{_certificate_trouble(error)} {_BY_HAND}") from error
    except (aiohttp.ClientError, TimeoutError, asyncio.IncompleteReadError) as error:
        cause = _cause(error)
        raise UserError(
            f"Couldn't download {url} ({cause}). Check the network, and MOVIELENS_URL if you set it. {_BY_HAND}"
        ) from error
    known = _KNOWN_MD5.get(url)
    if known and published and published != known:
        raise UserError(
            f"{url} has changed: its checksum is {published}, and this version expects {known}. "
            f"Upgrade Movie Night. {_BY_HAND}"
        )
    return response.content_length, known or published


def _require_edition(response: aiohttp.ClientResponse, name: str) -> None:
    if response.status == 404:
        raise UserError(f"There is no edition called {name}. Try ml-32m, ml-latest-small or ml-1m.")
    response.raise_for_status()


async def _fetch_the_rest(session: aiohttp.ClientSession, url: str, partial: Path, progress: Progress) -> None:
    version = partial.with_suffix(".version")  # of the file that `partial` is the start of
    headers = {"Accept-Encoding": "identity"}
    if partial.exists() and version.exists():
        headers["Range"] = f"bytes={partial.stat().st_size}-"
        if validator := version.read_text("utf-8"):
            headers["If-Range"] = validator
    async with session.get(url, headers=headers) as response:
        if response.status == 416:  # it was all here already
            return
        _require_edition(response, partial.stem)
        resumed = response.status == 206
        with partial.open("ab" if resumed else "wb") as file:
            version.write_text(response.headers.get("Last-Modified", ""), "utf-8")
            size = file.tell() + (response.content_length or 0)
            _check_room(partial, size, file.tell())
            async for block in response.content.iter_any():
                file.write(block)
                if file.tell() // MB != (file.tell() - len(block)) // MB:
                    _check_room(partial, max(size, file.tell()), file.tell())
                    progress("Downloading", file.tell() / max(size, file.tell()))


def _check_room(partial: Path, size: int, fetched: int) -> None:
    if size > MAX_BYTES:
        partial.unlink()
        raise UserError(f"{partial.stem} is over {MAX_BYTES // MB:,} MB, which is the limit. Try ml-32m.")
    needed = ROOM_PER_BYTE * size - fetched
    if shutil.disk_usage(partial.parent).free < needed:
        raise UserError(
            f"There isn't enough disk space: {partial.stem} needs {needed / MB:,.0f} MB more in the data folder. "
            "Free some, or set MOVIELENS=ml-latest-small."
        )


async def _published_md5(session: aiohttp.ClientSession, url: str) -> str | None:
    """Fetch the checksum that is published beside a zip. Without one, the zip's own checksums still hold."""
    async with session.get(f"{url}.md5", headers={"Accept-Encoding": "identity"}) as response:
        found = re.search(rb"\b[0-9a-f]{32}\b", await response.content.read(1000)) if response.ok else None
        is_text = response.content_type != "text/html"  # some hosts answer any address with a page
    return found[0].decode() if found and is_text else None


def _md5(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()


def _cause(error: Exception) -> str:
    match error:
        case aiohttp.ClientResponseError():
            return f"HTTP {error.status}"
        case aiohttp.ClientConnectorError():
            return f"no connection to {error.host}"
        case TimeoutError():
            return "it timed out"
        case _:
            return "the connection broke"


def _certificate_trouble(error: aiohttp.ClientConnectorCertificateError) -> str:
    if getattr(error.certificate_error, "verify_code", None) == _EXPIRED:
        return f"The certificate of {error.host} has lapsed, which its owners usually fix within days. Try again then."
    return (
        f"The certificate of {error.host} can't be verified. With python.org's Python on macOS, run its "
        "`Install Certificates.command`; elsewhere, update the system's CA certificates."
    )
