"""Steering for many walkers at once. A behaviour gives the velocity that each wants, and `advance` moves them."""

import numpy as np

from pineal.space.steering.flocks import flock, separate
from pineal.space.steering.formations import assign_slots, follow_leader, formation, slots
from pineal.space.steering.motion import advance, prioritise
from pineal.space.steering.routes import follow_path
from pineal.space.steering.targets import arrive, evade, flee, pursue, seek, wander
from pineal.space.steering.walls import avoid_walls

__all__ = [
    "advance",
    "arrive",
    "assign_slots",
    "avoid_walls",
    "evade",
    "flee",
    "flock",
    "follow_leader",
    "follow_path",
    "formation",
    "prioritise",
    "pursue",
    "seek",
    "separate",
    "slots",
    "wander",
]


def prepare_kernels() -> None:
    """Compile all that a step may call, by calling it once. `assign_slots` is left to its first use."""
    here, floor = (0.5, 0.5), np.ones((1, 1), bool)
    advance(here, here, avoid_walls(here, here, here, floor), 0.0, level=floor)
    flock(here, here, 1.0, vision=1.0, spacing=1.0)
    follow_path(here, [here], 0.0, 1.0, 0.0, ahead=1.0)
