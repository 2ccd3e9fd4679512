"""Separation, cohesion and alignment.

The plane is cut into cells, and their rows are wound round a ring of buckets whose size depends only on the number of
boids. So empty space costs nothing, and a boid's neighbours lie in about three runs of consecutive buckets.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pineal.space.kernel import kernel
from pineal.space.steering.batch import (
    GOLDEN_ANGLE,
    HUGE,
    TINY,
    Batch,
    Complexes,
    Floats,
    limited,
    ready,
    wrapping,
)

Indices = NDArray[np.uint32]  # Unsigned, which spares numba a test for a negative index at each use.

_BUCKETS = 8  # For each boid, at least.
_FEWEST = 256  # Buckets. Enough that the runs of boids with the usual vision never overlap.
_SLICES = 4  # A cell is as high as the median vision, and this many times narrower.
_FARTHEST = 2.0**40  # Cells. All beyond count as the last.


@kernel("i8(f8)", inline=True)
def _cell(value: float) -> int:
    return math.floor(min(max(value, -_FARTHEST), _FARTHEST))


@kernel("void(c16[:, ::1], f8[::1], f8, i8, f8, f8, u4[::1], u4[::1], u4[::1], f8[:, ::1])")
def _sort(
    state: Complexes,
    groups: Floats,
    per_unit: float,
    stride: int,
    width: float,
    height: float,
    keys: Indices,
    starts: Indices,
    order: Indices,
    boids: Floats,
) -> None:
    """Fill `boids` with rows of x, y, vx, vy and group, bucket by bucket. `order` says who each row is."""
    mask = len(starts) - 2
    for i in range(len(keys)):
        x, y = state[0, i].real, state[0, i].imag
        if width > 0 and not (0 <= x < width and 0 <= y < height):
            x, y = x % width, y % height
            state[0, i] = complex(x, y)
        keys[i] = (_cell(y * per_unit) * stride + _cell(x * per_unit * _SLICES)) & mask
        starts[keys[i]] += 1
    total = 0
    for bucket in range(len(starts)):
        total += starts[bucket]
        starts[bucket] = total
    for i in range(len(keys)):
        starts[keys[i]] -= 1
        k = starts[keys[i]]
        order[k] = i
        boids[k, 0], boids[k, 1] = state[0, i].real, state[0, i].imag
        boids[k, 2], boids[k, 3], boids[k, 4] = state[1, i].real, state[1, i].imag, groups[i]


@kernel("void(f8[:, ::1], u4, f8, f8, f8, f8, f8)", inline=True)
def _add(sums: Floats, k: np.uint32, dx: float, dy: float, vx: float, vy: float, mates: float) -> None:
    sums[k, 0] += dx
    sums[k, 1] += dy
    sums[k, 2] += vx
    sums[k, 3] += vy
    sums[k, 4] += mates


@kernel("void(f8[:, ::1], u4[::1], u4[::1], f8, i8, f8, f8, f8[:, ::1], i8, b1, u4[::1], f8[:, ::1])")
def _gather(
    boids: Floats,
    order: Indices,
    starts: Indices,
    per_unit: float,
    stride: int,
    width: float,
    height: float,
    table: Floats,
    steered: int,
    mutual: bool,
    found: Indices,
    sums: Floats,
) -> None:
    """Add up for each row of `boids` its mates' offsets (2), velocities (2) and number, and the push on it (2).

    Where sight is `mutual`, a boid looks only onward in the ring, and each pair that it finds counts for both.
    """
    size = len(starts) - 1
    for k in range(len(order)):
        if order[k] >= steered:
            continue
        own = min(np.int64(order[k]), table.shape[1] - 1)
        vision, spacing = table[1, own], table[2, own]
        vx, vy, group = boids[k, 2], boids[k, 3], boids[k, 4]
        # Near an edge that wraps, it looks again from its image beyond the opposite one.
        across = width if boids[k, 0] < vision else -width if boids[k, 0] > width - vision else 0.0
        down = height if boids[k, 1] < vision else -height if boids[k, 1] > height - vision else 0.0
        for image in range(4 if down else 2 if across else 1):
            shift_x, shift_y = across * (image & 1), down * (image >> 1)
            if (image & 1 and across == 0) or (mutual and (shift_y if image > 1 else shift_x) < 0):
                continue
            x, y, onward = boids[k, 0] + shift_x, boids[k, 1] + shift_y, mutual and image == 0
            left, right = _cell((x - vision) * per_unit * _SLICES), _cell((x + vision) * per_unit * _SLICES) + 1
            top, bottom = _cell((y if onward else y - vision) * per_unit), _cell((y + vision) * per_unit) + 1
            if right - left > stride or (bottom - top) * stride > size // 2:
                left, right, top, bottom = 0, size, 0, 1  # The runs would overlap, so look once at everyone.
            count = np.uint64(0)
            for row in range(top, bottom):
                first = (row * stride + left) & (size - 1)
                begin, last = starts[first], first + right - left
                if onward and row == top:
                    last -= size if begin > k else 0
                    begin = np.uint32(k + 1)
                while last > 0:  # Twice where the run passes the end of the ring.
                    j, end = np.uint64(begin), np.uint64(starts[min(last, size)])
                    while j < end:
                        dx, dy = boids[j, 0] - x, boids[j, 1] - y
                        found[count] = j  # Written always and kept sometimes: a branch would be mispredicted.
                        count += np.uint64(dx * dx + dy * dy < vision * vision)
                        j += np.uint64(1)
                    begin, last = np.uint32(0), last - size
            to_x = to_y = along_x = along_y = mates = 0.0
            close = np.uint64(0)
            for index in range(count):
                j = found[index]
                if j == k:
                    continue
                dx, dy = boids[j, 0] - x, boids[j, 1] - y
                if boids[j, 4] == group:
                    to_x, to_y, mates = to_x + dx, to_y + dy, mates + 1
                    along_x, along_y = along_x + boids[j, 2], along_y + boids[j, 3]
                    if mutual:
                        _add(sums, j, -dx, -dy, vx, vy, 1.0)
                found[close] = j
                close += np.uint64(dx * dx + dy * dy < spacing * spacing)
            _add(sums, np.uint32(k), to_x, to_y, along_x, along_y, mates)
            for index in range(close):
                j = found[index]
                dx, dy = boids[j, 0] - x, boids[j, 1] - y
                gap = math.sqrt(dx * dx + dy * dy)
                if gap > 0:
                    force = (spacing - gap) / (spacing * gap)
                else:  # Two on one spot part in opposite directions, which differ from pair to pair.
                    angle = GOLDEN_ANGLE * (float(order[k]) + float(order[j]))
                    dx, dy, force = math.cos(angle), math.sin(angle), 1.0 if order[k] < order[j] else -1.0
                sums[k, 5], sums[k, 6] = sums[k, 5] - dx * force, sums[k, 6] - dy * force
                if mutual:
                    sums[j, 5], sums[j, 6] = sums[j, 5] + dx * force, sums[j, 6] + dy * force


@kernel("void(f8[:, ::1], u4[::1], f8[:, ::1], f8[:, ::1], b1, c16[::1])")
def _weigh(boids: Floats, order: Indices, sums: Floats, table: Floats, cruise: bool, wanted: Complexes) -> None:
    for k in range(len(order)):
        if order[k] < len(wanted):
            own = min(np.int64(order[k]), table.shape[1] - 1)
            speed, x, y = table[0, own], sums[k, 5] * table[3, own], sums[k, 6] * table[3, own]
            if cruise:
                vx, vy, mates = boids[k, 2], boids[k, 3], sums[k, 4]
                keep = 1 / (math.sqrt(vx * vx + vy * vy) + TINY)
                cohere, align = table[4, own] / (mates * table[1, own] + TINY), table[5, own] / (mates * speed + TINY)
                x += vx * keep + sums[k, 0] * cohere + sums[k, 2] * align
                y += vy * keep + sums[k, 1] * cohere + sums[k, 3] * align
                speed /= math.sqrt(x * x + y * y) + TINY
            wanted[order[k]] = complex(x * speed, y * speed)


def _wanted(
    state: Complexes, groups: Floats, steered: int, table: Floats, wrap: ArrayLike | None, cruise: bool
) -> Complexes:
    """For the first boids in `state`.

    `table` has rows of speed, vision, spacing, and the weights of separation, cohesion and alignment.
    """
    count, (width, height) = state.shape[1], wrapping(wrap)
    wanted = np.empty(steered, complex)
    if not steered:
        return wanted
    visions, spacings = table[1], table[2]
    alike = table.shape[1] == 1 or bool((table[1:3] == table[1:3, :1]).all())
    usual, widest = (visions.item(0),) * 2 if alike else (float(np.median(visions)), visions.max())
    if spacings.item(0) > usual if alike else (spacings > visions).any():
        raise ValueError("spacing may be at most vision: a boid keeps apart only from those that it sees")
    if width and widest > min(width, height) / 2:
        name = "vision" if cruise else "spacing"
        raise ValueError(f"{name} is {widest:g}, but may be at most half of wrap, which is {width:g} by {height:g}")
    size = max(1 << (_BUCKETS * count).bit_length(), _FEWEST)
    grid = 1 / usual, math.isqrt(size * _SLICES) | 1, width, height
    starts, boids, sums = np.zeros(size + 1, np.uint32), np.empty((count, 5)), np.zeros((count, 7))
    spare, order = np.empty(count, np.uint32), np.empty(count, np.uint32)
    ready(_cell, _sort, _add, _gather, _weigh)
    _sort(state, groups, *grid, spare, starts, order, boids)
    _gather(boids, order, starts, *grid, table, steered, alike and steered == count, spare, sums)
    _weigh(boids, order, sums, table, cruise, wanted)
    return wanted


def _labels(batch: Batch, groups: ArrayLike) -> Any:
    labels = np.asarray(groups)
    if labels.ndim != 1:
        raise ValueError(f"groups must have one label for each boid, but has the shape {labels.shape}")
    batch.include("groups", len(labels))
    return np.unique(labels, return_inverse=True)[1]


def flock(
    pos: ArrayLike,
    vel: ArrayLike,
    speed: ArrayLike,
    *,
    vision: ArrayLike,
    spacing: ArrayLike,
    separation: ArrayLike = 3.0,
    cohesion: ArrayLike = 1.0,
    alignment: ArrayLike = 1.0,
    groups: ArrayLike | None = None,
    wrap: ArrayLike | None = None,
    others: tuple[ArrayLike, ArrayLike] | None = None,
) -> Floats:
    """At full speed: apart from all within `spacing`, and towards and along with its own group within `vision`.

    `others` are the positions and velocities of more boids, which are seen but not steered.
    """
    batch = Batch()
    vectors = batch.points("pos", pos), batch.points("vel", vel)
    labels = None if groups is None else _labels(batch, groups)
    table = batch.settings(
        batch.numbers("speed", speed),
        batch.numbers("vision", vision, least=TINY),
        batch.numbers("spacing", spacing),
        batch.numbers("separation", separation, least=-HUGE),
        batch.numbers("cohesion", cohesion, least=-HUGE),
        batch.numbers("alignment", alignment, least=-HUGE),
    )
    state = batch.table(complex, *vectors)
    labels = np.zeros(batch.count) if labels is None else batch.table(float, labels)[0]
    if others is not None:
        if groups is not None:
            raise ValueError("give groups or others, not both: the others would be in no group")
        if len(others) != 2:
            raise ValueError(f"others must be a pair, (positions, velocities), not {len(others)} things")
        more = Batch()
        seen = more.table(complex, more.points("others[0]", others[0]), more.points("others[1]", others[1]))
        state, labels = np.concatenate((state, seen), axis=1), np.zeros(batch.count + more.count)
    return batch.give(_wanted(state, labels, batch.count, table, wrap, True))


def separate(pos: ArrayLike, speed: ArrayLike, *, spacing: ArrayLike, wrap: ArrayLike | None = None) -> Floats:
    """Away from all within `spacing`, the faster the nearer they are. Zero for one that has room."""
    batch = Batch()
    here, pace = batch.points("pos", pos), batch.numbers("speed", speed)
    room = batch.numbers("spacing", spacing, least=TINY)
    state, table = batch.table(complex, here, 0j), batch.settings(pace, room, room, 1.0, 0.0, 0.0)
    return batch.give(limited(_wanted(state, np.zeros(batch.count), batch.count, table, wrap, False), pace))
