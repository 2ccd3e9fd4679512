"""The world's record of one game object."""

import math
from typing import Any

import numpy as np

from pineal.contract.conditions import Memo
from pineal.contract.kinds import Kind
from pineal.contract.values import EntityId, is_number, to_point
from pineal.space.terrain import Cell, Point


class Entity:
    __slots__ = ("cell", "gone", "id", "kind", "memos", "obj", "since", "values", "version")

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

    def __str__(self) -> str:
        return f"{self.kind.name} {self.id!r}"

    @property
    def pos(self) -> Point:
        """Where it is now, or where it last was if the game's value is no good."""
        point: Point = self.values["pos"]
        return point if self.kind.properties["pos"].static else to_point(getattr(self.obj, "pos", None)) or point

    def public(self, *, on_request: bool) -> dict[str, Any]:
        properties = self.kind.properties
        return {
            name: value
            for name, value in self.values.items()
            if properties[name].access == "public" and (on_request or not properties[name].on_request)
        }

    def move(self, point: Point) -> None:
        """Write a position back, in the type of container that the game uses."""
        self.obj.pos = _like(self.obj.pos, point)

    def turn(self, dx: float, dy: float) -> None:
        if "facing" in self.kind.properties and self.kind.properties["facing"].formula is None and (dx or dy):
            old, length = self.obj.facing, math.hypot(dx, dy)
            if is_number(old):
                self.obj.facing = math.degrees(math.atan2(dy, dx))
            elif to_point(old):
                self.obj.facing = _like(old, (dx / length, dy / length, 0.0)[: len(old)])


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
