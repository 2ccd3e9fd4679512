"""Builds a level from layers and shapes, laid from the bottom up."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pineal.space.formats import raster
from pineal.space.formats.contents import Contents, LevelObject, Point
from pineal.space.formats.ground import Ground, has_word
from pineal.space.formats.limits import FURTHEST, Allowance, check_size
from pineal.space.level import Level, LevelError
from pineal.space.regions import area_of

_REGION = re.compile(r"(region|room|zone|area)s?")
_JUDGING = 1024  # The work of judging one kind of tile, in cells.


def check_near(points: Iterable[Point]) -> None:
    for x, y in points:
        if not max(abs(x), abs(y)) <= FURTHEST:
            raise LevelError(f"it is too far out, at cell ({x:g}, {y:g}); the furthest is {FURTHEST:,} from the origin")


class Canvas:
    """Walls add up, unless a bridge undoes them. The topmost cost and material hold, but a wall keeps its own."""

    def __init__(self, width: int, height: int, contents: Contents) -> None:
        check_size(width, height)
        self.width, self.height, self.contents = width, height, contents
        self._allowance = Allowance()
        self._solid, self._opaque, self._built = np.zeros((3, width * height), dtype=bool)
        self._cost = np.ones(width * height)
        self._material, self._source = np.zeros((2, width * height), dtype=np.int32)
        self._materials, self._sources = {"": 0}, {"": 0}

    def kinds_in(self, values: NDArray[Any]) -> tuple[list[Any], NDArray[np.intp]]:
        """The different values, and which of them each is."""
        kinds = np.unique(values)
        self._allowance.spend(_JUDGING * len(kinds))
        return kinds.tolist(), np.searchsorted(kinds, values)

    def paint(self, xs: NDArray[Any], ys: NDArray[Any], grounds: Sequence[Ground], which: Any = 0) -> None:
        """Lay `grounds[which]` on each cell. What falls outside is dropped."""
        matters = np.array([ground != Ground() for ground in grounds], dtype=bool)
        if not matters.any():
            return
        kept = matters[which] & (xs >= 0) & (xs < self.width) & (ys >= 0) & (ys < self.height)
        cells, which = ys[kept] * self.width + xs[kept], np.broadcast_to(which, kept.shape)[kept]
        solid, opaque, cost, materials, bridge, sources = zip(*grounds, strict=True)

        def each(values: Sequence[Any]) -> NDArray[Any]:
            return np.asarray(np.asarray(values)[which])

        if any(bridge):
            spanned = cells[each(bridge)]
            self._solid[spanned] = self._opaque[spanned] = self._built[spanned] = self._source[spanned] = False
        walls = each(solid)
        fresh = walls & ~self._solid[cells]
        self._source[cells[fresh]] = each([self._sources.setdefault(s, len(self._sources)) for s in sources])[fresh]
        self._solid[cells[walls]] = self._opaque[cells[each(opaque)]] = True
        if any(cost):
            costs = each(cost)
            self._cost[cells[costs > 0]] = costs[costs > 0]
        if any(materials):
            numbers = each([self._materials.setdefault(name, len(self._materials)) for name in materials])
            laid = (numbers > 0) & (walls | ~self._built[cells])
            self._material[cells[laid]] = numbers[laid]
            self._built[cells[laid & walls]] = True

    def fill(self, grounds: Sequence[Ground], which: NDArray[Any]) -> None:
        """Lay a ground on every cell."""
        ys, xs = np.indices(which.shape, dtype=np.int32).reshape(2, -1)
        self.paint(xs, ys, grounds, which.ravel())

    def stamp(self, xs: NDArray[Any], ys: NDArray[Any], outline: Sequence[Point], ground: Ground) -> None:
        """Draw the same shape about each of many cells."""
        (left, top), (right, bottom) = np.floor(np.min(outline, axis=0)), np.ceil(np.max(outline, axis=0))
        width, height = int(right - left) + 1, int(bottom - top) + 1
        check_size(width, height, "a tile's shape")
        shifted = [(x - left, y - top) for x, y in outline]
        dx, dy = raster.cells_of(shifted, width, height, self._allowance, line=False)
        self._allowance.spend(4 * len(xs) * len(dx) + _JUDGING)
        self.paint(np.add.outer(xs, dx + int(left)).ravel(), np.add.outer(ys, dy + int(top)).ravel(), [ground])

    def draw(self, outline: Sequence[Point], ground: Ground, *, line: bool = False) -> None:
        if ground != Ground():
            self.paint(*raster.cells_of(outline, self.width, self.height, self._allowance, line=line), [ground])

    def place(self, thing: LevelObject, ground: Ground, labels: Iterable[str], *, area: bool) -> None:
        """Add an object, and its region if it is one. `labels` are further names that may call it a region.

        An `area` was drawn to a size, as against a point, a line or a picture.
        """
        self.contents.objects.append(dict(vars(thing)))
        cells = 0.0 if thing.shape in ("polyline", "text") else round(area_of(tuple(thing.points)), 9)
        called = any(has_word(label, _REGION) for label in (thing.kind, thing.layer, *labels))
        usual = area and not ground.solid and (called or (thing.name and cells > 1))
        said = thing.properties.get("region")
        if cells and (said if isinstance(said, bool) else usual):
            name = thing.name or f"{thing.kind or 'region'} {thing.id}"
            self.contents.regions.setdefault(name, []).append(thing.points)

    def level(self) -> Level:
        shape = self.height, self.width
        counts = np.bincount(self._source, minlength=len(self._sources)).tolist()
        self.contents.walls = {source: n for source, n in zip(self._sources, counts, strict=True) if source and n}
        names = np.array(list(self._materials), dtype=object)
        level = Level(
            ~self._solid.reshape(shape),
            opaque=self._opaque.reshape(shape),
            cost=self._cost.reshape(shape),
            material=names[self._material].reshape(shape) if self._material.any() else None,
        )
        level._contents = self.contents
        return level
