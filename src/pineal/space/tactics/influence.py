"""Who holds which ground, and what happened where, fading with game time."""

import math
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pineal.space import checks
from pineal.space.checks import Places
from pineal.space.kernel import prepare
from pineal.space.level import Level
from pineal.space.sight import Floats, Ints, Mask
from pineal.space.tactics import ground

Cells = slice | Ints  # Numbered y * width + x.

_ALL = slice(None)
_FAINTEST = 2.0**-64  # A fading below this is multiplied into the layers, long before they could overflow.


class Influence:
    """A map for each of `sides`. What is put on one spreads along the ground, and falls evenly to 0 at `reach`.

    All of it halves with each `half_life` seconds that `time` moves on.
    """

    def __init__(
        self, level: Level | ArrayLike, sides: Iterable[Hashable], *, reach: float, half_life: float = math.inf
    ) -> None:
        self.level = checks.level(level)
        self.sides = (sides,) if isinstance(sides, str) else tuple(sides)
        if not self.sides or len(set(self.sides)) < len(self.sides):
            raise ValueError(f"sides must be one name or more, all different, not {sides!r}")
        self._reach = checks.positive("reach", reach)
        self._half_life = checks.positive("half_life", half_life, finite=False)
        # The layers are as they would have been at `_epoch`, so that the passing of time touches no cell.
        self._layers = np.zeros((len(self.sides), self.level.walkable.size))
        self._time = self._epoch = 0.0
        prepare(*ground.KERNELS)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _layers=state["_layers"].copy())  # It may have come in a read-only buffer.
        prepare(*ground.KERNELS)

    def __repr__(self) -> str:
        return f"<Influence of {', '.join(map(str, self.sides))} at {self._time:g} s>"

    @property
    def time(self) -> float:
        """Game time, in seconds from 0. Set it before writing or reading."""
        return self._time

    @time.setter
    def time(self, time: float) -> None:
        if checks.number("time", time) < self._time:
            raise ValueError(f"time cannot go back from {self._time:g} to {time:g}; make a new Influence")
        self._time = float(time)
        if self._fading < _FAINTEST:
            self._layers *= self._fading
            self._epoch = self._time

    @property
    def _fading(self) -> float:
        return math.pow(0.5, (self._time - self._epoch) / self._half_life)

    def _row(self, side: Hashable) -> int:
        if side not in self.sides:
            raise ValueError(checks.unknown("side", side, self.sides))
        return self.sides.index(side)

    def _stamps(
        self, places: Places, strength: ArrayLike, reach: ArrayLike | None, blocked: Places
    ) -> Iterator[tuple[Ints, Floats]]:
        terrain = ground.Ground(self.level, blocked)
        xs, ys = terrain.cells("places", places)
        strengths = checks.each("strength", strength, len(xs), 0, math.inf)
        reaches = checks.each("reach", self._reach if reach is None else reach, len(xs), 0, math.inf)
        for i, limit in enumerate([checks.positive("reach", limit) for limit in reaches]):
            columns, rows, lengths = terrain.walk(xs[i : i + 1], ys[i : i + 1], limit)
            yield rows * self.level.width + columns, np.maximum(1 - lengths / limit, 0) * (strengths[i] / self._fading)

    def add(
        self,
        side: Hashable,
        places: Places,
        strength: ArrayLike = 1.0,
        *,
        reach: ArrayLike | None = None,
        blocked: Places = (),
    ) -> None:
        """Record something that happened, such as a death. It adds to what is there."""
        layer = self._layers[self._row(side)]
        for cells, values in self._stamps(places, strength, reach, blocked):
            layer[cells] += values

    def hold(
        self,
        side: Hashable,
        places: Places,
        strength: ArrayLike = 1.0,
        *,
        reach: ArrayLike | None = None,
        blocked: Places = (),
    ) -> None:
        """Say where all of a side's units now are. Each cell rises to their sum, so repeating it changes nothing."""
        layer = self._layers[self._row(side)]
        stamps, total = list(self._stamps(places, strength, reach, blocked)), np.empty(len(layer))
        for cells, _ in stamps:
            total[cells] = 0.0
        for cells, values in stamps:
            total[cells] += values
            layer[cells] = np.maximum(layer[cells], total[cells])

    def _own(self, side: Hashable, cells: Cells) -> Floats:
        return np.asarray(self._layers[self._row(side), cells] * self._fading)

    def _control(self, side: Hashable, cells: Cells) -> Floats:
        layers, row = self._layers[:, cells], self._row(side)
        return np.asarray((layers[row] - np.delete(layers, row, axis=0).sum(axis=0)) * self._fading)

    def _tension(self, cells: Cells) -> Floats:
        strongest, *others = self._layers[:, cells]
        total = np.zeros(len(strongest))
        for layer in others:
            total += np.minimum(layer, strongest)
            strongest = np.maximum(layer, strongest)
        return total * self._fading

    def _shaped(self, values: Floats) -> Floats:
        return values.reshape(self.level.walkable.shape)

    def __getitem__(self, side: Hashable) -> Floats:
        """A copy of one side's map."""
        return self._shaped(self._own(side, _ALL))

    def __setitem__(self, side: Hashable, values: ArrayLike) -> None:
        """Replace one side's map, as from a save."""
        row, layer = self._row(side), np.asarray(values, dtype=float)
        ground.Ground(self.level).check_shape(f"the map of {side!r}", layer)
        if not (np.isfinite(layer) & (layer >= 0)).all():
            raise ValueError(f"the map of {side!r} must be finite, and 0 or more, in every cell")
        self._layers[row] = layer.ravel() / self._fading

    def control(self, side: Hashable) -> Floats:
        """Its influence less that of all the others: above 0 where it holds the ground."""
        return self._shaped(self._control(side, _ALL))

    def tension(self) -> Floats:
        """The influence of all sides but the strongest in each cell: high only where strong forces meet."""
        return self._shaped(self._tension(_ALL))

    def front(self, side: Hashable, *, least: float = 0.01) -> Mask:
        """The cells that it holds, next to one that others hold or contest. Influence below `least` counts as none."""
        least = checks.positive("least", least)
        own, control = self[side], self.control(side)
        held = (own >= least) & (control > own * 1e-9)  # Rounding must not break a tie.
        theirs = np.pad(~held & (own - control >= least), 1)
        return np.asarray(held & (theirs[:-2, 1:-1] | theirs[2:, 1:-1] | theirs[1:-1, :-2] | theirs[1:-1, 2:]))
