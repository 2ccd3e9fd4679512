"""Checks on what callers hand in."""

import math
from collections.abc import Iterable
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from pineal.space.routing.grid import Cell, Grid
from pineal.space.sight import Floats

Point = tuple[float, float]
Cells = Iterable[Iterable[int]]
Places: TypeAlias = Any  # A point or anything with a `pos`, or any number of those.


class CellSet(frozenset[Cell]):
    """For the library's own callers: as `blocked`, it is taken as cells (x, y) of Python ints, unchecked.

    The same object costs nothing in the next query. Set operations give a plain frozenset, which is taken as points.
    """

    __slots__ = ()


_NONE = CellSet()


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


def to_blocked(blocked: Places, grid: Grid) -> CellSet:
    """The cells that hold some places, or that are true in a map. Places outside the grid shut nothing."""
    if isinstance(blocked, CellSet):
        return blocked
    if isinstance(blocked, tuple | list) and not blocked:
        return _NONE
    width, height, scale = grid.width, grid.height, grid.scale
    if _is_map(blocked):
        if np.shape(blocked) != (height, width):
            raise ValueError(f"blocked has the shape {np.shape(blocked)}, but the level has {height, width}")
        ys, xs = np.nonzero(blocked)
        return CellSet(zip(xs.tolist(), ys.tolist(), strict=True))
    points = [to_point(getattr(place, "pos", place), "a blocked place") for place in _listed(blocked)]
    spots = [(x / scale, y / scale) for x, y in points]
    return CellSet([(int(x), int(y)) for x, y in spots if 0 <= x < width and 0 <= y < height])


def _is_map(value: Any) -> bool:
    """On a level 2 or 3 cells wide, only its dtype tells a map from rows of points."""
    if not isinstance(value, list | np.ndarray) or (isinstance(value, list) and not isinstance(value[0], list)):
        return False
    try:
        array = np.asarray(value)
    except ValueError:
        return False
    return array.ndim == 2 and (array.dtype == bool or array.shape[1] > 3)


def _listed(places: Places) -> list[Any]:
    if hasattr(places, "pos"):
        return [places]
    try:
        if not isinstance(places, str | bytes):
            listed = list(places.tolist() if isinstance(places, np.ndarray) else places)
            return [listed] if listed and isinstance(listed[0], Real) else listed
    except TypeError:
        pass
    raise ValueError(f"blocked must be points (x, y), or things with a pos, not {places!r:.80}")
