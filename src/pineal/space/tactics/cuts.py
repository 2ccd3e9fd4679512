"""Kernels that find where the ground could be cut in two. Lengths are in cells, and every grid has a rim of wall."""

import math

import numpy as np

from pineal.space.kernel import kernel
from pineal.space.sight import Counts, Floats, Ints, Mask


@kernel("Tuple((i4[:, ::1], i8))(b1[:, ::1], b1)")
def pieces(mask: Mask, diagonal: bool) -> tuple[Counts, int]:
    """Number the connected parts of a mask from 0, in reading order, with -1 elsewhere; and count them."""
    height, width = mask.shape
    labels, stack, count = np.empty((height, width), np.int32), np.empty(height * width, np.int64), 0
    labels[:] = -1
    for first in range(height * width):
        if mask[first // width, first % width] and labels[first // width, first % width] < 0:
            labels[first // width, first % width], stack[0], size = count, first, 1
            while size:
                size -= 1
                y, x = stack[size] // width, stack[size] % width
                for v in range(max(y - 1, 0), min(y + 2, height)):
                    for u in range(max(x - 1, 0), min(x + 2, width)):
                        if mask[v, u] and labels[v, u] < 0 and (diagonal or u == x or v == y):
                            labels[v, u], stack[size] = count, v * width + u
                            size += 1
            count += 1
    return labels, count


@kernel("UniTuple(i4[:, ::1], 2)(b1[:, ::1])")
def to_walls(wall: Mask) -> tuple[Counts, Counts]:
    """The offset in x, and in y, from each cell to the nearest wall.

    Exact, in linear time: each column on its own, then each row as the lowest of the columns' parabolas.
    """
    height, width = wall.shape
    across, down = np.zeros((height, width), np.int32), np.zeros((height, width), np.int32)
    for y in range(1, height):
        for x in range(width):
            down[y, x] = 0 if wall[y, x] else down[y - 1, x] - 1
    for y in range(height - 2, 0, -1):
        for x in range(width):
            if 0 <= down[y + 1, x] < -down[y, x] - 1:
                down[y, x] = down[y + 1, x] + 1
    columns, rises, starts = np.zeros(width, np.int64), np.zeros(width, np.int64), np.zeros(width)
    for y in range(height):
        last, starts[0] = 0, -math.inf
        for x in range(1, width):
            rise = int(down[y, x])
            while True:
                start = (x * x + rise * rise - columns[last] ** 2 - rises[last] ** 2) / (2 * (x - columns[last]))
                if start > starts[last]:
                    break
                last -= 1
            last += 1
            columns[last], rises[last], starts[last] = x, rise, start
        for x in range(width - 1, -1, -1):
            while starts[last] > x:
                last -= 1
            across[y, x], down[y, x] = columns[last] - x, rises[last]
    return across, down


@kernel("i4[:, ::1](b1[:, ::1], i8[:, ::1])")
def lay(wall: Mask, ends: Ints) -> Counts:
    """Draw cuts between wall cells, given as rows of (x0, y0, x1, y1), and return the row of each cell's cut, or -1.

    One is left out if it meets a wall, or touches a cut before it. Diagonal steps suffice, as no walk cuts a corner.
    """
    drawn = np.empty(wall.shape, np.int32)
    drawn[:] = -1
    for cut in range(len(ends)):
        x0, y0, dx, dy = ends[cut, 0], ends[cut, 1], ends[cut, 2] - ends[cut, 0], ends[cut, 3] - ends[cut, 1]
        steps, fits = max(abs(dx), abs(dy)), True
        for step in range(1, steps):
            x, y = x0 + (2 * dx * step + steps) // (2 * steps), y0 + (2 * dy * step + steps) // (2 * steps)
            if wall[y, x] or max(drawn[y, x], drawn[y - 1, x], drawn[y + 1, x], drawn[y, x - 1], drawn[y, x + 1]) >= 0:
                fits = False
                break
        for step in range(1, steps if fits else 0):
            drawn[y0 + (2 * dy * step + steps) // (2 * steps), x0 + (2 * dx * step + steps) // (2 * steps)] = cut
    return drawn


KERNELS = (pieces, to_walls, lay)


def spans_of(wall: Mask) -> Floats:
    """For each cell, the diameter of the largest free disc with its centre in or on the cell.

    It is measured on a grid of half cells. On whole ones, a passage 2 wide would seem no wider than a door of 1.
    """
    height, width = wall.shape
    ninths = [(slice(v, v + 2 * height, 2), slice(u, u + 2 * width, 2)) for v in range(3) for u in range(3)]
    fine = np.zeros((2 * height + 1, 2 * width + 1), bool)
    for ninth in ninths:
        fine[ninth] |= wall
    across, down = to_walls(fine)
    squares, largest = across * across + down * down, np.zeros(wall.shape, np.int32)
    for ninth in ninths:
        np.maximum(largest, squares[ninth], out=largest)
    return np.sqrt(largest * ~wall, dtype=float)


def widths_of(ends: Ints) -> Floats:
    """The gap between the two wall cells of each cut."""
    gaps = np.maximum(np.abs(ends[:, 2:] - ends[:, :2]) - 1, 0)
    return np.asarray(np.hypot(gaps[:, 0], gaps[:, 1]))


def mouths(wall: Mask, spans: Floats, widest: float) -> Ints:
    """Lines from wall to wall across a passage, where it opens out: the narrowest first, then the most sudden."""
    height, width = wall.shape
    across, down = to_walls(wall)
    ys, xs = np.indices(wall.shape, np.int32)
    nearest, found = (ys + down) * width + xs + across, []
    for dx, dy in ((1, 0), (0, 1)):
        here, there = (slice(height - dy), slice(width - dx)), (slice(dy, None), slice(dx, None))
        # Two neighbours lie half-way across a passage if their nearest walls are in opposite directions.
        opposite = (np.abs(across[here] + across[there]) <= 1) & (np.abs(down[here] + down[there]) <= 1)
        opposite &= ~(wall[here] & wall[there])
        a, b = nearest[here][opposite].astype(np.int64), nearest[there][opposite].astype(np.int64)
        found.append(np.minimum(a, b) * wall.size + np.maximum(a, b))
    a, b = np.divmod(np.unique(np.concatenate(found)), wall.size)
    ends = np.column_stack((a % width, a // width, b % width, b // width))
    widths = widths_of(ends)
    kept = (widths > 0) & (widths <= widest)
    ends, widths = ends[kept], widths[kept]
    along, middle = ends[:, 2:] - ends[:, :2], (ends[:, 2:] + ends[:, :2]) / 2 + 0.5
    lengths = np.hypot(along[:, 0], along[:, 1])
    ahead = along[:, ::-1] * (1, -1) * ((widths / 2 + 1) / lengths)[:, None]
    beyond = np.zeros(len(ends))
    aside = along / (4 * lengths[:, None])  # The middle of an even width lies between two cells: look at both.
    for point in (middle + ahead + aside, middle + ahead - aside, middle - ahead + aside, middle - ahead - aside):
        x, y = np.clip(point, 0, (width - 1, height - 1)).astype(np.int64).T
        beyond = np.maximum(beyond, spans[y, x])
    order = np.lexsort((-beyond, lengths))
    return np.ascontiguousarray(ends[order[beyond[order] > widths[order]]])
