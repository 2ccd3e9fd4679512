"""What threats see, and what they can hit."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pineal.space import checks, sight
from pineal.space.checks import Places
from pineal.space.level import Level
from pineal.space.sight import SLACK, Floats, Ints, Mask
from pineal.space.tactics import lines
from pineal.space.tactics.ground import Ground, Window

KERNELS = (*sight.KERNELS, *lines.KERNELS)

_CLOSE = 1.5  # Cells: the eight neighbours.
_MOST_CLOSE = 16  # Cells. The cost of cover grows with its square.
_FARTHEST = 4096  # Cells from the level. A line costs by its length, so there must be a limit.


class Grades(NamedTuple):
    """Each protection above 0, strongest first, and for each a map of the cells that give at least so much."""

    shares: tuple[float, ...]
    solids: Mask

    @classmethod
    def of(cls, level: Level, protection: Mapping[str, float]) -> "Grades":
        if not isinstance(protection, Mapping):
            raise ValueError(f"protection must be a dict from material to a number from 0 to 1, not {protection!r}")
        strength = (level.opaque & ~level.walkable).astype(float)
        for name, share in protection.items():
            if not (isinstance(name, str) and name and (made_of := level.material == name).any()):
                raise ValueError(checks.unknown("material", name, set(level.material.flat) - {""}))
            # A stone floor is of the same material as a stone wall, and stops nothing.
            standing = made_of & (level.opaque | ~level.walkable)
            strength[standing] = checks.number(f"the protection of {name!r}", share, 0, 1)
            if share and not standing.any():
                raise ValueError(f"{name!r} cannot protect: all of it is open floor, both walkable and see-through")
        shares = sorted({1.0, *map(float, protection.values())} - {0.0}, reverse=True)  # Blocked cells give 1.
        return cls(tuple(shares), np.array([strength >= share for share in shares]))


class Fire:
    """Some threats, and the free cells to be judged, by column and row. Each method gives a value for each cell."""

    def __init__(self, ground: Ground, grades: Grades, threats: Places, xs: Ints, ys: Ints) -> None:
        self._ground, self._grades, self._xs, self._ys = ground, grades, xs, ys
        self._points, level = checks.points("threats", threats), ground.level
        self._anywhere = (level.width + level.height + 2 * _FARTHEST) * level.scale
        self._columns, self._rows = ([int(cells.min()), int(cells.max())] if len(cells) else [0] for cells in (xs, ys))
        for x, y in self._points.tolist():
            column, row = x / level.scale, y / level.scale
            if max(-column, -row, column - level.width, row - level.height) > _FARTHEST:
                raise ValueError(f"threats: ({x:g}, {y:g}) is more than {_FARTHEST} cells outside the level")
            self._columns.append(math.floor(column))
            self._rows.append(math.floor(row))

    def _window(self, margin: float) -> tuple[Window, int, int]:
        """The box that holds every line, and its left and top."""
        window = self._ground.window(self._columns, self._rows, margin)
        return window, window[1].start, window[0].start

    def _ranges(self, range: ArrayLike) -> list[float]:
        given = checks.each("range", range, len(self._points), 0, math.inf, finite=False)
        return [min(reach, self._anywhere) for reach in given]

    def exposure(self, range: ArrayLike, cone: ArrayLike, facing: ArrayLike | None) -> Ints:
        ground, threats = self._ground, len(self._points)
        cones = checks.each("cone", cone, threats, 0, 360)
        if facing is None and min(cones, default=360) < 360:
            raise ValueError("a cone needs facing=, in degrees: 0 is right and 90 down")
        angles = map(math.radians, checks.each("facing", 0 if facing is None else facing, threats, -math.inf, math.inf))
        window, left, top = self._window(0)
        opaque = ground.crop(ground.level.opaque, window, where_blocked=True)
        optics = opaque, sight.summed(opaque), (ground.scale, float(left), float(top))
        targets, count = ground.centres(self._xs, self._ys), np.zeros(len(self._xs), np.int64)
        for (x, y), reach, width, angle in zip(self._points.tolist(), self._ranges(range), cones, angles, strict=True):
            eye = x, y, 0.0, reach, math.cos(angle), math.sin(angle), math.cos(math.radians(width / 2)), 1.0
            count[sight.visible(*optics, np.array([eye]), targets)[1]] += 1
        return count

    def _protection(self, close: float) -> Floats:
        window, left, top = self._window(0)
        solids = self._ground.crop(self._grades.solids, window, where_blocked=True)
        threats, shares = self._points / self._ground.scale - (left, top), np.array(self._grades.shares)
        return lines.protection(solids, shares, threats, self._xs - left, self._ys - top, close)

    def shelter(self) -> Floats:
        return self._protection(math.inf)

    def cover(self, close: float | None = None) -> Floats:
        scale = self._ground.scale
        cells = _CLOSE if close is None else checks.number("close", close, scale, _MOST_CLOSE * scale) / scale
        return self._protection(cells + SLACK)

    def peek(self, range: ArrayLike) -> tuple[Floats, Ints]:
        """Each cell's cover, or 0 if no step leads to a clear shot; and that step, as (dx, dy) in cells."""
        ground, (window, left, top) = self._ground, self._window(1)
        threats = np.empty((len(self._points), 3))
        threats[:, :2], threats[:, 2] = self._points, self._ranges(range)
        cover, steps = self.cover(), np.zeros((len(self._xs), 2), np.int64)
        covered = np.flatnonzero(cover)
        steps[covered] = found = lines.steps_out(
            ground.free(window),
            ground.crop(ground.level.opaque, window, where_blocked=True),
            ground.crop(self._grades.solids[-1], window, where_blocked=True),
            threats / ground.scale - (left, top, 0),
            self._xs[covered] - left,
            self._ys[covered] - top,
        )
        cover[covered] *= found.any(axis=1)
        return cover, steps
