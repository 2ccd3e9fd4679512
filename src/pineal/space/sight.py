"""Kernels for lines of sight.

An eye is a row of (x, y, z, range, facing x, facing y, cosine of half the cone, 1 if walls stop it), and a target is
(x, y, z). Both are in game units, and a frame, (scale, x, y), says how large a cell is and where the grid begins.
An eye whose range is not above 0 sees nothing, and a target whose x is NaN is seen by none.
"""

import math

import numpy as np
from numpy.typing import NDArray

from pineal.space.kernel import kernel

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Counts = NDArray[np.int32]
Sums = NDArray[np.uint16]
Mask = NDArray[np.bool_]
Frame = tuple[float, float, float]

SLACK = 1e-9  # Cells. What lies exactly on the edge of a range or a cone counts as inside it.
_UNIT, _GRAZE, _LONGEST = 2.0**40, 2**20, 4096  # For `_is_clear`: rounding over the longest line stays below a graze.
_MOST_SUMMED = np.uint64(2**16 - 1)
_MARGIN = 1e-4  # Ranges. The box round a cone is this much too large, which covers the slack at its edges.


@kernel("b1(b1[:, ::1], i8, i8)", inline=True)
def _hides(opaque: Mask, x: int, y: int) -> bool:
    return 0 <= y < opaque.shape[0] and 0 <= x < opaque.shape[1] and bool(opaque[np.uint64(y), np.uint64(x)])


