"""The shared films on disk, packed with their index, so that loading them is mapping a few files into memory.

Each saved copy, called a pack, is written once and never changed. The database names the one in use.
"""

import secrets
import shutil
from pathlib import Path

from bot.catalog.film_set import FilmSet
from bot.core.errors import UserError
from bot.files.archives import MB
from recommender import store

FORMAT = "films-5"  # changes when `FilmSet`, or the code that fills it, does
RESERVE = 50 * MB  # for the catalog's growth and for members' writes


class NotSaved(UserError):
    """A pack can't be written, usually for lack of disk space."""


def require_disk_space(data: Path) -> None:
    """Raise `NotSaved` unless another pack would fit, with room left for members' writes."""
    in_use = sum(file.stat().st_size for file in data.glob(f"catalog/{FORMAT}-*/*"))
    needed = in_use + RESERVE
    free = shutil.disk_usage(data).free
    if free < needed:
        raise NotSaved(
            f"The disk is nearly full: updating the catalog needs {needed // MB:,} MB in the data folder, "
            f"which has {free // MB:,} MB free. Make room."
        )


def save(data: Path, films: FilmSet) -> str:
    """Write a new pack, and return its name. Raises `NotSaved`."""
    require_disk_space(data)
    name = secrets.token_hex(8)
    try:
        store.save(films, _folder(data, name))
    except OSError as error:  # numpy's short write has no errno
        raise NotSaved(
            f"The catalog couldn't be written ({error.strerror or error}). "
            "See that the disk has room, and that the data folder can be written to."
        ) from error
    return name


def load(data: Path, name: str) -> FilmSet | None:
    """Map a pack into memory. None if it is missing, damaged or of another format."""
    try:
        return store.load(FilmSet, _folder(data, name))
    except store.DamagedModel:
        return None


def remove_others(data: Path, name: str | None) -> None:
    """Delete every pack but this one. On Windows a running bot holds them, so they go the next time."""
    kept = _folder(data, name) if name else None
    for folder in data.glob("catalog/*"):
        if folder != kept:
            shutil.rmtree(folder, ignore_errors=True)


def _folder(data: Path, name: str) -> Path:
    return data / "catalog" / f"{FORMAT}-{name}"
