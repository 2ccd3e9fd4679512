"""Finds who may be near enough to hear, without asking each agent for each message."""

import numpy as np

from pineal.space.sightings import BODY
from pineal.space.terrain import Point
from pineal.world.mirror import Mirror
from pineal.world.pairs import Pairs
from pineal.world.view import View


class Earshot:
    """Where the listeners are at one moment. One with no position of its own may always be near."""

    def __init__(self, mirror: Mirror, pairs: Pairs) -> None:
        mirror.read_arrays()
        self._mirror, self._views = mirror, list(pairs.views)
        self._x, self._y, _ = mirror.columns.places[pairs.observers[:, BODY]].T.copy()
        for body in mirror.upkeep.doubtful():
            if (view := mirror.views.get(body.id)) and view.row >= 0:
                self._x[view.row], self._y[view.row] = (body.footing or (np.nan, np.nan))[:2]

    def around(self, point: Point, reach: float) -> list[View]:
        """It errs on the side of too many: a walker may be up to a cell from where the game has it."""
        farthest = min(reach + 2 * self._mirror.ground.scale + 2, 1e100)
        far = (self._x - point[0]) ** 2 + (self._y - point[1]) ** 2 > farthest**2
        near = (self._views[row] for row in np.flatnonzero(~far).tolist())
        new = (view for view in self._mirror.roster.stirred if view.row < 0 or view.row >= len(self._views))
        return [view for view in (*near, *new) if not view.body.gone]
