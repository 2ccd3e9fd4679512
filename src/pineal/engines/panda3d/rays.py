"""Lines of sight through a scene's collision solids."""

from panda3d.core import (
    BitMask32,
    CollisionHandlerQueue,
    CollisionNode,
    CollisionSegment,
    CollisionTraverser,
    NodePath,
    Vec3,
)

from pineal.engines.panda3d.nodes import Axes
from pineal.space.terrain import Point

_SLACK = 1e-3  # Of a cell. A line runs this far above its ends, so that the floor under them does not stop it.


class Rays:
    def __init__(self, axes: Axes, mask: BitMask32) -> None:
        self._axes, self._segment = axes, CollisionSegment()
        node = CollisionNode("pineal sight")
        node.add_solid(self._segment)
        node.set_from_collide_mask(mask)
        node.set_into_collide_mask(BitMask32.all_off())
        self._ray = NodePath(node)
        self._hits, self._traverser = CollisionHandlerQueue(), CollisionTraverser("pineal sight")
        self._traverser.add_collider(self._ray, self._hits)

    def struck(self, a: Point, b: Point, cell: float) -> list[NodePath]:
        """The nodes whose tangible solids lie between two places. `cell` is the level's scale."""
        axes = self._axes
        slack = _SLACK * cell * axes.scale
        start, end = (axes.to_point(place) + Vec3(0, 0, slack) for place in (a, b))
        if (end - start).length() <= slack:  # Panda3D asserts that a segment has a length.
            return []
        # A traverser silently skips a collider in another graph. Stashed, it is not among the root's children.
        if self._ray.get_parent() != axes.root:
            self._ray.stash_to(axes.root)
        self._segment.set_point_a(start)
        self._segment.set_point_b(end)
        self._ray.node().set_solid(0, self._segment)  # So that its bounds are worked out again.
        self._traverser.traverse(axes.root)
        hits = self._hits.entries
        return [hit.get_into_node_path() for hit in hits if not hit.has_into() or hit.get_into().is_tangible()]
