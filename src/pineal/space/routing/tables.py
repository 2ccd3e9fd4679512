"""Kernels that keep a grid's tables: where a body fits, which moves are legal, and how far it can jump.

Tables are flat, with a rim of wall: cell (x, y) is at `(y + 1) * stride + x + 1`, and `stride` is the width plus 2.
A body is a square of `size` cells. It is said to be in the cell that holds its centre, which lies in the middle of
that cell if the size is odd, and on its top left corner if it is even.
"""

import math

import numpy as np
from numpy.typing import NDArray

from pineal.space.kernel import kernel
from pineal.space.sight import Floats, Ints, Mask

Bytes = NDArray[np.uint8]
Jumps = NDArray[np.int8]

WALKABLE, OPAQUE, BLOCKED = 1, 2, 4  # A cell's state.
# A cell's flags: the body fits between the walls; between the blocked cells too; one of those is at most a move away.
FLOOR, FREE, NEAR = 1, 2, 4
# East, south, west, north, and then the diagonals: 4 + d lies between d and the one after it.
DX, DY = np.array([1, 0, -1, 0, 1, -1, -1, 1]), np.array([0, 1, 0, -1, 1, 1, -1, -1])
ROOT_2 = math.sqrt(2.0)
LENGTH = np.array([1.0] * 4 + [ROOT_2] * 4)
FIRST = np.array([max((ways & -ways).bit_length() - 1, 0) for ways in range(256)], np.uint8)  # The lowest bit set.
# A jump above 0 is the distance to a cell where a way may turn, and any other is minus the cells before a wall.
# FAR says to go FAR - 1 cells and look again, which bounds how far a change spreads.
FAR = 127
BLOCK = 32  # Cells along the side of a block, in which components are labelled afresh after a change.
LOWEST, AT_LOWEST, OPEN, HIGHEST = range(4)  # A tally of the walkable cells' costs. HIGHEST is only a bound.


@kernel("void(f8[::1], f8, i8)", inline=True)
def _count(tally: Floats, cost: float, times: int) -> None:
    if cost < tally[LOWEST]:
        tally[LOWEST], tally[AT_LOWEST] = cost, 0
    tally[AT_LOWEST] += times * (cost == tally[LOWEST])
    tally[OPEN] += times
    tally[HIGHEST] = max(tally[HIGHEST], cost)


@kernel("void(u1[::1], f8[::1], f8[::1])")
def count_costs(state: Bytes, cost: Floats, tally: Floats) -> None:
    tally[LOWEST], tally[AT_LOWEST], tally[OPEN], tally[HIGHEST] = math.inf, 0, 0, 0
    for cell in range(len(state)):
        if state[cell] & WALKABLE:
            _count(tally, cost[cell], 1)


