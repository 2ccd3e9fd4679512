"""The lasting things that a plan sets going, which a re-entered plan may find again instead of repeating."""

from abc import ABC, abstractmethod
from typing import Any


class Step(ABC):
    kept = False  # It belongs to a `once` that is under way, so it outlasts a pre-emption.

    @property
    @abstractmethod
    def under_way(self) -> bool: ...

    @property
    def void(self) -> bool:
        """It was called off and came to nothing, so a `once` asks for it again."""
        return False

    @property
    def failed(self) -> bool:
        return False

    @abstractmethod
    def drop(self) -> None:
        """Give it up, if it is still under way."""

    @abstractmethod
    def state(self) -> dict[str, Any]: ...


class Nap(Step):
    def __init__(self, until: float) -> None:
        self.until = until
        self.over = False

    @property
    def under_way(self) -> bool:
        return not self.over

    def drop(self) -> None:
        self.over = True

    def state(self) -> dict[str, Any]:
        return {"until": self.until}
