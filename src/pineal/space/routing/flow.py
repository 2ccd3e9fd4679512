"""Flow fields: one search from the goal serves every walker."""

import math

import numpy as np

from pineal.space import checks
from pineal.space.checks import Places
from pineal.space.routing.fields import NOWHERE, spread, steer
from pineal.space.routing.grid import Grid
from pineal.space.sight import Floats


class FlowField:
    """The way to the nearest of some goals from everywhere: see `Pathfinder.flow`.

    After an update it is worked out again when it is next read.
    """

    def __init__(self, grid: Grid, goals: Places, radius: float, blocked: Places) -> None:
        points = checks.points("goals", goals) / grid.scale
        self._goals = points[((points >= 0) & (points < (grid.width, grid.height))).all(axis=1)]
        self._radius = checks.length("radius", radius) / grid.scale
        self._blocked = checks.blocked(blocked, grid.scale, (grid.height, grid.width))
        self._grid, self._version = grid, -1
        with grid.lock:
            self._refresh()

    def _refresh(self) -> None:
        grid = self._grid
        if self._version == grid.version:
            return
        grid.block(self._blocked)
        layer = grid.layer(self._radius)
        self._left, self._onward = np.full(len(grid.state), math.inf), np.full(len(grid.state), NOWHERE, np.int32)
        spread(
            layer.flags, layer.moves, grid.cost, layer.seeds, self._goals, self._left, self._onward,
            grid.stride, layer.size, 8 if grid.diagonal else 4,
        )  # fmt: skip
        self._distance: Floats = self._left.reshape(-1, grid.stride)[1:-1, 1:-1] * grid.scale
        self._distance.setflags(write=False)
        self._version = grid.version

    @property
    def distance(self) -> Floats:
        """For each cell, `[y, x]`, the cost of the way to a goal in game units. Infinite where there is none."""
        with self._grid.lock:
            self._refresh()
            return self._distance

    def directions(self, positions: Places) -> Floats:
        """A row (dx, dy) for each position. A step of up to half a cell along it enters no wall and cuts no corner.

        Its length is 1, except in a goal's cell, where it shrinks to 0 at the goal, and where there is no way.
        """
        grid = self._grid
        rows, single = checks.spots("positions", positions)
        points = rows[:, :2] / grid.scale
        with grid.lock:
            self._refresh()
            grid.block(self._blocked)
            layer = grid.layer(self._radius)
            steer(layer.flags, layer.seeds, self._goals, self._left, self._onward, grid.stride, layer.size, points)
        return points[0] if single else points
