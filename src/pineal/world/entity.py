"""The world's record of one game object."""

import contextlib
import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from pineal.contract.accessors import Accessor
from pineal.contract.conditions import Memo
from pineal.contract.errors import ContractError
from pineal.contract.kinds import Kind
from pineal.contract.ontology import Ontology
from pineal.contract.values import NOTHING, EntityId, is_number, to_point
from pineal.space.sightings import FARTHEST
from pineal.space.terrain import Cell, Point

_BLUR = 1e-6  # The share of a coordinate that 32-bit floats may lose.


class Entity:
    __slots__ = (
        "_located",
        "born",
        "cell",
        "claimed_by",
        "gone",
        "id",
        "kind",
        "memos",
        "needs_pos",
        "obj",
        "outermost",
        "since",
        "slot",
        "sources",
        "values",
        "version",
        "walked",
    )

    def __init__(self, id: EntityId, obj: Any, kind: Kind) -> None:
        self.id = id
        self.obj = obj
        self.kind = kind
        self.sources: Mapping[str, Accessor] = kind.sources  # The contract's, unless the game has handed over arrays.
        self.slot = -1  # Its row in the columns.
        self.values: dict[str, Any] = {}  # As last mirrored.
        self.born = 0.0  # When it was first read.
        self.since: dict[str, float] = NOTHING  # When each value that has changed since then last did.
        self.memos: dict[str, Memo] = NOTHING
        self.version = 0  # Changes with any value that may be noticed, and is never shared with another entity.
        self.cell: Cell | None = None  # The cell that it blocked when last mirrored.
        self.claimed_by: EntityId | None = None
        self.gone = False
        self.needs_pos = True
        self.outermost: Callable[[Entity], Entity | None] | None = None  # Set if it can be inside something.
        self.walked: tuple[Point, Point] | None = None  # Where it last walked to: as stored, and exactly.
        self._located: tuple[Point | None, str | None] | None = None

    @staticmethod
    def ghost(id: EntityId, kind: Kind, values: dict[str, Any]) -> "Entity":
        """Stands in for one that has left the world."""
        ghost = Entity(id, None, kind)
        ghost.values, ghost.gone = values, True
        return ghost

    def changed(self, names: Iterable[str], time: float) -> None:
        self.since = self.since or {}
        self.since.update(dict.fromkeys(names, time))

    def memo(self, name: str) -> Memo:
        self.memos = self.memos or {}
        return self.memos.setdefault(name, {})

    def __str__(self) -> str:
        return f"{self.kind.name} {self.id!r}"

    def stored_pos(self) -> Any:
        """What the game's object says, unchecked. None if it has no position, and needs none."""
        if self.kind.placeless:
            return None
        try:
            return self.sources["pos"].get(self.obj)
        except AttributeError as error:
            if self.needs_pos or not self.sources["pos"].is_absent(error):
                raise
            return None

    @property
    def pos(self) -> Point | None:
        """Where it, or what it is in, is now; or where it last was if the game's value is no good."""
        if self.outermost and (outer := self.outermost(self)) is not self:
            return outer.pos if outer else None
        point: Point | None = self.values.get("pos")
        if self.kind.properties["pos"].static:
            return point
        try:
            stored = self.stored_pos()
        except Exception:  # The next refresh reports it.
            return point
        return None if stored is None and not self.needs_pos else to_position(stored) or point

    @property
    def footing(self) -> Point | None:
        """Its position, with the fraction that a game which stores whole numbers has dropped."""
        stored = self.pos
        return self.walked[1] if self.walked and self.walked[0] == stored else stored

    def region(self, ontology: Ontology) -> str | None:
        """Worked out again only when it has moved."""
        pos = self.pos
        if self._located is None or self._located[0] != pos:
            self._located = pos, None if pos is None else ontology.region_at(pos)
        return self._located[1]

    def public(self, *, on_request: bool) -> dict[str, Any]:
        properties = self.kind.properties
        return {
            name: value
            for name, value in self.values.items()
            if properties[name].access == "public" and (on_request or not properties[name].on_request)
        }

    def move(self, point: Point, scale: float) -> bool:
        """Write a position back, in the game's type of container. False if the game stored another place."""
        source = self.sources["pos"]
        if self.kind.move:
            self.kind.move(self.obj, point)
        else:
            try:
                source.set(self.obj, _like(source.get(self.obj), point))
            except AttributeError as error:
                mend = "give the property a setter, do not freeze the class, or give expose a move="
                raise ContractError(f"{self} has a speed, but its pos cannot be set ({error}); {mend}") from None
        if (stored := self.pos) == point:
            self.walked = None
            return True
        rounded = stored is not None and _is_rounded(point, stored, scale)
        # A body that slides along a wall keeps its fraction on the axis that is free.
        kept = (a if rounded or _is_cut(a, b) else b for a, b in zip(point, stored or (), strict=False))
        self.walked = (stored, tuple(kept)) if stored else None
        return rounded

    def face(self, here: Point, there: Point) -> None:
        prop = self.kind.properties.get("facing")
        dx, dy = there[0] - here[0], there[1] - here[1]
        if prop is None or prop.formula or prop.static or not (length := math.hypot(dx, dy)):
            return
        source = self.sources["facing"]
        with contextlib.suppress(AttributeError):  # A read-only facing is the game's own to turn.
            old = source.get(self.obj)
            if is_number(old):
                source.set(self.obj, math.degrees(math.atan2(dy, dx)))
            elif to_point(old):
                source.set(self.obj, _like(old, (dx / length, dy / length, 0.0)[: len(old)]))


def _is_cut(exact: float, stored: float) -> bool:
    return exact == stored or (stored % 1 == 0 and abs(exact - stored) < 1)


def _is_rounded(point: Point, stored: Point, scale: float) -> bool:
    """Whether the game has only cut a position to whole units, or snapped it to a cell, rather than overruled it."""
    off = max(abs(a - b) for a, b in zip(point, stored, strict=False))
    if all(map(_is_cut, point, stored)):
        return True
    if all(part % scale == scale / 2 for part in stored[:2]):  # A cell's centre.
        return off <= scale / 2 * (1 + _BLUR)
    if all(part % scale == 0 for part in stored[:2]):  # A cell's corner.
        return off < scale
    return off <= _BLUR * max(scale, *map(abs, point))


def to_position(value: Any) -> Point | None:
    if type(value) is tuple and len(value) == 2 and type(value[0]) is type(value[1]) is float:  # The usual case.
        return value if abs(value[0]) < FARTHEST and abs(value[1]) < FARTHEST else None
    point = to_point(value)
    return point if point and -FARTHEST < min(point) <= max(point) < FARTHEST else None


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
