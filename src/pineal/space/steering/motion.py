"""From wanted velocities to movement."""

import math

import numpy as np
from numpy.typing import ArrayLike

from pineal.space.kernel import kernel
from pineal.space.level import Level
from pineal.space.steering import walls
from pineal.space.steering.batch import TINY, Batch, Complexes, Floats, Vectors, limited, number, wrapping


@kernel("f8(f8, f8)", inline=True)
def _wrapped(value: float, size: float) -> float:
    if size == 0 or 0 <= value < size:
        return value
    value %= size
    return value if value < size else 0.0  # -1e-20 % 10 is 10.


@kernel("f8(f8, f8, f8)", inline=True)
def _share(x: float, y: float, most: float) -> float:
    """What to multiply a vector by, for it to be no longer than `most`."""
    square = x * x + y * y
    return most / math.sqrt(square) if square > most * most * (1 + 1e-14) else 1.0


@kernel("void(c16[:, ::1], f8[:, ::1], f8, f8, f8, b1)")
def _accelerate(state: Complexes, limits: Floats, dt: float, width: float, height: float, move: bool) -> None:
    """`state` has rows of positions, velocities and wanted velocities; `limits` of speeds and accelerations."""
    for i in range(state.shape[1]):
        own = min(i, limits.shape[1] - 1)
        vx, vy, wx, wy = state[1, i].real, state[1, i].imag, state[2, i].real, state[2, i].imag
        share = _share(wx, wy, limits[0, own])
        dx, dy = wx * share - vx, wy * share - vy
        share = _share(dx, dy, limits[1, own] * dt)
        vx, vy = vx + dx * share, vy + dy * share
        state[1, i] = complex(vx, vy)
        if move:
            x, y = state[0, i].real + vx * dt, state[0, i].imag + vy * dt
            state[0, i] = complex(_wrapped(x, width), _wrapped(y, height))


def advance(
    pos: ArrayLike,
    vel: ArrayLike,
    wanted: ArrayLike,
    dt: float,
    *,
    speed: ArrayLike = math.inf,
    acceleration: ArrayLike = math.inf,
    level: Level | ArrayLike | None = None,
    radius: ArrayLike = 0.0,
    wrap: ArrayLike | None = None,
) -> tuple[Floats, Floats]:
    """New positions and velocities, dt later. Velocities change towards `wanted`, which is first cut to `speed`.

    On a `level`, discs of this `radius` slide along the walls. With `wrap=(width, height)`, opposite edges meet.
    """
    batch = Batch()
    vectors = batch.points("pos", pos), batch.points("vel", vel), batch.points("wanted", wanted)
    limits = (
        batch.numbers("speed", speed, endless=True),
        batch.numbers("acceleration", acceleration, least=TINY, endless=True),
    )
    size, dt = batch.numbers("radius", radius), number("dt", dt)
    if level is not None and wrap is not None:
        raise ValueError("give a level or wrap, not both: a level's edges are walls")
    state, table = batch.table(complex, *vectors), batch.settings(*limits)
    _accelerate(state, table, dt, *wrapping(wrap), level is None)
    if level is not None:
        walls.slide(level, state, batch.table(float, size)[0], dt)
    return batch.give(state[0]), batch.give(state[1])


def prioritise(*wanted: ArrayLike, speed: ArrayLike) -> Floats:
    """Blend by priority, the most urgent first: each velocity gets only the speed that those before it left over."""
    batch = Batch()
    wishes = [batch.points(f"velocity {index + 1}", each) for index, each in enumerate(wanted)]
    left = batch.numbers("speed", speed)
    total: Vectors = 0j
    for wish in wishes:
        total, left = total + limited(wish, left), np.maximum(left - abs(wish), 0.0)
    return batch.give(total)
