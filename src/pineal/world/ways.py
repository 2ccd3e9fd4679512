"""Searches for routes, by what each agent knows, and shares out the time that they may take."""

from collections.abc import Generator
from typing import NamedTuple

from pineal.contract.errors import ActionFailed
from pineal.space.charts import Chart
from pineal.space.checks import CellSet
from pineal.space.level import Level
from pineal.space.routing import Path, Pathfinder, Search
from pineal.space.terrain import Cell, Point, Terrain, changed_cells
from pineal.world.clock import Clock
from pineal.world.ground import Ground
from pineal.world.view import View

# Expansions, which are counted in place of time so that a run repeats. Each takes about a tenth of a microsecond.
_A_SECOND = 600_000  # Of game time: for the short searches together, and as many again for the one long search.
_LEAST_DT = 1 / 60
_ALL = 2**62
_FREE = 200  # Any search may try so many, however busy the step.


class Query(NamedTuple):
    start: Point
    goal: Point
    reach: float
    blocked: frozenset[Cell]
    radius: float | None  # The room to keep along straight legs. With None, it goes from cell to cell.


class Ways:
    """Only one search at a time lasts over steps, since each holds arrays as large as the level."""

    def __init__(self, ground: Ground, clock: Clock, *, walkers: bool) -> None:
        self._ground, self._clock, self._walkers = ground, clock, walkers
        self._level: Level | None = None
        self._long: Search | None = None
        self._step, self._left = -1, 0
        self._finder = Pathfinder([[True]])  # It compiles the kernels, which the plane needs too.
        self.lay()

    def lay(self) -> None:
        """Take on the ground's level."""
        old, level = self._level, self._ground.level
        if level is None:
            return
        if old and (at := changed_cells(old, level)) is not None:
            cost = level.cost[at].copy()
            cost[~level.walkable[at]] = 1.0
            cells = list(zip(at[1].tolist(), at[0].tolist(), strict=True))
            self._finder.update(cells, level.walkable[at], cost=cost, opaque=level.opaque[at])
        else:
            self._finder = Pathfinder(level, jumps=None if self._walkers else False)
        self._level = level

    def chart(self, view: View) -> Chart | None:
        """None if the agent knows all the walls."""
        level = self._ground.level
        return view.atlas.chart(level) if view.atlas and level else None

    def finder(self, view: View) -> Pathfinder:
        return chart.finder if (chart := self.chart(view)) else self._finder

    def find(self, view: View, query: Query) -> Generator[None, None, list[Point] | None]:
        """The points of the best open way; failing that, of the way past the fewest blocked cells.

        It yields when it must wait for the next step. In a turn it never does.
        """
        points = yield from self._find(view, query, through=False)
        return (yield from self._find(view, query, through=True)) if points is None and query.blocked else points

    def _find(self, view: View, query: Query, *, through: bool) -> Generator[None, None, list[Point] | None]:
        start, goal, reach, blocked, radius = query
        if self._ground.level is None:
            try:
                terrain = self._ground.terrain if blocked == self._ground.terrain.blocked else Terrain(None, blocked)
            except ValueError as error:
                raise ActionFailed(str(error), code="unreachable") from None
            return terrain.cross_plane(start, goal, reach, through=through, radius=radius)
        terms = {"reach": reach, "blocked": CellSet(blocked), "through": through, "radius": radius or 0.0}
        while True:
            search = self.finder(view).search(start[:2], goal[:2], smooth=radius is not None, **terms)  # type: ignore[arg-type]
            done = search.advance(_ALL if view.last_turn is not None else max(self._spare(), _FREE))
            self._left -= search.spent
            if done or self._long is None:
                break
            del search  # Its arrays go back while it waits its turn.
            yield
        path = search.path if done else (yield from self._go_on(view, search))
        return None if path is None else [*path.points] or [start[:2]]

    def _go_on(self, view: View, search: Search) -> Generator[None, None, Path | None]:
        self._long = search
        try:
            while True:
                step = self._clock.step
                while self._clock.step == step:
                    yield
                if search.advance(_ALL if view.last_turn is not None else self._allowance()):
                    return search.path
        finally:
            self._long = None

    def _allowance(self) -> int:
        return int(min(max(self._clock.dt, _LEAST_DT), 1e6) * _A_SECOND)

    def _spare(self) -> int:
        if self._step != self._clock.step:
            self._step, self._left = self._clock.step, self._allowance()
        return self._left
