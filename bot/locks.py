"""Doing a thing once, when several tasks or threads want it at the same time."""

import asyncio
import threading
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

Value = TypeVar("Value")


class KeyedLocks:
    """A lock for each key, kept only while someone holds it or waits for it."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def __call__(self, key: Hashable) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())


class once(Generic[Value]):
    """`functools.cached_property`, locking each object. On Python 3.11 that one makes all servers take turns."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute

    def __get__(self, instance: Any, owner: type) -> Value:
        name, known = self._compute.__name__, vars(instance)
        with known.setdefault(f"_{name}_lock", threading.Lock()):
            if name not in known:
                known[name] = self._compute(instance)
        return known[name]
