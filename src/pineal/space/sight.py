"""Kernels for lines of sight. All lengths here are in cells.

An eye is a row of (x, y, z, range, facing x, facing y, cosine of half the cone); a target is (x, y, z).
"""

import math

import numpy as np
from numpy.typing import NDArray

from pineal.space.kernel import kernel

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

SLACK = 1e-9  # What lies exactly on the edge of a range or a cone counts as inside it.


@kernel("b1(b1[:, ::1], i8, i8)")
def _hides(opaque: Mask, x: int, y: int) -> bool:
    return 0 <= y < opaque.shape[0] and 0 <= x < opaque.shape[1] and bool(opaque[y, x])


@kernel("b1(b1[:, ::1], f8, f8, f8, f8)")
def clear_line(opaque: Mask, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Whether no opaque cell lies between two points, leaving out the two cells that hold them.

    A line exactly through a corner is stopped only if the cells on both sides of it are opaque.
    """
    if x1 < x0 or (x1 == x0 and y1 < y0):  # Trace in one direction, so that rounding keeps sight mutual.
        x0, y0, x1, y1 = x1, y1, x0, y0
    if x1 < 0 or x0 >= opaque.shape[1] or max(y0, y1) < 0 or min(y0, y1) >= opaque.shape[0]:
        return True
    x, y = math.floor(x0), math.floor(y0)
    last_x, last_y = math.floor(x1), math.floor(y1)
    down = 1 if y1 > y0 else -1
    dx, dy = x1 - x0, abs(y1 - y0)
    while x != last_x or y != last_y:
        to_column = (x + 1 - x0) * dy
        to_row = (y + 1 - y0 if down > 0 else y0 - y) * dx
        if y == last_y or (x != last_x and to_column < to_row):
            x += 1
        elif x == last_x or to_row < to_column:
            y += down
        else:
            if _hides(opaque, x + 1, y) and _hides(opaque, x, y + down):
                return False
            x += 1
            y += down
        if (x != last_x or y != last_y) and _hides(opaque, x, y):
            return False
    return True


@kernel("b1(b1[:, ::1], f8[:, ::1], i8, f8[:, ::1], i8)")
def _sees(opaque: Mask, eyes: Floats, e: int, targets: Floats, t: int) -> bool:
    dx, dy, dz = targets[t, 0] - eyes[e, 0], targets[t, 1] - eyes[e, 1], targets[t, 2] - eyes[e, 2]
    flat = dx * dx + dy * dy
    if flat + dz * dz > (eyes[e, 3] + SLACK) ** 2:
        return False
    if eyes[e, 6] > -1 and dx * eyes[e, 4] + dy * eyes[e, 5] < eyes[e, 6] * math.sqrt(flat) - SLACK:
        return False
    return clear_line(opaque, eyes[e, 0], eyes[e, 1], targets[t, 0], targets[t, 1])


@kernel("i8(f8, f8, f8, i8)")
def _bucket(value: float, low: float, size: float, count: int) -> int:
    return int(min(max((value - low) / size, 0.0), count - 1.0))


@kernel("UniTuple(i8[::1], 2)(b1[:, ::1], f8[:, ::1], f8[:, ::1])")
def visible(opaque: Mask, eyes: Floats, targets: Floats) -> tuple[Ints, Ints]:
    """What each eye sees: `found[starts[e]:starts[e + 1]]` are the rows of eye e's targets, ascending."""
    starts = np.zeros(len(eyes) + 1, np.int64)
    if len(eyes) == 0 or len(targets) == 0:
        return starts, np.zeros(0, np.int64)

    # Sort the targets into square buckets, never many more buckets than targets.
    left, top = targets[:, 0].min(), targets[:, 1].min()
    width, height = targets[:, 0].max() - left, targets[:, 1].max() - top
    extent = max(width, height, 1.0)
    size = max(min(eyes[:, 3].mean() / 2, extent), extent / math.sqrt(len(targets)))
    columns, rows = int(width / size) + 1, int(height / size) + 1
    home = np.empty(len(targets), np.int64)
    first = np.zeros(columns * rows + 1, np.int64)
    for t in range(len(targets)):
        home[t] = _bucket(targets[t, 1], top, size, rows) * columns + _bucket(targets[t, 0], left, size, columns)
        first[home[t] + 1] += 1
    for bucket in range(columns * rows):
        first[bucket + 1] += first[bucket]
    free = first.copy()
    members = np.empty(len(targets), np.int64)
    for t in range(len(targets)):
        members[free[home[t]]] = t
        free[home[t]] += 1

    found = np.empty(len(targets) + 16 * len(eyes), np.int64)
    count = 0
    for e in range(len(eyes)):
        if count + len(targets) > len(found):
            found = np.concatenate((found, np.empty(len(found), np.int64)))
        x, y, reach = eyes[e, 0], eyes[e, 1], eyes[e, 3] + SLACK
        west, east = _bucket(x - reach, left, size, columns), _bucket(x + reach, left, size, columns)
        for row in range(_bucket(y - reach, top, size, rows), _bucket(y + reach, top, size, rows) + 1):
            for slot in range(first[row * columns + west], first[row * columns + east + 1]):
                if _sees(opaque, eyes, e, targets, members[slot]):
                    found[count] = members[slot]
                    count += 1
        found[starts[e] : count].sort()
        starts[e + 1] = count
    return starts, found[:count]


KERNELS = (_hides, clear_line, _sees, _bucket, visible)
