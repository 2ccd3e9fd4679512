"""The most that one agent may ask of the world and of others. Past a limit it is refused, and nobody else suffers."""

from collections.abc import Mapping
from typing import Any

from pineal.protocol.acl import Report

MOST_REQUESTS = 1000  # In one step, for each body.
MOST_PENDING = 10_000  # Requests that have not ended.
MOST_BYTES = 1_000_000  # In a message's content, or in an action's arguments.
MOST_UNREAD = 1000  # Messages from one sender to one listener.

TOO_MANY, TOO_LARGE, INBOX_FULL, STALE = "too_many", "too_large", "inbox_full", "stale"
TOO_MUCH = f"a message, or the arguments of an action, may hold at most {MOST_BYTES:,} bytes"

_ITEM = 8


def is_too_large(value: Any) -> bool:
    """Of plain data. Each item counts as 8 bytes, and text as its length besides."""
    size, waiting = 0, [value]
    while waiting and size <= MOST_BYTES:
        item = waiting.pop()
        size += _ITEM
        if isinstance(item, str | bytes):
            size += len(item)
        elif isinstance(item, list | tuple | set | frozenset):
            waiting += item
        elif isinstance(item, Mapping):
            waiting += (*item, *item.values())
        elif isinstance(item, Report):
            waiting.append(item.values)
    return size > MOST_BYTES
