"""Kernels that settle where a path may begin and end. Points are in cells, and x and y leave out the rim.

`mid` is how far into its cell a body's centre lies: 0.5, or 0 for an even size. `half` is how far from there it may
go to end its path: 0.5, or half its size if it must come closer to a wall than it fits.
"""

import math

from pineal.space.kernel import kernel
from pineal.space.routing.tables import DX, DY, FREE, Bytes
from pineal.space.sight import SLACK, Counts, Ints, Mask, clear_line

INSET = 0.01  # How near a walker may stand to the edge of its cell.


@kernel("UniTuple(i8, 2)(f8, f8, f8, f8, i8)")
def span(goal: float, reach: float, half: float, mid: float, cells: int) -> tuple[int, int]:
    """On one axis, the first and last cell in which a path might end."""
    low, high = goal - reach + (1 - half - mid), goal + reach + (half - mid)
    return math.floor(min(max(low, 0.0), cells + 1.0)), math.floor(max(min(high, float(cells)), -1.0))


@kernel("b1(b1[:, ::1], f8, f8, f8, f8)")
def _sees(dark: Mask, x: float, y: float, goal_x: float, goal_y: float) -> bool:
    apart, most = math.hypot(goal_x - x, goal_y - y), dark.shape[0] + dark.shape[1] + 4
    if apart > most:  # Nothing is opaque outside the grid.
        goal_x, goal_y = x + (goal_x - x) * most / apart, y + (goal_y - y) * most / apart
    return clear_line(dark, x, y, goal_x, goal_y)


@kernel("Tuple((b1, f8, f8))(b1[:, ::1], i8, i8, f8, f8, f8, f8, f8)")
def stand(
    dark: Mask, x: int, y: int, goal_x: float, goal_y: float, reach: float, half: float, mid: float
) -> tuple[bool, float, float]:
    """Whether a path may end in a cell, and where: at its centre, or as near the goal as may be if that is too far."""
    at_x, at_y = x + mid, y + mid
    apart = math.hypot(at_x - goal_x, at_y - goal_y)
    if half > 0.5 and apart > reach > 0:  # A large body goes no closer to the wall than it must.
        dx, dy = (goal_x - at_x) * (1 - reach / apart), (goal_y - at_y) * (1 - reach / apart)
        if max(abs(dx), abs(dy)) <= half - INSET and _sees(dark, at_x + dx, at_y + dy, goal_x, goal_y):
            return True, at_x + dx, at_y + dy
    if at_x - half <= goal_x < at_x + half and at_y - half <= goal_y < at_y + half:
        return True, goal_x, goal_y
    if apart > reach + SLACK:
        at_x = min(max(goal_x, at_x - half + INSET), at_x + half - INSET)
        at_y = min(max(goal_y, at_y - half + INSET), at_y + half - INSET)
        apart = math.hypot(at_x - goal_x, at_y - goal_y)
    return apart <= reach + SLACK and _sees(dark, at_x, at_y, goal_x, goal_y), at_x, at_y


@kernel("i8(u1[::1], i8[::1], i8, i8, i8, f8, f8)")
def sow(flags: Bytes, seeds: Ints, flag: int, stride: int, size: int, start_x: float, start_y: float) -> int:
    """Fill in the cells that a search begins from, and count them.

    A large body that does not fit at the start takes any place in which it would cover the start, or else touch it.
    """
    shift, width, height = 0.5 * (1 - size % 2), stride - 2, len(flags) // stride - 2
    seeds[0] = (int(start_y + shift) + 1) * stride + int(start_x + shift) + 1
    if size == 1 or flags[seeds[0]] & FREE:
        return 1
    left, top, count = int(start_x) - (size - 1) // 2, int(start_y) - (size - 1) // 2, 0
    for beyond in range(2):
        for y in range(max(top - 1, 0), min(top + size + 1, height)):
            for x in range(max(left - 1, 0), min(left + size + 1, width)):
                cell = (y + 1) * stride + x + 1
                if int(not left <= x < left + size) + int(not top <= y < top + size) == beyond and flags[cell] & flag:
                    seeds[count] = cell
                    count += 1
        if count:
            break
    return count


@kernel("b1(i4[::1], i4[::1], i8[::1], i8, i8, i8)", inline=True)
def _is_joined(labels: Counts, roots: Counts, seeds: Ints, count: int, stride: int, cell: int) -> bool:
    joined, root = False, roots[labels[cell]]  # A wall's is 0.
    for i in range(count):
        seed = seeds[i]
        joined |= seed == cell or (root != 0 and roots[labels[seed]] == root)
        if root != 0 and labels[seed] == 0:  # It may step out of a wall.
            for way in range(4):
                joined |= roots[labels[seed + DY[way] * stride + DX[way]]] == root
    return joined


@kernel("i8(i4[::1], i4[::1], b1[:, ::1], i8[::1], i8, f8, f8, f8, f8, f8, b1)")
def scout(
    labels: Counts,
    roots: Counts,
    dark: Mask,
    seeds: Ints,
    count: int,
    goal_x: float,
    goal_y: float,
    reach: float,
    half: float,
    mid: float,
    nearest: bool,
) -> int:
    """Some cell that can be reached and in which the path may end, or -1. It looks in ever wider rings.

    With `nearest`, the one whose centre is nearest the goal, whether or not it is in reach and sight.
    """
    height, width = dark.shape
    stride = width + 2
    (left, right), (top, bottom) = span(goal_x, reach, half, mid, width), span(goal_y, reach, half, mid, height)
    right, bottom = min(right, width - 1), min(bottom, height - 1)
    if left > right or top > bottom:
        return -1
    in_x, in_y = min(max(goal_x - mid, left), right), min(max(goal_y - mid, top), bottom)
    from_x, from_y, outside = int(in_x + 0.5), int(in_y + 0.5), math.hypot(goal_x - mid - in_x, goal_y - mid - in_y)
    found, least, detour = -1, math.inf, 0
    for ring in range(max(from_x - left, right - from_x, from_y - top, bottom - from_y) + 1):
        if math.hypot(outside, max(ring - 0.5, 0.0)) > least + SLACK:
            break
        for y in range(max(from_y - ring, top), min(from_y + ring, bottom) + 1):
            whole = abs(y - from_y) == ring
            x = max(from_x - ring, left) if whole else from_x - ring
            while x <= min(from_x + ring, right):
                cell = (y + 1) * stride + x + 1
                if x >= left and _is_joined(labels, roots, seeds, count, stride, cell):
                    if nearest:
                        apart = math.hypot(x + mid - goal_x, y + mid - goal_y)
                        back = (x + 1 - seeds[0] % stride) ** 2 + (y + 1 - seeds[0] // stride) ** 2
                        if apart < least - SLACK or (apart <= least + SLACK and back < detour):
                            found, least, detour = cell, apart, back
                    elif stand(dark, x, y, goal_x, goal_y, reach, half, mid)[0]:
                        return int(cell)
                x += 1 if whole else 2 * ring
    return found


KERNELS = (span, _sees, stand, sow, _is_joined, scout)
