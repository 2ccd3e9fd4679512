"""What all walkers share."""

import numpy as np

from pineal.space import avoidance, charts, steering
from pineal.space.kernel import prepare
from pineal.world.atlas import Atlas
from pineal.world.clock import Clock
from pineal.world.crowd import Crowd
from pineal.world.mirror import Mirror
from pineal.world.senses import Senses
from pineal.world.view import View
from pineal.world.ways import Ways


class Traffic:
    def __init__(self, mirror: Mirror, clock: Clock, seed: int) -> None:
        model = mirror.model
        self.mirror, self.seed = mirror, seed
        self.ways = Ways(mirror.ground, clock, walkers=any(kind.speed for kind in model.ontology.kinds.values()))
        if any(map(model.walks, model.ontology.kinds.values())):
            prepare(*avoidance.KERNELS)
            steering.prepare_kernels()
        self.crowd = Crowd(mirror, clock)
        self._explorers: dict[View, None] = {}

    def set_exploring(self, view: View, on: bool) -> None:
        if on:
            prepare(*charts.KERNELS)
            view.atlas, self._explorers[view] = view.atlas or Atlas(), None
        else:
            view.atlas = None
            self._explorers.pop(view, None)

    def survey(self, only: View | None = None) -> None:
        """Explorers chart what they now see: one in its turn, or all who live by steps."""
        for view in list(self._explorers) if only is None else [only]:
            if view.body.gone:
                self._explorers.pop(view, None)
            elif view.atlas and (only or view.last_turn is None) and (chart := self.ways.chart(view)):
                eyes = Senses(self.mirror, [view]).eyes[view]
                rows = [(*eye.row, eye.sense.walls) for eye in eyes if eye.row and eye.sense.name == "sight"]
                if view.atlas.looked != (looking := (rows, self.mirror.ground.terrain)):
                    view.atlas.looked = looking
                    chart.look(looking[1].optics, np.array(rows, float).reshape(-1, 8))
