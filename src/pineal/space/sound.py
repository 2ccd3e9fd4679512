"""Sound that goes round corners, for use with no world."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pineal.space import checks
from pineal.space.air import DOOR_LOSS, Air, prepare_kernels
from pineal.space.checks import Places
from pineal.space.level import Level
from pineal.space.sight import Floats
from pineal.space.terrain import Cell


class Sound:
    """How loud a sound is elsewhere, by the shortest way through the air. With no level, it is on the open plane.

    Loudness is the distance that a sound still carries, in game units. It loses `doors` in each blocked cell (5 cells'
    length by default), and `walls` in each cell of wall. `materials={"glass": 2}` sets the loss in cells made of those.
    """

    def __init__(
        self,
        level: Level | ArrayLike | None = None,
        *,
        doors: float | None = None,
        walls: float = math.inf,
        materials: Mapping[str, float] | None = None,
    ) -> None:
        if not isinstance(materials, Mapping | None) or not all(isinstance(name, str) for name in materials or ()):
            raise ValueError(f"materials maps names to losses, as in {{'glass': 2}}, not {materials!r}")
        losses = {name: checks.length(f"the loss in {name}", loss) for name, loss in (materials or {}).items()}
        self._air = Air(None if level is None else checks.level(level), checks.length("walls", walls), losses)
        self._doors = DOOR_LOSS * self._air.scale if doors is None else checks.length("doors", doors)
        prepare_kernels()

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        prepare_kernels()

    def hear(
        self, source: Places, loudness: float, listeners: Places, *, blocked: Places = ()
    ) -> tuple[Floats, Floats]:
        """How loud it is at each listener, and a unit vector to where it seems to come from. Both are 0 if unheard.

        `listeners` is one point, or rows of them. `blocked` gives shut doors, or maps the place of each to its loss.
        """
        start, reach = checks.near_spot("source", source), checks.number("loudness", loudness, 0)
        points, single = checks.near_spots("listeners", listeners)
        lengths, bends = self._air.ways(start, reach, points, self._losses(blocked))
        left, towards = np.maximum(reach - lengths, 0.0), bends - points[:, :2]
        apart = np.hypot(*towards.T)
        sided = (left > 0) & (apart > 1e-9 * self._air.scale)
        directions = np.divide(towards, apart[:, None], out=np.zeros_like(towards), where=sided[:, None])
        return (left[0], directions[0]) if single else (left, directions)

    def field(self, source: Places, loudness: float, *, blocked: Places = ()) -> Floats:
        """How loud it is at the centre of each cell, indexed `[y, x]`."""
        air, start, reach = self._air, checks.near_spot("source", source), checks.number("loudness", loudness, 0)
        if air.level is None:
            raise ValueError("the open plane has no cells to fill; give Sound a level, or ask hear() about points")
        left, top, right, bottom = air.box(start, reach)
        points = np.full((bottom - top, right - left, 3), start[2])
        points[..., 0] = (np.arange(left, right) + 0.5) * air.scale
        points[..., 1] = (np.arange(top, bottom)[:, None] + 0.5) * air.scale
        lengths, _ = air.ways(start, reach, points.reshape(-1, 3), self._losses(blocked))
        field = np.zeros(air.level.walkable.shape)
        field[top:bottom, left:right] = np.maximum(reach - lengths, 0.0).reshape(points.shape[:2])
        return field

    def _losses(self, blocked: Places) -> dict[Cell, float]:
        scale, shape = self._air.scale, self._air.level.walkable.shape if self._air.level else None
        if not isinstance(blocked, Mapping):
            return dict.fromkeys(checks.blocked(blocked, scale, shape), self._doors)
        losses = {place: checks.length(f"the loss at {place}", loss) for place, loss in blocked.items()}
        return {cell: loss for place, loss in losses.items() for cell in checks.blocked([place], scale, shape)}
