"""Kernels for the shortest way through the air, at any angle. All lengths here are in cells.

`tolls[y, x]` is the length that entering a cell adds, and is infinite for a wall. Outside the grid there is none.
The search is Theta*, over the centres of cells and the corners that a way can bend round.
"""

import heapq
import math

import numpy as np

from pineal.space.kernel import kernel
from pineal.space.sight import SLACK, Floats, Ints

MARGIN = 2  # A place may be in range though the centres round it are not, so the search goes this much further.
_SHADOW = 3  # A corner is joined to nodes this far off, since a thin shadow may hold no centre near it.
_INSET = 1e-7  # A corner's node lies this far inside its own cell.


@kernel("f8(f8[:, ::1], i8, i8)", inline=True)
def _toll(tolls: Floats, x: int, y: int) -> float:
    return float(tolls[y, x]) if 0 <= y < tolls.shape[0] and 0 <= x < tolls.shape[1] else 0.0


@kernel("f8(f8[:, ::1], f8, f8, f8, f8)")
def _between(tolls: Floats, x0: float, y0: float, x1: float, y1: float) -> float:
    """The tolls on a line, leaving out the cells at its ends. Exactly through a corner, it takes the cheaper side."""
    right, bottom, dx, dy = tolls.shape[1] + 1.0, tolls.shape[0] + 1.0, x1 - x0, y1 - y0
    if min(x0, x1, y0, y1) < -1 or max(x0, x1) > right or max(y0, y1) > bottom:  # Cut it down to the grid.
        first, last = 0.0, 1.0
        for start, change, end in ((x0, dx, right), (y0, dy, bottom)):
            if change != 0:
                a, b = (-1 - start) / change, (end - start) / change
                first, last = max(first, min(a, b)), min(last, max(a, b))
            elif not -1 <= start <= end:
                return 0.0
        if first >= last:
            return 0.0
        x1, y1 = (x1, y1) if last == 1 else (x0 + dx * last, y0 + dy * last)
        x0, y0 = x0 + dx * first, y0 + dy * first
    x, y, last_x, last_y = math.floor(x0), math.floor(y0), math.floor(x1), math.floor(y1)
    across, down, total = 1 if x1 > x0 else -1, 1 if y1 > y0 else -1, 0.0
    dx, dy = abs(x1 - x0), abs(y1 - y0)
    graze = 1e-12 * (dx + dy)
    while (x != last_x or y != last_y) and total < math.inf:
        lead = abs(y + (down > 0) - y0) * dx - abs(x + (across > 0) - x0) * dy
        if y == last_y or (x != last_x and lead > graze):
            x += across
        elif x == last_x or lead < -graze:
            y += down
        else:
            total += min(_toll(tolls, x + across, y), _toll(tolls, x, y + down))
            x, y = x + across, y + down
        if x != last_x or y != last_y:
            total += _toll(tolls, x, y)
    return total


@kernel("Tuple((i8[::1], f8[:, ::1]))(f8[:, ::1], f8, f8)")
def _nodes(tolls: Floats, source_x: float, source_y: float) -> tuple[Ints, Floats]:
    """The nodes of cell `c = y * width + x` are `places[first[c]:first[c + 1]]`. Node 0 is the source."""
    height, width = tolls.shape
    first, places, count = np.empty(height * width + 1, np.int64), np.empty((5 * height * width + 1, 2)), 1
    places[0, 0], places[0, 1] = source_x, source_y
    for y in range(height):
        for x in range(width):
            first[y * width + x] = count
            if tolls[y, x] == math.inf:
                continue
            places[count, 0], places[count, 1], count = x + 0.5, y + 0.5, count + 1
            for dy in range(-1, 2, 2):
                for dx in range(-1, 2, 2):
                    beyond = _toll(tolls, x + dx, y + dy)
                    if beyond > 0 and (beyond < math.inf or max(tolls[y, x + dx], tolls[y + dy, x]) < beyond):
                        places[count, 0] = x + 0.5 + dx * (0.5 - _INSET)
                        places[count, 1], count = y + 0.5 + dy * (0.5 - _INSET), count + 1
    first[height * width] = count
    return first, places[:count]


@kernel("UniTuple(i8, 4)(f8[:, ::1], f8, f8, i8)", inline=True)
def _around(tolls: Floats, x: float, y: float, span: int) -> tuple[int, int, int, int]:
    """The box of cells whose nodes a place is joined to. From outside the grid, that is all of them."""
    height, width = tolls.shape
    if not (0 <= x < width and 0 <= y < height):
        return 0, 0, width, height
    return max(int(x) - span, 0), max(int(y) - span, 0), min(int(x) + span + 1, width), min(int(y) + span + 1, height)


