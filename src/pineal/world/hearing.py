"""The ways round corners and through shut doors, for senses and channels with `walls="around"`."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pineal.contract.model import Model
from pineal.space.air import DOOR_LOSS, Air, prepare_kernels
from pineal.space.sight import Floats
from pineal.space.terrain import Cell, Point
from pineal.world.entity import Entity
from pineal.world.mirror import Mirror


def prepare_for(model: Model) -> None:
    senses = (sense for kind in model.ontology.kinds.values() for sense in kind.senses.values())
    if any(each.around for each in senses) or any(channel.around for channel in model.channels.values()):
        prepare_kernels()


class Hearing:
    """The air at one moment. It asks each blocker that a sound comes near whether it is shut now."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror, self._air = mirror, Air(mirror.ground.level)
        self._losses: dict[Entity, float] = {}

    @cached_property
    def _blockers(self) -> tuple[list[tuple[Entity, Cell]], Floats]:
        placed = [(entity, cell) for entity, cell in self._mirror.ground.homes.items() if cell]
        return placed, np.array([cell for _, cell in placed], float).reshape(-1, 2).T

    def _loss(self, blocker: Entity) -> float:
        if blocker not in self._losses:
            mirror, damps, loss = self._mirror, blocker.kind.damps, 0.0
            if mirror.blockers.blocks(blocker):
                stated = damps.number(mirror, {"me": blocker.id}) if damps else None
                loss = DOOR_LOSS * self._air.scale if stated is None else stated
            self._losses[blocker] = loss
        return self._losses[blocker]

    def lengths(self, source: Point, reach: float, points: Sequence[Point]) -> list[float]:
        """Of the way to each point. It is infinite beyond `reach`."""
        (placed, (xs, ys)), (left, top, right, bottom) = self._blockers, self._air.box(source, reach)
        doors: dict[Cell, float] = {}
        for index in np.flatnonzero((xs >= left) & (xs < right) & (ys >= top) & (ys < bottom)).tolist():
            blocker, cell = placed[index]
            if (loss := self._loss(blocker)) > doors.get(cell, 0.0):
                doors[cell] = loss
        targets = np.array([(*point, 0.0)[:3] for point in points], float).reshape(-1, 3)
        try:
            lengths, _ = self._air.ways(source, reach, targets, doors)
        except ValueError:  # The plane cannot hold the blockers, which the mirror reports.
            lengths, _ = self._air.ways(source, reach, targets, {})
        found: list[float] = lengths.tolist()
        return found
