"""Named areas of the ground."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Region:
    """A polygon. Its left and top edges are inside it and the others not, so that neighbours never overlap."""

    name: str
    edges: tuple[tuple[float, float, float, float], ...]

    @classmethod
    def of(cls, name: str, shape: Sequence[Any]) -> "Region":
        """From a box `(left, top, right, bottom)`, or from three or more corners."""
        try:
            if len(shape) == 4 and not hasattr(shape[0], "__len__"):
                left, top, right, bottom = shape
                shape = [(left, top), (right, top), (right, bottom), (left, bottom)]
                if right < left or bottom < top:
                    shape = []
            corners = [(float(x), float(y)) for x, y in shape]
        except (TypeError, ValueError):
            corners = []
        region = cls(name, tuple((*corners[i - 1], *corner) for i, corner in enumerate(corners)))
        if not 0 < region.area < math.inf:
            raise ValueError(
                f"the region {name!r} has no area; give a box (left, top, right, bottom) or a list of corners"
            )
        return region

    @property
    def area(self) -> float:
        return abs(sum(x0 * y1 - x1 * y0 for x0, y0, x1, y1 in self.edges)) / 2

    def contains(self, point: Sequence[Any]) -> Any:
        """Of one point; or given an array of x and one of y, of many."""
        x, y = point[0], point[1]
        inside = False
        for x0, y0, x1, y1 in self.edges:
            if y0 != y1:
                inside ^= ((y0 <= y) != (y1 <= y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
        return inside
