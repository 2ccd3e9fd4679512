"""How explanations speak of the things that a brain chooses among."""

from collections.abc import Mapping
from typing import Any

from pineal.contract.values import EntityId, is_id, native, show


def own_name(thing: Any, field: str) -> EntityId | None:
    """Its `id` or its `name`, whether it is an object or a dict."""
    found = native(thing.get(field) if isinstance(thing, Mapping) else getattr(thing, field, None))
    return found if is_id(found) else None


def words_for(value: Any) -> str:
    """As `show` gives it, but text has no quotes."""
    return value if isinstance(value, str) else show(value)


def label_of(thing: Any) -> str:
    """By its id, or else its name, or else its value."""
    for field in ("id", "name"):
        if (found := own_name(thing, field)) is not None:
            return str(found)
    return words_for(native(thing))
