"""What an explorer has seen of a level, and where it has yet to look."""

import math
from collections.abc import Collection

import numpy as np

from pineal.space.kernel import kernel
from pineal.space.level import Level
from pineal.space.routing import Pathfinder
from pineal.space.sight import Floats, Frame, Ints, Mask, Sums, sees
from pineal.space.terrain import Cell, Point, cell_at

_SKIN = 1e-3  # Cells. How far into a wall its face is looked for.


@kernel("i8[::1](b1[:, ::1], b1[:, ::1], u2[:, ::1], UniTuple(f8, 3), f8[:, ::1])")
def _reveal(seen: Mask, opaque: Mask, sums: Sums, frame: Frame, eyes: Floats) -> Ints:
    """Mark the cells whose centre is in view, or if they are opaque, a face. Returns them, as y * width + x."""
    height, width = seen.shape
    scale, found = frame[0], [0]
    for e in range(len(eyes)):
        from_x, from_y, z, reach = eyes[e, 0] / scale, eyes[e, 1] / scale, eyes[e, 2], eyes[e, 3] / scale
        for y in range(int(min(max(from_y - reach, 0), height)), int(min(max(from_y + reach + 1, 0), height))):
            for x in range(int(min(max(from_x - reach, 0), width)), int(min(max(from_x + reach + 1, 0), width))):
                if seen[y, x]:
                    continue
                face_x, face_y = min(max(from_x, x + _SKIN), x + 1 - _SKIN), min(max(from_y, y + _SKIN), y + 1 - _SKIN)
                for at_x, at_y in ((x + 0.5, y + 0.5), (face_x, y + 0.5), (x + 0.5, face_y)):
                    if sees(opaque, sums, frame, eyes, e, at_x * scale, at_y * scale, z):
                        seen[y, x] = True
                        found.append(y * width + x)
                    if seen[y, x] or not opaque[y, x]:
                        break
    return np.array(found[1:], np.int64)


@kernel("i8(b1[:, ::1], b1[:, ::1], i8, i8[::1], i8[::1])")
def _nearest_edge(seen: Mask, walkable: Mask, start: int, shut: Ints, spurned: Ints) -> int:
    """The nearest cell that lies beside an unseen one, by a way through seen floor; or -1."""
    height, width = seen.shape
    marks, queue = np.zeros(height * width, np.uint8), np.empty(height * width, np.int64)
    for cell in spurned:
        marks[cell] = 2
    for cell in shut:
        marks[cell] = 1
    marks[start], queue[0], taken, count = marks[start] | 1, start, 0, 1
    while taken < count:
        cell, taken = queue[taken], taken + 1
        y, x = cell // width, cell % width
        for to_x, to_y in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)):
            if 0 <= to_x < width and 0 <= to_y < height:
                beside = to_y * width + to_x
                if not seen[to_y, to_x] and marks[cell] < 2:
                    return int(cell)
                if seen[to_y, to_x] and walkable[to_y, to_x] and marks[beside] & 1 == 0:
                    marks[beside], queue[count], count = marks[beside] | 1, beside, count + 1
    return -1


KERNELS = (_reveal, _nearest_edge)


class Chart:
    """Its `finder` takes all that is unseen for plain floor."""

    def __init__(self, level: Level, seen: Mask | None = None) -> None:
        self.level, self._walkable = level, np.array(level.walkable)
        self.seen: Mask = np.zeros_like(self._walkable) if seen is None else np.array(seen)
        cost = np.where(self.seen, level.cost, 1.0)
        believed = Level(level.walkable | ~self.seen, opaque=level.opaque & self.seen, cost=cost, scale=level.scale)
        self.finder = Pathfinder(believed, jumps=False)
        self.surprises = 0  # Counts the times that it has seen anything other than plain floor.

    def look(self, optics: tuple[Mask, Sums, Frame], eyes: Floats) -> None:
        """The eyes are as in `space.sight`."""
        if len(found := _reveal(self.seen, *optics, eyes)):
            self._learn(*np.divmod(found, self.level.width))

    def feel(self, point: Point, radius: float) -> None:
        """Learn of the cells that a body could touch within a cell's walk."""
        (x, y), span = cell_at(point, self.level.scale), 1 + math.ceil(max(radius / self.level.scale - 0.5, 0))
        left, top = max(x - span, 0), max(y - span, 0)
        window = self.seen[top : max(y + span + 1, 0), left : max(x + span + 1, 0)]
        if not window.all():
            ys, xs = np.nonzero(~window)
            window[:] = True
            self._learn(ys + top, xs + left)

    def _learn(self, ys: Ints, xs: Ints) -> None:
        level = self.level
        odd = ~level.walkable[ys, xs] | level.opaque[ys, xs] | (level.cost[ys, xs] != 1)
        if odd.any():
            at = ys[odd], xs[odd]
            cost = np.where(level.walkable[at], level.cost[at], 1.0)
            self.finder.update(np.c_[at[1], at[0]], level.walkable[at], cost=cost, opaque=level.opaque[at])
            self.surprises += 1

    def is_surrounded(self, cell: Cell) -> bool:
        """Whether all four cells beside this one have been seen."""
        x, y = cell
        return bool(self.seen[y, max(x - 1, 0) : x + 2].all() and self.seen[max(y - 1, 0) : y + 2, x].all())

    def nearest_edge(self, start: Cell, shut: Collection[Cell], spurned: Collection[Cell]) -> Cell | None:
        """The way to it enters no cell that is `shut`, and it is none of the `spurned`."""
        height, width = self.seen.shape

        def flat(cells: Collection[Cell]) -> Ints:
            return np.array([y * width + x for x, y in cells if 0 <= x < width and 0 <= y < height], np.int64)

        for first in flat([start]).tolist():
            if (cell := _nearest_edge(self.seen, self._walkable, first, flat(shut), flat(spurned))) >= 0:
                return int(cell % width), int(cell // width)
        return None
