"""The fixed ground of a world: where one can walk, and what hides what."""

import copy
import math
import os
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pineal.space.formats.contents import Contents, LevelObject, in_units, pieces
from pineal.space.regions import Region


class LevelError(ValueError):
    """A level that cannot be read or made. The message names the file and the place in it."""


def _checked_scale(scale: Any) -> float:
    if not (isinstance(scale, Real) and 0 < float(scale) < math.inf):
        raise LevelError(f"scale is game units per cell, and must be above 0, not {scale!r}")
    if not 1e-12 <= float(scale) <= 1e12:  # Lengths are divided by it, and squared.
        raise LevelError(f"scale is game units per cell, and must be from 1e-12 to 1e12, not {scale!r}")
    return float(scale)


def _layer(name: str, cells: ArrayLike, dtype: type) -> NDArray[Any]:
    try:
        return np.array(cells, dtype=dtype, order="C")
    except (TypeError, ValueError) as error:
        raise LevelError(f"{name} must be rows of equal length, with a number for each cell ({error})") from None


class Level:
    """A grid of cells, indexed `[y, x]`, with x to the right and y down.

    `scale` is game units per cell, so cell (i, j) has its centre at `((i + 0.5) * scale, (j + 0.5) * scale)`.
    By default whatever is not walkable is opaque. `cost` weighs the choice of route, not walking speed.
    """

    def __init__(
        self,
        walkable: ArrayLike,
        *,
        opaque: ArrayLike | None = None,
        cost: ArrayLike | None = None,
        material: ArrayLike | None = None,
        scale: float = 1.0,
    ) -> None:
        self.walkable: NDArray[np.bool_] = _layer("walkable", walkable, bool)
        shape = self.walkable.shape
        if len(shape) != 2 or 0 in shape:
            raise LevelError(f"a level needs rows and columns of cells, but walkable has the shape {shape}")
        self.opaque: NDArray[np.bool_] = _layer("opaque", ~self.walkable if opaque is None else opaque, bool)
        self.cost: NDArray[np.float64] = np.ones(shape) if cost is None else _layer("cost", cost, float)
        self._material = None if material is None else _layer("material", material, object)
        if self._material is not None and not all(issubclass(t, str) for t in set(map(type, self._material.flat))):
            raise LevelError("material needs a name for every cell, with '' for none")
        for name, layer in (("opaque", self.opaque), ("cost", self.cost), ("material", self.material)):
            if layer.shape != shape:
                raise LevelError(f"{name} has the shape {layer.shape}, but walkable has {shape}")
        if not (np.isfinite(self.cost) & (self.cost > 0)).all(where=self.walkable):
            raise LevelError("every walkable cell needs a finite cost above 0")
        self.scale = _checked_scale(scale)
        self._contents = Contents()
        self._seal()

    def _seal(self) -> None:
        for layer in (self.walkable, self.opaque, self.cost, self.material):
            layer.setflags(write=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._seal()

    def __repr__(self) -> str:
        return f"<Level {self.width}x{self.height}, scale {self.scale:g}>"

    @property
    def width(self) -> int:
        return int(self.walkable.shape[1])

    @property
    def height(self) -> int:
        return int(self.walkable.shape[0])

    @property
    def material(self) -> NDArray[np.object_]:
        """What each cell is made of: a `str`, empty for nothing in particular."""
        if self._material is None:
            return np.broadcast_to(np.array("", dtype=object), self.walkable.shape)
        return self._material

    @property
    def name(self) -> str:
        """Its name in a file of several levels, or else the file's own, without the suffix."""
        return self._contents.name

    @property
    def siblings(self) -> tuple[str, ...]:
        """The names of the other levels in its file."""
        return self._contents.siblings

    @property
    def origin(self) -> tuple[float, float]:
        """Where the editor has the level's top left corner, in game units. Add it to a `pos` to get the editor's."""
        x, y = in_units(self._contents.origin, self.scale)
        return x, y

    @property
    def properties(self) -> dict[str, Any]:
        """Those of the map as a whole."""
        return dict(in_units(self._contents.properties, self.scale))

    @property
    def regions(self) -> dict[str, Region]:
        """The named areas, each ready for `contract.region(name, shape)`."""
        return {
            name: Region(name, tuple(tuple(in_units(corners, self.scale)) for corners in polygons))
            for name, polygons in self._contents.regions.items()
        }

    def objects(self, kind: str | None = None, *, split: bool = False) -> list[LevelObject]:
        """What was placed on it, or only that of one class. They are new at each call, so a game may change them.

        With `split`, one that covers several cells comes as a piece for each, and the pieces share their properties.
        """
        records = self._contents.objects
        found = [LevelObject(**in_units(each, self.scale)) for each in records if kind in (None, each["kind"])]
        return [piece for whole in found for piece in pieces(whole, self.scale)] if split else found

    @classmethod
    def load(
        cls,
        source: str | os.PathLike[str] | ArrayLike,
        *,
        name: str | None = None,
        scale: float | Literal["pixels"] = 1.0,
        walls: str | int | Iterable[str | int] | None = None,
        legend: Mapping[Any, str | float] | None = None,
    ) -> "Level":
        """Read a Tiled map, an LDtk project, a Moving AI map, a drawing in text, or a numpy array or file.

        `name` picks one level of several. `scale="pixels"` makes the game's units the editor's pixels.
        `walls` names the layers, classes, properties, values or characters that are walls, in place of the usual
        ones. `legend` gives any such name a meaning: `"floor"`, `"wall"`, `"fence"`, `"cover"`, or a cost.
        """
        from pineal.space.formats import reading

        return reading.load(source, name, scale, walls, legend)

    @classmethod
    def from_text(cls, text: str, *, scale: float = 1.0, legend: Mapping[str, str | float] | None = None) -> "Level":
        """Read a drawing: `.` or a space is floor, `#` wall, `=` fence, `%` cover.

        A fence stops walking but not sight, and cover the reverse. `legend={"T": "wall", "~": 3}` adds characters;
        a number is floor of that cost. Blank lines at the edges, and indentation that all rows share, are dropped.
        """
        from pineal.space.formats import ground, letters

        if not isinstance(text, str):
            mend = 'for a list of rows, pass "\\n".join(rows); for a file, use Level.load'
            raise TypeError(f"from_text takes the drawing as one str, not {type(text).__name__}; {mend}")
        return letters.drawing(text, ground.Rules(None, legend))._at(scale)

    def _at(self, scale: Any) -> "Level":
        """The same level in other units."""
        if _checked_scale(scale) == self.scale:
            return self
        other = copy.copy(self)
        other.scale = float(scale)
        return other

    def _as_data(self) -> dict[str, Any]:
        """Plain data, for a save."""
        return {
            "shape": self.walkable.shape,
            "walkable": self.walkable.tobytes(),
            "opaque": self.opaque.tobytes(),
            "cost": None if (self.cost == 1).all() else self.cost.astype("<f8").tobytes(),
            "material": None if self._material is None else self._material.tolist(),
            "scale": self.scale,
            "contents": vars(self._contents),
        }

    @classmethod
    def _from_data(cls, data: Mapping[str, Any]) -> "Level":
        def cells(name: str, dtype: str) -> Any:
            return data[name] and np.frombuffer(data[name], dtype).reshape(data["shape"])

        level = cls(
            cells("walkable", "u1"),
            opaque=cells("opaque", "u1"),
            cost=cells("cost", "<f8"),
            material=data["material"],
            scale=data["scale"],
        )
        level._contents = Contents(**data["contents"])
        return level
