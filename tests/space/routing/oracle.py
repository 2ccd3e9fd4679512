"""Dijkstra's search over sets of cells, and random grounds to try it on. It shares nothing with the kernels."""

import heapq
import itertools
import math
from dataclasses import dataclass, field

import numpy as np
import pytest

from pineal import Level
from pineal.space import Pathfinder

STRAIGHT = [(1, 0), (0, 1), (-1, 0), (0, -1)]
SLANTED = [(1, 1), (-1, 1), (-1, -1), (1, -1)]
COSTS = {"even": [1.0], "dear": [2.5], "mixed": [1.0, 1.0, 2.0, 5.0], "wide": [0.05, 1.0, 40.0, 900.0]}

every_kind = pytest.mark.parametrize(("diagonal", "costs"), list(itertools.product([True, False], COSTS)))


@dataclass
class Ground:
    """Lengths here are in cells. `blocked` holds cells, and a body is a square of `size` cells."""

    walkable: np.ndarray
    cost: np.ndarray
    diagonal: bool = True
    scale: float = 1.0
    blocked: set = field(default_factory=set)
    size: int = 1

    @classmethod
    def random(cls, rng, diagonal, costs, sides=(1, 14), walls=(0, 0.1, 0.25, 0.4)):
        shape = rng.integers(*sides, 2, endpoint=True)
        walkable = rng.random(shape) >= rng.choice(walls)
        walkable[0, 0] = True
        return cls(walkable, rng.choice(COSTS[costs], shape), diagonal, float(rng.choice([1, 0.25, 16])))

    def finder(self, **options):
        return Pathfinder(Level(self.walkable, cost=self.cost, scale=self.scale), diagonal=self.diagonal, **options)

    def centre(self, cell):
        """Of the body, in game units. One of an even size has it on the cell's top left corner."""
        return tuple((part + self.size % 2 / 2) * self.scale for part in cell)

    def doors(self):
        return [((x + 0.1) * self.scale, (y + 0.9) * self.scale) for x, y in sorted(self.blocked)]

    def floor(self):
        return {(x, y) for y, x in np.argwhere(self.walkable).tolist()}

    def free(self):
        """The cells in which the body fits."""
        clear, body = self.floor() - self.blocked, range(-(self.size // 2), (self.size + 1) // 2)
        return {(x, y) for x, y in clear if all((x + i, y + j) in clear for i in body for j in body)}

    def pick(self, rng, count, cells=None):
        cells = sorted(self.free() if cells is None else cells)
        return [cells[i] for i in rng.integers(len(cells), size=count)] if cells else []

    def anywhere(self, rng, count):
        return list(map(tuple, rng.integers(self.walkable.shape[::-1], size=(count, 2)).tolist()))

    def moves(self, cell, free, forcible=frozenset()):
        x, y = cell
        for dx, dy in STRAIGHT + SLANTED * self.diagonal:
            to = x + dx, y + dy
            if (to in free or to in forcible) and (not (dx and dy) or {(x + dx, y), (x, y + dy)} <= free):
                yield to, math.hypot(dx, dy) * self.cost[y + dy, x + dx]

    def search(self, start, through=False):
        """For each cell that can be reached: the fewest blocked cells entered, and then the least cost."""
        free, forcible = self.free(), self.floor() if through else frozenset()
        best, heap = {}, [(0, 0.0, start)]
        while heap:
            forced, spent, cell = heapq.heappop(heap)
            if cell not in best:
                best[cell] = forced, spent
                for to, price in self.moves(cell, free, forcible):
                    if to not in best:
                        heapq.heappush(heap, (forced + (to not in free), spent + price, to))
        return best

    def costs(self, start):
        return {cell: cost for cell, (_, cost) in self.search(start).items()}

    def check(self, path, start, cost, goal=None, through=False):
        """That a path makes only legal moves, costs what it should, and says so. A cost of None is no way."""
        if cost is None:
            assert path is None
            return
        cells, free = list(map(tuple, path.cells.tolist())), self.free()
        assert (cells[0], cells[-1]) == (start, goal or cells[-1])
        forcible = self.floor() if through else frozenset()
        walked = sum(dict(self.moves(a, free, forcible))[b] for a, b in itertools.pairwise(cells))
        assert walked == pytest.approx(cost, rel=1e-9)
        assert path.cost == pytest.approx(cost * self.scale, rel=1e-9)
        assert path.length == pytest.approx(sum(map(math.dist, cells, cells[1:])) * self.scale)

    def compare(self, finder, rng, goals=5):
        """Check the paths from one start to several goals. Gives how many there were."""
        found = 0
        for start in self.pick(rng, 1):
            costs = self.costs(start)
            for goal in self.pick(rng, goals):
                radius = self.scale * self.size / 2
                path = finder.find(self.centre(start), self.centre(goal), blocked=self.doors(), radius=radius)
                if self.size == 1 or goal in costs:
                    self.check(path, start, costs.get(goal), goal)
                else:  # A large body that cannot stand on its goal has arrived once it covers it.
                    body = range(-(self.size // 2), (self.size + 1) // 2)
                    covering = [(goal[0] - i, goal[1] - j) for i in body for j in body]
                    self.check(path, start, min((costs[cell] for cell in covering if cell in costs), default=None))
                found += goal in costs
        return found

    def clearance(self, points):
        """How near a line through some points, in game units, comes to a wall, a blocked cell or the edge."""
        solid = np.pad(~self.walkable, 1, constant_values=True)
        for x, y in self.blocked:
            solid[y + 1, x + 1] = True
        centres = np.argwhere(solid)[:, ::-1] - 0.5
        legs = [np.linspace(a, b, 241) for a, b in itertools.pairwise(np.array(points) / self.scale)]
        gaps = np.maximum(np.abs(np.concatenate(legs)[:, None] - centres) - 0.5, 0)
        return np.hypot(gaps[..., 0], gaps[..., 1]).min()
