"""Paths over a grid that may change."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pineal.space import checks
from pineal.space.checks import Places
from pineal.space.level import Level
from pineal.space.routing.flow import FlowField
from pineal.space.routing.grid import Grid
from pineal.space.routing.path import Path
from pineal.space.routing.search import Search
from pineal.space.sight import Ints


class Pathfinder:
    """Finds the cheapest paths over its own copy of a level, or of a 2-D array of walkable cells.

    A move costs its length times the `cost` of the cell entered, and never cuts a corner. Points are in game units.
    `jumps` says whether to keep the table that speeds up searches on even ground. By default it is made once the
    ground is even.
    """

    def __init__(
        self,
        level: Level | ArrayLike,
        *,
        cost: ArrayLike | None = None,
        diagonal: bool = True,
        jumps: bool | None = None,
    ) -> None:
        if not isinstance(level, Level):
            level = Level(level, cost=cost)
        elif cost is not None:
            level = Level(level.walkable, opaque=level.opaque, cost=cost, scale=level.scale)
        self._grid = Grid(level.walkable, level.opaque, level.cost, level.scale, bool(diagonal), jumps)

    def __repr__(self) -> str:
        grid = self._grid
        how = "jump point search" if grid.jumping else "A*"
        return f"<Pathfinder {grid.width}x{grid.height}, {'eight' if grid.diagonal else 'four'}-way, by {how}>"

    def find(
        self,
        start: Places,
        goal: Places,
        *,
        reach: float = 0.0,
        radius: float = 0.0,
        blocked: Places = (),
        through: bool = False,
        nearest: bool = False,
        smooth: bool = False,
    ) -> Path | None:
        """The cheapest path, or None if there is none.

        - `reach`: end at the first place that is this near the goal, and has a clear line to it.
        - `radius`: keep to where a body of this radius fits. It may start or end closer to a wall.
        - `blocked`: points, or things with a `pos`. The cell that each is in is shut and opaque for this query alone.
        - `through`: enter blocked cells if need be, as few as possible.
        - `nearest`: if the goal cannot be reached, go as near as may be.
        - `smooth`: take straight legs at any angle, where they are clear and no dearer.
        """
        search = Search(self._grid, start, goal, reach, radius, blocked, through, nearest, smooth)
        search.advance()
        return search.path

    def search(
        self,
        start: Places,
        goal: Places,
        *,
        reach: float = 0.0,
        radius: float = 0.0,
        blocked: Places = (),
        through: bool = False,
        nearest: bool = False,
        smooth: bool = False,
    ) -> Search:
        """`find`, done a little at a time by `advance`. It starts again if an update changes anything meanwhile."""
        return Search(self._grid, start, goal, reach, radius, blocked, through, nearest, smooth)

    def find_many(
        self,
        starts: Places,
        goals: Places,
        *,
        reach: float = 0.0,
        radius: float = 0.0,
        blocked: Places = (),
        through: bool = False,
        nearest: bool = False,
        smooth: bool = False,
    ) -> list[Path | None]:
        """`find` for each pair. A single start or goal serves for all."""
        firsts, lasts = checks.points("starts", starts), checks.points("goals", goals)
        if len(firsts) != len(lasts) and 1 not in (len(firsts), len(lasts)):
            raise ValueError(f"there are {len(firsts)} starts but {len(lasts)} goals")
        reach, radius = checks.length("reach", reach), checks.length("radius", radius)
        shut = checks.blocked(blocked, self._grid.scale, (self._grid.height, self._grid.width))
        options: dict[str, Any] = {"through": through, "nearest": nearest, "smooth": smooth}
        pairs = zip(*(points.tolist() for points in np.broadcast_arrays(firsts, lasts)), strict=True)
        return [self.find(start, goal, reach=reach, radius=radius, blocked=shut, **options) for start, goal in pairs]

    def flow(self, goals: Places, *, radius: float = 0.0, blocked: Places = ()) -> FlowField:
        """The way from everywhere to one goal, or to the nearest of many. A goal in a wall is never reached."""
        return FlowField(self._grid, goals, radius, blocked)

    def update(
        self,
        cells: ArrayLike | Iterable[Iterable[int]],
        walkable: ArrayLike | None = None,
        *,
        cost: ArrayLike | None = None,
        opaque: ArrayLike | None = None,
    ) -> None:
        """Change one cell (x, y), or many. Each value is one for all, or one for each.

        Unless `opaque` is given, a cell that is shut becomes opaque, and one that is opened becomes clear.
        """
        grid = self._grid
        places = self._places(cells)
        values = np.full((3, len(places)), -1.0)
        for row, (name, value) in enumerate((("walkable", walkable), ("cost", cost), ("opaque", opaque))):
            if value is None:
                continue
            try:
                values[row] = given = np.asarray(value, dtype=float)
            except (TypeError, ValueError):
                raise ValueError(
                    f"{name} must be one value, or one for each of the {len(places)} cells, not {value!r:.80}"
                ) from None
            if name != "cost":
                values[row] = given != 0
            elif not (np.isfinite(given) & (given > 0)).all():
                raise ValueError("a cost must be finite and above 0; to shut a cell, pass walkable=False")
        if walkable is None and cost is None and opaque is None:
            raise ValueError("say what changes: walkable, cost or opaque")
        with grid.lock:
            grid.alter(places, values)

    def _places(self, cells: Any) -> Ints:
        grid = self._grid
        if isinstance(cells, np.ndarray) and cells.dtype.kind in "iu" and cells.shape[1:] == (2,):
            if (cells >= 0).all() and (cells < (grid.width, grid.height)).all():
                xs, ys = cells.astype(np.int64).T + 1
                return np.array(ys * grid.stride + xs)
            cells = cells.tolist()
        listed = list(cells) if np.iterable(cells) else [cells]
        if listed and not hasattr(listed[0], "__len__"):
            listed = [cells]
        places = []
        for cell in listed:
            x, y = checks.cell("cells", cell)
            if not (0 <= x < grid.width and 0 <= y < grid.height):
                raise ValueError(f"the cell {x, y} is outside the level, which is {grid.width} by {grid.height}")
            places.append((y + 1) * grid.stride + x + 1)
        return np.array(places, np.int64)
