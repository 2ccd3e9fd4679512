"""Kernels for lines of fire. They trace with `sight.clear_line`, so they agree with sight. Lengths are in cells.

`solids[g]` marks the cells whose protection is at least `shares[g]`, and the strongest grade comes first.
"""

import math

import numpy as np

from pineal.space.kernel import kernel
from pineal.space.sight import SLACK, Floats, Ints, Mask, clear_line


@kernel("b1(b1[:, ::1], b1[:, ::1], i8, i8, f8, f8, f8)", inline=True)
def _is_screened(solid: Mask, nearby: Mask, x: int, y: int, dx: float, dy: float, close: float) -> bool:
    """Whether a line from a cell's centre meets a solid cell within `close` of it. `nearby` is room to work in."""
    radius, count = len(nearby) // 2, 0
    for v in range(-radius, radius + 1):
        for u in range(-radius, radius + 1):
            inside = 0 <= x + u < solid.shape[1] and 0 <= y + v < solid.shape[0] and u * u + v * v <= close * close
            nearby[v + radius, u + radius] = inside and solid[y + v, x + u]
            count += int(nearby[v + radius, u + radius])
    if count == 0:
        return False
    while max(abs(dx), abs(dy)) > 2 * radius + 2:  # Halving is exact, so a line through a corner stays so.
        dx, dy = dx / 2, dy / 2
    return not clear_line(nearby, radius + 0.5, radius + 0.5, radius + 0.5 + dx, radius + 0.5 + dy)


@kernel("f8[::1](b1[:, :, ::1], f8[::1], f8[:, ::1], i8[::1], i8[::1], f8)")
def protection(solids: Mask, shares: Floats, threats: Floats, xs: Ints, ys: Ints, close: float) -> Floats:
    """For each cell, the least over the threats of the strongest thing in the way, within `close` of the cell."""
    size = 1 if close == math.inf else 2 * int(close) + 1
    nearby, least = np.zeros((size, size), np.bool_), np.ones(len(xs))
    for t in range(len(threats)):
        from_x, from_y, strongest = threats[t, 0], threats[t, 1], np.zeros(len(xs))
        for g in range(len(shares)):
            solid = solids[g]
            for i in range(len(xs)):
                x, y = xs[i] + 0.5, ys[i] + 0.5
                if least[i] == 0 or strongest[i] > 0:
                    continue
                near = close == math.inf or _is_screened(solid, nearby, xs[i], ys[i], from_x - x, from_y - y, close)
                if near and not clear_line(solid, from_x, from_y, x, y):
                    strongest[i] = shares[g]
        for i in range(len(xs)):
            least[i] = min(least[i], strongest[i])
    return least


@kernel("i8[:, ::1](b1[:, ::1], b1[:, ::1], b1[:, ::1], f8[:, ::1], i8[::1], i8[::1])")
def steps_out(free: Mask, opaque: Mask, solid: Mask, threats: Floats, xs: Ints, ys: Ints) -> Ints:
    """For each cell, the shortest step (dx, dy) to a clear shot at a threat, a row of (x, y, range); or (0, 0)."""
    steps = np.zeros((len(xs), 2), np.int64)
    for i in range(len(xs)):
        x, y, shortest = xs[i], ys[i], 3
        for v in range(max(y - 1, 0), min(y + 2, free.shape[0])):
            for u in range(max(x - 1, 0), min(x + 2, free.shape[1])):
                length = abs(u - x) + abs(v - y)
                if not (0 < length < shortest and free[v, u] and free[y, u] and free[v, x]):
                    continue
                for t in range(len(threats)):
                    at_x, at_y = threats[t, 0], threats[t, 1]
                    if (
                        math.hypot(at_x - u - 0.5, at_y - v - 0.5) <= threats[t, 2] + SLACK
                        and clear_line(solid, at_x, at_y, u + 0.5, v + 0.5)
                        and clear_line(opaque, at_x, at_y, u + 0.5, v + 0.5)
                    ):
                        steps[i, 0], steps[i, 1], shortest = u - x, v - y, length
                        break
    return steps


KERNELS = (_is_screened, protection, steps_out)
