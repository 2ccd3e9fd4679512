"""Kernels that give the successors of a cell in a jump point search.

Of all equally short ways only the one that *sweeps* first is followed: diagonally, or in a four-way search east or
west. A sweep goes cell by cell, and from each casts straight rays, which the jump table answers. Sweeps are not in the
table, because one new wall could change them all over the level.
"""

import numpy as np

from pineal.space.kernel import kernel
from pineal.space.routing.tables import DX, DY, FAR, FIRST, FREE, LENGTH, NEAR, Bytes, Jumps
from pineal.space.sight import Floats, Ints

Box = tuple[int, int, int, int]  # The left, right, top and bottom cells in which a path might end.

SEED = 8  # The way by which a search's first cells are entered.
_SWEEP = 24  # The most cells in a sweep, which bounds the work of one expansion.
MOST_OFFERS = 4 * (2 * _SWEEP + 1)


@kernel("i8(i1[::1], i8, i8, i8, i8, i8, UniTuple(i8, 4))", inline=True)
def _cast(jumps: Jumps, cell: int, x: int, y: int, way: int, step: int, box: Box) -> int:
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


@kernel("i8(u1[::1], u1[::1], i1[::1], i8[:, ::1], f8[::1], i8, i8, i8, i8, UniTuple(i8, 4), b1)", inline=True)
def leap(
    flags: Bytes,
    moves: Bytes,
    jumps: Jumps,
    offers: Ints,
    lengths: Floats,
    stride: int,
    x: int,
    y: int,
    came: int,
    box: Box,
    diagonal: bool,
) -> int:
    """Fill in each successor's x, y and the way that it is entered, and how far off it is. Gives their count."""
    cell, count, (left, right, top, bottom) = (y + 1) * stride + x + 1, 0, box
    ways = int(moves[np.uint64(cell)]) & (255 if diagonal else 15)
    if came != SEED:
        ways &= _onward(flags, cell, came, stride, diagonal)
    while ways:
        way = int(FIRST[np.uint64(ways)])
        ways &= ways - 1
        at, at_x, at_y, gone = cell, x, y, 0.0
        sweeps = way >= 4 or (not diagonal and way & 1 == 0)
        # A straight way is one ray from here. A sweep casts two from each cell that it comes to.
        first, turn = (way & 3, 1) if way >= 4 else (1, 2) if sweeps else (way, 0)
        for swept in range(1, _SWEEP + 1):
            if sweeps:
                at, at_x, at_y = at + DY[way] * stride + DX[way], at_x + DX[way], at_y + DY[way]
                gone = swept * LENGTH[way]
                inside = left <= at_x <= right and top <= at_y <= bottom
                if inside or swept == _SWEEP or flags[np.uint64(at)] & NEAR:
                    offers[count, 0], offers[count, 1], offers[count, 2], lengths[count] = at_x, at_y, way, gone
                    count += 1
                    break
            for i in range(1 + int(sweeps)):
                ray = (first + i * turn) & 3
                far = _cast(jumps, at, at_x, at_y, ray, DY[ray] * stride + DX[ray], box)
                offers[count, 0], offers[count, 1] = at_x + far * DX[ray], at_y + far * DY[ray]
                offers[count, 2], lengths[count] = ray, gone + far
                count += int(far > 0)
            if not sweeps or not int(moves[np.uint64(at)]) >> way & 1:
                break
    return count


KERNELS = (_cast, _onward, leap)
