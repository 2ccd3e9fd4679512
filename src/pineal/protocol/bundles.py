"""Pickles data for a process of Pineal's own that has none of the game's code, such as a recording's writer.

Packing is slow, so it is left to that process. Only what it could not import is packed here.
"""

import io
import pickle
from collections import deque
from enum import Enum
from typing import Any

from pineal.contract.values import Reference
from pineal.protocol.codec import Packed, pack


def _is_shared_code(cls: type) -> bool:
    ours = cls.__module__.startswith("pineal.") and not cls.__module__.startswith("pineal.games")
    return cls in (type, deque) or (ours and not issubclass(cls, Enum | Reference | Exception))


class _Bundler(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._shared: set[type] = set()

    def reducer_override(self, value: Any) -> Any:
        cls = type(value)
        if cls in self._shared or isinstance(value, type):
            return NotImplemented
        if callable(value) and str(getattr(value, "__module__", "")).startswith("msgspec."):  # It rebuilds a message.
            return NotImplemented
        if _is_shared_code(cls):
            self._shared.add(cls)
            return NotImplemented
        return Packed, (_tree(value),)


def _tree(value: Any) -> Any:
    if isinstance(value, Enum):  # With its name and value, so that a reader can stand another in for it.
        return [*pack(value), pack(value.name), _tree(value.value)]
    try:
        return pack(value)
    except TypeError:
        return pack(f"<{type(value).__name__}>")


def bundle(value: Any) -> bytes:
    _Bundler(file := io.BytesIO()).dump(value)
    return file.getvalue()


def unbundle(data: bytes | bytearray) -> Any:
    """Only for what came straight from one of Pineal's own processes."""
    return pickle.loads(data)
