"""Models on disk: one .npy file for each array of a dataclass, memory-mapped on loading. No pickles."""

import dataclasses
import json
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numpy as np
import scipy.sparse as sp

Model = TypeVar("Model")
MANIFEST = "manifest.json"
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


class DamagedModel(Exception):
    """The folder does not hold a whole model of the class asked for."""


def save(model: object, folder: Path) -> None:
    """Write the model into a new folder, and flush it to the disk."""
    folder.mkdir(parents=True)
    checksums = {}
    for name, array in _arrays(model, "model"):
        path = folder / f"{name}.npy"
        with path.open("wb") as file:
            np.save(file, array, allow_pickle=False)
            file.flush()
            os.fsync(file.fileno())
        checksums[path.name] = _checksum(path)
    with (folder / MANIFEST).open("w") as manifest:
        json.dump(checksums, manifest)
        manifest.flush()
        os.fsync(manifest.fileno())


def load(kind: type[Model], folder: Path) -> Model:
    """Map a saved model into memory, read-only, after checking every file against its checksum."""
    try:
        for name, checksum in dict(json.loads((folder / MANIFEST).read_bytes())).items():
            if _checksum(folder / name) != checksum:
                raise ValueError(f"{name} has changed")
        return _restore(kind, folder, "model")
    except (OSError, ValueError, TypeError) as error:
        raise DamagedModel(f"{folder}: {error}") from error


def _arrays(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    if dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            yield from _arrays(getattr(value, field.name), f"{name}.{field.name}")
    elif isinstance(value, sp.csr_array):
        yield from ((f"{name}.{part}", getattr(value, part)) for part in _SPARSE_PARTS)
    else:
        yield name, value


def _restore(kind: Any, folder: Path, name: str) -> Any:
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        hints = get_type_hints(kind)
        return kind(*(_restore(hints[f.name], folder, f"{name}.{f.name}") for f in dataclasses.fields(kind)))
    if kind is sp.csr_array:
        *parts, shape = (_restore(np.ndarray, folder, f"{name}.{part}") for part in _SPARSE_PARTS)
        return sp.csr_array(tuple(parts), tuple(shape))
    array = np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))
    return array.item() if kind in (int, float, bool) else array


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
