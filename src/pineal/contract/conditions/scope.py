"""What a condition needs from those who declare it and those who evaluate it.

Entities appear in conditions as their ids, so one condition runs on the world's truth and on a mind's beliefs.
"""

from collections.abc import Callable
from typing import Any, Protocol

from pineal.contract.time_words import TimeWords
from pineal.contract.types import ValueType
from pineal.contract.values import EntityId


class Unknown(AttributeError):
    """A value was read that the reader does not have."""


class _UnknownValue:
    def __repr__(self) -> str:
        return "unknown"

    def __reduce__(self) -> str:
        """It is told by identity, so a worker must get its own one, not a copy."""
        return "UNKNOWN"


UNKNOWN: Any = _UnknownValue()

# Gives the type of a property of an entity of the given classes, or raises ContractError.
Vocabulary = Callable[[tuple[str, ...], str], ValueType]


class Objects:
    """Marks a scope with no world behind it, where entities appear as the game's own objects."""


class Scope(Protocol):
    @property
    def now(self) -> float: ...

    @property
    def words(self) -> TimeWords: ...

    def read(self, id: EntityId, name: str) -> Any:
        """A property's value, or raise Unknown."""

    def since(self, id: EntityId, name: str) -> float:
        """When that property took its present value."""

    def visible(self, viewer: EntityId, id: EntityId) -> bool: ...

    def age(self, viewer: EntityId, id: EntityId) -> float:
        """Seconds since the viewer's last news of the entity, or raise Unknown."""

    def argument(self, name: str, id: EntityId) -> Any:
        """What a Python callable is handed for an entity, or raise Unknown."""

    def crashed(self, text: str, error: Exception) -> None:
        """Report a Python callable that raised."""
