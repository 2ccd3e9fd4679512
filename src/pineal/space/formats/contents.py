"""What a level holds besides its cells."""

from dataclasses import dataclass, field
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
        if name not in vars(self) and name in vars(self).get("properties", ()):
            self.properties[name] = value
        else:
            super().__setattr__(name, value)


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
