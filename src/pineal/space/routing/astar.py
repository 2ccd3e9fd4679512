"""The search kernels: A* that can stop and go on, and whose moves are jumps on even ground. Lengths are in cells.

A cell is met if `marks[2 * cell]` is at least the search's stamp. What is over is the way it was entered, and
`marks[2 * cell + 1]` is the cell before. `best` is the cost so far, or DONE once the cell has been expanded.
"""

import math

import numpy as np

from pineal.space.kernel import kernel
from pineal.space.routing.ends import span, stand
from pineal.space.routing.heap import pop, push
from pineal.space.routing.jumps import MOST_OFFERS, SEED, leap
from pineal.space.routing.tables import DX, DY, FIRST, FLOOR, FREE, LENGTH, NEAR, ROOT_2, Bytes, Jumps
from pineal.space.sight import Counts, Floats, Ints, Mask

STAMP = 16  # From one search's stamp to the next.
ROOM = 512  # More entries than one turn of a search's loop adds to the heap.
UNFINISHED, EXHAUSTED = -1, -2
DONE = -1.0
_EAGER = 1 + 1e-10  # Of cells that promise the same, the one nearest the goal goes first.
WORSE = 1 + 1e-13  # A way that is cheaper only by rounding is not.

Aim = tuple[float, float, float, float, float]


@kernel("UniTuple(f8, 5)(f8, f8, f8, f8, f8, f8, b1)")
def take_aim(goal_x: float, goal_y: float, reach: float, half: float, mid: float, lowest: float, diagonal: bool) -> Aim:
    # An upper bound on the grid distance from any cell that will do to the goal's own cell.
    spare = 0.0 if reach == 0 else (reach + (half + 0.5) * ROOT_2) * (1.083 if diagonal else ROOT_2)
    last_x, last_y = np.floor(goal_x + (0.5 - mid)), np.floor(goal_y + (0.5 - mid))
    return last_x, last_y, spare, lowest * _EAGER, 2 - ROOT_2 if diagonal else 0.0


@kernel("f8(UniTuple(f8, 5), i8, i8)", inline=True)
def estimate(aim: Aim, x: int, y: int) -> float:
    last_x, last_y, spare, lowest, saving = aim
    dx, dy = abs(x - last_x), abs(y - last_y)
    left = dx + dy - saving * (dx if dx < dy else dy) - spare
    return left * lowest if left > 0 else 0.0


@kernel("i8(u1[::1], i8, i8)", inline=True)
def _forcible(flags: Bytes, cell: int, stride: int) -> int:
    """The moves from a cell if blocked cells may be entered, though not passed at a corner."""
    ways = 0
    for way in range(8):
        across, down = DX[way], DY[way] * stride
        if flags[cell + across + down] & FLOOR and (way < 4 or flags[cell + across] & flags[cell + down] & FREE):
            ways |= 1 << way
    return ways


