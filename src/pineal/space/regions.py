"""Named areas of the ground."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

Polygon = tuple[tuple[float, float], ...]


def area_of(corners: Polygon) -> float:
    return abs(sum(corners[i - 1][0] * y - x * corners[i - 1][1] for i, (x, y) in enumerate(corners))) / 2


@dataclass(frozen=True)
class Region:
    """One or more polygons. Left and top edges are inside and the others not, so that neighbours never overlap."""

    name: str
    polygons: tuple[Polygon, ...]

    @classmethod
    def of(cls, name: str, shape: "Sequence[Any] | Region") -> "Region":
        """From a box `(left, top, right, bottom)`, from three or more corners, or from a level's region."""
        if isinstance(shape, Region):
            return cls(name, shape.polygons)
        try:
            if len(shape) == 4 and not hasattr(shape[0], "__len__"):
                left, top, right, bottom = shape
                shape = [(left, top), (right, top), (right, bottom), (left, bottom)]
                if right < left or bottom < top:
                    shape = []
            corners = tuple((float(x), float(y)) for x, y in shape)
        except (TypeError, ValueError):
            corners = ()
        if not 0 < area_of(corners) < math.inf:
            raise ValueError(
                f"the region {name!r} has no area; give a box (left, top, right, bottom) or a list of corners"
            )
        return cls(name, (corners,))

    @property
    def area(self) -> float:
        """Where its polygons overlap, that part counts twice."""
        return sum(map(area_of, self.polygons))

    @cached_property
    def _span(self) -> tuple[float, float]:
        heights = [y for corners in self.polygons for _, y in corners]
        return min(heights, default=0.0), max(heights, default=0.0)

    def contains(self, point: Sequence[Any]) -> Any:
        """Of one point; or given an array of x and one of y, of many."""
        x, y = point[0], point[1]
        anywhere = False
        for corners in self.polygons:
            inside = False
            x0, y0 = corners[-1]
            for x1, y1 in corners:
                if y0 != y1:
                    inside ^= ((y0 <= y) != (y1 <= y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
                x0, y0 = x1, y1
            anywhere |= inside
        return anywhere
