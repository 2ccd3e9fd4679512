"""A node path as the world reads it: its place in the level's axes, its heading, and its tags."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any

from panda3d.core import NodePath, Point3

from pineal.contract.kinds import Kind
from pineal.contract.types import ValueType
from pineal.contract.values import EntityId, to_point
from pineal.engines.embedded import Unrounded
from pineal.space.terrain import Point
from pineal.world.entity import direction

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Axes:
    """Panda3D's y runs forward and a level's runs down, so from above both look the same with y turned round."""

    root: NodePath
    scale: float  # Of Panda3D's units to one of the contract's.
    origin: Point  # Of the level, under the root.

    def to_pos(self, point: Point3) -> Point:
        (x, y, z), (left, top, floor) = point, self.origin
        return (x - left) / self.scale, (top - y) / self.scale, (z - floor) / self.scale

    def to_point(self, pos: Point) -> Point3:
        (x, y, z), (left, top, floor) = (*pos, 0.0)[:3], self.origin
        return Point3(left + x * self.scale, top - y * self.scale, floor + z * self.scale)


class Entity:
    """What the world holds for a node, and what handlers are given. `Scene.add` makes it.

    It has `id`, `node_path`, `pos` and `facing`. Any other attribute is the node's Python tag of that name, or its
    tag, or an attribute of its own class; and is written back to the same place.
    """

    __slots__ = ("_axes", "_find", "_given", "_height", "_kind", "_last", "_own", "id", "node_path")

    def __init__(
        self, node: NodePath, id: EntityId, kind: Kind, height: float, axes: Axes, find: Callable[[NodePath], Any]
    ) -> None:
        self.id, self.node_path = id, NodePath(node)  # A copy, which the game's `remove_node` does not empty.
        self._own, self._kind, self._height, self._axes, self._find = node, kind, height, axes, find
        self._given = Unrounded()
        self._last = self._stored()

    def __repr__(self) -> str:
        return f"<{self._kind.name} {self.id!r}>"

    @property
    def pos(self) -> Point:
        """In the contract's units, at the entity's `height`. A node that is out of the scene stays where it was."""
        if self._is_attached():
            self._last = self._given.of(self._stored())
        return self._last

    @pos.setter
    def pos(self, place: Any) -> None:
        if (point := to_point(place)) is None:
            raise ValueError(f"a position is two or three finite numbers, not {place!r}")
        x, y, z = self.pos
        self._last = point = (*point, z)[:3]
        if not self._is_attached():
            return
        self.node_path.set_pos(self._axes.root, self._axes.to_point(point) - (0, 0, self._height))
        self._given = Unrounded(point, self._stored())
        # The world turns only a body whose facing is in the contract. Any other would walk sideways.
        if self._kind.speed and "facing" not in self._kind.properties and point[:2] != (x, y):
            self.facing = point[0] - x, point[1] - y

    @property
    def facing(self) -> float:
        """Degrees in the level, where 0 is right and 90 down. A heading of 0 is up the level."""
        heading: float = self.node_path.get_h(self._axes.root if self._is_attached() else NodePath())
        return (90 - heading) % 360 - 180

    @facing.setter
    def facing(self, facing: Any) -> None:
        if (ahead := direction(facing)) is None:
            raise ValueError(f"facing is degrees, or a vector that is not zero; not {facing!r}")
        if self._is_attached():
            self.node_path.set_h(self._axes.root, math.degrees(math.atan2(-ahead[0], -ahead[1])))

    def _stored(self) -> Point:
        x, y, z = self.node_path.get_pos(self._axes.root)
        return self._axes.to_pos((x, y, z + self._height))

    def _is_attached(self) -> bool:
        return not self.node_path.is_empty() and bool(self._axes.root.is_ancestor_of(self.node_path))

    def _is_own(self, name: str) -> bool:
        """Whether a subclass of NodePath, such as an Actor of the game's, keeps it."""
        return name in getattr(self._own, "__dict__", ()) or (
            hasattr(type(self._own), name) and not hasattr(NodePath, name)
        )

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_"):
            node = self.node_path
            if node.has_python_tag(name) or (not node.has_tag(name) and self._is_own(name)):
                value = node.get_python_tag(name) if node.has_python_tag(name) else getattr(self._own, name)
                return (self._find(value) or value) if isinstance(value, NodePath) else value
            if node.has_tag(name):
                prop = self._kind.properties.get(name)
                return _from_tag(node.get_tag(name), prop.type) if prop else node.get_tag(name)
        raise AttributeError(f"the node of {self!r} has no tag or Python tag {name!r}", name=name, obj=self)

    def __setattr__(self, name: str, value: Any) -> None:
        if hasattr(Entity, name):
            object.__setattr__(self, name, value)
        elif (node := self.node_path).has_python_tag(name) or not (node.has_tag(name) or self._is_own(name)):
            node.set_python_tag(name, value)
        elif not node.has_tag(name):
            setattr(self._own, name, value)
        elif (text := self._as_tag(name, value)) is None:
            node.clear_tag(name)
            node.set_python_tag(name, value)
        else:
            node.set_tag(name, text)

    def _as_tag(self, name: str, value: Any) -> str | None:
        """None unless the text would be read back as the same value."""
        prop = self._kind.properties.get(name)
        text = "" if value is None else str(value).lower() if isinstance(value, bool) else _text(value)
        try:
            return text if (_from_tag(text, prop.type) if prop else text) == value else None
        except ValueError:
            return None

    def __dir__(self) -> list[str]:
        node = self.node_path
        return ["id", "node_path", "pos", "facing", *node.get_tag_keys(), *node.get_python_tag_keys()]


def _text(value: Any) -> str:
    return value.name if isinstance(value, Enum) else str(value)


def _from_tag(text: str, wanted: ValueType) -> Any:
    """A tag is text, so the contract's type says what it means."""
    if not text and wanted.optional:
        return None
    meanings = _TRUTHS if wanted.form == "bool" else {_text(choice): choice for choice in wanted.choices}
    try:
        if meanings:
            return meanings[text.lower() if wanted.form == "bool" else text]
        return int(text) if wanted.form == "int" else float(text) if wanted.form == "float" else text
    except (KeyError, ValueError):
        raise ValueError(f"its tag is {text!r}, but the contract needs {', '.join(meanings) or wanted}") from None