@kernel(
    "UniTuple(i8, 3)(u1[::1], u1[::1], i1[::1], f8[::1], b1[:, ::1], f8[::1], i4[::1], f8[::1], i4[::1], i8[::1],"
    " i8, i8, i8, i8, f8, f8, f8, f8, f8, f8, f8, f8, f8, b1, b1)"
)
def advance(
    flags: Bytes,
    moves: Bytes,
    jumps: Jumps,
    cost: Floats,
    dark: Mask,
    best: Floats,
    marks: Counts,
    keys: Floats,
    items: Counts,
    seeds: Ints,
    count: int,
    heaped: int,
    stamp: int,
    budget: int,
    start_x: float,
    start_y: float,
    goal_x: float,
    goal_y: float,
    reach: float,
    half: float,
    mid: float,
    lowest: float,
    toll: float,
    diagonal: bool,
    jumping: bool,
) -> tuple[int, int, int]:
    """Expand cells until one will do, the budget is spent, or the heap is short of room.

    It first adds `count` seeds. A blocked cell may be entered at a `toll`, unless that is 0. Gives the last cell, or
    UNFINISHED or EXHAUSTED, the heap's size, and the expansions. It is one long function because numba counts
    references to the arrays that a helper uses only in some branches, which would double its time.
    """
    height, width = dark.shape
    stride, cell, spent = width + 2, -1, 0
    (left, right), (top, bottom) = span(goal_x, reach, half, mid, width), span(goal_y, reach, half, mid, height)
    aim = take_aim(goal_x, goal_y, reach, half, mid, lowest, diagonal)
    # The successors of the last cell: x, y and the way in, and the cost so far.
    offers, totals = np.empty((MOST_OFFERS + count, 3), np.int64), np.empty(MOST_OFFERS + count)
    for i in range(count):
        x, y = seeds[i] % stride - 1, seeds[i] // stride - 1
        offers[i, 0], offers[i, 1], offers[i, 2] = x, y, SEED
        totals[i] = math.hypot(x + mid - start_x, y + mid - start_y) * lowest if count > 1 else 0.0
        totals[i] += 0.0 if count == 1 or flags[seeds[i]] & FREE else toll
    while True:
        for i in range(count):
            to = np.uint64((offers[i, 1] + 1) * stride + offers[i, 0] + 1)
            if marks[to + to] < stamp or totals[i] * WORSE < best[to]:
                best[to], marks[to + to], marks[to + to + np.uint64(1)] = totals[i], stamp + offers[i, 2], cell
                push(keys, items, heaped, totals[i] + estimate(aim, offers[i, 0], offers[i, 1]), int(np.int64(to)))
                heaped += 1
        count = 0
        if heaped == 0 or spent >= budget or heaped + ROOM >= len(keys):
            return UNFINISHED if heaped else EXHAUSTED, heaped, spent
        heaped -= 1
        cell = pop(keys, items, heaped)
        so_far = best[np.uint64(cell)]
        if so_far == DONE:
            continue
        best[np.uint64(cell)] = DONE
        spent += 1
        y = int(np.int64(np.uint32(cell) // np.uint32(stride))) - 1
        x = cell - (y + 1) * stride - 1
        if left <= x <= right and top <= y <= bottom and stand(dark, x, y, goal_x, goal_y, reach, half, mid)[0]:
            return cell, heaped, spent

        if jumping and flags[np.uint64(cell)] & (FREE | NEAR) == FREE:
            came = int(marks[np.uint64(2 * cell)]) - stamp
            count = leap(flags, moves, jumps, offers, totals, stride, x, y, came, (left, right, top, bottom), diagonal)
            for i in range(count):
                totals[i] = so_far + totals[i] * lowest
            continue
        ways, tolled = int(moves[np.uint64(cell)]), toll > 0 and flags[np.uint64(cell)] & NEAR > 0
        if tolled:
            ways = _forcible(flags, cell, stride)
        better = 0
        for way in range(8):  # With no branch, since many would be guessed wrong.
            to = np.uint64(cell + DY[way] * stride + DX[way])
            total = so_far + LENGTH[way] * cost[to]
            better |= int((marks[to + to] < stamp) | (total < best[to])) << way
        ways &= better & (255 if diagonal else 15)
        while ways:
            way = int(FIRST[np.uint64(ways)])
            ways &= ways - 1
            to = np.uint64(cell + DY[way] * stride + DX[way])
            offers[count, 0], offers[count, 1], offers[count, 2] = x + DX[way], y + DY[way], way
            totals[count] = so_far + LENGTH[way] * cost[to] + (toll if tolled and not flags[to] & FREE else 0.0)
            count += 1


@kernel("Tuple((i8[:, ::1], f8, f8))(i4[::1], f8[::1], i8, i8, b1)")
def trace(marks: Counts, cost: Floats, stride: int, last: int, diagonal: bool) -> tuple[Ints, float, float]:
    """Every cell on the way to the last, as rows of (x, y), and the way's length and cost."""
    count, cell = 1, last
    while marks[2 * cell + 1] >= 0:
        parent = int(marks[2 * cell + 1])
        dx, dy = abs(cell % stride - parent % stride), abs(cell // stride - parent // stride)
        count, cell = count + (max(dx, dy) if diagonal else dx + dy), parent
    cells = np.empty((count, 2), np.int64)
    x, y, cell, slants, straight_cost, slant_cost = last % stride, last // stride, last, 0, 0.0, 0.0
    to_x, to_y = x, y
    for i in range(count - 1, 0, -1):
        cells[i, 0], cells[i, 1] = x - 1, y - 1
        if x == to_x and y == to_y:
            cell = int(marks[2 * cell + 1])
            to_x, to_y = cell % stride, cell // stride
        price, dx, dy = cost[np.uint64(y * stride + x)], abs(to_x - x), abs(to_y - y)
        across, down = (dx >= dy, dy >= dx) if diagonal else (dy == 0, dy > 0)  # Backwards: the ray, then the sweep.
        if across:
            x += 1 if to_x > x else -1
        if down:
            y += 1 if to_y > y else -1
        if across and down:
            slants, slant_cost = slants + 1, slant_cost + price
        else:
            straight_cost += price
    cells[0, 0], cells[0, 1] = x - 1, y - 1
    return cells, count - 1 - slants + slants * ROOT_2, straight_cost + slant_cost * ROOT_2


KERNELS = (take_aim, estimate, _forcible, advance, trace)
