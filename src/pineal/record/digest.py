"""One hash of all that happened, to tell whether two runs were the same."""

import hashlib
from collections.abc import Mapping, Set
from enum import Enum
from typing import Any

from pineal.protocol.acl import Report
from pineal.protocol.happenings import Happening


class Digest:
    """A listener."""

    def __init__(self) -> None:
        self._hash = hashlib.blake2b(digest_size=16)

    def __call__(self, happening: Happening) -> None:
        self._hash.update(canonical((happening.time, happening.kind, happening.who, happening.data)).encode())

    def __str__(self) -> str:
        return self._hash.hexdigest()


def canonical(value: Any) -> str:
    """Text that depends on neither PYTHONHASHSEED nor the order in which a mapping was filled."""
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(canonical, value)) + "]"
    if isinstance(value, Mapping):
        return "{" + ",".join(sorted(map(canonical, value.items()))) + "}"
    if isinstance(value, Set):
        return "{" + ",".join(sorted(map(canonical, value))) + "}"
    if isinstance(value, Report):
        return canonical((value.id, value.values))
    return ascii(value)
