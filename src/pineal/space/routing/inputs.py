"""Checks on what callers hand in."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pineal.space.routing.grid import Cell
from pineal.space.sight import Floats

Point = tuple[float, float]
Cells = Iterable[Iterable[int]]

_NONE: frozenset[Cell] = frozenset()


def to_point(value: Any, name: str) -> Point:
    """A third coordinate is ignored."""
    try:
        if 2 <= len(value) <= 3 and math.isfinite(value[0]) and math.isfinite(value[1]):
            return float(value[0]), float(value[1])
    except (TypeError, LookupError, OverflowError):
        pass
    raise ValueError(f"{name} must be a point (x, y) of finite numbers, not {value!r}")


def to_points(value: ArrayLike, name: str) -> Floats:
    """One point or many, as rows."""
    try:
        points = np.array(value, dtype=float, ndmin=2)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be rows of numbers (x, y), not {value!r:.80}") from None
    if points.size == 0:
        return np.zeros((0, 2))
    if points.ndim != 2 or not 2 <= points.shape[1] <= 3:
        raise ValueError(f"{name} must be rows of (x, y), but the shape is {np.shape(value)}")
    points = np.ascontiguousarray(points[:, :2])
    if not np.isfinite(points).all():
        row = int(np.argmin(np.isfinite(points).all(axis=1)))
        raise ValueError(f"{name} must be finite, but row {row} is {tuple(points[row].tolist())}")
    return points


def to_length(value: float, name: str) -> float:
    try:
        if value >= 0:
            return float(value)
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{name} must be a length of 0 or more, not {value!r}")


def to_cell(value: Any, name: str) -> Cell:
    try:
        x, y = value
        if int(x) == x and int(y) == y:
            return int(x), int(y)
    except (TypeError, ValueError, OverflowError):
        pass
    raise ValueError(f"{name} must hold cells (x, y) of whole numbers, not {value!r}")


def to_blocked(blocked: Cells, known: frozenset[Cell]) -> frozenset[Cell]:
    """Only the cells that are not among those `known` are looked at one by one."""
    if blocked is known:
        return known
    if not isinstance(blocked, frozenset | set | tuple | list):
        blocked = blocked.tolist() if isinstance(blocked, np.ndarray) else list(blocked)
    if not blocked:
        return _NONE
    try:
        cells: frozenset[Any] = frozenset(blocked)
    except TypeError:
        return frozenset(to_cell(cell, "blocked") for cell in blocked)
    new = cells - known
    if not new and len(cells) == len(known):
        return known
    if all(type(cell) is tuple and len(cell) == 2 and type(cell[0]) is type(cell[1]) is int for cell in new):
        return cells
    return frozenset(to_cell(cell, "blocked") for cell in cells)
