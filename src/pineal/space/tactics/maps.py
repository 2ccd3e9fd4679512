"""The questions that a fighter asks of a level."""

import math
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pineal.space import checks
from pineal.space.checks import Places
from pineal.space.kernel import prepare
from pineal.space.level import Level
from pineal.space.sight import Floats, Ints
from pineal.space.tactics import cuts, fire, ground, rooms
from pineal.space.tactics.fire import Fire
from pineal.space.tactics.ground import Ground
from pineal.space.tactics.query import Query

Number = TypeVar("Number", bound=np.generic)

KERNELS = (*ground.KERNELS, *fire.KERNELS, *cuts.KERNELS)


class Tactics:
    """Maps of a level, as `[y, x]` arrays. It knows only the level and what it is asked, so minds may share one.

    What is neither walkable nor see-through stops all fire. `protection={"wood": 0.4}` says otherwise by material.
    Threats and other places are points or things with a `pos`, one or several. `blocked` is places too, or a map of
    booleans: those cells stop walking, sight and fire. Lengths are in game units.
    """

    def __init__(self, level: Level | ArrayLike, *, protection: Mapping[str, float] | None = None) -> None:
        self.level = checks.level(level)
        self._grades = fire.Grades.of(self.level, {} if protection is None else protection)
        self._layout: rooms.Layout | None = None
        self._chokepoints: Floats | None = None
        prepare(*KERNELS)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        prepare(*KERNELS)

    def __repr__(self) -> str:
        return f"<Tactics for {self.level!r}>"

    def _map(self, threats: Places, blocked: Places, measure: Callable[[Fire], NDArray[Number]]) -> NDArray[Number]:
        terrain = Ground(self.level, blocked)
        ys, xs = np.nonzero(terrain.free())
        values = measure(Fire(terrain, self._grades, threats, xs, ys))
        layer = np.zeros(self.level.walkable.shape, values.dtype)
        layer[ys, xs] = values
        return layer

    def exposure(
        self,
        threats: Places,
        *,
        range: ArrayLike = math.inf,
        cone: ArrayLike = 360,
        facing: ArrayLike | None = None,
        blocked: Places = (),
    ) -> Ints:
        """How many of the threats see each cell's centre. `cone` is the full width about `facing`, in degrees."""
        return self._map(threats, blocked, lambda shots: shots.exposure(range, cone, facing))

    def shelter(self, threats: Places, *, blocked: Places = ()) -> Floats:
        """The protection of the strongest thing anywhere in the line of fire, against the worst of the threats."""
        return self._map(threats, blocked, Fire.shelter)

    def cover(self, threats: Places, *, close: float | None = None, blocked: Places = ()) -> Floats:
        """As `shelter`, but only what is `close` counts: by default, the eight neighbouring cells."""
        return self._map(threats, blocked, lambda shots: shots.cover(close))

    def peek(self, threats: Places, *, range: ArrayLike = math.inf, blocked: Places = ()) -> Floats:
        """As `cover`, but only where one step leads to a clear shot at a threat within `range`."""
        return self._map(threats, blocked, lambda shots: shots.peek(range)[0])

    def walk(self, places: Places, *, within: float = math.inf, blocked: Places = ()) -> Floats:
        """The walking distance from the nearest of the places; infinite where there is no way `within` the limit."""
        terrain, limit = Ground(self.level, blocked), checks.number("within", within, 0, finite=False)
        xs, ys, lengths = terrain.walk(*terrain.cells("places", places), limit)
        layer = np.full(self.level.walkable.shape, math.inf)
        layer[ys, xs] = lengths
        return layer

    def layout(
        self, *, widest: float = math.inf, smallest: float | None = None, clutter: float | None = None
    ) -> rooms.Layout:
        """Rooms and chokepoints, found from the shape of the walkable ground. With no arguments, the answer is kept.

        No chokepoint is wider than `widest`, and none cuts off less area than `smallest`. Free-standing obstacles of
        an area up to `clutter` divide nothing. Both areas are 4 cells by default.
        """
        usual = (widest, smallest, clutter) == (math.inf, None, None)
        if usual and self._layout:
            return self._layout
        scale = self.level.scale
        found = rooms.find(
            self.level,
            checks.number("widest", widest, 0, finite=False) / scale,
            4.0 if smallest is None else checks.number("smallest", smallest, 0) / scale**2,
            4.0 if clutter is None else checks.number("clutter", clutter, 0) / scale**2,
        )
        if usual:
            self._chokepoints = self.walk([cell for gap in found.chokepoints for cell in gap.across])
            self._layout = found
        return found

    def _to_chokepoints(self) -> Floats:
        self.layout()
        assert self._chokepoints is not None
        return self._chokepoints

    def query(self, start: Places, *, within: float, blocked: Places = ()) -> Query:
        """Begin with every cell that is `within` a walk from the start. Add criteria, then ask for the `best`."""
        terrain, limit = Ground(self.level, blocked), checks.number("within", within, 0, finite=False)
        xs, ys, lengths = terrain.walk(*terrain.cells("start", start), limit)
        return Query(
            self, terrain, xs, ys, lengths, f"{len(xs)} place{'s' * (len(xs) != 1)} within a walk of {limit:g}"
        )
