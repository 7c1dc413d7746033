"""Locks for tasks, threads and processes."""

import asyncio
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from filelock import FileLock, Timeout

from bot.core.errors import UserError

Value = TypeVar("Value")


class KeyedLocks:
    """A lock for each key, kept only while someone holds it or waits for it."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def __call__(self, key: Hashable) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())


class locked_cached_property(Generic[Value]):
    """A property that is computed once, however many threads ask for it.

    It is `functools.cached_property` with a lock for each object. On Python 3.11 that one has a single lock for
    all objects, which makes all servers take turns.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self._name = compute.__name__

    def __get__(self, instance: Any, owner: type) -> Value:
        # As with cached_property, the value goes in the object's own dictionary, where later reads find it first.
        attributes = instance.__dict__
        # setdefault is atomic, so threads that race here all get the same lock.
        lock = attributes.setdefault(f"_{self._name}_lock", threading.Lock())
        with lock:
            if self._name not in attributes:
                attributes[self._name] = self._compute(instance)
        return attributes[self._name]


@contextmanager
def file_lock(path: Path, otherwise: str) -> Iterator[None]:
    """Hold a lock across processes, or refuse with the message `otherwise`. The system frees it if its holder dies."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    lock = FileLock(path, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise UserError(otherwise) from None
    try:
        yield
    finally:
        lock.release()
