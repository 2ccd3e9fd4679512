"""What a level holds besides its cells."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

Point = tuple[float, float]


@dataclass(eq=False)
class LevelObject:
    """Something placed in an editor. Its properties are attributes too, so it can be an entity as it stands."""

    id: int | str  # The editor's own, which references to it hold.
    name: str
    kind: str  # Its class.
    pos: Point  # Its centre.
    size: Point  # Before rotation.
    rotation: float  # Degrees, clockwise.
    shape: str  # "point", "rectangle", "ellipse", "capsule", "polygon", "polyline", "tile" or "text".
    points: list[Point]  # Its outline, or a polyline's route, as placed.
    layer: str
    properties: dict[str, Any]

    def __getattr__(self, name: str) -> Any:
        properties = vars(self).get("properties", {})
        if name not in properties:
            raise AttributeError(f"the object {vars(self).get('id')!r} has no property {name!r}", name=name, obj=self)
        return properties[name]

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.__dataclass_fields__:
            super().__setattr__(name, value)
        else:
            self.properties[name] = value


def pieces(whole: LevelObject, scale: float) -> list[LevelObject]:
    """One for each cell whose centre lies in the box round its outline. All hold the same dict of properties."""
    spans = []
    for axis in (0, 1):
        ends = [point[axis] / scale for point in whole.points or [whole.pos]]
        covered = range(math.ceil(min(ends) - 0.5 + 1e-9), math.floor(max(ends) - 0.5 - 1e-9) + 1)
        spans.append([(cell + 0.5) * scale for cell in covered] if len(covered) > 1 else [whole.pos[axis]])
    if len(spans[0]) * len(spans[1]) == 1:
        return [whole]
    size = tuple(scale if len(span) > 1 else min(side, scale) for span, side in zip(spans, whole.size, strict=True))
    places = [(x, y) for y in spans[1] for x in spans[0]]
    ids = [whole.id, *(f"{whole.id}/{number}" for number in range(2, len(places) + 1))]
    return [
        replace(whole, id=id, pos=pos, size=(size[0], size[1]), points=[]) for id, pos in zip(ids, places, strict=True)
    ]


@dataclass
class Contents:
    """Plain data. Every tuple of two numbers in it, and nothing else, is a place or a size in cells."""

    name: str = ""
    siblings: tuple[str, ...] = ()
    format: str = ""
    pixels: list[float] = field(default_factory=list)  # A cell's width and height in the editor.
    origin: Point = (0.0, 0.0)
    properties: dict[str, Any] = field(default_factory=dict)
    objects: list[dict[str, Any]] = field(default_factory=list)  # The fields of each LevelObject.
    regions: dict[str, list[list[Point]]] = field(default_factory=dict)
    walls: dict[str, int] = field(default_factory=dict)  # What blocked cells, and how many.
    marks: list[str] = field(default_factory=list)  # Names that `walls=` could take.


def in_units(value: Any, scale: float) -> Any:
    """A deep copy of part of a level's contents, in game units."""
    if isinstance(value, dict):
        return {key: in_units(item, scale) for key, item in value.items()}
    if isinstance(value, list):
        return [in_units(item, scale) for item in value]
    if isinstance(value, tuple) and len(value) == 2:
        # Rounding gives back whole pixels, which division by a tile's size has spoilt. Adding 0 turns -0.0 into 0.0.
        return round(value[0] * scale, 9) + 0.0, round(value[1] * scale, 9) + 0.0
    return value
