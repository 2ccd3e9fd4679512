"""The search kernels: A* that can stop and go on, and whose moves are jumps on even ground. Lengths are in cells.

With jumps, of all equally short ways only the one that *sweeps* first is followed: diagonally, or in a four-way search
east or west. A sweep goes cell by cell, and from each casts straight rays, which the jump table answers. Sweeps are
not in the table, because one new wall could change them all over the level.

A cell is met if `marks[2 * cell]` is at least the search's stamp. What is over is the way it was entered, and
`marks[2 * cell + 1]` is the cell before. `best` is the cost so far, or DONE once the cell has been expanded.
"""

import math

import numpy as np

from pineal.space.kernel import kernel
from pineal.space.routing.ends import span, stand
from pineal.space.routing.heap import pop, push
from pineal.space.routing.tables import DX, DY, FAR, FLOOR, FREE, NEAR, ROOT_2, Bytes, Jumps
from pineal.space.sight import Counts, Floats, Ints, Mask

STAMP = 16  # From one search's stamp to the next.
_SWEEP = 24  # The most cells in a sweep, which bounds the work of one expansion.
ROOM = 4 * (2 * _SWEEP + 2)  # The most entries that one expansion adds to the heap.
_SEED, _DONE = 8, -1.0
_EAGER = 1 + 1e-10  # Of cells that promise the same, the one nearest the goal goes first.
_BETTER = 1 - 1e-13  # A way that is cheaper only by rounding is not.
_LENGTH = np.array([1.0] * 4 + [ROOT_2] * 4)
_FIRST = np.array([max((ways & -ways).bit_length() - 1, 0) for ways in range(256)], np.uint8)

Aim = tuple[float, float, float, float, float]


@kernel("UniTuple(f8, 5)(f8, f8, f8, f8, f8, f8, b1)")
def _aim(goal_x: float, goal_y: float, reach: float, half: float, mid: float, lowest: float, diagonal: bool) -> Aim:
    # An upper bound on the grid distance from any cell that will do to the goal's own cell.
    spare = 0.0 if reach == 0 else (reach + (half + 0.5) * ROOT_2) * (1.083 if diagonal else ROOT_2)
    last_x, last_y = np.floor(goal_x + (0.5 - mid)), np.floor(goal_y + (0.5 - mid))
    return last_x, last_y, spare, lowest * _EAGER, 2 - ROOT_2 if diagonal else 0.0


@kernel("f8(UniTuple(f8, 5), i8, i8)", inline=True)
def _estimate(aim: Aim, x: int, y: int) -> float:
    last_x, last_y, spare, lowest, saving = aim
    dx, dy = abs(x - last_x), abs(y - last_y)
    left = dx + dy - saving * (dx if dx < dy else dy) - spare
    return left * lowest if left > 0 else 0.0


@kernel("i8(i1[::1], i8, i8, i8, i8, i8, UniTuple(i8, 4))", inline=True)
def _cast(jumps: Jumps, cell: int, x: int, y: int, way: int, step: int, box: tuple[int, int, int, int]) -> int:
    """How far a ray goes to a cell where a way may turn, or into the box in which it may end. 0 if it does neither."""
    gone, jump = 0, int(jumps[np.uint64(4 * cell + way)])
    while jump == FAR:
        gone += FAR - 1
        jump = int(jumps[np.uint64(4 * (cell + gone * step) + way)])
    left, right, top, bottom = box
    if way & 1:
        x, y, left, right, top, bottom = y, x, top, bottom, left, right
    if top <= y <= bottom:
        first, last = (max(left - x, 1), right - x) if way < 2 else (max(x - right, 1), x - left)
        if first <= min(last, gone + abs(jump)):
            return first
    return gone + jump if jump > 0 else 0


@kernel("i8(u1[::1], i8, i8, i8, b1)", inline=True)
def _onward(flags: Bytes, cell: int, came: int, stride: int, diagonal: bool) -> int:
    """The ways that are worth taking from a cell, as bits, given the way that it was entered."""
    if came >= 4:
        return 1 << came | 1 << (came & 3) | 1 << ((came + 1) & 3)
    after, before = (came + 1) & 3, (came + 3) & 3
    if not diagonal and came & 1 == 0:
        return 1 << came | 1 << after | 1 << before
    ways, behind, side = 1 << came, cell - DY[came] * stride - DX[came], DY[after] * stride + DX[after]
    if not flags[np.uint64(behind + side)] & FREE:
        ways |= 1 << after | 16 << came
    if not flags[np.uint64(behind - side)] & FREE:
        ways |= 1 << before | 16 << before
    return int(ways)


@kernel("i8(u1[::1], i8, i8)", inline=True)
def _forcible(flags: Bytes, cell: int, stride: int) -> int:
    """The moves from a cell if blocked cells may be entered, though not passed at a corner."""
    ways = 0
    for way in range(8):
        across, down = DX[way], DY[way] * stride
        if flags[cell + across + down] & FLOOR and (way < 4 or flags[cell + across] & flags[cell + down] & FREE):
            ways |= 1 << way
    return ways


