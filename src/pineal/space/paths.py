"""The A* kernel. All lengths here are in cells."""

import heapq
import math

import numpy as np

from pineal.space.kernel import kernel
from pineal.space.sight import SLACK, Floats, Ints, Mask, clear_line

_ROOT_2 = math.sqrt(2.0)
_INSET = 0.01  # How near a walker may stand to the edge of its cell.


@kernel("UniTuple(f8, 2)(i8, i8, f8, f8, f8)")
def stand(x: int, y: int, goal_x: float, goal_y: float, reach: float) -> tuple[float, float]:
    """Where to stand in a cell: its centre, or as near the goal as may be if the centre is out of reach."""
    if x == math.floor(goal_x) and y == math.floor(goal_y):
        return goal_x, goal_y
    if math.hypot(x + 0.5 - goal_x, y + 0.5 - goal_y) <= reach + SLACK:
        return x + 0.5, y + 0.5
    return min(max(goal_x, x + _INSET), x + 1 - _INSET), min(max(goal_y, y + _INSET), y + 1 - _INSET)


@kernel("i8[::1](f8[:, ::1], b1[:, ::1], b1[:, ::1], i8, i8, f8, f8, f8, f8, f8, b1)")
def search(
    cost: Floats,
    opaque: Mask,
    blocked: Mask,
    start_x: int,
    start_y: int,
    goal_x: float,
    goal_y: float,
    reach: float,
    lowest: float,
    toll: float,
    diagonal: bool,
) -> Ints:
    """The cheapest cells (as y * width + x) from the start to within `reach` and sight of the goal.

    A move costs its length times the `cost` of the cell entered; 0 is a wall, and `lowest` is the least
    other cost. A `blocked` cell costs `toll` more, which may be infinite. Corners are never cut.
    Empty if there is no way.
    """
    height, width = cost.shape
    last_x, last_y = math.floor(goal_x), math.floor(goal_y)
    # An upper bound on the grid distance from any cell that will do to the goal's own cell.
    spare = 0.0 if reach == 0 else (reach + _ROOT_2) * (1.083 if diagonal else _ROOT_2)
    on_floor = 0 <= last_x < width and 0 <= last_y < height and cost[last_y, last_x] != 0
    if reach == 0 and not on_floor and (last_x != start_x or last_y != start_y):
        return np.zeros(0, np.int64)  # Searching would go through the whole level.
    # Only `met` is cleared, so that a short way costs little in a large level.
    met, best, parent = np.zeros(height * width, np.bool_), np.empty(height * width), np.empty(height * width, np.int64)
    start = start_y * width + start_x
    met[start], best[start], parent[start] = True, 0.0, -1
    # Entries are (estimate, minus cost so far, cell): among equals the one nearest the goal goes first.
    heap = [(0.0, -0.0, start)]
    while heap:
        _, spent, cell = heapq.heappop(heap)
        if -spent > best[cell]:
            continue
        y, x = cell // width, cell % width
        here_x, here_y = stand(x, y, goal_x, goal_y, reach)
        near = math.hypot(here_x - goal_x, here_y - goal_y) <= reach + SLACK
        if near and clear_line(opaque, here_x, here_y, goal_x, goal_y):
            cells = [cell]
            while parent[cells[-1]] >= 0:
                cells.append(parent[cells[-1]])
            cells.reverse()
            return np.array(cells, np.int64)
        for to_y in range(max(y - 1, 0), min(y + 2, height)):
            for to_x in range(max(x - 1, 0), min(x + 2, width)):
                if cost[to_y, to_x] == 0 or (to_x == x and to_y == y):
                    continue
                length = 1.0
                if to_x != x and to_y != y:
                    if not diagonal or cost[y, to_x] == 0 or cost[to_y, x] == 0:
                        continue
                    if blocked[y, to_x] or blocked[to_y, x]:
                        continue
                    length = _ROOT_2
                total = best[cell] + length * cost[to_y, to_x] + (toll if blocked[to_y, to_x] else 0.0)
                neighbour = to_y * width + to_x
                if total < (best[neighbour] - SLACK * lowest if met[neighbour] else math.inf):
                    met[neighbour], best[neighbour], parent[neighbour] = True, total, cell
                    dx, dy = abs(to_x - last_x), abs(to_y - last_y)
                    left = dx + dy - ((2 - _ROOT_2) * min(dx, dy) if diagonal else 0.0)
                    heapq.heappush(heap, (total + max(left - spare, 0.0) * lowest, -total, neighbour))
    return np.zeros(0, np.int64)


KERNELS = (stand, search)