@kernel("b1(b1[:, ::1], f8, f8, f8, f8)", inline=True)
def clear_line(opaque: Mask, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Whether no opaque cell lies between two points, given in cells, leaving out the two cells that hold them.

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


def summed(opaque: Mask) -> Sums:
    """A summed-area table: `[y, x]` counts the opaque cells above y and left of x.

    The counts wrap round in 16 bits, since sight waits more on the memory of this table than on any arithmetic.
    """
    sums = np.zeros((opaque.shape[0] + 1, opaque.shape[1] + 1), np.uint16)
    np.cumsum(np.cumsum(opaque, axis=1, dtype=np.uint16), axis=0, dtype=np.uint16, out=sums[1:, 1:])
    return sums


@kernel("u8(f8, f8)", inline=True)
def _index(value: float, last: float) -> np.uint64:
    # Unsigned, so that numba leaves out the test for an index that counts from the end.
    return np.uint64(np.int64(min(max(value, 0.0), last)))


@kernel("b1(u2[:, ::1], f8, f8, f8, f8)", inline=True)
def _is_shaded(sums: Sums, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Whether the box round a line, given in cells, holds anything opaque, or is too large to tell."""
    height, width = sums.shape[0] - 1.0, sums.shape[1] - 1.0
    left, right = _index(min(x0, x1), width), _index(max(x0, x1) + 1, width)
    top, bottom = _index(min(y0, y1), height), _index(max(y0, y1) + 1, height)
    count = np.int64(sums[bottom, right]) - sums[top, right] - sums[bottom, left] + sums[top, left]
    return bool((count & 0xFFFF != 0) | ((right - left) * (bottom - top) > _MOST_SUMMED))


@kernel("b1(b1[:, ::1], f8, f8, f8, f8)", inline=True)
def _is_clear(opaque: Mask, x0: float, y0: float, x1: float, y1: float) -> bool:
    """`clear_line` in whole numbers, which is quicker. It hands on a line that leaves the grid or grazes a corner."""
    height, width = opaque.shape
    dx, dy = abs(x1 - x0), abs(y1 - y0)
    if min(x0, x1, y0, y1) < 0 or max(x0, x1) >= width or max(y0, y1) >= height or max(dx, dy) > _LONGEST:
        return clear_line(opaque, x0, y0, x1, y1)
    x, y, cells = int(x0), int(y0), opaque.ravel()
    right, down, cell = 1 if x1 > x0 else -1, width if y1 > y0 else -width, y * width + x
    # How much sooner it comes to the next column than to the next row.
    lead = int((abs(y + (y1 > y0) - y0) * dx - abs(x + (x1 > x0) - x0) * dy) * _UNIT)
    per_column, per_row, graze, hidden = int(dy * _UNIT), int(dx * _UNIT), False, False
    for _ in range(abs(int(x1) - x) + abs(int(y1) - y) - 1):
        graze |= abs(lead) < _GRAZE
        row = lead >> 63  # All ones, if the row comes first.
        cell, lead = cell + right + ((down - right) & row), lead - per_column + ((per_row + per_column) & row)
        if graze or cells[np.uint64(cell)]:
            hidden = True
            break
    return clear_line(opaque, x0, y0, x1, y1) if graze or abs(lead) < _GRAZE else not hidden


@kernel("b1(f8, f8, f8, f8, f8, f8, f8)", inline=True)
def is_within(dx: float, dy: float, dz: float, reach: float, ahead_x: float, ahead_y: float, half: float) -> bool:
    """Whether an offset lies in a range and a cone. It has no branch, since half of them would be guessed wrong."""
    flat = dx * dx + dy * dy
    along = dx * ahead_x + dy * ahead_y + SLACK
    return (flat + dz * dz <= (reach + SLACK) ** 2) & ((half <= -1) | (along * abs(along) >= half * abs(half) * flat))


@kernel("b1(b1[:, ::1], u2[:, ::1], UniTuple(f8, 3), f8[:, ::1], i8, f8, f8, f8)", inline=True)
def sees(opaque: Mask, sums: Sums, frame: Frame, eyes: Floats, e: int, x: float, y: float, z: float) -> bool:
    """Whether one eye sees one point. It agrees with `visible`."""
    scale, left, top = frame
    x0, y0, x1, y1 = eyes[e, 0] / scale - left, eyes[e, 1] / scale - top, x / scale - left, y / scale - top
    rise, reach = z / scale - eyes[e, 2] / scale, eyes[e, 3] / scale
    if not (reach > 0 and is_within(x1 - x0, y1 - y0, rise, reach, eyes[e, 4], eyes[e, 5], eyes[e, 6])):
        return False
    return eyes[e, 7] == 0 or not _is_shaded(sums, x0, y0, x1, y1) or clear_line(opaque, x0, y0, x1, y1)


@kernel("UniTuple(f8, 2)(f8, f8, f8)", inline=True)
def _spread(along: float, across: float, half: float) -> tuple[float, float]:
    """How far a cone of range 1 reaches each way on one axis, given its facing's parts along and across that."""
    side = abs(across) * math.sqrt(max(1 - half * half, 0.0))
    low = -1.0 if -along >= half else min(along * half - side, 0.0)
    high = 1.0 if along >= half else max(along * half + side, 0.0)
    return low - _MARGIN, high + _MARGIN


@kernel("UniTuple(i8[::1], 2)(b1[:, ::1], u2[:, ::1], UniTuple(f8, 3), f8[:, ::1], f8[:, ::1])")
def visible(opaque: Mask, sums: Sums, frame: Frame, eyes: Floats, targets: Floats) -> tuple[Ints, Ints]:
    """What each eye sees: `found[starts[e]:starts[e + 1]]` are the rows of eye e's targets, in no stated order."""
    scale, grid_x, grid_y = frame
    starts = np.zeros(len(eyes) + 1, np.int64)
    left, top, right, bottom = math.inf, math.inf, -math.inf, -math.inf
    for t in range(len(targets)):
        x, y = targets[t, 0], targets[t, 1]  # A NaN loses every comparison.
        left, right = x if x < left else left, x if x > right else right
        top, bottom = y if y < top else top, y if y > bottom else bottom
    ranges, opened = 0.0, 0
    for e in range(len(eyes)):
        if eyes[e, 3] > 0:
            ranges, opened = ranges + eyes[e, 3], opened + 1
    if opened == 0 or left > right:
        return starts, np.zeros(0, np.int64)

    # Sort the targets into buckets, never many more buckets than targets. One row's buckets are scanned as one run,
    # so they are low in number and narrow: a row costs a wrong guess at a branch, and a column nothing.
    extent = max(right - left, bottom - top, scale)
    size = max(min(ranges / opened / 2, extent), 2 * extent / math.sqrt(len(targets)))
    per_x, per_y = 4 / size, 1 / size
    columns, rows = int((right - left) * per_x) + 1, int((bottom - top) * per_y) + 1
    width, nowhere, one = np.uint64(columns), np.uint64(columns * rows), np.uint64(1)
    home = np.empty(len(targets), np.uint64)
    first = np.zeros(columns * rows + 2, np.uint32)
    for t in range(len(targets)):
        x, y = targets[t, 0], targets[t, 1]
        home[t] = nowhere
        if x == x:
            home[t] = _index((y - top) * per_y, rows - 1.0) * width + _index((x - left) * per_x, columns - 1.0)
        first[home[t]] += 1
    for bucket in range(1, len(first)):
        first[bucket] += first[bucket - 1]
    members, places = np.empty(len(targets), np.int64), np.empty((len(targets), 3))
    for t in range(len(targets)):
        first[home[t]] -= 1
        slot = first[home[t]]
        members[slot] = t
        places[slot, 0], places[slot, 1] = targets[t, 0] / scale - grid_x, targets[t, 1] / scale - grid_y
        places[slot, 2] = targets[t, 2] / scale

    near, shaded = np.empty(len(targets) + 1, np.uint64), np.empty(len(targets) + 1, np.uint64)
    found, count = np.empty(len(targets) + 32 * len(eyes), np.int64), 0
    for e in range(len(eyes)):
        x, y, reach, ahead_x, ahead_y, half = eyes[e, 0], eyes[e, 1], eyes[e, 3], eyes[e, 4], eyes[e, 5], eyes[e, 6]
        if reach > 0:
            (west, east), (north, south) = _spread(ahead_x, ahead_y, half), _spread(ahead_y, ahead_x, half)
            span = reach + SLACK * scale
            start = _index((x + west * span - left) * per_x, columns - 1.0)
            end = _index((x + east * span - left) * per_x, columns - 1.0) + one
            first_row = _index((y + north * span - top) * per_y, rows - 1.0)
            last_row = _index((y + south * span - top) * per_y, rows - 1.0)
            x, y, z, reach = x / scale - grid_x, y / scale - grid_y, eyes[e, 2] / scale, reach / scale
            nearby = np.uint64(0)
            for row in range(first_row, last_row + one):
                for at in range(first[row * width + start], first[row * width + end]):
                    dx, dy, dz = places[at, 0] - x, places[at, 1] - y, places[at, 2] - z
                    near[nearby] = at
                    nearby += np.uint64(is_within(dx, dy, dz, reach, ahead_x, ahead_y, half))
            if count + len(targets) > len(found):
                found = np.concatenate((found, np.empty(len(found), np.int64)))
            doubtful, walls = np.uint64(0), eyes[e, 7] != 0
            for at in near[:nearby]:
                doubt = walls & _is_shaded(sums, x, y, places[at, 0], places[at, 1])
                found[count], shaded[doubtful] = members[at], at
                count, doubtful = count + (not doubt), doubtful + np.uint64(doubt)
            for at in shaded[:doubtful]:
                found[count] = members[at]
                count += _is_clear(opaque, x, y, places[at, 0], places[at, 1])
        starts[e + 1] = count
    return starts, found[:count]


KERNELS = (_hides, clear_line, _index, _is_shaded, _is_clear, is_within, sees, _spread, visible)
