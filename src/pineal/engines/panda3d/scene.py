"""Keeps a scene graph and a world in step."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from direct.task import Task, TaskManagerGlobal
from panda3d.core import BitMask32, ClockObject, CollisionNode, NodePath, Point3

from pineal.contract.errors import ContractError
from pineal.contract.ontology import KindRef
from pineal.contract.values import EntityId, is_id, is_number, to_point
from pineal.engines.embedded import check_world, positive
from pineal.engines.panda3d.nodes import Axes, Entity
from pineal.engines.panda3d.rays import Rays
from pineal.facade import World
from pineal.mind.mind import Mind
from pineal.protocol.happenings import Happening
from pineal.space.terrain import Point

_SORT = 25  # After ShowBase's intervals (20), and before its collisions (30) and its drawing (50).
_SAME = 1e-4  # Of a cell. Places this close are the same.


class Scene:
    """The nodes under `root` that are entities of a world.

    `scale` is Panda3D's units to one of the contract's, and `origin` is where the level's top left corner lies. The
    level runs from there along +x and -y.
    """

    def __init__(self, world: World, root: NodePath, *, scale: float = 1.0, origin: Any = (0, 0, 0)) -> None:
        check_world(world, "Scene")
        _check_node(root, "root")
        if (corner := to_point(origin)) is None:
            raise ValueError(f"origin is a point of two or three numbers, not {origin!r}")
        self.paused = False
        self._world, self._axes = world, Axes(NodePath(root), positive(scale, "scale"), (*corner, 0.0)[:3])
        self._entities: dict[int, Entity] = {}  # By the key of the node path, which outlasts reparenting.
        self._keys: dict[EntityId, int] = {}
        self._task: Any = None
        world._adapters += (self._sweep,)
        world.listen(self._hear)

    def add(
        self,
        node: NodePath,
        mind: Mind | None = None,
        *,
        id: EntityId | None = None,
        kind: KindRef | None = None,
        height: float = 0.0,
        knows: Iterable[Any] = (),
        params: Any = None,
    ) -> Entity:
        """Put a node in the world. It sees, and is seen, at `height` above its origin, in Panda3D's units.

        `id` is by default its tag "id" or its name, and `kind` its tag "kind" or its own class. The rest is as in
        `world.add`, and `knows` takes node paths too.
        """
        _check_node(node, "an entity")
        if not (is_number(height) and math.isfinite(height)):
            raise ValueError(f"height must be a number, not {height!r}")
        self._world._check_open()
        if node == self._axes.root or not self._axes.root.is_ancestor_of(node):
            raise ContractError(f"the node {node} is not under {self._axes.root}; reparent it first")
        if taken := self._find(node):
            raise ContractError(f"the node {node} is in the world already, as {taken.id!r}")
        ontology = self._world._model.ontology
        kind = kind or node.get_tag("kind")
        if (found := ontology.kind(kind) if kind else ontology.kind_of(node)) is None:
            raise ContractError(f'the node {node} does not say what it is; pass kind=, or give it the tag "kind"')
        id = (node.get_tag("id") or node.name) if id is None else id
        if is_id(id) and id in self._keys and not self._entities[self._keys[id]]._is_attached():
            self._sweep()
        entity = Entity(node, id, found, height, self._axes, self._find)
        several = isinstance(knows, Iterable) and not isinstance(knows, str | type)
        known = [self[each] if isinstance(each, NodePath) else each for each in (knows if several else [knows])]
        self._world.add(entity, mind, id=id, kind=found.name, knows=known, params=params)
        if self._is_in_world(entity):  # A listener may have removed it already.
            self._bury(id)
            self._keys[id] = key = node.get_key()
            self._entities[key] = entity
        else:
            entity.node_path.detach_node()
        return entity

    def __getitem__(self, node: NodePath | EntityId) -> Entity:
        """By its id, by its node, or by any node under that, such as one that the mouse has picked."""
        if (found := self._get(node)) is None:
            raise KeyError(f"{node!r} is not an entity of this scene, nor a part of one")
        return found

    def __contains__(self, node: NodePath | EntityId) -> bool:
        return self._get(node) is not None

    def __iter__(self) -> Iterator[Entity]:
        return iter(list(self._entities.values()))

    def to_point(self, pos: Any) -> Point3:
        """A place in the world, as a point under the root."""
        return self._axes.to_point(_checked(pos))

    def to_pos(self, point: Any) -> Point:
        """A point under the root, as a place in the world."""
        return self._axes.to_pos((*_checked(point), self._axes.origin[2])[:3])

    def use_sight(self, mask: BitMask32 | int | None = None) -> None:
        """Have solids stop sight, reach and voices, in place of the level's walls and of blockers.

        They are those whose into mask shares a bit with `mask`: by default, every CollisionNode's.
        """
        if not isinstance(mask, BitMask32 | int | None):
            raise TypeError(f"mask is a BitMask32, not {mask!r}")
        rays = Rays(self._axes, CollisionNode.get_default_collide_mask() if mask is None else BitMask32(mask))

        def clear(a: Point, b: Point) -> bool:
            a, b, cell = (*a, 0.0)[:3], (*b, 0.0)[:3], self._world._simulation.mirror.ground.scale
            return all(
                any(self._is_at_an_end(owner, a, b, _SAME * cell) for owner in self._owners(solid))
                for solid in rays.struck(a, b, cell)
            )

        self._world.set_sight(clear)

    def start(self, *, max_dt: float = 0.1, clock: ClockObject | None = None, tasks: Any = None) -> None:
        """Step the world once a frame, by the clock's `dt` but never more than `max_dt`, unless `paused`.

        The clock and the task manager are by default the global ones. It ends with `stop`, or when the world closes.
        """
        self._world._check_open()
        most, clock = positive(max_dt, "max_dt"), clock or ClockObject.get_global_clock()

        def step(task: Any) -> Any:
            if self._world._closed:
                return Task.done
            if not self.paused:
                self._world.step(min(max(clock.dt, 0.0), most))
            return Task.cont

        self.stop()
        self._task = (tasks or TaskManagerGlobal.taskMgr).add(step, "pineal", sort=_SORT)

    def stop(self) -> None:
        """Remove the task that `start` added."""
        if self._task is not None:
            self._task.remove()
            self._task = None

    def _get(self, node: NodePath | EntityId) -> Entity | None:
        if isinstance(node, NodePath):
            return next(self._owners(node), None)
        return self._entities[self._keys[node]] if node in self._keys else None

    def _find(self, node: NodePath) -> Entity | None:
        return None if node.is_empty() else self._entities.get(node.get_key())

    def _owners(self, node: NodePath) -> Iterator[Entity]:
        """The entities that a node is a part of, innermost first."""
        return filter(None, map(self._find, node.get_ancestors()))

    def _is_at_an_end(self, entity: Entity, a: Point, b: Point, slack: float) -> bool:
        """The world names the ends of a line by their places alone, as they now are or as it last read them."""
        record = self._world._simulation.mirror.holding(entity)
        for place in (entity.pos, *([record.values["pos"]] if record and record.values["pos"] else ())):
            walked_to = math.dist(place[:2], b[:2]) <= slack and abs(a[2] - b[2]) <= slack  # At the walker's height.
            if walked_to or min(math.dist(place, a), math.dist(place, b)) <= slack:
                return True
        return False

    def _is_in_world(self, entity: Entity) -> bool:
        return self._world._simulation.mirror.holding(entity) is not None

    def _sweep(self) -> None:
        """Panda3D tells nobody that a node has been removed."""
        for entity in self:
            if not entity._is_attached() and self._is_in_world(entity):
                self._forget(entity.id)  # First, so that it is left on whatever branch it went with.
                self._world.remove(entity)

    def _hear(self, happening: Happening) -> None:
        if happening.kind == "removed":
            self._bury(happening.who)

    def _bury(self, id: EntityId) -> None:
        """News of a removal can come after the id has been used again."""
        if (entity := self._get(id)) and not self._is_in_world(entity):
            self._forget(id)
            entity.node_path.detach_node()

    def _forget(self, id: EntityId) -> None:
        del self._entities[self._keys.pop(id)]


def _check_node(node: Any, what: str) -> None:
    if not isinstance(node, NodePath):
        raise TypeError(f"{what} must be a NodePath, not {node!r}")
    if node.is_empty():
        raise ValueError(f"{what} cannot be an empty NodePath; its node was removed, or `find` found none")


def _checked(place: Any) -> Point:
    if (point := to_point(place)) is None:
        raise ValueError(f"a place is two or three finite numbers, not {place!r}")
    return point
