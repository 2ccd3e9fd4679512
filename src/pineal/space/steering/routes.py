"""Following a path: a walker heads for a mark, which slides on along the path only while the walker is near it."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pineal.space.kernel import kernel
from pineal.space.steering.batch import TINY, Batch, Complexes, Floats, Numbers, number, points, unit
from pineal.space.steering.targets import stopping_speed


@kernel("f8(c16, c16)", inline=True)
def _dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@kernel("f8(c16[::1], i8, c16)")
def _join(path: Complexes, legs: int, here: complex) -> float:
    """The progress at the nearest point of the path; the earliest, where it passes there twice."""
    best, progress = math.inf, 0.0
    for k in range(legs):
        leg, offset = path[(k + 1) % len(path)] - path[k], here - path[k]
        share = min(max(_dot(offset, leg) / (_dot(leg, leg) + TINY), 0.0), 1.0)
        gap = abs(offset - leg * share)
        if gap + 1e-9 * abs(leg) < best:
            best, progress = gap, k + share
    return progress


@kernel("void(c16[::1], i8[:, ::1], b1, c16[::1], f8[:, ::1])")
def _lead(corners: Complexes, spans: NDArray[np.int64], loop: bool, places: Complexes, table: Floats) -> None:
    """Move the marks on, and replace each walker's place by its mark.

    `table` has rows of progress (below 0 to join the path), look-aheads, and the lengths of a step and of a stop at
    full speed. The last two are replaced by the room that there is to brake: for the end, and for bends.
    """
    for i in range(len(places)):
        path, here, ahead = corners[spans[0, i] : spans[1, i]], places[i], table[1, i]
        legs = len(path) if loop else len(path) - 1
        progress = _join(path, legs, here) if table[0, i] < 0 else table[0, i]
        k, share = int(progress) % len(path), progress - int(progress)
        for _ in range(legs if loop else legs - k):
            leg, offset = path[(k + 1) % len(path)] - path[k], path[k] - here
            if abs(offset + leg * share) > ahead:
                break
            square, along = _dot(leg, leg), _dot(offset, leg)
            if square > TINY:
                root = math.sqrt(max(along * along - square * (_dot(offset, offset) - ahead * ahead), 0.0))
                share = max(share, (root - along) / square)  # Where the leg leaves the circle about the walker.
                if share < 1:
                    break
            k, share = (k + 1) % len(path), 0.0
        places[i] = last = path[k] + (path[(k + 1) % len(path)] - path[k]) * share
        before = last - here
        left, room, early = abs(before), math.inf, ahead + table[2, i]
        for later in range(k + 1, k + 1 + legs if loop else len(path)):
            if left > early + table[3, i]:
                break
            step, last = path[later % len(path)] - last, path[later % len(path)]
            length = math.sqrt(_dot(step, step))
            if length > 1e-9 * ahead:
                # The speed at which a bend can be taken, as the distance that it would take to brake from it.
                bend = 1 - _dot(before, step) / (math.sqrt(_dot(before, before)) * length + TINY)
                room = min(room, max(left - early, 0.0) + ahead / (2 * max(bend, TINY)))
                before, left = step, left + length
        table[0, i], table[2, i], table[3, i] = k + share, left, room


def _corners(name: str, path: ArrayLike) -> Complexes:
    corners = points(name, path)
    if isinstance(corners, complex) or not len(corners):
        raise ValueError(f"{name} must be a list of points, with at least one")
    return np.array(corners)


def _several(path: Any) -> bool:
    try:
        return bool(np.ndim(path[0][0]))
    except (TypeError, LookupError, ValueError):
        return False


def follow_path(
    pos: ArrayLike,
    path: ArrayLike | Sequence[ArrayLike],
    progress: ArrayLike | None,
    speed: ArrayLike,
    dt: float,
    *,
    ahead: ArrayLike,
    loop: bool = False,
    acceleration: ArrayLike = math.inf,
) -> tuple[Floats, Numbers]:
    """Along one shared path, or a list of one each. Returns the wanted velocity, and the `progress` to pass next time.

    Progress counts points: 0 starts at the first, 2.5 is midway from the third to the fourth, and None joins the path
    where it is nearest. A walker passes within `ahead` of all of it, in order, and stops at the end unless it loops.
    """
    batch = Batch()
    here, pace = batch.points("pos", pos), batch.numbers("speed", speed)
    done = -1.0 if progress is None else batch.numbers("progress", progress)
    far, dt = batch.numbers("ahead", ahead, least=TINY), number("dt", dt)
    brake = batch.numbers("acceleration", acceleration, least=TINY, endless=True)
    given: Any = path
    if _several(given):
        each = [_corners(f"path[{index}]", one) for index, one in enumerate(given)]
        batch.include("path", len(each))
        corners, ends = np.concatenate(each), np.cumsum([0, *map(len, each)])
        spans = batch.table(np.int64, ends[:-1], ends[1:])
    elif batch.count == 0:
        return batch.give(0j), batch.give_numbers(0.0)
    else:
        corners = _corners("path", given)
        spans = batch.table(np.int64, 0, len(corners))
    marks, table = batch.table(complex, here)[0], batch.table(float, done, far, pace * dt, pace * pace / brake / 2)
    if np.count_nonzero(beyond := table[0] > spans[1] - spans[0] - (not loop)):
        raise ValueError(f"progress {table[0][beyond][0]:g} is past the end of the path; use 0 or None for a new path")
    _lead(corners, spans, bool(loop), marks, table)
    offset = (marks.item() if batch.count == 1 else marks) - here
    done, _, left, room = table[:, 0].tolist() if batch.count == 1 else table
    pace = np.minimum(pace, abs(offset) / (dt + TINY))  # Never past the mark, or a long step would have to come back.
    pace = np.minimum(pace, (2 * brake * room) ** 0.5)
    if not loop:
        pace = np.minimum(pace, stopping_speed(left, dt, brake))
    return batch.give(unit(offset) * pace), batch.give_numbers(done)
