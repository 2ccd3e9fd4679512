"""The perception model: classes of entity and event, their properties, and senses."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from pineal.contract.conditions import Expression
from pineal.contract.types import ANY, ValueType

# These give away where an entity is, so they do not travel on a channel that has no range.
PLACE = frozenset({"pos", "region", "facing"})
# These change with every step of a walk.
MOTION = frozenset({"pos", "facing"})


@dataclass(frozen=True)
class Property:
    name: str
    type: ValueType = ANY
    # Private: only its owner perceives it. Hidden: no mind does, but the world's conditions may read it.
    access: Literal["public", "private", "hidden"] = "public"
    static: bool = False
    on_request: bool = False
    formula: Expression | None = None


@dataclass(frozen=True)
class Sense:
    name: str
    range: Expression
    cone: Expression | None = None  # Full width in degrees, about `facing`.
    walls: bool = True
    when: Expression | None = None  # Of `me` and `it`.


@dataclass(frozen=True)
class Kind:
    """A class of entity or event. As declared it holds only its own parts; `inherit` adds the rest."""

    name: str
    cls: type | None
    lineage: tuple[str, ...] = ()  # Its own name, then its ancestors', nearest first.
    properties: Mapping[str, Property] = field(default_factory=dict)
    senses: Mapping[str, Sense] = field(default_factory=dict)
    sensed_by: tuple[str, ...] | None = None
    on_request: bool | None = None
    voice: Expression | None = None
    speed: Expression | None = None
    blocks: Expression | None = None
    lasts: float | None = None  # Events alone have this: the seconds for which one is remembered.

    @property
    def is_event(self) -> bool:
        return self.lasts is not None

    def is_a(self, kinds: tuple[str, ...]) -> bool:
        """Whether it is one of these or a subclass. No names at all stands for any class."""
        return not kinds or any(name in kinds for name in self.lineage)

    def inherit(self, parent: "Kind") -> "Kind":
        return Kind(
            self.name,
            self.cls,
            (*self.lineage, parent.name),
            {**parent.properties, **self.properties},
            {**parent.senses, **self.senses},
            self.sensed_by if self.sensed_by is not None else parent.sensed_by,
            self.on_request if self.on_request is not None else parent.on_request,
            self.voice or parent.voice,
            self.speed or parent.speed,
            self.blocks or parent.blocks,
            self.lasts,
        )


@dataclass(frozen=True)
class HeldSubscription:
    """Keeps `who` subscribed to `to` for as long as `when` is true."""

    who: tuple[str, ...]
    to: tuple[str, ...]
    props: tuple[str, ...]  # Empty for all.
    when: Expression
