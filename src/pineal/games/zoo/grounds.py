"""Lays a zoo out from a seed. The plan is no secret, so minds may read it too."""

import functools
import itertools
import math
import random
from dataclasses import dataclass
from typing import Any

import numpy as np

import pineal
from pineal.space import Pathfinder

Point = tuple[float, float]
Cell = tuple[int, int]

STOCK = {"tiger": 1, "bear": 1, "monkey": 1, "wolf": 1, "zebra": 4, "goat": 3, "spare": 0}
_COLUMNS, _ROWS, _ACROSS, _DOWN = 4, 3, 11, 9  # Plots, and the cells of each. Paths run between them.
_WIDTH, _HEIGHT = _COLUMNS * _ACROSS + 3, _ROWS * _DOWN + 3
_HEDGES = 22


@dataclass(frozen=True)
class Opening:
    """A gate or an exit, with the cells on its two sides. Beyond an exit there is nothing, so that is itself."""

    pos: Point
    outside: Point
    beyond: Point


@dataclass(frozen=True)
class Grounds:
    level: pineal.Level
    cages: dict[str, tuple[int, int, int, int]]  # Left, top, right and bottom, within the bars.
    openings: dict[str, Opening]
    spots: tuple[Point, ...]  # On the paths, in an order that is as good as any.

    @property
    def exits(self) -> list[str]:
        return [name for name in self.openings if name.endswith("exit")]

    def cage_at(self, pos: Point) -> str | None:
        x, y = pos
        return next((name for name, (a, b, c, d) in self.cages.items() if a <= x < c and b <= y < d), None)


def _centre(cell: Cell) -> Point:
    return cell[0] + 0.5, cell[1] + 0.5


def _cage(rng: random.Random, walkable: Any, plot: Cell) -> tuple[tuple[int, int, int, int], Opening]:
    width, height = rng.randint(4, 6), rng.randint(3, 4)
    left = plot[0] * _ACROSS + 4 + rng.randint(0, 6 - width)
    top = plot[1] * _DOWN + 4 + rng.randint(0, 4 - height)
    right, bottom = left + width, top + height
    walkable[top - 1 : bottom + 1, left - 1 : right + 1] = False
    walkable[top:bottom, left:right] = True
    x, y = rng.randrange(left, right), rng.randrange(top, bottom)
    (x, y), (dx, dy) = rng.choice(
        [((x, top - 1), (0, -1)), ((x, bottom), (0, 1)), ((left - 1, y), (-1, 0)), ((right, y), (1, 0))]
    )
    walkable[y, x] = True
    return (left, top, right, bottom), Opening(
        _centre((x, y)), _centre((x + dx, y + dy)), ((left + right) / 2, (top + bottom) / 2)
    )


def _exit(rng: random.Random, walkable: Any, side: str) -> Opening:
    x, y = rng.randrange(4, _WIDTH - 4), rng.randrange(4, _HEIGHT - 4)
    ways = {
        "north": (x, 0, 0, 1),
        "south": (x, _HEIGHT - 1, 0, -1),
        "west": (0, y, 1, 0),
        "east": (_WIDTH - 1, y, -1, 0),
    }
    x, y, dx, dy = ways[side]
    walkable[y, x] = True
    return Opening(_centre((x, y)), _centre((x + dx, y + dy)), _centre((x, y)))


def _is_connected(walkable: Any) -> bool:
    y, x = np.argwhere(walkable)[0]
    return bool(np.isfinite(Pathfinder(walkable).flow(_centre((x, y))).distance[walkable].max()))


@functools.lru_cache(8)
def grounds(seed: int) -> Grounds:
    rng, walkable = random.Random(f"zoo {seed}"), np.zeros((_HEIGHT, _WIDTH), bool)
    walkable[1:-1, 1:-1] = True
    opaque, (ys, xs) = ~walkable, np.indices(walkable.shape)
    paths = ((xs % _ACROSS == 1) | (ys % _DOWN == 1)) & walkable
    plots = rng.sample(list(itertools.product(range(_COLUMNS), range(_ROWS))), len(STOCK))
    built = {name: _cage(rng, walkable, plot) for name, plot in zip(STOCK, plots, strict=True)}
    openings = {f"{name} gate": gate for name, (_, gate) in built.items()}
    for side in rng.sample(["north", "south", "west", "east"], 2):
        openings[f"{side} exit"] = gate = _exit(rng, walkable, side)
        opaque[int(gate.pos[1]), int(gate.pos[0])] = False
    laid = Grounds(pineal.Level(walkable), {name: bounds for name, (bounds, _) in built.items()}, openings, ())
    for _ in range(_HEDGES):  # One that would cut anything off, or crowd a gate, is not planted.
        x, y, (dx, dy) = rng.randrange(_WIDTH), rng.randrange(_HEIGHT), rng.choice([(1, 0), (0, 1)])
        cells = [(min(x + dx * n, _WIDTH - 1), min(y + dy * n, _HEIGHT - 1)) for n in range(rng.randint(2, 4))]
        points, trial, where = [*map(_centre, cells)], walkable.copy(), tuple(zip(*cells, strict=True))[::-1]
        trial[where] = False
        crowds = any(laid.cage_at(p) or math.dist(p, each.pos) < 3 for p in points for each in openings.values())
        if walkable[where].all() and not crowds and _is_connected(trial):
            walkable, opaque[where] = trial, True
    spots = [_centre((int(x), int(y))) for y, x in np.argwhere(paths & walkable)]
    spots = [p for p in spots if all(math.dist(p, each.pos) > 3 for each in openings.values())]
    rng.shuffle(spots)
    return Grounds(
        pineal.Level(walkable, opaque=opaque, cost=np.where(paths, 1, 1.05)), laid.cages, openings, tuple(spots)
    )


@functools.lru_cache(256)
def _field(seed: int, to: Point) -> Any:
    return Pathfinder(grounds(seed).level).flow(to).distance


def distance(seed: int, here: Point, there: Point) -> float:
    """By the way that one would walk. `there` is one of a few fixed places, for each of which a map is kept."""
    return float(_field(seed, there)[int(here[1]), int(here[0])])
