"""The fixed ground of a world: where one can walk, and what hides what."""

import math
import os
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Name: (walkable, opaque).
_GROUND = {"floor": (True, False), "wall": (False, True), "fence": (False, False), "cover": (True, True)}
_LEGEND = {".": "floor", " ": "floor", "#": "wall", "=": "fence", "%": "cover"}


class LevelError(ValueError):
    """A level that cannot be read or made. The message names the file and the place in it."""


def _rows(text: str) -> list[str]:
    """Not `textwrap.dedent`, which would empty a row of floor that is drawn with spaces."""
    lines = text.removeprefix("\ufeff").splitlines()
    drawn = [index for index, line in enumerate(lines) if line.strip()]
    if not drawn:
        return []
    indent = min(len(lines[index]) - len(lines[index].lstrip()) for index in drawn)
    return [line[indent:] for line in lines[drawn[0] : drawn[-1] + 1]]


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
        self.walkable: NDArray[np.bool_] = np.array(walkable, dtype=bool, order="C")
        shape = self.walkable.shape
        if len(shape) != 2 or 0 in shape:
            raise LevelError(f"a level needs rows and columns of cells, but walkable has the shape {shape}")
        self.opaque: NDArray[np.bool_] = np.array(~self.walkable if opaque is None else opaque, dtype=bool)
        self.cost: NDArray[np.float64] = np.array(np.ones(shape) if cost is None else cost, dtype=float)
        self._material = None if material is None else np.array(material, dtype=object, order="C")
        if self._material is not None and not all(issubclass(t, str) for t in set(map(type, self._material.flat))):
            raise LevelError("material needs a name for every cell, with '' for none")
        for name, layer in (("opaque", self.opaque), ("cost", self.cost), ("material", self.material)):
            if layer.shape != shape:
                raise LevelError(f"{name} has the shape {layer.shape}, but walkable has {shape}")
        costs = self.cost[self.walkable]
        if not (np.isfinite(costs) & (costs > 0)).all():
            raise LevelError("every walkable cell needs a finite cost above 0")
        if not 0 < scale < math.inf:
            raise LevelError(f"scale is game units per cell, and must be above 0, not {scale!r}")
        self.scale = float(scale)
        for layer in (self.walkable, self.opaque, self.cost, self.material):
            layer.setflags(write=False)

    @property
    def material(self) -> NDArray[np.object_]:
        """What each cell is made of: a `str`, empty for nothing in particular."""
        if self._material is None:
            return np.broadcast_to(np.array("", dtype=object), self.walkable.shape)
        return self._material

    @property
    def width(self) -> int:
        return int(self.walkable.shape[1])

    @property
    def height(self) -> int:
        return int(self.walkable.shape[0])

    def __repr__(self) -> str:
        return f"<Level {self.width}x{self.height}, scale {self.scale:g}>"

    @classmethod
    def load(cls, source: str | os.PathLike[str], *, scale: float = 1.0) -> "Level":
        """Read a Moving AI map."""
        from pineal.space.formats import movingai

        return movingai.read(Path(source).read_text(encoding="utf-8-sig"), scale)

    @classmethod
    def from_text(cls, text: str, *, scale: float = 1.0, legend: Mapping[str, str] | None = None) -> "Level":
        """Read a drawing: `.` or a space is floor, `#` wall, `=` fence, `%` cover.

        A fence stops walking but not sight, and cover the reverse. `legend={"T": "wall"}` adds characters.
        Blank lines at the edges, and indentation that all rows share, are dropped.
        """
        meanings = {**_LEGEND, **(legend or {})}
        for character, ground in meanings.items():
            if ground not in _GROUND:
                raise LevelError(f"the legend calls {character!r} {ground!r}; use one of {', '.join(_GROUND)}")
        rows = _rows(text)
        if not rows:
            raise LevelError("the level is empty: draw rows of '.' for floor and '#' for wall")
        width = max(len(row.rstrip()) for row in rows)
        cells = np.zeros((len(rows), width, 2), dtype=bool)
        for y, row in enumerate(rows):
            if len(row) < width:
                raise LevelError(
                    f"row {y + 1} of the level has {len(row)} cells, but the longest has {width}; "
                    "fill it out with '.' or '#'"
                )
            for x, character in enumerate(row[:width]):
                if character not in meanings:
                    raise LevelError(
                        f"row {y + 1}, column {x + 1} of the level is {character!r}, which has no meaning; "
                        f"use '.', '#', '=' or '%', or pass legend={{{character!r}: 'floor'}}"
                    )
                cells[y, x] = _GROUND[meanings[character]]
        return cls(cells[..., 0], opaque=cells[..., 1], scale=scale)
