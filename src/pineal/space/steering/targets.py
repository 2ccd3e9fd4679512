"""Behaviours that need nothing but a walker and, at most, one target."""

import math
import random

import numpy as np
from numpy.typing import ArrayLike

from pineal.space.steering.batch import GOLDEN_ANGLE, HUGE, TINY, Batch, Floats, Numbers, Vectors, limited, number, unit

_BEND = 1.0  # Seconds for which a wanderer tends to keep turning one way.


def stopping_speed(distance: Numbers, dt: float, acceleration: Numbers) -> Numbers:
    """The most at which one can go for dt and then still brake within the distance."""
    return 2 * distance / (dt + (dt * dt + 2 * distance / acceleration) ** 0.5 + TINY)


def closing(offset: Vectors, speed: Numbers, dt: float, acceleration: Numbers, within: Numbers = 0.0) -> Vectors:
    """The velocity that closes an offset to `within`, and no further."""
    return unit(offset) * np.minimum(speed, stopping_speed(np.maximum(abs(offset) - within, 0.0), dt, acceleration))


def _away(offset: Vectors, count: int) -> Vectors:
    """Walkers that stand on the threat itself scatter, each row its own way."""
    if np.count_nonzero(offset) == np.size(offset):
        return unit(offset)
    return np.where(offset == 0, np.exp(1j * GOLDEN_ANGLE * np.arange(count)), unit(offset))


def seek(pos: ArrayLike, target: ArrayLike, speed: ArrayLike) -> Floats:
    """Straight at the target, at full speed. To stop there, use `arrive`."""
    batch = Batch()
    here, there = batch.points("pos", pos), batch.points("target", target)
    return batch.give(batch.numbers("speed", speed) * unit(there - here))


def flee(pos: ArrayLike, threat: ArrayLike, speed: ArrayLike, *, within: ArrayLike = math.inf) -> Floats:
    """Straight away from the threat while it is nearer than `within`; otherwise zero."""
    batch = Batch()
    here, there = batch.points("pos", pos), batch.points("threat", threat)
    pace, near = batch.numbers("speed", speed), batch.numbers("within", within, endless=True)
    return batch.give(_away(here - there, batch.count) * pace * (abs(here - there) < near))


def arrive(
    pos: ArrayLike,
    target: ArrayLike,
    speed: ArrayLike,
    dt: float,
    *,
    acceleration: ArrayLike = math.inf,
    within: ArrayLike = 0.0,
    target_vel: ArrayLike = (0.0, 0.0),
) -> Floats:
    """To the target, braking so as to stop `within` of it. Give the `dt` and `acceleration` that `advance` gets.

    With `target_vel`, it keeps pace with a target that moves.
    """
    batch = Batch()
    here, there = batch.points("pos", pos), batch.points("target", target)
    drift, pace = batch.points("target_vel", target_vel), batch.numbers("speed", speed)
    brake = batch.numbers("acceleration", acceleration, least=TINY, endless=True)
    near = batch.numbers("within", within)
    return batch.give(limited(drift + closing(there - here, pace + abs(drift), number("dt", dt), brake, near), pace))


def pursue(
    pos: ArrayLike, target: ArrayLike, target_vel: ArrayLike, speed: ArrayLike, *, horizon: ArrayLike = 3.0
) -> Floats:
    """At full speed to where the target can first be met, predicting it for at most `horizon` seconds."""
    batch = Batch()
    here, there = batch.points("pos", pos), batch.points("target", target)
    drift, pace = batch.points("target_vel", target_vel), batch.numbers("speed", speed)
    longest = batch.numbers("horizon", horizon, endless=True)
    offset = there - here
    # Matching the target's motion across the line of sight leaves the rest of the speed to close along it.
    seen = drift * unit(offset).conjugate()
    spare = pace * pace - seen.imag**2
    gain = abs(spare) ** 0.5 - seen.real
    time = abs(offset) / (np.where((spare >= 0) & (gain > 0), gain, pace) + TINY)
    return batch.give(unit(offset + drift * np.minimum(time, longest)) * pace)


def evade(
    pos: ArrayLike,
    threat: ArrayLike,
    threat_vel: ArrayLike,
    speed: ArrayLike,
    *,
    within: ArrayLike = math.inf,
    horizon: ArrayLike = 3.0,
) -> Floats:
    """Away from where the threat is about to be, while it is nearer than `within`; otherwise zero."""
    batch = Batch()
    here, there = batch.points("pos", pos), batch.points("threat", threat)
    drift, pace = batch.points("threat_vel", threat_vel), batch.numbers("speed", speed)
    near, longest = batch.numbers("within", within, endless=True), batch.numbers("horizon", horizon, endless=True)
    offset = here - there
    # Too short a time for the threat to get past the walker, which would then run towards it.
    time = np.minimum(abs(offset) / (pace + abs(drift) + TINY), longest)
    return batch.give(_away(offset - drift * time, batch.count) * pace * (abs(offset) < near))


def wander(
    vel: ArrayLike,
    turning: ArrayLike,
    speed: ArrayLike,
    dt: float,
    rng: np.random.Generator | random.Random,
    *,
    turn: ArrayLike = 60.0,
) -> tuple[Floats, Numbers]:
    """Onward in smooth, random curves. Returns the wanted velocity, and the `turning` to pass next time.

    `turning` is each walker's rate of turn in degrees a second, 0 at first. `turn` is its standard deviation.
    """
    batch = Batch()
    going, rate = batch.points("vel", vel), batch.numbers("turning", turning, least=-HUGE)
    pace, usual, dt = batch.numbers("speed", speed), batch.numbers("turn", turn), number("dt", dt)
    if isinstance(rng, np.random.Generator):
        draws = rng.standard_normal((batch.count, 3))
    elif isinstance(rng, random.Random):
        draws = np.array([rng.gauss() for _ in range(3 * batch.count)]).reshape(-1, 3)
    else:
        raise TypeError(f"rng must be a numpy Generator or a random.Random, not {rng!r}")
    jolt, x, y = draws[0].tolist() if batch.count == 1 else draws.T
    # An Ornstein-Uhlenbeck step, which has the same statistics at any dt.
    kept = math.exp(-dt / _BEND)
    rate = rate * kept + usual * math.sqrt(1 - kept * kept) * jolt
    heading = unit(going + (going == 0) * (x + 1j * y))
    return batch.give(heading * np.exp(1j * math.radians(dt) * rate) * pace), batch.give_numbers(rate)
