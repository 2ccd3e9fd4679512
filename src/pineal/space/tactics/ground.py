"""A level with some cells blocked. It is looked at through windows, so a local question costs the same on any level."""

import math

import numpy as np

from pineal.space import checks
from pineal.space.checks import Places
from pineal.space.kernel import kernel
from pineal.space.level import Level
from pineal.space.routing.heap import pop, push
from pineal.space.sight import SLACK, Floats, Ints, Mask

Window = tuple[slice, slice]  # Rows, then columns.


@kernel("f8[:, ::1](b1[:, ::1], i8[::1], f8)")
def spread(free: Mask, sources: Ints, limit: float) -> Floats:
    """Dijkstra's search from cells numbered y * width + x, as far as `limit`. A source need not be free."""
    height, width = free.shape
    best, waiting = np.full((height, width), np.inf), 0
    # A cell is offered at most once by each neighbour. Only the part of this that is used takes up memory.
    keys, items = np.empty(8 * free.size + 1), np.empty(8 * free.size + 1, np.int32)
    for cell in sources:
        if best[cell // width, cell % width] > 0:
            best[cell // width, cell % width] = 0.0
            push(keys, items, waiting, 0.0, cell)
            waiting += 1
    while waiting:
        waiting, spent = waiting - 1, keys[0]
        cell = pop(keys, items, waiting)
        y, x = cell // width, cell % width
        if spent > best[y, x]:
            continue
        for v in range(max(y - 1, 0), min(y + 2, height)):
            for u in range(max(x - 1, 0), min(x + 2, width)):
                slant = u != x and v != y
                total = spent + (math.sqrt(2.0) if slant else 1.0)
                if free[v, u] and total <= limit and total < best[v, u] and (not slant or (free[y, u] and free[v, x])):
                    best[v, u] = total
                    push(keys, items, waiting, total, v * width + u)
                    waiting += 1
    return best


KERNELS = (push, pop, spread)


class Ground:
    def __init__(self, level: Level, blocked: Places = ()) -> None:
        self.level, self.scale = level, level.scale
        self._blocked = checks.as_map(blocked, level.walkable.shape)
        if self._blocked is None and (cells := checks.blocked(blocked, self.scale, level.walkable.shape)):
            xs, ys = zip(*cells, strict=True)
            self._blocked = np.zeros(level.walkable.shape, bool)
            self._blocked[ys, xs] = True

    def check_shape(self, what: str, layer: np.ndarray) -> None:
        if layer.shape != self.level.walkable.shape:
            raise ValueError(f"{what} has the shape {layer.shape}, but the level has {self.level.walkable.shape}")

    def _cell(self, x: float, y: float) -> tuple[int, int] | None:
        (height, width), column, row = self.level.walkable.shape, x / self.scale, y / self.scale
        return (int(column), int(row)) if 0 <= column < width and 0 <= row < height else None

    def cells(self, what: str, places: Places) -> tuple[Ints, Ints]:
        """The columns and rows of places, which must be in the level."""
        cells = []
        for x, y in checks.points(what, places).tolist():
            if not (cell := self._cell(x, y)):
                width, height = self.level.width * self.scale, self.level.height * self.scale
                raise ValueError(f"{what}: ({x:g}, {y:g}) is outside the level, which is {width:g} by {height:g}")
            cells.append(cell)
        xs, ys = np.array(cells, np.int64).reshape(-1, 2).T
        return xs, ys

    def centres(self, xs: Ints, ys: Ints) -> Floats:
        """Rows of (x, y, 0), as the kernels of sight take them."""
        centres = np.zeros((len(xs), 3))
        centres[:, 0], centres[:, 1] = (xs + 0.5) * self.scale, (ys + 0.5) * self.scale
        return centres

    def window(self, xs: list[int], ys: list[int], margin: float) -> Window:
        """The box round one cell or more, which need not be in the level, with `margin` cells to spare."""
        width, height = self.level.width, self.level.height
        spare = int(min(margin, width + height))
        left, top = max(min(xs) - spare, 0), max(min(ys) - spare, 0)
        right, bottom = min(max(xs) + spare + 1, width), min(max(ys) + spare + 1, height)
        return slice(top, bottom), slice(left, right)

    def crop(self, layer: Mask, window: Window, *, where_blocked: bool) -> Mask:
        """A copy of part of a map, or of a stack of them."""
        rows, columns = window
        part = np.array(layer[..., rows, columns], order="C")
        if self._blocked is not None:
            np.copyto(part, where_blocked, where=self._blocked[window])
        return part

    def free(self, window: Window = (slice(0, None), slice(0, None))) -> Mask:
        return self.crop(self.level.walkable, window, where_blocked=False)

    def walk(self, xs: Ints, ys: Ints, limit: float) -> tuple[Ints, Ints, Floats]:
        """The free cells within a walk of `limit` from any of these, and how far each is. Both are in game units."""
        if not len(xs):
            return xs, ys, np.zeros(0)
        reach = limit / self.scale + SLACK
        window = self.window(xs.tolist(), ys.tolist(), reach)
        free, top, left = self.free(window), window[0].start, window[1].start
        lengths = spread(free, (ys - top) * free.shape[1] + xs - left, reach)
        reached = np.flatnonzero(free & (lengths < math.inf))
        rows, columns = np.divmod(reached, free.shape[1])
        return columns + left, rows + top, lengths.ravel()[reached] * self.scale
