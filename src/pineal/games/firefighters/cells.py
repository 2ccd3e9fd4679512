"""Sums on the grid. A cell is known by its centre."""

import math
from collections import deque
from collections.abc import Collection, Iterable, Iterator

from pineal.games.firefighters.things import Point


def cell_at(pos: Point) -> Point:
    return math.floor(pos[0]) + 0.5, math.floor(pos[1]) + 0.5


def shown(pos: Point) -> str:
    return f"cell ({math.floor(pos[0])}, {math.floor(pos[1])})"


def nearest(cells: Iterable[Point], pos: Point) -> Point:
    return min(cells, key=lambda cell: (math.dist(cell, pos), cell))


def steps_from(start: Point, ground: Collection[Point]) -> dict[Point, int]:
    """How far it is to each cell that can be reached over this ground, nearest first."""
    steps, queue = {start: 0}, deque([start])
    while queue:
        x, y = here = queue.popleft()
        for there in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if there in ground and there not in steps:
                steps[there] = steps[here] + 1
                queue.append(there)
    return steps


def stretches(cells: Iterable[Point]) -> Iterator[dict[Point, int]]:
    """The groups of cells that touch each other."""
    ground = dict.fromkeys(cells)
    done: set[Point] = set()
    for cell in ground:
        if cell not in done:
            yield (stretch := steps_from(cell, ground))
            done.update(stretch)


def boxes(cells: Iterable[Point]) -> Iterator[tuple[float, float, float, float]]:
    """A few boxes (left, top, right, bottom) that cover just these cells."""
    left = set(cells)
    for x, y in sorted(left):
        if (x, y) in left:
            width = height = 1
            while (x, y + height) in left:
                height += 1
            while all((x + width, y + row) in left for row in range(height)):
                width += 1
            left -= {(x + column, y + row) for column in range(width) for row in range(height)}
            yield x - 0.5, y - 0.5, x - 0.5 + width, y - 0.5 + height
