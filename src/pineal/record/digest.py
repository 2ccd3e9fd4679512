"""One hash of all that happened, to tell whether two runs were the same."""

import hashlib
from collections.abc import Mapping, Set
from enum import Enum
from typing import Any

from pineal.protocol.acl import Report
from pineal.protocol.happenings import Happening

# This is run on all that happens, so the usual types are tried first, and no union is built at each call.
_ATOMS = frozenset({type(None), bool, int, float, str})
_SEQUENCES, _MAPPINGS = (tuple, list), (dict, Mapping)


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
    if type(value) in _ATOMS:
        return ascii(value)
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, _SEQUENCES):
        return f"[{','.join([ascii(part) if type(part) in _ATOMS else canonical(part) for part in value])}]"
    if isinstance(value, _MAPPINGS):
        items = [
            f"[{key!a},{item!a}]" if type(key) is str and type(item) in _ATOMS else canonical((key, item))
            for key, item in value.items()
        ]
        return f"{{{','.join(sorted(items))}}}"
    if isinstance(value, Set):
        return "{" + ",".join(sorted(map(canonical, value))) + "}"
    if isinstance(value, Report):
        return canonical((value.id, value.values))
    return ascii(value)
