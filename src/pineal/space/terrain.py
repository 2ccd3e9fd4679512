"""A level, or the open plane, with some cells blocked: the questions asked of it in game units."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from pineal.space import sight, sightings
from pineal.space.kernel import prepare
from pineal.space.level import Level
from pineal.space.routing import Pathfinder
from pineal.space.sight import Frame, Ints, Mask, Sums

Cell = tuple[int, int]
Point = tuple[float, ...]

MOST_PLANE_CELLS = 4096 * 4096
_OPEN = np.zeros((1, 1), bool)
_SAME_PLACE = 0.02  # The share of a level's cells that may differ.
_LONG = 256  # Cells. A longer line is cut down to the part that matters before it is traced.


def prepare_kernels() -> None:
    prepare(*sight.KERNELS, *sightings.KERNELS)
    sight.clear_line(_OPEN, 0.0, 0.0, 0.0, 0.0)  # The first call with an array has numba import more.


def distance(a: Sequence[float], b: Sequence[float]) -> float:
    """Straight-line distance. A third coordinate counts, and is 0 where it is left out."""
    if len(a) == len(b):
        return math.dist(a, b)
    return math.dist((*a, 0.0)[:3], (*b, 0.0)[:3])


def cell_at(point: Sequence[float], scale: float) -> Cell:
    return math.floor(point[0] / scale), math.floor(point[1] / scale)


def toward(a: Point, b: Point, length: float) -> Point:
    """The point on the ground that lies `length` from a on the way to b, or b if that is nearer."""
    whole = math.dist(a[:2], b[:2])
    if length >= whole:
        return b[0], b[1]
    return a[0] + (b[0] - a[0]) * length / whole, a[1] + (b[1] - a[1]) * length / whole


def cells_crossed(a: Point, b: Point, scale: float) -> Iterator[Cell]:
    """The cells that a walk from a to b touches after its first, with both sides of any corner passed."""
    (x, y), (last_x, last_y) = cell_at(a, scale), cell_at(b, scale)
    right, down = (1 if b[0] > a[0] else -1), (1 if b[1] > a[1] else -1)
    while (x, y) != (last_x, last_y):
        to_column = abs((x + (right > 0)) * scale - a[0]) * abs(b[1] - a[1])
        to_row = abs((y + (down > 0)) * scale - a[1]) * abs(b[0] - a[0])
        if x != last_x and y != last_y and math.isclose(to_column, to_row):
            yield x + right, y
            yield x, y + down
            x, y = x + right, y + down
        elif y == last_y or (x != last_x and to_column < to_row):
            x += right
        else:
            y += down
        yield x, y


def crossed_among(a: Point, b: Point, scale: float, cells: Collection[Cell]) -> Iterator[Cell]:
    """Those of `cells` that a walk from a to b touches, in order. Its cost does not grow with empty distance."""
    if not cells:
        return
    if (length := math.dist(a[:2], b[:2])) > _LONG * scale:
        dx, dy = (b[0] - a[0]) / length, (b[1] - a[1]) / length
        along = [(x * scale - a[0]) * dx + (y * scale - a[1]) * dy for x, y in cells]
        a, b = (toward(a, b, max(end, 0.0)) for end in (min(along) - 3 * scale, max(along) + 3 * scale))
    yield from (cell for cell in cells_crossed(a, b, scale) if cell in cells)


def changed_cells(old: Level, new: Level) -> tuple[Ints, ...] | None:
    """The rows and the columns in which two levels differ; or None, if they are too unlike to be the same place."""
    if (old.walkable.shape, old.scale) != (new.walkable.shape, new.scale):
        return None
    differs = (old.walkable != new.walkable) | (old.opaque != new.opaque) | ((old.cost != new.cost) & new.walkable)
    return np.nonzero(differs) if np.count_nonzero(differs) <= max(_SAME_PLACE * differs.size, 1) else None


def _shift(value: float, origin: int) -> float:
    """`value - origin`, kept in its cell: a plain -1e-17 + 2 would round into the next."""
    return min(value - origin, math.nextafter(math.floor(value) - origin + 1, -math.inf)) if origin else value


class Terrain:
    """Never changes: make another when the blocked cells do. They stop both walking and sight."""

    def __init__(self, level: Level | None, blocked: Iterable[Cell] = ()) -> None:
        prepare_kernels()
        self.level = level
        self.blocked = frozenset(blocked)
        self.scale = level.scale if level else 1.0
        if level:
            self._origin, shape = (0, 0), level.walkable.shape
        else:
            # The plane has no grid, so one is laid round the blocked cells, with room to walk past them.
            xs, ys = zip(*self.blocked or [(0, 0)], strict=True)
            self._origin, shape = (min(xs) - 2, min(ys) - 2), (max(ys) - min(ys) + 5, max(xs) - min(xs) + 5)
            if shape[0] * shape[1] > MOST_PLANE_CELLS:
                raise ValueError(
                    f"blocking entities are spread over {shape[1]} by {shape[0]} units, too wide for the "
                    "open plane; give the world a Level with a larger scale"
                )
        self._mask: Mask = np.zeros(shape, dtype=bool)
        for x, y in self.blocked:
            x, y = x - self._origin[0], y - self._origin[1]
            if 0 <= y < shape[0] and 0 <= x < shape[1]:
                self._mask[y, x] = True
        self._opaque: Mask = np.ascontiguousarray(self._mask | level.opaque) if level else self._mask

    @cached_property
    def walls(self) -> tuple[Mask, tuple[float, float, float, float]]:
        """What the kernels of avoidance need to know of it."""
        solid = self._mask | ~self.level.walkable if self.level else self._mask
        return solid, (self.scale, float(self._origin[0]), float(self._origin[1]), float(self.level is not None))

    @cached_property
    def bare_walls(self) -> tuple[Mask, tuple[float, float, float, float]]:
        """`walls`, as if no cell were blocked."""
        return ~self.level.walkable if self.level else _OPEN, self.walls[1]

    @cached_property
    def _finder(self) -> Pathfinder:
        return Pathfinder(np.ones_like(self._mask), jumps=False)

    def _to_grid(self, point: Sequence[float]) -> tuple[float, float]:
        return _shift(point[0] / self.scale, self._origin[0]), _shift(point[1] / self.scale, self._origin[1])

    def _from_grid(self, x: float, y: float) -> Point:
        return (x + self._origin[0]) * self.scale, (y + self._origin[1]) * self.scale

    def clear(self, a: Sequence[float], b: Sequence[float]) -> bool:
        """Whether nothing opaque stands between two points."""
        if self.level is None and not self.blocked:
            return True
        return sight.clear_line(self._opaque, *self._to_grid(a), *self._to_grid(b))

    @cached_property
    def optics(self) -> tuple[Mask, Sums, Frame]:
        """What the kernels of sight need to know of it."""
        return self._opaque, sight.summed(self._opaque), (self.scale, float(self._origin[0]), float(self._origin[1]))

    def visible(self, eyes: ArrayLike, targets: ArrayLike, *, walls: bool = True) -> tuple[Ints, Ints]:
        """`sight.visible`, for eyes that leave out their last column."""
        given = np.asarray(eyes, dtype=float).reshape(-1, 7)
        rows = np.empty((len(given), 8))
        rows[:, :7], rows[:, 7] = given, walls
        return sight.visible(*self.optics, rows, np.ascontiguousarray(targets, dtype=float).reshape(-1, 3))

    def cross_plane(
        self, start: Point, goal: Point, reach: float = 0.0, *, through: bool = False, radius: float | None = None
    ) -> list[Point] | None:
        """With no level: the points to walk to in turn, to within `reach` and sight of the goal.

        With `through`, blocked cells may be entered, as few of them as possible. A `radius` smooths the way.
        """
        start, goal = start[:2], goal[:2]
        if not any(crossed_among(start, goal, 1.0, self.blocked)):
            return [goal]
        height, width = self._mask.shape
        first, last = self._to_grid(start), self._to_grid(goal)
        lead_in: list[Point] = []
        lead_out: list[Point] = []
        # Outside the grid all is open, so walk straight to its rim and straight on from it.
        ends = [(min(max(x, 0.5), width - 0.5), min(max(y, 0.5), height - 0.5)) for x, y in (first, last)]
        if ends[0] != first:
            first, lead_in = ends[0], [self._from_grid(*ends[0])]
        if ends[1] != last:
            last, lead_out, reach = ends[1], [goal], 0.0
        shut, smooth = np.argwhere(self._mask)[:, ::-1] + 0.5, radius is not None
        room = min(radius or 0.0, 0.5)
        path = self._finder.find(first, last, reach=reach, blocked=shut, through=through, radius=room, smooth=smooth)
        if path is None:
            return None
        *turns, end = path.points or [first]
        stop = goal if end == last and not lead_out else self._from_grid(*end)
        way = [*lead_in, *(self._from_grid(*turn) for turn in turns), stop, *lead_out]
        return self._cut_short([start, *way]) if smooth else way

    def _cut_short(self, way: list[Point]) -> list[Point]:
        """Its points after the first, without those at the rim of the grid that nothing makes needful."""
        for index in (1, -2):
            if len(way) > 2 and not any(crossed_among(way[index - 1], way[index + 1], 1.0, self.blocked)):
                del way[index]
        return way[1:]
