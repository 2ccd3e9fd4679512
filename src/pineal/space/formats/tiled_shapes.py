"""The geometry of Tiled's objects: their outlines in pixels, and where those fall among the cells."""

import math
from dataclasses import dataclass

from pineal.space.formats.contents import Point
from pineal.space.formats.documents import Node
from pineal.space.level import LevelError

KINDS = ("polygon", "polyline", "ellipse", "capsule", "point", "text")  # The keys that give an object its shape.
_QUARTER = 8  # Sides to a quarter of a circle.


def turned(point: Point, degrees: float) -> Point:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return point[0] * cos - point[1] * sin, point[0] * sin + point[1] * cos


def box(left: float, top: float, width: float, height: float) -> list[Point]:
    return [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]


def extent(points: list[Point]) -> tuple[Point, Point]:
    """The centre and the size of the box round them."""
    (left, right), (top, bottom) = ((min(axis), max(axis)) for axis in zip(*points, strict=True))
    return ((left + right) / 2, (top + bottom) / 2), (right - left, bottom - top)


def _rounded(width: float, height: float, across: float, down: float) -> list[Point]:
    """A box whose corners are quarters of an ellipse with these radii."""
    centres = box(across, down, width - 2 * across, height - 2 * down)
    points = []
    for quarter, (x, y) in enumerate(centres):
        for step in range(_QUARTER + 1):
            dx, dy = turned((-1.0, 0.0), 90 * (quarter + step / _QUARTER))
            points.append((round(x + dx * across, 9), round(y + dy * down, 9)))
    return list(dict.fromkeys(points))


@dataclass
class Shape:
    name: str
    anchor: Point  # What it is rotated about.
    outline: list[Point]  # From the anchor, before rotation.
    rotation: float

    def placed(self) -> list[Point]:
        points = (turned(point, self.rotation) for point in self.outline)
        return [(self.anchor[0] + x, self.anchor[1] + y) for x, y in points]


def shape_of(node: Node) -> Shape:
    name = next((key for key in KINDS if node.get(key, False) is not False), "rectangle")
    width, height = node.number("width", 0), node.number("height", 0)
    if name in ("polygon", "polyline"):
        outline = [(point.number("x"), point.number("y")) for point in node.children(name)]
        if not outline:
            raise LevelError(f"its {name} has no points")
    elif name == "point" or not (width or height or name == "text"):
        name, outline = "point", [(0.0, 0.0)]
    elif name == "ellipse":
        outline = _rounded(width, height, width / 2, height / 2)
    elif name == "capsule":
        outline = _rounded(width, height, min(width, height) / 2, min(width, height) / 2)
    else:
        outline = box(0, 0, width, height)
    return Shape(name, (node.number("x", 0), node.number("y", 0)), outline, node.number("rotation", 0))


@dataclass(frozen=True)
class Grid:
    """An isometric map measures its objects along the slanting axes, a cell being a tile's height each way.

    Offsets, rotations and the pictures of tile objects are on the screen instead.
    """

    tile: Point
    isometric: bool

    @property
    def cell(self) -> Point:
        """In the pixels of objects."""
        return (self.tile[1], self.tile[1]) if self.isometric else self.tile

    def in_cells(self, point: Point) -> Point:
        return point[0] / self.cell[0], point[1] / self.cell[1]

    def from_screen(self, step: Point) -> Point:
        """A step on the screen, in cells."""
        x, y = step[0] / self.tile[0], step[1] / self.tile[1]
        return (y + x, y - x) if self.isometric else (x, y)

    def place(self, shape: Shape, points: list[Point], offset: Point) -> list[Point]:
        """The cells at which points of a shape come to lie, in a layer with this offset."""
        left, top = self.in_cells(shape.anchor)
        placed = []
        for x, y in points:
            if self.isometric:
                x, y = (x - y) * self.tile[0] / self.tile[1] / 2, (x + y) / 2
            x, y = turned((x, y), shape.rotation)
            x, y = self.from_screen((x + offset[0], y + offset[1]))
            placed.append((left + x, top + y))
        return placed

    def footprint(self, left: float, top: float, width: float, height: float) -> list[Point]:
        """The ground under a picture. In an isometric map that is a diamond as wide as it, at its foot."""
        if not self.isometric:
            return box(left, top, width, height)
        x, y = self.from_screen((left + width / 2, top + height))
        side = width / self.tile[0] * self.tile[1]
        return box(x * self.tile[1] - side, y * self.tile[1] - side, side, side)
