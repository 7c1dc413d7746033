"""The shared films on disk, packed with their index, so that loading them is mapping a few files into memory.

A pack is a cache. It is written once and never changed, and the database names the one in use.
"""

import secrets
import shutil
from pathlib import Path

from bot.catalog.film_set import FilmSet
from recommender import store

FORMAT = "films-4"  # changes when `FilmSet`, or the code that fills it, does


def save(data: Path, films: FilmSet) -> str:
    """Write a new pack, and return its name."""
    name = secrets.token_hex(8)
    store.save(films, _folder(data, name))
    return name


def load(data: Path, name: str) -> FilmSet | None:
    """Map a pack into memory. None if it is missing, damaged or of another format."""
    try:
        return store.load(FilmSet, _folder(data, name))
    except store.DamagedModel:
        return None


def remove_others(data: Path, name: str) -> None:
    """Delete every other pack. On Windows a running bot holds them, so they go the next time."""
    kept = _folder(data, name)
    for folder in kept.parent.iterdir():
        if folder != kept:
            shutil.rmtree(folder, ignore_errors=True)


def _folder(data: Path, name: str) -> Path:
    return data / "catalog" / f"{FORMAT}-{name}"
