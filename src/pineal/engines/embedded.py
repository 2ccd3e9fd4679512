"""What the adapters for engines in the game's own process share."""

import math
from collections.abc import Sequence
from typing import Any

from pineal.contract.values import is_number
from pineal.facade import World
from pineal.space.terrain import Point


def check_world(world: object, taker: str) -> None:
    if not isinstance(world, World):
        raise TypeError(f"the first argument of {taker} is a pineal.World, not {world!r}")
    world._check_open()


def positive(value: Any, what: str) -> float:
    if not (is_number(value) and 0 < value < math.inf):
        raise ValueError(f"{what} must be a number above 0, not {value!r}")
    return float(value)


class Unrounded:
    """The position that was last given to an engine, which keeps only whole numbers or 32-bit floats."""

    def __init__(self, exact: Point = (), stored: Sequence[float] = ()) -> None:
        self._exact, self._stored = exact, tuple(stored)

    def of(self, stored: Sequence[float]) -> Point:
        """Exact on each axis along which the game has not moved it since, so sliding along a wall loses nothing."""
        if not self._stored:
            return tuple(stored)
        axes = zip(self._exact, self._stored, stored, strict=True)
        return tuple(exact if then == now else now for exact, then, now in axes)
