"""What the world sends to a mind."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct, field

from pineal.contract.values import EntityId
from pineal.protocol.acl import Message, Report
from pineal.space.terrain import Point

State = Literal["succeeded", "refused", "failed", "cancelled", "expired"]
Source = Literal["self", "perceived", "briefed", "told"]


class Percept(Struct, frozen=True):
    id: EntityId
    kind: str
    status: Literal["in view", "left", "missing", "once"]
    values: Mapping[str, Any] = {}
    source: Source = "perceived"
    via: EntityId | None = None  # The sense.
    live: frozenset[str] = frozenset()  # While in view: the properties whose changes will be sent.
    time: float = 0.0  # When it was last true.


class Ending(Struct, frozen=True):
    number: int
    state: State
    code: str = "ok"
    reason: str = ""
    value: Any = None
    about: EntityId | None = None


class Heard(Struct, frozen=True):
    message: Message
    sender: Report


class Route(Struct, frozen=True):
    """A way as the agent believes it. `blockers` are the ids that stand in it; with none, it is open."""

    points: tuple[Point, ...]
    length: float
    blockers: tuple[EntityId, ...] = ()

    def __bool__(self) -> bool:
        return not self.blockers


class Delivery(Struct):
    """One agent's news from one step, to be taken in this order."""

    percepts: list[Percept] = field(default_factory=list)
    endings: list[Ending] = field(default_factory=list)
    heard: list[Heard] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.percepts or self.endings or self.heard)


class Batch(Struct, frozen=True):
    """One step's news for one host. Agents with no news are left out."""

    step: int
    time: float
    deliveries: Mapping[EntityId, Delivery]
