"""The marks that moving things leave. They are filed by place, and fade by their times alone, with no upkeep.

A place keeps only the latest pass of each maker, so `leads` always goes to a later mark, and skips any loop.
"""

import heapq
import itertools
import math
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pineal.space.level import Level
from pineal.space.terrain import Cell, Point, cell_at, cells_crossed

Place = Any  # A cell; or where there is no geometry, the name of a room.

_TILE = 8  # Cells. Marks are filed in squares of this side.
_DETOUR = 8  # Cells. A way round an obstacle may be this much longer than twice the straight one.


@dataclass(slots=True)
class Mark:
    who: Hashable
    place: Place
    laid: float  # When its maker was last there. No two marks of one maker have the same time.
    lasts: float
    leads: Place | None = None

    def strength(self, time: float) -> float:
        return min(max((self.laid + self.lasts - time) / self.lasts, 0.0), 1.0)


def _tile(place: Place) -> Hashable:
    return (place[0] // _TILE, place[1] // _TILE) if isinstance(place, tuple) else place


class Trails:
    def __init__(self, level: Level | None) -> None:
        self.level, self.scale = level, level.scale if level else 1.0
        self.heads: dict[Hashable, tuple[Mark, Point | None]] = {}  # Where each trail that goes on has got to.
        self.version = 0  # Changes when a trail reaches another place, or ends.
        self._latest: dict[Hashable, Mark] = {}  # Of each maker that has any.
        self._tiles: dict[Hashable, dict[tuple[Hashable, Place], Mark]] = {}
        self._changed: dict[Hashable, int] = {}  # The version, for each tile.
        self._fading: list[tuple[float, int, Mark]] = []  # A heap of all marks but the heads.

    def is_floor(self, cell: Cell) -> bool:
        level, (x, y) = self.level, cell
        return level is None or (0 <= x < level.width and 0 <= y < level.height and bool(level.walkable[y, x]))

    def centre(self, cell: Cell) -> Point:
        return (cell[0] + 0.5) * self.scale, (cell[1] + 0.5) * self.scale

    # Laying.

    def move(
        self, who: Hashable, point: Point, time: float, lasts: float, blocked: Collection[Cell] = (), most: float = 0
    ) -> None:
        """It has come here, at an even pace, since it was last heard of. A way round may be `most` cells long."""
        cell = cell_at(point, self.scale)
        if not self.is_floor(cell):
            return
        head, start = self.heads.get(who, (None, None))
        way = self._way(start, point, blocked, most) if start else None
        if head is None or way is None:
            self.end(who)
        else:
            began = head.laid
            for place, share in way:
                self.stamp(who, place, began + (time - began) * share, lasts)
        self.stamp(who, cell, time, lasts, point)

    def stamp(self, who: Hashable, place: Place, time: float, lasts: float, point: Point | None = None) -> None:
        """It is in this place, which is where it was, or next to that."""
        head = self.heads[who][0] if who in self.heads else None
        if head and head.place == place:
            head.laid, head.lasts = max(head.laid, time), lasts
        else:
            if head:
                head.leads = place
            self.end(who)
            self._sweep(time)
            if latest := self._latest.get(who):
                time = max(time, math.nextafter(latest.laid, math.inf))
            self._file(head := Mark(who, place, time, lasts))
        self.heads[who] = head, point

    def end(self, who: Hashable) -> None:
        """What it lays next is not joined to what it has laid."""
        if who in self.heads:
            self._let_fade(self.heads.pop(who)[0])

    def _file(self, mark: Mark) -> None:
        self._tiles.setdefault(_tile(mark.place), {})[mark.who, mark.place] = self._latest[mark.who] = mark
        self._changed[_tile(mark.place)] = self.version = self.version + 1

    def _let_fade(self, mark: Mark) -> None:
        self._changed[_tile(mark.place)] = self.version = self.version + 1
        heapq.heappush(self._fading, (mark.laid + mark.lasts, self.version, mark))

    def _sweep(self, time: float) -> None:
        while self._fading and self._fading[0][0] < time:
            mark = heapq.heappop(self._fading)[2]
            tile, key = _tile(mark.place), (mark.who, mark.place)
            if self._tiles.get(tile, {}).get(key) is mark:
                del self._tiles[tile][key]
                if not self._tiles[tile]:
                    del self._tiles[tile], self._changed[tile]
            if self._latest.get(mark.who) is mark:
                del self._latest[mark.who]

    def _way(self, a: Point, b: Point, blocked: Collection[Cell], most: float) -> list[tuple[Cell, float]] | None:
        """The cells from a's to the one before b's, side by side, and the share of the way at which each is left."""
        cells = [cell_at(a, self.scale)]
        for x, y in cells_crossed(a, b, self.scale):
            if abs(x - cells[-1][0]) + abs(y - cells[-1][1]) == 1:  # Of the two sides of a corner, the first.
                cells.append((x, y))
        on_floor = all(map(self.is_floor, cells[1:-1]))
        if not on_floor or any(cell in blocked for cell in cells[1:-1]):
            most = max(most, 2 * len(cells) + _DETOUR)
            if round_about := self._detour(cells[0], cells[-1], blocked, most):
                return round_about
            if not on_floor:  # A door may have been shut behind it.
                return self._detour(cells[0], cells[-1], (), most) if blocked else None
        way = []
        for here, there in itertools.pairwise(cells):
            axis = int(here[0] == there[0])
            share = (max(here[axis], there[axis]) * self.scale - a[axis]) / (b[axis] - a[axis])
            way.append((here, min(max(share, 0.0), 1.0)))
        return way

    def _detour(
        self, start: Cell, goal: Cell, blocked: Collection[Cell], most: float
    ) -> list[tuple[Cell, float]] | None:
        """A* that gives up at `most` steps, so that a jump does not search the whole level."""
        came_from: dict[Cell, Cell] = {}
        heap = [(0, 0, start, start)]
        while heap and goal not in came_from:
            _, minus_steps, cell, before = heapq.heappop(heap)
            if cell not in came_from:
                came_from[cell] = before
                for to in _beside(cell):
                    whole = 1 - minus_steps + abs(to[0] - goal[0]) + abs(to[1] - goal[1])
                    if whole <= most and self.is_floor(to) and (to == goal or to not in blocked):
                        heapq.heappush(heap, (whole, minus_steps - 1, to, cell))
        if goal not in came_from:
            return None
        cells = [came_from[goal]]
        while cells[-1] != start:
            cells.append(came_from[cells[-1]])
        return [(cell, (index + 0.5) / len(cells)) for index, cell in enumerate(reversed(cells))]

    # Finding.

    def tiles_near(self, point: Sequence[float], reach: float) -> list[Hashable]:
        side, reach = _TILE * self.scale, min(reach, 1e15)
        xs, ys = (range(math.floor((at - reach) / side), math.floor((at + reach) / side) + 1) for at in point[:2])
        if (xs.stop - xs.start) * (ys.stop - ys.start) <= len(self._tiles):
            return [(x, y) for y in ys for x in xs if (x, y) in self._tiles]
        return [tile for tile in self._tiles if isinstance(tile, tuple) and tile[0] in xs and tile[1] in ys]

    def changed(self, tiles: Collection[Hashable], since: int) -> bool:
        return any(self._changed.get(tile, 0) > since for tile in tiles)

    def marks(self, tiles: Collection[Hashable] | None = None) -> Iterator[Mark]:
        """Faded ones may be among them. A room is its own tile."""
        for tile in self._tiles if tiles is None else tiles:
            yield from self._tiles.get(tile, {}).values()

    def at(self, who: Hashable, place: Place) -> Mark | None:
        return self._tiles.get(_tile(place), {}).get((who, place))

    def afoot(self, point: Sequence[float], reach: float, blocked: Collection[Cell]) -> set[Cell]:
        """A point's own cell, and those with centres in reach to which one can walk without leaving that reach."""
        found, waiting = {cell_at(point, self.scale)}, [cell_at(point, self.scale)]
        while waiting:
            for cell in _beside(waiting.pop()):
                near = cell not in found and math.dist(self.centre(cell), point[:2]) <= reach
                if near and self.is_floor(cell) and cell not in blocked:
                    found.add(cell)
                    waiting.append(cell)
        return found

    # Saving.

    def state(self) -> dict[str, Any]:
        marks = sorted(self.marks(), key=lambda mark: mark.laid)
        return {
            "marks": [[mark.who, mark.place, mark.laid, mark.lasts, mark.leads] for mark in marks],
            "heads": {who: point for who, (_, point) in self.heads.items()},
        }

    def restore(self, state: dict[str, Any]) -> None:
        for parts in state["marks"]:
            self._file(Mark(*parts))
        self.heads = {who: (self._latest[who], point) for who, point in state["heads"].items()}
        for mark in self.marks():
            if mark.who not in self.heads or self.heads[mark.who][0] is not mark:
                self._let_fade(mark)


def _beside(cell: Cell) -> tuple[Cell, ...]:
    x, y = cell
    return (x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)
