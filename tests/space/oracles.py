"""Slow, exact answers, worked out in other ways than the kernels use."""

import heapq
import math
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

# The square of the cosine of half the cone, with the cosine's sign.
CONES = {60: Fraction(3, 4), 90: Fraction(1, 2), 120: Fraction(1, 4), 180: 0, 270: Fraction(-1, 2), 360: -1}


@st.composite
def grids(draw, values, most=7):
    width, height = draw(st.integers(1, most)), draw(st.integers(1, most))
    cells = draw(st.lists(st.sampled_from(values), min_size=width * height, max_size=width * height))
    return np.array(cells).reshape(height, width)


def points(grid):
    """In and just round the grid, never on a cell's edge. They are exact as floats, and often line up on corners."""

    def axis(cells):
        inset = st.sampled_from([Fraction(1, 2), Fraction(1, 2), Fraction(1, 4), Fraction(7, 8)])
        return st.builds(lambda cell, part: cell + part, st.integers(-1, cells), inset)

    return st.tuples(axis(grid.shape[1]), axis(grid.shape[0]))


def _enters(a, b, cell):
    low, high = Fraction(0), Fraction(1)
    for start, end, edge in zip(a, b, cell, strict=True):
        if start == end:
            if not edge < start < edge + 1:
                return False
        else:
            first, last = sorted([(edge - start) / (end - start), (edge + 1 - start) / (end - start)])
            low, high = max(low, first), min(high, last)
    return low < high


def clear(opaque, a, b):
    """Tries the line against every opaque cell, and against every corner at which two of them meet."""
    a, b = tuple(map(Fraction, a[:2])), tuple(map(Fraction, b[:2]))
    walls = {(int(x), int(y)) for y, x in np.argwhere(opaque)}
    if any(_enters(a, b, cell) for cell in walls - {tuple(map(math.floor, end)) for end in (a, b)}):
        return False
    dx, dy = b[0] - a[0], b[1] - a[1]
    for x, y in walls:
        below, corner = ((x - 1, y + 1), (x, y + 1)) if dx * dy > 0 else ((x + 1, y + 1), (x + 1, y + 1))
        on_line = (corner[0] - a[0]) * dy == (corner[1] - a[1]) * dx
        if below in walls and on_line and min(a[0], b[0]) < corner[0] < max(a[0], b[0]):
            return False
    return True


def sees(opaque, eye, reach, facing, cone, target):
    dx, dy = target[0] - eye[0], target[1] - eye[1]
    flat, ahead = dx * dx + dy * dy, dx * facing[0] + dy * facing[1]
    in_cone = ahead * abs(ahead) >= CONES[cone] * flat * (facing[0] ** 2 + facing[1] ** 2)
    return flat <= reach * reach and in_cone and clear(opaque, eye, target)


def costs_from(cost, start, diagonal):
    """Dijkstra's cost to every cell that can be reached. A cost of 0 is a wall."""
    free = {(int(x), int(y)) for y, x in np.argwhere(cost > 0)}
    moves = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if (dx or dy) and (diagonal or not (dx and dy))]
    best, heap = {}, [(0.0, start)]
    while heap:
        spent, (x, y) = heapq.heappop(heap)
        if (x, y) not in best:
            best[x, y] = spent
            for dx, dy in moves:
                if {(x + dx, y + dy), (x + dx, y), (x, y + dy)} <= free:
                    heapq.heappush(heap, (spent + math.hypot(dx, dy) * cost[y + dy, x + dx], (x + dx, y + dy)))
    return best
