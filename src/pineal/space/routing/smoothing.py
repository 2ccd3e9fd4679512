"""Kernels that pull a path tight. Points are in cells."""

import math

import numpy as np

from pineal.space.kernel import kernel
from pineal.space.routing.tables import BLOCKED, WALKABLE, Bytes
from pineal.space.sight import SLACK, Floats, Ints

_GRAZE = 1e-7  # Cells. A line that comes this near a corner goes through it.


@kernel("b1(u1[::1], i8)", inline=True)
def _is_solid(state: Bytes, cell: int) -> bool:
    return bool(state[cell] & (WALKABLE | BLOCKED) != WALKABLE)


@kernel("Tuple((b1, f8))(u1[::1], f8[::1], i8, f8, f8, f8, f8)")
def _walk(state: Bytes, cost: Floats, stride: int, x0: float, y0: float, x1: float, y1: float) -> tuple[bool, float]:
    """Whether a line is open after its first cell, on both sides of any corner, and its cost: so much for each cell."""
    x, y, last_x, last_y = int(x0), int(y0), int(x1), int(y1)
    dx, dy, right, down = abs(x1 - x0), abs(y1 - y0), 1 if x1 > x0 else -1, 1 if y1 > y0 else -1
    length, cell, done, total, is_open = math.hypot(dx, dy), (y + 1) * stride + x + 1, 0.0, 0.0, True
    while x != last_x or y != last_y:
        to_column = abs(x + int(right > 0) - x0) / dx if x != last_x else math.inf
        to_row = abs(y + int(down > 0) - y0) / dy if y != last_y else math.inf
        total += (min(to_column, to_row) - done) * cost[cell]
        done = min(to_column, to_row)
        if x != last_x and y != last_y and abs(to_column - to_row) * dx * dy <= _GRAZE * length:
            is_open &= not (_is_solid(state, cell + right) or _is_solid(state, cell + down * stride))
            x, y = x + right, y + down
        elif to_column < to_row:
            x += right
        else:
            y += down
        cell = (y + 1) * stride + x + 1
        is_open &= not _is_solid(state, cell)
    return is_open, (total + (1 - done) * cost[cell]) * length


@kernel("f8(f8, f8, i8, i8)", inline=True)
def _gap(x: float, y: float, left: int, top: int) -> float:
    """The square of the distance from a point to a cell."""
    return max(abs(x - left - 0.5) - 0.5, 0.0) ** 2 + max(abs(y - top - 0.5) - 0.5, 0.0) ** 2


@kernel("b1(u1[::1], i8, f8, f8, f8, f8, f8)")
def _is_wide(state: Bytes, stride: int, x0: float, y0: float, x1: float, y1: float, radius: float) -> bool:
    """Whether an open line keeps a radius from every solid cell, or at least comes no closer than its own ends."""
    dx, dy, rows = x1 - x0, y1 - y0, len(state) // stride
    square = max(dx * dx + dy * dy, SLACK)
    for y in range(max(math.floor(min(y0, y1) - radius), -1), min(int(max(y0, y1) + radius) + 1, rows - 1)):
        a, b = x0, x1
        if abs(dy) > SLACK:  # The part of the line that passes this row.
            a = x0 + dx * min(max((y - radius - y0) / dy, 0.0), 1.0)
            b = x0 + dx * min(max((y + 1 + radius - y0) / dy, 0.0), 1.0)
        for x in range(max(math.floor(min(a, b) - radius), -1), min(int(max(a, b) + radius) + 1, stride - 1)):
            if _is_solid(state, (y + 1) * stride + x + 1):
                least = min(radius * radius, _gap(x0, y0, x, y), _gap(x1, y1, x, y)) - SLACK
                for corner in range(4):
                    to_x, to_y = x + (corner & 1) - x0, y + (corner >> 1) - y0
                    along = min(max((to_x * dx + to_y * dy) / square, 0.0), 1.0)
                    if (to_x - along * dx) ** 2 + (to_y - along * dy) ** 2 < least:
                        return False
    return True


@kernel("b1(u1[::1], f8[::1], i8, f8[:, ::1], f8[::1], i8, i8, f8)")
def _is_shortcut(
    state: Bytes, cost: Floats, stride: int, points: Floats, spent: Floats, a: int, b: int, radius: float
) -> bool:
    x0, y0, x1, y1 = points[a, 0], points[a, 1], points[b, 0], points[b, 1]
    is_open, total = _walk(state, cost, stride, x0, y0, x1, y1)
    if not is_open or total > spent[b] - spent[a] + SLACK * total:
        return False
    return radius == 0 or _is_wide(state, stride, x0, y0, x1, y1, radius)


@kernel("Tuple((i8[::1], f8, f8))(u1[::1], f8[::1], i8, f8[:, ::1], f8)")
def pull(state: Bytes, cost: Floats, stride: int, points: Floats, radius: float) -> tuple[Ints, float, float]:
    """The rows of the points to keep, with the length and the cost of the way through them."""
    count, length = len(points), 0.0
    kept, spent = np.empty(count, np.int64), np.zeros(count)
    for i in range(count):
        kept[i] = i
    for turn in range(3):
        length = 0.0
        for i in range(1, count):
            a, b = kept[i - 1], kept[i]
            spent[b] = spent[a] + _walk(state, cost, stride, points[a, 0], points[a, 1], points[b, 0], points[b, 1])[1]
            length += math.hypot(points[b, 0] - points[a, 0], points[b, 1] - points[a, 1])
        if turn == 2:  # The second pass drops what the first need not have kept, and the third only measures.
            break
        at, filled = 0, 1
        while at < count - 1:
            # Try the end, if this is the start. Then go ahead in doubling steps, and halve the step that fails.
            good, bad, step = at + 1, count, 1
            if at == 0 and _is_shortcut(state, cost, stride, points, spent, 0, kept[count - 1], radius):
                good = count - 1
            while good + 1 < bad:
                tried = min(good + step, count - 1) if bad == count else (good + bad) // 2
                if _is_shortcut(state, cost, stride, points, spent, kept[at], kept[tried], radius):
                    good, step = tried, 2 * step
                else:
                    bad = tried
            kept[filled] = kept[good]
            at, filled = good, filled + 1
        count = filled
    return kept[:count], length, spent[kept[count - 1]]


KERNELS = (_is_solid, _walk, _gap, _is_wide, _is_shortcut, pull)
