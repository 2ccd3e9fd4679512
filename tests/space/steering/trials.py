"""What the tests of steering share."""

import numpy as np

from pineal.space import steering

RATES = [1 / 120, 1 / 30, 1 / 8]


def length(vectors):
    return np.linalg.norm(vectors, axis=-1)


def play(pos, wish, seconds, dt, vel=None, **limits):
    """Every position, from the first on. `wish(pos, vel, time)` gives the wanted velocities."""
    track = [np.array(pos, float)]
    vel = np.zeros_like(track[0]) if vel is None else vel
    for step in range(round(seconds / dt)):
        pos, vel = steering.advance(track[-1], vel, wish(track[-1], vel, step * dt), dt, **limits)
        track.append(pos)
    return np.array(track)


def gaps(pos):
    """From each to the nearest other."""
    return (length(pos[:, None] - pos) + np.diag([np.inf] * len(pos))).min(axis=1)