@kernel("i8(f8[::1], i4[::1], f8[::1], i4[::1], i8, i8, UniTuple(f8, 5), i8, i8, i8, f8, i8, i8)", inline=True)
def _offer(
    best: Floats,
    marks: Counts,
    keys: Floats,
    items: Counts,
    size: int,
    stamp: int,
    aim: Aim,
    cell: int,
    x: int,
    y: int,
    total: float,
    way: int,
    parent: int,
) -> int:
    """Note a way to a cell, if it is the best so far. Gives the heap's size."""
    if marks[np.uint64(2 * cell)] < stamp or total < best[np.uint64(cell)] * _BETTER:
        best[np.uint64(cell)], marks[np.uint64(2 * cell)], marks[np.uint64(2 * cell + 1)] = total, stamp + way, parent
        push(keys, items, size, total + _estimate(aim, x, y), cell)
        size += 1
    return size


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
    size: int,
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
    """Add `count` seeds, and expand cells until one will do, the budget is spent, or the heap is short of room.

    A blocked cell may be entered at a `toll`, unless that is 0. Gives the last cell or -1, the heap's size, and the
    expansions.
    """
    height, width = dark.shape
    stride, spent, allowed = width + 2, 0, 255 if diagonal else 15
    (left, right), (top, bottom) = span(goal_x, reach, half, mid, width), span(goal_y, reach, half, mid, height)
    box, aim = (left, right, top, bottom), _aim(goal_x, goal_y, reach, half, mid, lowest, diagonal)
    for i in range(count):
        cell = int(seeds[i])
        x, y, total = cell % stride - 1, cell // stride - 1, 0.0
        if count > 1:
            total = math.hypot(x + mid - start_x, y + mid - start_y) * lowest + (0.0 if flags[cell] & FREE else toll)
        size = _offer(best, marks, keys, items, size, stamp, aim, cell, x, y, total, _SEED, -1)
    while size > 0 and spent < budget and size + ROOM < len(keys):
        size -= 1
        cell = pop(keys, items, size)
        so_far = best[np.uint64(cell)]
        if so_far == _DONE:
            continue
        best[np.uint64(cell)] = _DONE
        spent += 1
        y = int(np.int64(np.uint32(cell) // np.uint32(stride))) - 1
        x = cell - (y + 1) * stride - 1
        if left <= x <= right and top <= y <= bottom and stand(dark, x, y, goal_x, goal_y, reach, half, mid)[0]:
            return cell, size, spent
        ways, came = int(moves[np.uint64(cell)]) & allowed, int(marks[np.uint64(2 * cell)]) - stamp

        if not jumping or flags[np.uint64(cell)] & (FREE | NEAR) != FREE:
            tolled = toll > 0 and flags[np.uint64(cell)] & NEAR > 0
            if tolled:
                ways = _forcible(flags, cell, stride) & allowed
            for way in range(8):
                if ways >> way & 1:
                    to = cell + DY[way] * stride + DX[way]
                    total = so_far + _LENGTH[way] * cost[np.uint64(to)]
                    if tolled and not flags[np.uint64(to)] & FREE:
                        total += toll
                    size = _offer(
                        best, marks, keys, items, size, stamp, aim, to, x + DX[way], y + DY[way], total, way, cell
                    )
            continue

        if came != _SEED:
            ways &= _onward(flags, cell, came, stride, diagonal)
        while ways:
            way = int(_FIRST[np.uint64(ways)])
            ways &= ways - 1
            at, at_x, at_y, total = cell, x, y, so_far
            sweeps = way >= 4 or (not diagonal and way & 1 == 0)
            # A straight way is one ray from here. A sweep casts two from each cell that it comes to.
            first, turn = (way & 3, 1) if way >= 4 else (1, 2) if sweeps else (way, 0)
            for swept in range(1, _SWEEP + 1):
                if sweeps:
                    at, at_x, at_y = at + DY[way] * stride + DX[way], at_x + DX[way], at_y + DY[way]
                    total += _LENGTH[way] * lowest
                    inside = left <= at_x <= right and top <= at_y <= bottom
                    if inside or swept == _SWEEP or flags[np.uint64(at)] & NEAR:
                        size = _offer(best, marks, keys, items, size, stamp, aim, at, at_x, at_y, total, way, cell)
                        break
                for i in range(1 + int(sweeps)):
                    ray = (first + i * turn) & 3
                    step = DY[ray] * stride + DX[ray]
                    far = _cast(jumps, at, at_x, at_y, ray, step, box)
                    if far:
                        to, to_x, to_y = at + far * step, at_x + far * DX[ray], at_y + far * DY[ray]
                        size = _offer(
                            best, marks, keys, items, size, stamp, aim, to, to_x, to_y, total + far * lowest, ray, cell
                        )
                if not sweeps or not int(moves[np.uint64(at)]) >> way & 1:
                    break
    return -1, size, spent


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


KERNELS = (_aim, _estimate, _cast, _onward, _forcible, _offer, advance, trace)
