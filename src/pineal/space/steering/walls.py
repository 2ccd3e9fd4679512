"""Discs among a level's walls: sliding along them, and turning before them. Kernels measure in cells."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pineal.space.kernel import kernel
from pineal.space.level import Level
from pineal.space.steering.batch import TINY, Batch, Complexes, Floats

Mask = NDArray[np.bool_]

_GRID = "Array(b1, 2, 'C', readonly=True)"
_STRIDE = 0.25  # The longest move between two looks at the walls.
_SKIN = 1e-6  # The least radius, so that rounding never puts a centre in a wall.
_SQUEEZE = 1e-3  # How far a disc may overlap the walls of a tight gap.
_PROBE = 0.15  # The least radius of a look ahead. Over half a stride, so that it cannot slip between two corners.
_TURNS = 18  # Directions tried on each side.
_HABIT = 0.6  # The cost of turning from the present course, beside 1 for turning from the wanted one.


@kernel(f"b1({_GRID}, f8, f8)", inline=True)
def _open(walkable: Mask, x: float, y: float) -> bool:
    if x < 0 or y < 0 or x >= walkable.shape[1] or y >= walkable.shape[0]:
        return False
    return bool(walkable[int(y), int(x)])


@kernel(f"UniTuple(f8, 3)({_GRID}, f8, f8, f8)")
def _nearest_wall(walkable: Mask, x: float, y: float, reach: float) -> tuple[float, float, float]:
    """From an open point: the distance, at most `reach`, and the direction away from that wall."""
    height, width = walkable.shape
    best, away_x, away_y = reach, 0.0, 0.0
    for j in range(math.floor(max(y - reach, -1.0)), int(min(y + reach, float(height))) + 1):
        for i in range(math.floor(max(x - reach, -1.0)), int(min(x + reach, float(width))) + 1):
            if 0 <= i < width and 0 <= j < height and walkable[j, i]:
                continue
            dx, dy = x - min(max(x, float(i)), i + 1.0), y - min(max(y, float(j)), j + 1.0)
            gap = math.sqrt(dx * dx + dy * dy)
            if gap < best:
                if gap == 0:
                    dx, dy = float(int(x) - i), float(int(y) - j)
                length = math.sqrt(dx * dx + dy * dy)
                best, away_x, away_y = gap, dx / length, dy / length
    return best, away_x, away_y


@kernel(f"UniTuple(f8, 2)({_GRID}, f8, f8)")
def _nearest_floor(walkable: Mask, x: float, y: float) -> tuple[float, float]:
    """The point itself, if the level has none."""
    height, width = walkable.shape
    column, row = int(min(max(x, 0.0), width - 1.0)), int(min(max(y, 0.0), height - 1.0))
    best, found, reach = math.inf, (x, y), 1
    while best > reach and reach <= max(width, height):
        reach *= 2
        for j in range(max(row - reach, 0), min(row + reach + 1, height)):
            for i in range(max(column - reach, 0), min(column + reach + 1, width)):
                if walkable[j, i]:
                    near_x, near_y = min(max(x, i + _SKIN), i + 1 - _SKIN), min(max(y, j + _SKIN), j + 1 - _SKIN)
                    gap = math.sqrt((near_x - x) * (near_x - x) + (near_y - y) * (near_y - y))
                    if gap < best:
                        best, found = gap, (near_x, near_y)
    return found


@kernel(f"UniTuple(f8, 2)({_GRID}, f8, f8, f8, f8)")
def _shift(walkable: Mask, x: float, y: float, dx: float, dy: float) -> tuple[float, float]:
    """Move a centre by less than a cell, one axis at a time: it can neither enter a wall nor pass between two."""
    x = x + dx if _open(walkable, x + dx, y) else int(x) + (1 - _SKIN / 2 if dx > 0 else _SKIN / 2)
    y = y + dy if _open(walkable, x, y + dy) else int(y) + (1 - _SKIN / 2 if dy > 0 else _SKIN / 2)
    return x, y


@kernel(f"void({_GRID}, f8, c16[:, ::1], f8[::1], f8)")
def _slide(walkable: Mask, scale: float, state: Complexes, radii: Floats, dt: float) -> None:
    for i in range(len(radii)):
        x, y = state[0, i].real / scale, state[0, i].imag / scale
        vx, vy = state[1, i].real, state[1, i].imag
        if not _open(walkable, x, y):
            x, y = _nearest_floor(walkable, x, y)
        if not _open(walkable, x, y):
            state[1, i] = 0j
            continue
        radius, left = max(radii[i] / scale, _SKIN), dt / scale
        gap = _nearest_wall(walkable, x, y, radius)[0]
        # Walls only ever take speed away, so even the longest dt ends after about one crossing of the level.
        while left > 0:
            time = min(left, _STRIDE / (math.sqrt(vx * vx + vy * vy) + TINY))
            before = vx, vy
            to_x, to_y = _shift(walkable, x, y, vx * time, vy * time)
            if to_x != x + vx * time:
                vx = 0.0
            if to_y != y + vy * time:
                vy = 0.0
            new_gap, away_x, away_y = _nearest_wall(walkable, to_x, to_y, radius)
            for _ in range(8):
                if new_gap >= radius - _SKIN / 4:
                    break
                push, into = min(radius - new_gap, 2 * _STRIDE), min(vx * away_x + vy * away_y, 0.0)
                to_x, to_y = _shift(walkable, to_x, to_y, away_x * push, away_y * push)
                vx, vy = vx - into * away_x, vy - into * away_y
                new_gap, away_x, away_y = _nearest_wall(walkable, to_x, to_y, radius)
            if new_gap >= min(gap - _SKIN / 4, radius - _SQUEEZE):
                x, y, gap, left = to_x, to_y, new_gap, left - time
            elif gap < radius - _SQUEEZE:  # It began where it does not fit, so it shrinks, and can walk out.
                radius, (vx, vy) = max(gap, _SKIN), before
            else:  # Too wide for the way ahead.
                vx, vy, left = 0.0, 0.0, 0.0
        state[0, i], state[1, i] = complex(x * scale, y * scale), complex(vx, vy)


@kernel(f"f8({_GRID}, f8, f8, f8, f8, f8)")
def _free_share(walkable: Mask, x: float, y: float, angle: float, ahead: float, radius: float) -> float:
    """How much of a look ahead is clear, from 0 to 1. It narrows with distance, so that it finds doorways."""
    looks = math.ceil(ahead / _STRIDE)
    dx, dy = math.cos(angle) * ahead, math.sin(angle) * ahead
    had = _nearest_wall(walkable, x, y, radius)[0]  # One that is already too near a wall may stay as near.
    for look in range(looks):
        share = (look + 1) / looks
        if not _open(walkable, x + dx * share, y + dy * share):
            return look / looks
        needed = radius + (_PROBE - radius) * share
        gap = _nearest_wall(walkable, x + dx * share, y + dy * share, needed)[0]
        if gap < min(needed, had) - _SKIN:
            return look / looks
        had = max(had, gap)
    return 1.0


@kernel(f"void({_GRID}, f8, c16[:, ::1], f8[:, ::1])")
def _turn(walkable: Mask, scale: float, state: Complexes, sizes: Floats) -> None:
    """`state` has rows of positions, velocities and wanted velocities; `sizes` of look-aheads and radii."""
    for i in range(state.shape[1]):
        x, y, vel, wanted = state[0, i].real / scale, state[0, i].imag / scale, state[1, i], state[2, i]
        if wanted == 0 or not _open(walkable, x, y):
            continue
        ahead = min(sizes[0, i] / scale, float(walkable.shape[0] + walkable.shape[1]))
        radius = max(sizes[1, i] / scale, _PROBE)
        aim, course = math.atan2(wanted.imag, wanted.real), math.atan2(vel.imag, vel.real)
        habit = 0.0 if vel == 0 else _HABIT
        best, best_turn = math.inf, 0.0
        for k in range(2 * _TURNS):
            turn = (k + 1) // 2 * (math.pi if k % 2 else -math.pi) / _TURNS
            cost = abs(turn) + habit * abs((aim + turn - course + math.pi) % math.tau - math.pi)
            if cost < best:
                free = _free_share(walkable, x, y, aim + turn, ahead, radius)
                if free < 1:
                    cost += 1000 * (2 - free)  # Any clear way beats any other; failing that, the longest.
                if cost < best:
                    best, best_turn = cost, turn
                if k == 0 and free == 1:
                    break
        state[2, i] = wanted * complex(math.cos(best_turn), math.sin(best_turn))


def ground(level: Level | ArrayLike) -> tuple[Mask, float]:
    if isinstance(level, Level):
        return level.walkable, level.scale
    walkable = np.asarray(level, dtype=bool, order="C")
    if walkable.ndim != 2 or not walkable.size:
        raise ValueError(f"level must be a Level or rows of walkable cells, but has the shape {walkable.shape}")
    return walkable, 1.0


def slide(level: Level | ArrayLike, state: Complexes, radii: Floats, dt: float) -> None:
    """Move the positions in `state[0]` by the velocities in `state[1]`, which lose what the walls stop."""
    _slide(*ground(level), state, radii, dt)


def avoid_walls(
    pos: ArrayLike,
    vel: ArrayLike,
    wanted: ArrayLike,
    level: Level | ArrayLike,
    *,
    ahead: ArrayLike | None = None,
    radius: ArrayLike = 0.0,
) -> Floats:
    """`wanted`, turned just enough to have no wall within the distance `ahead`: by default a cell and the radius."""
    batch, (walkable, scale) = Batch(), ground(level)
    vectors = batch.points("pos", pos), batch.points("vel", vel), batch.points("wanted", wanted)
    size = batch.numbers("radius", radius)
    far = scale + size if ahead is None else batch.numbers("ahead", ahead)
    state = batch.table(complex, *vectors)
    _turn(walkable, scale, state, batch.table(float, far, size))
    return batch.give(state[2])
