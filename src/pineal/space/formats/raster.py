"""Which cells a drawn shape takes up."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pineal.space.formats.contents import Point
from pineal.space.formats.limits import Allowance
from pineal.space.regions import area_of

Ints = NDArray[np.int64]
_CROSSING = 16  # The work of one crossing, in cells filled.


def _runs(starts: Ints, stops: Ints, allowance: Allowance, weight: int) -> tuple[Ints, Ints]:
    """Every number of every range, and which range it is from."""
    counts = np.maximum(stops - starts, 0)
    allowance.spend(weight * int(counts.sum()))
    which = np.repeat(np.arange(len(counts)), counts)
    return np.arange(len(which)) - (np.cumsum(counts) - counts - starts)[which], which


def _first_centre(values: NDArray[np.float64], size: int) -> Ints:
    return np.asarray(np.clip(np.ceil(values - 0.5), 0, size), dtype=np.int64)


def cells_of(
    points: Sequence[Point], width: int, height: int, allowance: Allowance, *, line: bool
) -> tuple[Ints, Ints]:
    """The x and y of each cell whose centre is in the shape, perhaps with repeats.

    Where a line or a thin shape passes between two neighbouring centres, it takes the cell in which it does so, and so
    a thin wall never leaks. A shape too small for either takes the cell that it is in.
    """
    corners = np.round(np.asarray(points, dtype=float), 9)
    closed = not line and area_of(tuple(points)) > 1e-6
    a, b = (corners, np.roll(corners, -1, axis=0)) if closed else (corners[:-1], corners[1:])
    size = width, height
    xs: list[Ints] = []
    ys: list[Ints] = []
    for along, across, alongs, acrosses in ((0, 1, xs, ys), (1, 0, ys, xs)):
        low, high = np.minimum(a[:, across], b[:, across]), np.maximum(a[:, across], b[:, across])
        if not closed:  # A line that ends on a centre takes it. A shape leaves it to its next edge.
            high = np.where(low < high, np.floor(high + 0.5), high)
        lines, edge = _runs(_first_centre(low, size[across]), _first_centre(high, size[across]), allowance, _CROSSING)
        start, step = a[edge], b[edge] - a[edge]
        crossings = start[:, along] + (lines + 0.5 - start[:, across]) / step[:, across] * step[:, along]
        if closed:
            order = np.lexsort((crossings, lines))
            enter, leave, lines = crossings[order[::2]], crossings[order[1::2]], lines[order[::2]]
            if along == 0:
                first, last = _first_centre(enter, width), _first_centre(leave, width)
                inside, span = _runs(first, last, allowance, 1)
                xs.append(inside)
                ys.append(lines[span])
            thin = (np.ceil(enter - 0.5) == np.ceil(leave - 0.5)) & (enter < leave)
            crossings, lines = (enter + leave)[thin] / 2, lines[thin]
        alongs.append(np.floor(crossings).astype(np.int64))
        acrosses.append(lines)
    if not any(map(len, xs)):
        centre = np.floor((corners.min(axis=0) + corners.max(axis=0)) / 2).astype(np.int64)
        return centre[:1], centre[1:]
    return np.concatenate(xs), np.concatenate(ys)
