"""Walkers who step round each other, as a world's do."""

import math

import numpy as np
from numpy.typing import ArrayLike

from pineal.space import avoidance
from pineal.space.avoidance import AIM_X, AIM_Y, BODY, LINK, LOOK, RADIUS, SNAG_X, SNAG_Y, STRAIN, STRIDE, VX, VY, X, Y
from pineal.space.kernel import kernel
from pineal.space.level import Level
from pineal.space.sight import Mask
from pineal.space.steering.batch import TINY, Batch, Complexes, Floats, floats, number
from pineal.space.steering.walls import ground

_KEPT = [STRAIN, SNAG_X, SNAG_Y]
_MOST_STRIDES = 8  # In one step. Of a longer move, only the last part heeds others.
_PLANE = np.zeros((1, 1), bool)


@kernel("void(f8[:, ::1], c16[:, ::1], f8[::1], b1[:, ::1], UniTuple(f8, 4), f8)")
def _dodge_all(bodies: Floats, state: Complexes, ahead: Floats, solid: Mask, walls: avoidance.Walls, dt: float) -> None:
    """`state` has rows of positions, velocities and wanted velocities. The last are replaced."""
    links, heads = np.empty((len(bodies), LINK), np.int64), np.empty(2 * len(bodies) + 1, np.int64)
    spacing = avoidance.file(bodies, links, heads)
    for me in range(len(bodies)):
        wanted, radius = state[2, me], bodies[me, RADIUS]
        speed, x, y = abs(wanted), bodies[me, X], bodies[me, Y]
        left, heeded = speed * dt, False
        if left <= 1e-9 * radius or radius == 0:
            bodies[me, STRAIN] = 0.0
            continue
        if left > _MOST_STRIDES * STRIDE * radius:
            unheeded, left = left - _MOST_STRIDES * STRIDE * radius, _MOST_STRIDES * STRIDE * radius
            x, y = x + bodies[me, AIM_X] * unheeded, y + bodies[me, AIM_Y] * unheeded
        strides = min(math.ceil(left / (STRIDE * radius)), _MOST_STRIDES)
        for _ in range(strides):
            avoidance.put(bodies, links, heads, spacing[0], me, x, y)
            others = avoidance.around(bodies, links, heads, spacing, me, -1, x, y, (LOOK + 1) * radius)
            if len(others):
                x, y = avoidance.dodge(bodies, others, solid, walls, me, speed, left / strides, ahead[me])
                heeded = True
            else:
                x, y = x + bodies[me, AIM_X] * left / strides, y + bodies[me, AIM_Y] * left / strides
                bodies[me, VX], bodies[me, VY], bodies[me, STRAIN] = wanted.real, wanted.imag, 0.0
        avoidance.put(bodies, links, heads, spacing[0], me, x, y)
        if heeded:
            state[2, me] = complex((x - state[0, me].real) / dt, (y - state[0, me].imag) / dt)


def avoid_neighbours(
    pos: ArrayLike,
    vel: ArrayLike,
    wanted: ArrayLike,
    strain: ArrayLike | None,
    dt: float,
    *,
    radius: ArrayLike,
    level: Level | ArrayLike | None = None,
    ahead: ArrayLike = math.inf,
) -> tuple[Floats, Floats]:
    """`wanted`, turned and slowed so that discs of this `radius` pass each other; and the new `strain`.

    Start `strain` at None, and pass back what you get. A walker heeds nothing beyond the distance `ahead`.
    """
    batch = Batch()
    vectors = batch.points("pos", pos), batch.points("vel", vel), batch.points("wanted", wanted)
    size, far = batch.numbers("radius", radius), batch.numbers("ahead", ahead, endless=True)
    state, dt = batch.table(complex, *vectors), number("dt", dt)
    bodies = np.zeros((batch.count, BODY))
    aim = state[2] / (abs(state[2]) + TINY)
    for columns, values in (((X, Y), state[0]), ((VX, VY), state[1]), ((AIM_X, AIM_Y), aim)):
        bodies[:, columns[0]], bodies[:, columns[1]] = values.real, values.imag
    bodies[:, RADIUS] = size
    if strain is not None:
        kept = floats("strain", strain)
        if kept.shape != (batch.count, len(_KEPT)) or not np.isfinite(kept).all():
            raise ValueError(f"strain must be None, or what this returned for the same {batch.count} walkers")
        bodies[:, _KEPT] = kept
    solid, walls = _PLANE, (float(np.max(size, initial=1.0)), 0.0, 0.0, 0.0)
    if level is not None:
        walkable, scale = ground(level)
        solid, walls = ~walkable, (scale, 0.0, 0.0, 1.0)
    _dodge_all(bodies, state, batch.table(float, far)[0], solid, walls, dt)
    return batch.give(state[2]), bodies[:, _KEPT]
