"""Round bodies, filed by where they are, so that each can find those near it and step round them."""

import numpy as np

from pineal.space import avoidance
from pineal.space.avoidance import BODY, LINK
from pineal.space.sight import Floats, Ints


class Throng:
    """`bodies` are the rows that `space.avoidance` describes. Make a new one when they are changed directly."""

    def __init__(self, bodies: Floats) -> None:
        assert bodies.shape[1:] == (BODY,)
        self.bodies = bodies
        self._index = bodies, np.empty((len(bodies), LINK), np.int64), np.empty(2 * len(bodies) + 1, np.int64)
        self._spacing = avoidance.file(*self._index)

    def around(self, me: int, x: float, y: float, within: float, but: int = -1) -> Ints:
        """The few nearest to a point, other than `me` and `but`, whose rims are `within` so much of it."""
        return avoidance.around(*self._index, self._spacing, me, but, x, y, within)

    def put(self, me: int, x: float, y: float) -> None:
        avoidance.put(*self._index, self._spacing[0], me, x, y)
