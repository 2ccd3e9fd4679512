"""One query, from its ends to its path."""

import math
import operator

import numpy as np

from pineal.space import checks
from pineal.space.checks import Places, Point
from pineal.space.routing import astar, bands, ends, smoothing
from pineal.space.routing.grid import Grid, Layer, Scratch
from pineal.space.routing.path import Path
from pineal.space.routing.tables import FLOOR, FREE

_ENDLESS = 2**62
_FARTHEST = 1e15  # Cells. A goal is taken to be no farther off than this.
_WIDEST = 1e13  # The most that a way may cost, in cheapest moves, for its band to be counted exactly.
_MOST_SPARE = 32  # Sets of scratch arrays kept for later searches.


class Search:
    """A search that is spread over steps: see `Pathfinder.search`.

    `spent` counts its expansions, those before a fresh start included. `path` is None until it is done, and stays so
    if there is no way.
    """

    _scratch: Scratch | None = None
    _target: tuple[float, float, float, float]  # Its x and y, the reach, and `half` as `ends` has it.
    _toll: float
    _heaped: int
    _patience: int  # The expansions left before `bands` takes over.

    def __init__(
        self,
        grid: Grid,
        start: object,
        goal: object,
        reach: float,
        radius: float,
        blocked: Places,
        through: bool,
        nearest: bool,
        smooth: bool,
    ) -> None:
        scale = grid.scale
        x, y = checks.point("start", start)
        self._start, self._goal = (x / scale, y / scale), checks.point("goal", goal)
        self._reach, self._radius = checks.length("reach", reach) / scale, checks.length("radius", radius) / scale
        self._blocked = checks.blocked(blocked, grid.scale, (grid.height, grid.width))
        self._grid, self._through, self._nearest, self._smooth = grid, through, nearest, smooth
        self._version, self._done = -1, False
        self.spent = 0
        self.path: Path | None = None

    def __del__(self) -> None:
        self._release()

    def advance(self, budget: float = math.inf) -> bool:
        """Expand at most `budget` more cells. True when the search is done."""
        try:
            left = _ENDLESS if budget >= _ENDLESS else operator.index(math.floor(budget))
        except (TypeError, ValueError, OverflowError):
            left = -1
        if left < 0:
            raise ValueError(f"budget is a number of expansions, and must be 0 or more, not {budget!r}")
        if not self._done:
            with self._grid.lock:
                self._done = self._run(left)
                if self._done:
                    self._release()
        return self._done

    def _release(self) -> None:
        if self._scratch is not None:
            if len(self._grid.spare) < _MOST_SPARE:
                self._grid.spare.append(self._scratch)
            self._scratch = None

    def _run(self, left: int) -> bool:
        grid, seeds = self._grid, 0
        grid.block(self._blocked)
        layer = grid.layer(self._radius)
        if self._scratch is None or self._version != grid.version:
            if not (seeds := self._aim(layer)):
                return True
            self._scratch = self._scratch or (grid.spare.pop() if grid.spare else Scratch(len(grid.state)))
            self._scratch.wipe()
            self._scratch.grow(seeds)
            self._version, self._heaped, self._patience = grid.version, 0, self._how_patient()
        scratch, (start_x, start_y), (x, y, reach, half) = self._scratch, self._start, self._target
        while True:
            if self._patience:
                last, self._heaped, spent = astar.advance(
                    layer.flags, layer.moves, layer.jumps, grid.cost, grid.dark,
                    scratch.best, scratch.marks, scratch.keys, scratch.items,
                    layer.seeds, seeds, self._heaped, scratch.stamp, min(left, self._patience),
                    start_x, start_y, x, y, reach, half, layer.mid,
                    grid.lowest, self._toll, grid.diagonal, grid.jumping,
                )  # fmt: skip
                self._patience -= spent
                if not self._patience:
                    scratch.queue.fill(0)
            else:
                last, self._heaped, spent = bands.advance(
                    layer.moves, grid.cost, grid.dark, scratch.best, scratch.marks, scratch.keys, scratch.items,
                    scratch.ring_totals, scratch.ring_cells, scratch.queue, self._heaped, scratch.stamp, left,
                    x, y, reach, half, layer.mid, grid.lowest, grid.diagonal,
                )  # fmt: skip
            self.spent += spent
            left, seeds = left - spent, 0
            if last >= 0:
                self.path = self._finish(layer, scratch, last)
            if last != astar.UNFINISHED or left == 0:
                return last != astar.UNFINISHED
            scratch.grow(self._heaped)

    def _how_patient(self) -> int:
        """The expansions to make in strict order, which is best while the search heads straight for its goal."""
        grid = self._grid
        if grid.jumping or self._toll or grid.toll > _WIDEST * grid.lowest:
            return _ENDLESS
        return 64 + int(min(2 * math.dist(self._start, self._target[:2]), _ENDLESS))

    def _aim(self, layer: Layer) -> int:
        """Settle on something that can be reached, and count the seeds. 0 if there is nothing."""
        grid, (start_x, start_y), size, mid = self._grid, self._start, layer.size, layer.mid
        if not (0 <= start_x < grid.width and 0 <= start_y < grid.height):
            return 0
        x, y = self._goal[0] / grid.scale, self._goal[1] / grid.scale
        if abs(x) + abs(y) > _FARTHEST:
            x, y = min(max(x, -_FARTHEST), _FARTHEST), min(max(y, -_FARTHEST), _FARTHEST)
        for flag in (FREE, FLOOR) if self._through and self._blocked else (FREE,):
            labels, roots = layer.components(flag)
            count = ends.sow(layer.flags, layer.seeds, flag, grid.stride, size, start_x, start_y)
            self._toll = grid.toll if flag == FLOOR else 0.0
            # A large body that must force its way may still end beside a blocked cell without entering it.
            for half in (0.5,) if size == 1 else (0.5, size / 2) if flag == FREE else (size / 2,):
                if ends.scout(labels, roots, grid.dark, layer.seeds, count, x, y, self._reach, half, mid, False) >= 0:
                    self._target, self._arrives = (x, y, self._reach, half), True
                    return count
        if not (self._nearest and count):
            return 0
        cell = ends.scout(labels, roots, grid.dark, layer.seeds, count, x, y, math.inf, 0.5, mid, True)
        self._target, self._arrives = (cell % grid.stride - 1 + mid, cell // grid.stride - 1 + mid, 0.0, 0.5), False
        return count

    def _finish(self, layer: Layer, scratch: Scratch, last: int) -> Path:
        grid, mid, (x, y, reach, half) = self._grid, layer.mid, self._target
        scale, stride = grid.scale, grid.stride
        cells, length, cost = astar.trace(scratch.marks, grid.cost, stride, last, grid.diagonal)
        end = x, y
        if reach:
            end = ends.stand(grid.dark, last % stride - 1, last // stride - 1, x, y, reach, half, mid)[1:]
        stop = self._goal if self._arrives and end == (x, y) else (end[0] * scale, end[1] * scale)
        if layer.size == 1 and not self._smooth:
            return Path(cells, length * scale, cost * scale, self._arrives, cells, (mid, scale, stop))

        centres = cells + mid
        first, final = (centres[0, 0], centres[0, 1]), (centres[-1, 0], centres[-1, 1])
        lead_in = [self._start, *self._way_in(first, layer.size)]
        # A large body's ends count too, where they lie beyond its first and last cells.
        early, late = _is_beyond(self._start, first), _is_beyond(end, final)
        extra = early * sum(map(math.dist, lead_in, [*lead_in[1:], first])) + late * math.dist(final, end)
        length, cost = length + extra, cost + extra * grid.lowest
        if self._smooth:
            turns = np.concatenate((lead_in, centres, [end]))
            radius = min(self._radius, layer.size / 2)
            kept, length, walked = smoothing.pull(grid.state, grid.cost, stride, turns, radius)
            turns, cost = turns[kept], min(walked, cost)
        else:
            turns = np.concatenate((lead_in, centres[int(not early) : len(centres) - (not late)], [end]))
        return Path(cells, length * scale, cost * scale, self._arrives, turns, (0.0, scale, stop))

    def _way_in(self, centre: Point, size: int) -> list[Point]:
        """The step from the start onto the ground that the body covers in its first cell, if it is not on it."""
        (x, y), half = self._start, size / 2
        if not _is_beyond(self._start, centre, half):
            return []
        half -= ends.INSET
        return [(min(max(x, centre[0] - half), centre[0] + half), min(max(y, centre[1] - half), centre[1] + half))]


def _is_beyond(point: Point, centre: Point, half: float = 0.5) -> bool:
    return not (centre[0] - half <= point[0] < centre[0] + half and centre[1] - half <= point[1] < centre[1] + half)
