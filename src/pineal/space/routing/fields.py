"""The kernels of flow fields. Points are in cells."""

import math

import numpy as np

from pineal.space.kernel import kernel
from pineal.space.routing.ends import sow
from pineal.space.routing.heap import pop, push
from pineal.space.routing.tables import DX, DY, FREE, ROOT_2, Bytes
from pineal.space.sight import Counts, Floats, Ints

NOWHERE, _GOAL = -1, -2  # `onward` has a cell's next cell, or NOWHERE, or _GOAL minus the row of the goal in it.


@kernel("void(u1[::1], u1[::1], f8[::1], i8[::1], f8[:, ::1], f8[::1], i4[::1], i8, i8, i8)")
def spread(
    flags: Bytes,
    moves: Bytes,
    cost: Floats,
    seeds: Ints,
    goals: Floats,
    left: Floats,
    onward: Counts,
    stride: int,
    size: int,
    ways: int,
) -> None:
    """Dijkstra's search, backwards from the goals, which are in cells and on the grid."""
    # A cell is offered at most once by each neighbour. Only the part of this that is used takes up memory.
    keys, items = np.empty(ways * len(left) + 1), np.empty(ways * len(left) + 1, np.int32)
    waiting, mid = 0, size % 2 / 2
    for goal in range(len(goals)):
        x, y = goals[goal, 0], goals[goal, 1]
        for i in range(sow(flags, seeds, FREE, stride, size, x, y)):
            cell = int(seeds[i])
            dx, dy = x - (cell % stride - 1 + mid), y - (cell // stride - 1 + mid)
            if flags[cell] & FREE and min(dx, dy) >= -size / 2 and max(dx, dy) < size / 2 and left[cell] > 0:
                left[cell], onward[cell] = 0.0, _GOAL - goal
                push(keys, items, waiting, 0.0, cell)
                waiting += 1
    while waiting:
        waiting, so_far = waiting - 1, keys[0]
        cell = pop(keys, items, waiting)
        if so_far == left[np.uint64(cell)]:
            price, legal = cost[np.uint64(cell)], int(moves[np.uint64(cell)])
            for way in range(ways):
                to, total = cell + DY[way] * stride + DX[way], so_far + (price if way < 4 else price * ROOT_2)
                if legal >> way & 1 and total < left[np.uint64(to)]:
                    left[np.uint64(to)], onward[np.uint64(to)] = total, cell
                    push(keys, items, waiting, total, to)
                    waiting += 1


@kernel("void(u1[::1], i8[::1], f8[:, ::1], f8[::1], i4[::1], i8, i8, f8[:, ::1])")
def steer(
    flags: Bytes, seeds: Ints, goals: Floats, left: Floats, onward: Counts, stride: int, size: int, points: Floats
) -> None:
    """Replace each point, given in cells, with its direction."""
    width, height, mid = stride - 2, len(flags) // stride - 2, size % 2 / 2
    for row in range(len(points)):
        x, y, to = points[row, 0], points[row, 1], NOWHERE
        if 0 <= x < width and 0 <= y < height:
            cell = (int(y + (0.5 - mid)) + 1) * stride + int(x + (0.5 - mid)) + 1
            to, least = int(onward[cell]), math.inf
            if not flags[cell] & FREE:  # It makes for the nearest place where it fits, and from which there is a way.
                for i in range(4 if size == 1 else sow(flags, seeds, FREE, stride, size, x, y)):
                    out = cell + DY[i] * stride + DX[i] if size == 1 else int(seeds[i])
                    apart = math.hypot(out % stride - 1 + mid - x, out // stride - 1 + mid - y)
                    if left[out] < math.inf and (apart < least or (apart == least and left[out] < left[to])):
                        to, least = out, apart
        dx, dy, length = 0.0, 0.0, 1.0
        if to >= 0:
            dx, dy = to % stride - 1 + mid - x, to // stride - 1 + mid - y
            length = math.hypot(dx, dy)
        elif to != NOWHERE:
            dx, dy = goals[_GOAL - to, 0] - x, goals[_GOAL - to, 1] - y
            length = max(math.hypot(dx, dy), 1.0)
        points[row, 0], points[row, 1] = dx / length, dy / length


KERNELS = (spread, steer)
