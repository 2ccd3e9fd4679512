"""Where to run to, on a level."""

import math

import numpy as np

from pineal.space.level import Level
from pineal.space.routing import Pathfinder
from pineal.space.sight import Mask
from pineal.space.terrain import Cell, Point, cell_at

_FARTHEST = 20  # Cells that a body thinks ahead.
_WORTHWHILE = 0.75  # Cells. A place that is no better by this much is not worth running to.


def find_refuge(
    level: Level, known: Mask | None, shut: list[Cell], here: Point, threat: Point, distance: float, radius: float
) -> Point | None:
    """The place furthest from the threat, on foot and in a line, that the body reaches first. None if cornered."""
    scale, (x, y) = level.scale, cell_at(here, level.scale)
    span = math.ceil(min(distance / scale + 4, _FARTHEST))
    if not (0 <= x < level.width and 0 <= y < level.height):
        return None
    left, top = max(x - span, 0), max(y - span, 0)
    window = slice(top, y + span + 1), slice(left, x + span + 1)
    floor = level.walkable[window] & (True if known is None else known[window])
    floor[y - top, x - left] = True
    mine, its = ((point[0] / scale - left, point[1] / scale - top) for point in (here, threat))
    own = {(x, y), cell_at(threat, scale)}
    blocked = [(column - left, row - top) for column, row in shut if (column, row) not in own]
    finder = Pathfinder(floor, jumps=False)
    way = finder.flow(mine, blocked=blocked, radius=radius / scale).distance
    rows, columns = np.indices(floor.shape)
    line = np.hypot(columns + 0.5 - its[0], rows + 0.5 - its[1])
    chase = np.full(floor.shape, math.inf)
    if 0 <= its[0] < floor.shape[1] and 0 <= its[1] < floor.shape[0]:
        chase = finder.flow(its, blocked=blocked).distance
    score = line + np.where(np.isinf(chase), line + 2 * span, chase) - np.minimum(way, span) / 2
    now = score[y - top, x - left]
    score[(way > span) | (way > chase)] = -math.inf
    row, column = divmod(int(score.argmax()), floor.shape[1])
    return (
        ((left + column + 0.5) * scale, (top + row + 0.5) * scale) if score[row, column] > now + _WORTHWHILE else None
    )
