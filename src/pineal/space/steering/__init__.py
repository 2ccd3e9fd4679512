"""Steering for many walkers at once. A behaviour gives the velocity that each wants, and `advance` moves them."""

import numpy as np

from pineal.space.steering.crowds import avoid_neighbours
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
    "avoid_neighbours",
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
    """Compile those that a world's step may call, by calling each once."""
    here, floor = (0.5, 0.5), np.ones((1, 1), bool)
    avoid_walls(here, here, here, floor)
    flock(here, here, 1.0, vision=1.0, spacing=1.0)
