"""How the game has asked a large world to be run. No save holds this, so it outlasts a load."""

from dataclasses import dataclass, field

from pineal.contract.values import EntityId
from pineal.space.terrain import Point
from pineal.world.arrays import Arrays


@dataclass
class Tuning:
    stale_after: float | None = None  # Seconds of game time after which a mind's request is too old to take.
    marked: set[str] = field(default_factory=set)  # The classes that are read only when marked.
    arrays: dict[str, Arrays] = field(default_factory=dict)  # By class.
    # The level of detail. An entity stands with where it last was, in case it leaves the world.
    foci: dict[EntityId | Point, Point | None] = field(default_factory=dict)
    beyond: float = 0.0
    every: float = 0.0
