"""The perception model: classes of entity and event, their properties, and senses."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from pineal.contract.accessors import Accessor
from pineal.contract.conditions import Expression
from pineal.contract.errors import Origin
from pineal.contract.types import ANY, ValueType

INSIDE, EXITS, CLAIMED_BY = "inside", "exits", "claimed_by"
# Ways of perceiving that are no sense: being `known_to`, and having a thing inside oneself.
KNOWN, HELD = "known_to", "holding"

# These give away where an entity is, so they do not travel on a channel that has no range.
PLACE = frozenset({"pos", "region", "facing", INSIDE})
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
    built_in: bool = False  # The world supplies it, and the game's object does not.
    written: ValueType | None = field(default=None, compare=False)  # Its type in a file, which beats an annotation.
    about: str = field(default="", compare=False)


@dataclass(frozen=True)
class Sense:
    name: str
    range: Expression
    cone: Expression | None = None  # Full width in degrees, about `facing`.
    walls: bool = True
    when: Expression | None = None  # Of `me` and `it`.
    around: bool = False  # Its range is measured round walls, and through shut doors. `walls` is then False.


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
    radius: Expression | None = None
    blocks: Expression | None = None
    damps: Expression | None = None  # The length that a sound loses in its cell, while it blocks that.
    loudness: Expression | None = None  # How far it carries, to the senses that walls do not stop.
    trail: Expression | None = None  # The seconds for which its scent lasts.
    lasts: float | None = None  # Events alone have this: the seconds for which one is remembered.
    bases: tuple[str, ...] = field(default=(), compare=False)  # Parents given by name.
    sources: Mapping[str, Accessor] = field(default_factory=dict)  # Of its id, and of what the object supplies.
    move: Callable[[Any, Any], object] | None = None
    placeless: bool | None = None
    contained: bool | None = None  # It can be inside something.
    holds: Accessor | None = None
    shows: Expression | None = None  # Of `me` and `it`, the thing inside.
    is_room: bool | None = None
    known_to: Expression | None = None  # Of `me`, the observer, and `it`.
    commands: Expression | None = None  # Of `me` and `it`, the other body.
    about: str = field(default="", compare=False)
    origin: Origin | None = field(default=None, compare=False)

    @property
    def has_body(self) -> bool:
        """Whether it is equipped with anything that needs a place."""
        return bool(self.senses or self.voice or self.speed or self.blocks)

    @property
    def is_event(self) -> bool:
        return self.lasts is not None

    def is_a(self, kinds: tuple[str, ...]) -> bool:
        """Whether it is one of these or a subclass. No names at all stands for any class."""
        return not kinds or any(name in kinds for name in self.lineage)

    def inherit(self, parent: "Kind") -> "Kind":
        merged: dict[str, Any] = {"lineage": (*self.lineage, parent.name)}
        for part in fields(self):
            own, parents = getattr(self, part.name), getattr(parent, part.name)
            if isinstance(own, Mapping):
                merged[part.name] = {**parents, **own}
            elif own is None and part.name not in ("cls", "lasts", "origin"):
                merged[part.name] = parents
        return replace(self, **merged)


@dataclass(frozen=True)
class HeldSubscription:
    """Keeps `who` subscribed to `to` for as long as `when` is true."""

    who: tuple[str, ...]
    to: tuple[str, ...]
    props: tuple[str, ...]  # Empty for all.
    when: Expression
