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
    wrapping,
)

Indices = NDArray[np.uint32]  # Unsigned, which spares numba a test for a negative index at each use.

_BUCKETS = 8  # For each boid, at least.
_FEWEST = 256  # Buckets. Enough that the runs of boids with the usual vision never overlap.
_SLICES = 4  # A cell is as high as the median vision, and this many times narrower.
_AT_ONCE = 3  # Boids that a scan tries between tests for its end. In a sparse flock, most runs are no longer.
_SIGHTINGS = 256  # With more than this listed, they are tallied.
_FARTHEST = 2.0**40  # Cells. All beyond count as the last.


@kernel("i8(f8)", inline=True)
def _cell(value: float) -> int:
    return math.floor(min(max(value, -_FARTHEST), _FARTHEST))


@kernel("Tuple((f8[:, ::1], u4[::1], u4[::1]))(c16[:, ::1], f8[::1], i8, f8, i8, f8, f8)")
def _sort(
    state: Complexes, groups: Floats, size: int, per_unit: float, stride: int, width: float, height: float
) -> tuple[Floats, Indices, Indices]:
    """Rows of x, y, vx, vy and group, bucket by bucket; who each row is; and where each of `size` buckets starts.

    A few blank rows follow, for a scan to overrun.
    """
    keys, order = np.empty(len(groups), np.uint32), np.empty(len(groups), np.uint32)
    boids, starts = np.zeros((len(groups) + _AT_ONCE, 5)), np.zeros(size + 1, np.uint32)
    for i in range(len(keys)):
        x, y = state[0, i].real, state[0, i].imag
        if width > 0 and not (0 <= x < width and 0 <= y < height):
            x, y = x % width, y % height
            state[0, i] = complex(x, y)
        keys[i] = (_cell(y * per_unit) * stride + _cell(x * per_unit * _SLICES)) & (size - 1)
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
    return boids, order, starts


@kernel("void(f8[:, ::1], u4, f8, f8, f8, f8)", inline=True)
def _add_mate(sums: Floats, k: np.uint32, dx: float, dy: float, vx: float, vy: float) -> None:
    sums[k, 0] += dx
    sums[k, 1] += dy
    sums[k, 2] += vx
    sums[k, 3] += vy
    sums[k, 4] += 1.0


@kernel("void(f8[:, ::1], u4[::1], f8[:, ::1], b1, u4[::1], u4[::1], c16[::1], u8, f8[:, ::1])")
def _tally(
    boids: Floats,
    order: Indices,
    table: Floats,
    mutual: bool,
    seers: Indices,
    seen: Indices,
    offsets: Complexes,
    count: np.uint64,
    sums: Floats,
) -> None:
    """Add the first `count` sightings to `sums`. Where sight is `mutual`, each counts for both boids."""
    for index in range(count):
        k, j, dx, dy = seers[index], seen[index], offsets[index].real, offsets[index].imag
        if j == k:
            continue
        if boids[j, 4] == boids[k, 4]:
            _add_mate(sums, k, dx, dy, boids[j, 2], boids[j, 3])
            if mutual:
                _add_mate(sums, j, -dx, -dy, boids[k, 2], boids[k, 3])
        spacing = table[2, 0] if mutual else table[2, min(np.int64(order[k]), table.shape[1] - 1)]
        if dx * dx + dy * dy < spacing * spacing:
            gap = math.sqrt(dx * dx + dy * dy)
            if gap > 0:
                force = (spacing - gap) / (spacing * gap)
            else:  # Two on one spot part in opposite directions, which differ from pair to pair.
                angle = GOLDEN_ANGLE * (float(order[k]) + float(order[j]))
                dx, dy, force = math.cos(angle), math.sin(angle), 1.0 if order[k] < order[j] else -1.0
            sums[k, 5], sums[k, 6] = sums[k, 5] - dx * force, sums[k, 6] - dy * force
            if mutual:
                sums[j, 5], sums[j, 6] = sums[j, 5] + dx * force, sums[j, 6] + dy * force


