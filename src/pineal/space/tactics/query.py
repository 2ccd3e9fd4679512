"""The places within a walk, narrowed and scored by one criterion after another."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import TYPE_CHECKING, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from pineal.space import checks
from pineal.space.checks import Places, Point
from pineal.space.sight import SLACK, Floats, Ints, Mask
from pineal.space.tactics.fire import Fire
from pineal.space.tactics.ground import Ground
from pineal.space.tactics.influence import Influence

if TYPE_CHECKING:
    from pineal.space.tactics.maps import Tactics


class Terms(TypedDict, total=False):
    """How a criterion counts. `weight` is points for each unit of its value: 1 by default, or 0 if it has a limit."""

    weight: float
    least: float
    most: float
    name: str


@dataclass(frozen=True)
class Place:
    """A cell that a query found. `values` has what each criterion measured, and `parts` what it added to `score`."""

    pos: Point
    walk: float
    score: float
    values: dict[str, float]
    parts: dict[str, float]
    step_out: Point | None

    def __str__(self) -> str:
        terms = [
            f"{name} {round(value, 2):g}" + (f" ({round(self.parts[name], 2):+g})" if self.parts[name] else "")
            for name, value in self.values.items()
        ]
        return (
            f"({self.pos[0]:g}, {self.pos[1]:g}) scores {round(self.score, 2):g}"
            + ": " * bool(terms)
            + ", ".join(terms)
        )


@dataclass(frozen=True, eq=False, repr=False)
class Query:
    """Never changes: each criterion returns a new one, and is measured only at the places that are left."""

    _tactics: "Tactics"
    _ground: Ground
    _xs: Ints
    _ys: Ints
    _walk: Floats
    _story: str
    _criteria: dict[str, tuple[float, Floats]] = field(default_factory=dict)
    _steps: Ints | None = None

    def __len__(self) -> int:
        return len(self._xs)

    def __str__(self) -> str:
        """How many places each limit left."""
        return self._story

    def __repr__(self) -> str:
        return f"<Query: {self}>"

    def _judge(self, usual: str, values: ArrayLike, terms: Terms) -> "Query":
        for term in terms.keys() - Terms.__optional_keys__:
            raise TypeError(checks.unknown("argument", term, Terms.__optional_keys__))
        name, limits = terms.get("name", usual), [term for term in ("least", "most") if term in terms]
        if name in self._criteria:
            raise ValueError(f"the query already has a criterion called {name!r}; give this one another name=")
        weight = checks.number("weight", terms.get("weight", 0.0 if limits else 1.0))
        least = checks.number("least", terms.get("least", -math.inf), finite=False)
        most = checks.number("most", terms.get("most", math.inf), least, finite=False)
        measured = np.asarray(values, dtype=float)
        judged = replace(self, _criteria={**self._criteria, name: (weight, measured)})
        if not limits:
            return judged
        wanted = " and ".join(f"at {term} {least if term == 'least' else most:g}" for term in limits)
        return judged._keep((measured >= least - SLACK) & (measured <= most + SLACK), f"{name} {wanted}")

    def _keep(self, kept: Mask, wanted: str) -> "Query":
        return replace(
            self,
            _xs=self._xs[kept],
            _ys=self._ys[kept],
            _walk=self._walk[kept],
            _story=f"{self._story}; {np.count_nonzero(kept)} with {wanted}",
            _criteria={name: (weight, values[kept]) for name, (weight, values) in self._criteria.items()},
            _steps=None if self._steps is None else self._steps[kept],
        )

    def _fire(self, threats: Places) -> Fire:
        return Fire(self._ground, self._tactics._grades, threats, self._xs, self._ys)

    def _cells_of(self, influence: Influence) -> Ints:
        if not isinstance(influence, Influence):
            raise ValueError(f"expected an Influence, not a {type(influence).__name__}; an array goes to map()")
        self._ground.check_shape("the influence", influence.level.walkable)
        return self._ys * influence.level.width + self._xs

    def walk(self, **terms: Unpack[Terms]) -> "Query":
        """The walking distance from the start. To prefer near places, give a weight below 0."""
        return self._judge("walk", self._walk, terms)

    def cover(self, threats: Places, *, close: float | None = None, **terms: Unpack[Terms]) -> "Query":
        """As `Tactics.cover`."""
        return self._judge("cover", self._fire(threats).cover(close), terms)

    def shelter(self, threats: Places, **terms: Unpack[Terms]) -> "Query":
        """As `Tactics.shelter`."""
        return self._judge("shelter", self._fire(threats).shelter(), terms)

    def peek(self, threats: Places, *, range: ArrayLike = math.inf, **terms: Unpack[Terms]) -> "Query":
        """As `Tactics.peek`. It gives places their `step_out`."""
        cover, steps = self._fire(threats).peek(range)
        return replace(self, _steps=steps)._judge("peek", cover, terms)

    def exposure(
        self,
        threats: Places,
        *,
        range: ArrayLike = math.inf,
        cone: ArrayLike = 360,
        facing: ArrayLike | None = None,
        **terms: Unpack[Terms],
    ) -> "Query":
        """As `Tactics.exposure`: `most=0` is hidden from all, and `least=1` seen by one."""
        return self._judge("exposure", self._fire(threats).exposure(range, cone, facing), terms)

    def distance(self, places: Places, **terms: Unpack[Terms]) -> "Query":
        """The straight-line distance to the nearest of these."""
        centres, nearest = self._ground.centres(self._xs, self._ys), np.full(len(self), math.inf)
        for x, y in checks.points("places", places):
            np.minimum(nearest, np.hypot(centres[:, 0] - x, centres[:, 1] - y), out=nearest)
        return self._judge("distance", nearest, terms)

    def chokepoint(self, **terms: Unpack[Terms]) -> "Query":
        """The walking distance to the nearest chokepoint of `Tactics.layout()`, with nothing blocked."""
        return self._judge("chokepoint", self._tactics._to_chokepoints()[self._ys, self._xs], terms)

    def influence(self, influence: Influence, side: Hashable, **terms: Unpack[Terms]) -> "Query":
        """As `influence[side]`. The criterion is named after the side."""
        cells = self._cells_of(influence)
        return self._judge(str(side), influence._own(side, cells), terms)

    def control(self, influence: Influence, side: Hashable, **terms: Unpack[Terms]) -> "Query":
        """As `Influence.control`."""
        cells = self._cells_of(influence)
        return self._judge("control", influence._control(side, cells), terms)

    def tension(self, influence: Influence, **terms: Unpack[Terms]) -> "Query":
        """As `Influence.tension`."""
        cells = self._cells_of(influence)
        return self._judge("tension", influence._tension(cells), terms)

    def map(self, values: ArrayLike, **terms: Unpack[Terms]) -> "Query":
        """Any `[y, x]` array of the level's shape."""
        layer, name = np.asarray(values), terms.get("name", "map")
        self._ground.check_shape(f"the array for {name!r}", layer)
        try:
            found = layer[self._ys, self._xs].astype(float)
        except (TypeError, ValueError):
            raise ValueError(f"the array for {name!r} must hold numbers, not {layer.dtype}") from None
        for i in np.flatnonzero(np.isnan(found)):
            raise ValueError(f"the array for {name!r} has NaN at [{self._ys[i]}, {self._xs[i]}]")
        return self._judge("map", found, terms)

    def best(self, count: int = 1, *, apart: float = 0.0) -> list[Place]:
        """Up to `count` places, best first, each `apart` or more from those before it. Ties go to the shorter walk."""
        if not isinstance(count, Integral) or count < 0:
            raise ValueError(f"count must be a whole number, 0 or more, not {count!r}")
        scale = self._ground.scale
        apart = checks.number("apart", apart, 0) / scale
        parts = {name: weight * _finite(values) + 0.0 for name, (weight, values) in self._criteria.items()}
        scores = sum(parts.values(), np.zeros(len(self)))
        order, places = np.lexsort((self._walk, -scores)), list[Place]()
        while len(order) and len(places) < count:
            i, order = order[0], order[1:]
            x, y = int(self._xs[i]) + 0.5, int(self._ys[i]) + 0.5
            dx, dy = (0, 0) if self._steps is None else self._steps[i].tolist()
            pos, step = (x * scale, y * scale), ((x + dx) * scale, (y + dy) * scale) if dx or dy else None
            values = {name: float(values[i]) for name, (_, values) in self._criteria.items()}
            points = {name: float(part[i]) for name, part in parts.items()}
            places.append(Place(pos, float(self._walk[i]), float(scores[i]), values, points, step))
            if apart and len(places) < count:
                squares = (self._xs[order] - self._xs[i]) ** 2 + (self._ys[order] - self._ys[i]) ** 2
                order = order[squares >= apart * apart - SLACK]
        return places


def _finite(values: Floats) -> Floats:
    """An infinite value scores as the nearest finite one that there is, so that the other criteria still count."""
    finite = values[np.isfinite(values)]
    if len(finite) == len(values):
        return values
    return np.clip(values, finite.min(), finite.max()) if len(finite) else np.zeros(len(values))
