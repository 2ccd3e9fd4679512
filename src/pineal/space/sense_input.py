"""Checks what is given to `Sound` and `Scent`."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pineal.space.level import Level
from pineal.space.routing.inputs import to_cell
from pineal.space.sight import Floats
from pineal.space.sightings import FARTHEST
from pineal.space.tactics.checks import number
from pineal.space.terrain import Cell


def as_level(level: Level | ArrayLike | None) -> Level | None:
    return level if level is None or isinstance(level, Level) else Level(level)


def as_amount(value: Any, name: str, *, endless: bool = False) -> float:
    return number(name, value, 0, finite=not endless)


def as_points(value: ArrayLike, name: str) -> tuple[Floats, bool]:
    """Rows of (x, y, z), and whether it was a single point."""
    try:
        given = np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be (x, y), or rows of that, in numbers") from None
    if given.shape == (0,):
        return np.zeros((0, 3)), False
    if given.ndim not in (1, 2) or given.shape[-1] not in (2, 3):
        raise ValueError(f"{name} must be (x, y), or rows of that, but has the shape {given.shape}")
    if not (np.abs(given) < FARTHEST).all():
        raise ValueError(f"{name} must be finite, and within {FARTHEST:g} of the origin")
    points = np.zeros((given.size // given.shape[-1], 3))
    points[:, : given.shape[-1]] = given
    return points, given.ndim == 1


def as_point(value: ArrayLike, name: str) -> tuple[float, ...]:
    points, single = as_points(value, name)
    if not single:
        raise ValueError(f"{name} must be one point, (x, y)")
    return tuple(points[0].tolist())


def as_cells(blocked: Iterable[Any]) -> list[Cell]:
    return [to_cell(cell, "blocked") for cell in blocked]
