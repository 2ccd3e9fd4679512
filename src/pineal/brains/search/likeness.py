"""Tells states and moves apart by what they hold, since a user's own classes may have no `==`, or may be changed."""

import dataclasses
import functools
import hashlib
from collections import deque
from collections.abc import Hashable, Mapping, Set
from enum import Enum
from typing import Any

import numpy as np

from pineal.contract.values import Reference
from pineal.protocol.codec import label

_WHOLE = (type(None), int, float, str, bytes, Enum, Reference, np.generic, np.ndarray)

Seen = dict[int, tuple[Any, str]]  # It keeps each value alive, so that no other is given its id.


def likeness(value: Any, within: Seen | None = None) -> str:
    """Text that is the same for two values that hold the same, in any process."""
    if isinstance(value, _WHOLE) or (callable(value) and hasattr(value, "__name__")):
        return label(value)
    known = {} if within is None else within
    if id(value) not in known:
        known[id(value)] = value, "..."  # It may hold itself.
        known[id(value)] = value, _describe(value, known)
    return known[id(value)][1]


def _describe(value: Any, known: Seen) -> str:
    if isinstance(value, list | tuple | deque):
        return _digest([likeness(item, known) for item in value])
    if isinstance(value, Set):
        return _digest(sorted(likeness(item, known) for item in value))
    if isinstance(value, Mapping):
        return _digest(sorted(f"{likeness(key, known)}: {likeness(item, known)}" for key, item in value.items()))
    if names := _attributes(value):
        return type(value).__name__ + _digest([likeness(getattr(value, name, None), known) for name in names])
    return repr(value)


def _digest(parts: list[str]) -> str:
    """Short, or a state whose parts share their parts would grow without bound."""
    text = f"({', '.join(parts)})"
    return text if len(text) <= 64 else hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=12).hexdigest()


def _attributes(value: Any) -> list[str]:
    cls = type(value)
    if dataclasses.is_dataclass(cls):
        return [field.name for field in dataclasses.fields(cls) if field.compare]
    slots = (getattr(base, "__slots__", ()) for base in cls.__mro__)
    names = {*getattr(value, "__dict__", ()), *(n for each in slots for n in ([each] if type(each) is str else each))}
    cached = {name for name in names if isinstance(getattr(cls, name, None), functools.cached_property)}
    return sorted(names - cached - {"__dict__", "__weakref__"})


def key_of(value: Any) -> Hashable:
    """The value itself, where its own hash goes by what it holds."""
    return value if _hashes_by_content(value) else (likeness(value),)


def _hashes_by_content(value: Any) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(map(_hashes_by_content, value))
    if value is None or isinstance(value, Enum):
        return True
    try:
        hash(value)
    except TypeError:
        return False
    cls: Any = type(value)
    return cls.__hash__ is not object.__hash__
