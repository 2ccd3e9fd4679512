"""One hash of all that happened, to tell whether two runs were the same."""

import hashlib
from collections.abc import Iterable, Mapping, Set
from enum import Enum
from typing import Any

from pineal.protocol.acl import Report
from pineal.protocol.happenings import Happening

# This is run on all that happens, so the usual types are tried first, and take the fewest calls.
_ATOMS = frozenset({type(None), bool, int, float, str})


class Digest:
    """A listener."""

    def __init__(self) -> None:
        self._hash = hashlib.blake2b(digest_size=16)

    def __call__(self, happening: Happening) -> None:
        self._hash.update(_sequence((happening.time, happening.kind, happening.who, happening.data)).encode())

    def __str__(self) -> str:
        return self._hash.hexdigest()


def canonical(value: Any) -> str:
    """Text that depends on neither PYTHONHASHSEED nor the order in which a mapping was filled."""
    cls = type(value)
    if cls in _ATOMS:
        return ascii(value)
    if cls is dict:
        return _mapping(value)
    if cls is tuple or cls is list:
        return _sequence(value)
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, tuple | list):
        return _sequence(value)
    if isinstance(value, Mapping):
        return _mapping(value)
    if isinstance(value, Set):
        return "{" + ",".join(sorted(map(canonical, value))) + "}"
    if isinstance(value, Report):
        return _sequence((value.id, value.values))
    return ascii(value)


def _sequence(parts: Iterable[Any]) -> str:
    return f"[{','.join([ascii(part) if type(part) in _ATOMS else canonical(part) for part in parts])}]"


def _mapping(mapping: Mapping[Any, Any]) -> str:
    items = []
    for key, item in mapping.items():
        name = ascii(key) if type(key) is str else canonical(key)
        if type(item) is float:
            items.append(f"[{name},{item!r}]")
        else:
            items.append(f"[{name},{_mapping(item) if type(item) is dict else canonical(item)}]")
    items.sort()
    return f"{{{','.join(items)}}}"
