"""The level of detail: which agents are far from the player, and when it is their beat."""

import numpy as np

from pineal.space import sightings
from pineal.space.sightings import MAY_IDLE, PERIOD, PHASE, STATE
from pineal.world.mirror import Mirror
from pineal.world.pairs import Pairs
from pineal.world.view import View


class Detail:
    def __init__(self, mirror: Mirror, pairs: Pairs) -> None:
        self._mirror, self._pairs = mirror, pairs
        self._version = 0  # The mirror's, when the agents were last sorted.
        self._any = False

    @property
    def distant(self) -> int:
        return int(np.count_nonzero(self._pairs.rhythms[:, PERIOD]))

    def allow(self, view: View, allowed: bool) -> None:
        state = self._pairs.observers[view.row, STATE]
        if bool(state & MAY_IDLE) != allowed:
            self._pairs.observers[view.row, STATE], self._version = state ^ MAY_IDLE, 0

    def outdate(self) -> None:
        self._version = 0

    def update(self) -> None:
        mirror, pairs, tuning = self._mirror, self._pairs, self._mirror.tuning
        if self._version == mirror.version or not (tuning.foci or self._any):
            return
        self._version, self._any = mirror.version, bool(tuning.foci)
        for focus in tuning.foci:
            if not isinstance(focus, tuple) and (entity := mirror.entities.get(focus)):
                tuning.foci[focus] = entity.values["pos"] or tuning.foci[focus]
        foci = np.array([point[:2] for point in tuning.foci.values() if point], float).reshape(-1, 2)
        terms = mirror.columns.places, foci, tuning.beyond, tuning.every
        for row in sightings.pace(pairs.observers, pairs.rhythms, *terms).tolist():
            view = pairs.views[row]
            view.period = float(pairs.rhythms[row, PERIOD])
            if view.attention.until < np.inf:  # A mind that polls must learn of its new rate.
                view.post()

    def is_due(self, view: View, before: float) -> bool:
        """Whether it is to look in this step: on its beat, or because its mind is to be woken anyway."""
        if not view.period or view.is_posted:
            return True
        return sightings.on_beat(view.period, self._pairs.rhythms[view.row, PHASE], before, self._mirror.now)
