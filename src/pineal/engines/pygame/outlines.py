"""The shape of a sense, as far as walls let it reach."""

import math

import numpy as np
from numpy.typing import NDArray

from pineal.space.terrain import Terrain

_RAYS = 360  # In a full circle.
_HAIR = 1e-6  # Cells.


def outline(eye: tuple[float, ...], terrain: Terrain | None) -> NDArray[np.float64]:
    """The corners of a polygon, for an eye as `space.sight` takes it. With no terrain nothing stops it."""
    x, y, _, reach, ahead_x, ahead_y, half = eye
    spread = math.acos(half)
    angles = math.atan2(ahead_y, ahead_x) + np.linspace(-spread, spread, max(round(_RAYS * spread / math.pi), 8))
    rays = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    lengths = np.full(len(rays), reach) if terrain is None else _lengths(terrain, (x, y), rays, reach)
    rim = (x, y) + rays * lengths[:, None]
    return rim if half <= -1 else np.vstack([(x, y), rim])


def _lengths(
    terrain: Terrain, start: tuple[float, float], rays: NDArray[np.float64], reach: float
) -> NDArray[np.float64]:
    """How far each ray goes before it crosses a line of the grid into an opaque cell."""
    opaque, _, (scale, *origin) = terrain.optics
    here, size = np.divide(start, scale) - origin, opaque.shape[::-1]
    lengths = np.full(len(rays), reach / scale)
    for axis in (0, 1):
        lines = np.arange(size[axis] + 1) - here[axis]
        slopes = np.where(rays[:, axis] == 0, 1e-30, rays[:, axis])
        along = lines[np.abs(lines) <= reach / scale] / slopes[:, None]
        cells = np.floor(here + rays[:, None] * (along[..., None] + _HAIR))
        inside = (along >= 0) & ((cells >= 0) & (cells < size)).all(axis=2)
        columns, rows = np.where(inside[..., None], cells, 0).astype(int).transpose(2, 0, 1)
        stops = np.where(inside & opaque[rows, columns], along, np.inf)
        lengths = np.minimum(lengths, stops.min(axis=1, initial=np.inf))
    return np.asarray(lengths * scale)
