"""The world's record of one game object."""

import contextlib
import math
from typing import Any

import numpy as np

from pineal.contract.conditions import Memo
from pineal.contract.errors import ContractError
from pineal.contract.kinds import Kind
from pineal.contract.ontology import Ontology
from pineal.contract.values import EntityId, is_number, to_point
from pineal.space.terrain import Cell, Point, distance

_FARTHEST = 1e12  # Beyond this, floats cannot tell neighbouring cells apart well enough to trace a line.


class Entity:
    __slots__ = ("_located", "_walked", "cell", "gone", "id", "kind", "memos", "obj", "since", "values", "version")

    def __init__(self, id: EntityId, obj: Any, kind: Kind) -> None:
        self.id = id
        self.obj = obj
        self.kind = kind
        self.values: dict[str, Any] = {}  # As last mirrored.
        self.since: dict[str, float] = {}
        self.memos: dict[str, Memo] = {}
        self.version = 0  # Changes with any value, and is never shared with another entity.
        self.cell: Cell | None = None  # The cell that it blocked when last mirrored.
        self.gone = False
        self._located: tuple[Point, str | None] | None = None
        self._walked: tuple[Point, Point] | None = None  # Where it last walked to: as stored, and exactly.

    def __str__(self) -> str:
        return f"{self.kind.name} {self.id!r}"

    @property
    def pos(self) -> Point:
        """Where it is now, or where it last was if the game's value is no good."""
        point: Point = self.values["pos"]
        if self.kind.properties["pos"].static:
            return point
        try:
            return to_position(self.obj.pos) or point
        except Exception:  # The next refresh reports it.
            return point

    @property
    def footing(self) -> Point:
        """Its position, with the fraction that a game which stores whole numbers has dropped."""
        stored = self.pos
        return self._walked[1] if self._walked and self._walked[0] == stored else stored

    def region(self, ontology: Ontology) -> str | None:
        """Worked out again only when it has moved."""
        pos = self.pos
        if self._located is None or self._located[0] != pos:
            self._located = pos, ontology.region_at(pos)
        return self._located[1]

    def public(self, *, on_request: bool) -> dict[str, Any]:
        properties = self.kind.properties
        return {
            name: value
            for name, value in self.values.items()
            if properties[name].access == "public" and (on_request or not properties[name].on_request)
        }

    def move(self, point: Point, rounding: float) -> bool:
        """Write a position back, in the game's type of container. False if the game stored another place."""
        try:
            self.obj.pos = _like(self.obj.pos, point)
        except AttributeError as error:
            mend = "give the property a setter, or do not freeze the class"
            raise ContractError(f"{self} has a speed, but its pos cannot be set ({error}); {mend}") from None
        stored = self.pos
        self._walked = (stored, point) if distance(stored, point) <= rounding else None
        return self._walked is not None

    def face(self, here: Point, there: Point) -> None:
        prop = self.kind.properties.get("facing")
        dx, dy = there[0] - here[0], there[1] - here[1]
        if prop is None or prop.formula or prop.static or not (length := math.hypot(dx, dy)):
            return
        with contextlib.suppress(AttributeError):  # A read-only facing is the game's own to turn.
            old = self.obj.facing
            if is_number(old):
                self.obj.facing = math.degrees(math.atan2(dy, dx))
            elif to_point(old):
                self.obj.facing = _like(old, (dx / length, dy / length, 0.0)[: len(old)])


def to_position(value: Any) -> Point | None:
    point = to_point(value)
    return point if point and -_FARTHEST < min(point) <= max(point) < _FARTHEST else None


def _like(old: Any, point: Point) -> Any:
    if isinstance(old, np.ndarray):
        return np.array(point)
    return type(old)(point) if type(old) in (tuple, list) else type(old)(*point)


def direction(facing: Any) -> tuple[float, float] | None:
    """A unit vector, from degrees (0 is right, 90 down) or from any vector."""
    if is_number(facing) and math.isfinite(facing):
        return math.cos(math.radians(facing)), math.sin(math.radians(facing))
    vector = to_point(facing)
    length = math.hypot(*vector[:2]) if vector else 0.0
    return (vector[0] / length, vector[1] / length) if vector and length else None