@kernel("f8(f8[:, ::1], i8, f8, f8)", inline=True)
def _apart(places: Floats, node: int, x: float, y: float) -> float:
    return math.sqrt((places[node, 0] - x) ** 2 + (places[node, 1] - y) ** 2)


@kernel("Tuple((f8[::1], i8[::1]))(f8[:, ::1], i8[::1], f8[:, ::1], f8, UniTuple(f8, 4))")
def _flood(
    tolls: Floats, first: Ints, places: Floats, reach: float, goal: tuple[float, float, float, float]
) -> tuple[Floats, Ints]:
    """The length of the way to each node, and the node at which that last bends.

    It does not go on from a node from which the box `goal` is out of reach.
    """
    width, count = tolls.shape[1], len(places)
    lengths, bends, tried = np.full(count, math.inf), np.zeros(count, np.int64), np.full(count, -1)
    lengths[0], heap = 0.0, [(0.0, 0)]
    while heap:
        length, node = heapq.heappop(heap)
        off_x = max(goal[0] - places[node, 0], places[node, 0] - goal[2], 0.0)
        off_y = max(goal[1] - places[node, 1], places[node, 1] - goal[3], 0.0)
        if length > lengths[node] or length + math.sqrt(off_x * off_x + off_y * off_y) > reach:
            continue
        span = 1 if places[node, 0] % 1 == 0.5 else _SHADOW
        left, top, right, bottom = _around(tolls, places[node, 0], places[node, 1], span)
        for row in range(top, bottom):
            for to in range(first[row * width + left], first[row * width + right]):
                x, y, before = places[to, 0], places[to, 1], lengths[to]
                for via in (bends[node], node):
                    total = lengths[via] + _apart(places, via, x, y)
                    if total > reach or total >= lengths[to] - SLACK:
                        break  # By the node itself it is no shorter.
                    if tried[to] == via:
                        continue
                    if via != node:
                        tried[to] = via
                    from_x, from_y = places[via, 0], places[via, 1]
                    if math.floor(from_x) != int(x) or math.floor(from_y) != int(y):
                        total += tolls[int(y), int(x)] + _between(tolls, from_x, from_y, x, y)
                    if total <= reach and total < lengths[to] - SLACK:
                        lengths[to], bends[to] = total, via
                if lengths[to] < before:
                    heapq.heappush(heap, (lengths[to], to))
    return lengths, bends


@kernel("f8[:, ::1](f8[:, ::1], f8, f8, f8, f8[:, ::1])")
def shortest(tolls: Floats, source_x: float, source_y: float, reach: float, points: Floats) -> Floats:
    """For each point, the length of its way from the source, and the (x, y) of that way's last bend.

    A length beyond `reach` means only that there is no way so short. A point pays no toll for its own cell.
    """
    found, hindered = np.empty((len(points), 3)), np.zeros(len(points), np.bool_)
    goal, longest = (math.inf, math.inf, -math.inf, -math.inf), 0.0
    for p in range(len(points)):
        x, y = points[p, 0], points[p, 1]
        length = math.sqrt((x - source_x) ** 2 + (y - source_y) ** 2)
        toll = _between(tolls, source_x, source_y, x, y) if length <= reach + SLACK else 0.0
        found[p, 0], found[p, 1], found[p, 2], hindered[p] = length + toll, source_x, source_y, toll > 0
        if toll > 0:
            goal = min(goal[0], x), min(goal[1], y), max(goal[2], x), max(goal[3], y)
            longest = max(longest, length + toll)
    if longest == 0:
        return found
    first, places = _nodes(tolls, source_x, source_y)
    lengths, bends = _flood(tolls, first, places, min(reach, longest) + MARGIN, goal)
    width = tolls.shape[1]
    for p in range(len(points)):
        if not hindered[p]:
            continue
        x, y = points[p, 0], points[p, 1]
        left, top, right, bottom = _around(tolls, x, y, 2)
        for row in range(top, bottom):
            for node in range(first[row * width + left], first[row * width + right]):
                for via in (bends[node], node):
                    last = _apart(places, via, x, y)
                    total = lengths[via] + last
                    if via == 0 or total >= found[p, 0] - SLACK:
                        continue
                    total += _between(tolls, places[via, 0], places[via, 1], x, y)
                    if total < found[p, 0] - SLACK:
                        bend = via if last > 4 * _INSET else bends[via]
                        found[p, 0], found[p, 1], found[p, 2] = total, places[bend, 0], places[bend, 1]
    return found


KERNELS = (_toll, _between, _nodes, _around, _apart, _flood, shortest)
