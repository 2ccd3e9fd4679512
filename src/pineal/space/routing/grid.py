"""A pathfinder's own copy of a level, and the tables that follow it through changes."""

import math
import threading
from functools import cache
from typing import Any

import numpy as np

from pineal.space.checks import Cell
from pineal.space.kernel import prepare
from pineal.space.routing import astar, bands, components, ends, fields, heap, jumps, smoothing, tables
from pineal.space.routing.tables import AT_LOWEST, BLOCK, FLOOR, FREE, HIGHEST, LOWEST, OPAQUE, OPEN
from pineal.space.sight import SLACK, Counts, Floats, Ints, Mask

_MODULES = tables, components, heap, ends, jumps, astar, bands, smoothing, fields
KERNELS = [each for module in _MODULES for each in module.KERNELS]
_MOST_CELLS = 2**30
_EVERYWHERE = np.zeros(0, np.int64)
_CELLS_PER_REPAIR = 40  # Mending round one cell costs about as much as building the tables of this many.


@cache
def _prepare() -> None:
    prepare(*KERNELS)


class Layer:
    """The tables for bodies of one size."""

    def __init__(self, grid: "Grid", size: int) -> None:
        cells, blocks = len(grid.state), -(-grid.width // BLOCK) * -(-grid.height // BLOCK)
        self.size, self.mid, self.stride = size, size % 2 / 2, grid.stride
        self.flags, self.moves = np.zeros(cells, np.uint8), np.zeros(cells, np.uint8)
        self.jumps = np.zeros(4 * cells * grid.has_jumps, np.int8)
        self.seeds = np.zeros((size + 2) ** 2, np.int64)
        self._stale = np.zeros(blocks, np.uint8)
        self._unsettled = FLOOR | FREE
        self.mend(grid, _EVERYWHERE)
        labels, roots = np.zeros(cells, np.int32), np.zeros(blocks * (components.MOST_PIECES + 1), np.int32)
        joins = np.zeros((blocks, components.JOINS), np.int32)
        self._components = {FLOOR: (labels, roots, joins)}
        self.components(FLOOR)
        self._components[FREE] = labels.copy(), roots.copy(), joins.copy()
        if grid.blocked:
            self._stale.fill(FREE)
        else:
            self._stale.fill(0)
            self._unsettled = 0

    def mend(self, grid: "Grid", cells: Ints) -> None:
        if len(cells) * self.size * _CELLS_PER_REPAIR > len(self.flags):
            cells = _EVERYWHERE
        tables.mend(grid.state, self.flags, self.moves, self.jumps, self._stale, self.stride, self.size, cells)
        self._unsettled = FLOOR | FREE

    def components(self, flag: int) -> tuple[Counts, Counts]:
        """The labels and roots of the cells with a flag: FREE, or FLOOR if blocked cells may be entered."""
        labels, roots, joins = self._components[flag]
        if self._unsettled & flag:
            components.settle(self.flags, self._stale, labels, roots, joins, flag, self.stride)
            self._unsettled -= flag
        return labels, roots


class Scratch:
    """What one search writes on. A new stamp makes it blank."""

    def __init__(self, cells: int) -> None:
        self.best, self.marks = np.empty(cells), np.zeros(2 * cells, np.int32)
        self.keys, self.items = np.empty(2 * astar.ROOM), np.empty(2 * astar.ROOM, np.int32)
        slots = bands.BUCKETS << (math.isqrt(cells).bit_length() - 1)
        self.ring_totals, self.ring_cells = np.empty(slots), np.empty(slots, np.int32)
        self.queue = np.zeros(bands.QUEUE, np.int64)
        self.stamp = 0

    def wipe(self) -> None:
        if self.stamp >= 2**31 - 2 * astar.STAMP:
            self.stamp = 0
            self.marks.fill(0)
        self.stamp += astar.STAMP

    def grow(self, size: int) -> None:
        """Make room in the heap for this many."""
        if size + astar.ROOM >= len(self.keys):
            room = 2 * (size + astar.ROOM)
            self.keys, self.items = np.resize(self.keys, room), np.resize(self.items, room)


class Grid:
    """The last query's blocked cells stay in the tables, so that the next pays only for those that differ.

    Hold the lock to use it: the kernels let go of Python's own.
    """

    def __init__(
        self, walkable: Mask, opaque: Mask, cost: Floats | None, scale: float, diagonal: bool, jumps: bool | None
    ) -> None:
        self.height, self.width = walkable.shape
        self.stride, self.scale, self.diagonal = self.width + 2, scale, diagonal
        if (self.height + 2) * self.stride > _MOST_CELLS:
            raise ValueError(f"a level of {self.width} by {self.height} cells is too large to find paths in")
        _prepare()
        state, costs = np.zeros((self.height + 2, self.stride), np.uint8), np.ones((self.height + 2, self.stride))
        state[1:-1, 1:-1] = np.where(opaque, np.uint8(OPAQUE), np.uint8(0)) | walkable
        if cost is not None:  # A wall's cost may be anything, and it may be opened later.
            np.copyto(costs[1:-1, 1:-1], cost, where=(cost > 0) & (cost < math.inf))
        self.state, self.cost = state.ravel(), costs.ravel()
        self.dark: Mask = np.array(opaque, order="C")  # Opaque or blocked.
        self.blocked: frozenset[Cell] = frozenset()
        self.version = 0
        self._tally = np.zeros(4)
        self._appraise()
        self._wants_jumps = jumps is None or bool(jumps)
        self.has_jumps = self.even if jumps is None else bool(jumps)
        self._layers = {1: Layer(self, 1)}
        self.spare: list[Scratch] = []
        self.lock = threading.RLock()

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "spare": [], "lock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        _prepare()
        self.__dict__.update(state, lock=threading.RLock())

    def _appraise(self) -> None:
        if self._tally[AT_LOWEST] == 0:
            tables.count_costs(self.state, self.cost, self._tally)
        tally: list[float] = self._tally.tolist()
        self.even = tally[AT_LOWEST] == tally[OPEN]
        self.lowest = tally[LOWEST] if tally[OPEN] else 1.0
        self.toll = 2 * tally[OPEN] * tally[HIGHEST]  # More than any way costs.

    @property
    def jumping(self) -> bool:
        return self.has_jumps and self.even

    def layer(self, radius: float) -> Layer:
        """For a radius in cells."""
        size = 1 if radius <= 0.5 else math.ceil(min(2 * radius - SLACK, self.width + 1, self.height + 1))
        if size not in self._layers:
            self._layers[size] = Layer(self, size)
        return self._layers[size]

    def block(self, blocked: frozenset[Cell]) -> None:
        """Have these cells blocked, and no others."""
        if blocked is self.blocked:
            return
        width, height = self.width, self.height
        flipped = [
            (y + 1) * self.stride + x + 1 for x, y in blocked ^ self.blocked if 0 <= x < width and 0 <= y < height
        ]
        self.blocked = blocked
        if flipped:
            cells = np.array(flipped, np.int64)
            tables.toggle(self.state, self.dark, cells)
            for layer in self._layers.values():
                layer.mend(self, cells)

    def alter(self, cells: Ints, values: Floats) -> None:
        """As `tables.alter`."""
        changed = tables.alter(self.state, self.cost, self.dark, self._tally, cells, values)
        if not changed:
            return
        self.version += 1
        self._appraise()
        if self._wants_jumps and self.even and not self.has_jumps:
            self.has_jumps = True
            self._layers = {size: Layer(self, size) for size in self._layers}
        else:
            for layer in self._layers.values():
                layer.mend(self, cells[:changed])
