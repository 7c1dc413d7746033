"""Models on disk: one .npy file for each array of a dataclass, memory-mapped on loading. No pickles.

Files are named after fields, as in `model.beliefs.means.npy`, so renaming a field makes saved models unreadable.
"""

import dataclasses
import json
import os
import shutil
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, TypeVar, get_type_hints

import numpy as np
import scipy.sparse as sp

Model = TypeVar("Model")
MANIFEST = "manifest.json"  # {file name: checksum}
_ROOT_NAME = "model"
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


class DamagedModel(Exception):
    """The folder does not hold a whole model of the class asked for."""


def save(model: object, folder: Path) -> None:
    """Write the model into a new folder, and flush it to the disk. If that fails, nothing is left behind."""
    folder.mkdir(parents=True)
    try:
        _write(model, folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _write(model: object, folder: Path) -> None:
    checksums = {}
    for name, array in _arrays(model, _ROOT_NAME):
        path = folder / f"{name}.npy"
        with path.open("wb") as file:
            np.save(file, array, allow_pickle=False)
            _flush_to_disk(file)
        checksums[path.name] = _checksum(path)
    with (folder / MANIFEST).open("w") as manifest:
        json.dump(checksums, manifest)
        _flush_to_disk(manifest)


def load(kind: type[Model], folder: Path) -> Model:
    """Map a saved model into memory, read-only, after checking every file against its checksum."""
    try:
        _verify(folder)
        return _restore(kind, folder, _ROOT_NAME)
    except (OSError, ValueError, TypeError) as error:
        raise DamagedModel(f"{folder}: {error}") from error


def _arrays(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    """Yield every array and number inside the value, each with its dotted name."""
    if dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            yield from _arrays(getattr(value, field.name), f"{name}.{field.name}")
    elif isinstance(value, sp.csr_array):
        for part in _SPARSE_PARTS:
            yield f"{name}.{part}", getattr(value, part)
    else:
        yield name, value


def _restore(kind: Any, folder: Path, name: str) -> Any:
    """Rebuild the value of type `kind` that `_arrays` took apart under this name."""
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        hints = get_type_hints(kind)
        values = [_restore(hints[field.name], folder, f"{name}.{field.name}") for field in dataclasses.fields(kind)]
        return kind(*values)
    if kind is sp.csr_array:
        data, indices, indptr, shape = (_map_array(folder, f"{name}.{part}") for part in _SPARSE_PARTS)
        return sp.csr_array((data, indices, indptr), tuple(shape))
    array = _map_array(folder, name)
    return array.item() if kind in (int, float, bool) else array


def _map_array(folder: Path, name: str) -> Any:
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))


def _verify(folder: Path) -> None:
    """Raise if any file differs from what the manifest says."""
    manifest = json.loads((folder / MANIFEST).read_bytes())
    for name, checksum in dict(manifest).items():  # `dict` raises if the JSON is of the wrong type
        if _checksum(folder / name) != checksum:
            raise ValueError(f"{name} has changed")


def _flush_to_disk(file: IO[Any]) -> None:
    file.flush()
    os.fsync(file.fileno())


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