@kernel("f8[:, ::1](f8[:, ::1], u4[::1], u4[::1], f8, i8, f8, f8, f8[:, ::1], i8, b1)")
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
) -> Floats:
    """For each row of `boids`, the sums of its mates' offsets (2), velocities (2) and number, and the push on it (2).

    Where sight is `mutual`, a boid looks only onward in the ring. Sightings are listed, and tallied many at a time:
    the end of a short loop for each boid would be mispredicted.
    """
    size, room = len(starts) - 1, len(order) + _SIGHTINGS + 1
    seers, seen, offsets = np.empty(room, np.uint32), np.empty(room, np.uint32), np.empty(room, np.complex128)
    sums, count = np.zeros((len(order), 7)), np.uint64(0)
    for k in range(np.uint64(len(order))):
        if order[k] >= steered:
            continue
        vision = table[1, 0] if mutual else table[1, min(np.int64(order[k]), table.shape[1] - 1)]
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
            for row in range(top, bottom):
                first = (row * stride + left) & (size - 1)
                begin, last = starts[np.uint64(first)], first + right - left
                if onward and row == top:
                    last -= size if begin > k else 0
                    begin = np.uint32(k + np.uint64(1))
                while last > 0:  # Twice where the run passes the end of the ring.
                    at, end = np.uint64(begin), np.uint64(starts[np.uint64(min(last, size))])
                    while True:
                        for _ in range(_AT_ONCE):
                            dx, dy = boids[at, 0] - x, boids[at, 1] - y
                            # Written always and kept sometimes: a branch would be mispredicted.
                            seers[count], seen[count], offsets[count] = k, at, complex(dx, dy)
                            count += np.uint64((dx * dx + dy * dy < vision * vision) & (at < end))
                            at += np.uint64(1)
                        if at >= end:
                            break
                    begin, last = np.uint32(0), last - size
            if count > _SIGHTINGS:
                _tally(boids, order, table, mutual, seers, seen, offsets, count, sums)
                count = np.uint64(0)
    _tally(boids, order, table, mutual, seers, seen, offsets, count, sums)
    return sums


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


@kernel("c16[::1](c16[:, ::1], f8[::1], i8, f8[:, ::1], i8, f8, f8, f8, b1, b1)")
def _steer(
    state: Complexes,
    groups: Floats,
    steered: int,
    table: Floats,
    size: int,
    per_unit: float,
    width: float,
    height: float,
    mutual: bool,
    cruise: bool,
) -> Complexes:
    """All three stages in one call, since Python takes microseconds to make each array and to pass it."""
    stride, wanted = int(math.sqrt(size * _SLICES)) | 1, np.empty(steered, np.complex128)
    boids, order, starts = _sort(state, groups, size, per_unit, stride, width, height)
    sums = _gather(boids, order, starts, per_unit, stride, width, height, table, steered, mutual)
    _weigh(boids, order, sums, table, cruise, wanted)
    return wanted


def _wanted(
    state: Complexes, groups: Floats, steered: int, table: Floats, wrap: ArrayLike | None, cruise: bool
) -> Complexes:
    """For the first boids in `state`.

    `table` has rows of speed, vision, spacing, and the weights of separation, cohesion and alignment.
    """
    count, (width, height) = state.shape[1], wrapping(wrap)
    if not steered:
        return np.empty(0, complex)
    alike = table.shape[1] == 1 or bool((table[1:3] == table[1:3, :1]).all())
    usual, widest = (table.item(1, 0),) * 2 if alike else (float(np.median(table[1])), table[1].max())
    if table.item(2, 0) > usual if alike else (table[2] > table[1]).any():
        raise ValueError("spacing may be at most vision: a boid keeps apart only from those that it sees")
    if width and widest > min(width, height) / 2:
        name = "vision" if cruise else "spacing"
        raise ValueError(f"{name} is {widest:g}, but may be at most half of wrap, which is {width:g} by {height:g}")
    size = max(1 << (_BUCKETS * count).bit_length(), _FEWEST)
    return _steer(state, groups, steered, table, size, 1 / usual, width, height, alike and steered == count, cruise)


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
