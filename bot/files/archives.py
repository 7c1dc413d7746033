"""Zip files: opening those from users within limits, and making our own."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from bot.core.errors import UserError

MB = 1 << 20
MAX_MEMBERS = 5000
ZIP_SIGNATURE = b"PK\x03\x04"
_ENCRYPTED = 1  # a bit of a member's flags
_USUAL_COMPRESSION = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


@contextmanager
def open_zip(source: Path | IO[bytes], max_unpacked: int) -> Iterator[zipfile.ZipFile]:
    """Open a zip that is within the limits.

    Damage found at any point in the block becomes a message. Nothing is ever unpacked to the disk.
    """
    try:
        with zipfile.ZipFile(source) as archive:
            _check_members(archive.infolist(), max_unpacked)
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise UserError("That zip is damaged or cut short. Download it again and retry.") from None


def _check_members(members: list[zipfile.ZipInfo], max_unpacked: int) -> None:
    if len(members) > MAX_MEMBERS:
        raise UserError(f"That zip holds more than {MAX_MEMBERS:,} files, which is the limit. Send only what's needed.")
    # zipfile stops reading a member at its declared size, so the declared sizes can be trusted.
    if sum(member.file_size for member in members) > max_unpacked:
        raise UserError(f"That zip unpacks past the limit of {max_unpacked // MB:,} MB. Send only what's needed.")
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise UserError("That zip has a password. Zip it again without one.")
    if any(member.compress_type not in _USUAL_COMPRESSION for member in members):
        raise UserError("That zip uses an unusual kind of compression. Zip it again with the standard settings.")


def zipped(files: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()