@kernel("i8(u1[::1], f8[::1], b1[:, ::1], f8[::1], i8[::1], f8[:, ::1])")
def alter(state: Bytes, cost: Floats, dark: Mask, tally: Floats, cells: Ints, values: Floats) -> int:
    """Give cells the rows of `values`: walkable, cost and opaque, each below 0 to leave it be.

    Moves the cells that changed to the front, and counts them.
    """
    stride, changed = dark.shape[1] + 2, 0
    for i in range(len(cells)):
        cell = cells[i]
        before = int(state[cell])
        after, price = before, values[1, i] if values[1, i] > 0 else cost[cell]
        if values[0, i] >= 0 and (values[0, i] > 0) != (before & WALKABLE > 0):
            after = before & BLOCKED | (WALKABLE if values[0, i] > 0 else OPAQUE)
        if values[2, i] >= 0:
            after = after & ~OPAQUE | (OPAQUE if values[2, i] > 0 else 0)
        if after != before or price != cost[cell]:
            if before & WALKABLE:
                _count(tally, cost[cell], -1)
            if after & WALKABLE:
                _count(tally, price, 1)
            state[cell], cost[cell] = after, price
            dark[cell // stride - 1, cell % stride - 1] = after & (OPAQUE | BLOCKED) > 0
            cells[changed] = cell
            changed += 1
    return changed


@kernel("void(u1[::1], b1[:, ::1], i8[::1])")
def toggle(state: Bytes, dark: Mask, cells: Ints) -> None:
    """Block those of the cells that are not blocked, and unblock the rest."""
    stride = dark.shape[1] + 2
    for cell in cells:
        state[cell] ^= BLOCKED
        dark[cell // stride - 1, cell % stride - 1] = state[cell] & (OPAQUE | BLOCKED) > 0


@kernel("void(u1[::1], u1[::1], u1[::1], i8, i8, i8, i8, i8, i8)")
def _fit(
    state: Bytes, flags: Bytes, stale: Bytes, stride: int, size: int, left: int, top: int, right: int, bottom: int
) -> None:
    back, ahead, across = size // 2, (size - 1) // 2, (stride - 3) // BLOCK + 1
    rows = len(state) // stride
    # For each column, how many rows in succession have had room for the body's width.
    floor_rows, free_rows = np.zeros(right - left + 1, np.int64), np.zeros(right - left + 1, np.int64)
    for y in range(max(top - back, 0), min(bottom + ahead + 1, rows)):
        floor_run, free_run = 0, 0
        for x in range(max(left - back, 0), min(right + ahead + 1, stride)):
            here = state[np.uint64(y * stride + x)] & (WALKABLE | BLOCKED)
            floor_run = floor_run + 1 if here & WALKABLE else 0
            free_run = free_run + 1 if here == WALKABLE else 0
            if x - ahead >= left:
                column = np.uint64(x - ahead - left)
                floor_rows[column] = floor_rows[column] + 1 if floor_run >= size else 0
                free_rows[column] = free_rows[column] + 1 if free_run >= size else 0
                if y - ahead >= top:
                    cell = np.uint64((y - ahead) * stride + x - ahead)
                    fits = FLOOR * (floor_rows[column] >= size) + FREE * (free_rows[column] >= size)
                    change = (flags[cell] ^ fits) & (FLOOR | FREE)
                    if change:
                        stale[(y - ahead - 1) // BLOCK * across + (x - ahead - 1) // BLOCK] |= change
                        flags[cell] = fits


@kernel("void(u1[::1], u1[::1], i8, i8, i8, i8, i8)")
def _link(flags: Bytes, moves: Bytes, stride: int, left: int, top: int, right: int, bottom: int) -> None:
    for y in range(top, bottom + 1):
        for cell in range(y * stride + left, y * stride + right + 1):
            own = int(flags[np.uint64(cell)]) & (FLOOR | FREE)
            free, near = 0, own == FLOOR
            for way in range(8):
                there = int(flags[np.uint64(cell + DY[way] * stride + DX[way])]) & (FLOOR | FREE)
                free |= (there >> 1) << way
                near |= there == FLOOR
            sides = free & 15
            moves[np.uint64(cell)] = free & (15 | (sides & (sides >> 1 | sides << 3)) << 4)
            flags[np.uint64(cell)] = own | NEAR * near


@kernel("void(u1[::1], i1[::1], i8, i8, i8, i8, i8, i8)")
def _leap(flags: Bytes, jumps: Jumps, way: int, step: int, side: int, cell: int, least: int, most: int) -> None:
    """Mend the jumps of one line, going backwards from a cell: `least` of them, then until one is already right."""
    jump = int(jumps[4 * (cell + step) + way])
    for done in range(most):
        to = cell + step
        opens = flags[np.uint64(to + side)] & ~flags[np.uint64(cell + side)]
        opens |= flags[np.uint64(to - side)] & ~flags[np.uint64(cell - side)]
        if not flags[np.uint64(to)] & FREE:
            jump = 0
        elif opens & FREE or flags[np.uint64(to)] & NEAR:
            jump = 1
        elif jump > 0:
            jump = min(jump + 1, FAR)
        else:
            jump = jump - 1 if jump > 1 - FAR else FAR
        if done >= least and jumps[np.uint64(4 * cell + way)] == jump:
            break
        jumps[np.uint64(4 * cell + way)] = jump
        cell -= step


@kernel("void(u1[::1], u1[::1], u1[::1], i1[::1], u1[::1], i8, i8, i8[::1])")
def mend(
    state: Bytes, flags: Bytes, moves: Bytes, jumps: Jumps, stale: Bytes, stride: int, size: int, cells: Ints
) -> None:
    """Bring the tables up to date with the state of some cells, or of all if none is named. `jumps` may be empty."""
    width, height = stride - 2, len(state) // stride - 2
    for i in range(max(len(cells), 1)):
        left, top, right, bottom = 1, 1, width, height
        if len(cells):
            x, y = cells[i] % stride, cells[i] // stride
            left, right = max(x - (size - 1) // 2, 1), min(x + size // 2, width)
            top, bottom = max(y - (size - 1) // 2, 1), min(y + size // 2, height)
        _fit(state, flags, stale, stride, size, left, top, right, bottom)
        left, top, right, bottom = max(left - 1, 1), max(top - 1, 1), min(right + 1, width), min(bottom + 1, height)
        _link(flags, moves, stride, left, top, right, bottom)
        if len(jumps):
            for y in range(top, bottom + 1):
                _leap(flags, jumps, 0, 1, stride, y * stride + right, right - left + 2, right)
                _leap(flags, jumps, 2, -1, stride, y * stride + left, right - left + 2, width - left + 1)
            for x in range(left, right + 1):
                _leap(flags, jumps, 1, stride, 1, bottom * stride + x, bottom - top + 2, bottom)
                _leap(flags, jumps, 3, -stride, 1, top * stride + x, bottom - top + 2, height - top + 1)


KERNELS = (_count, count_costs, alter, toggle, _fit, _link, _leap, mend)
