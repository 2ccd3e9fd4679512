"""Mirroring 10,000 objects of six attributes, a tenth of which move in each step: marks and arrays, beside polling."""

from dataclasses import dataclass
from statistics import median

import numpy as np

import pineal
from benchmarks.harness import Row, check, timed

PROPS = ("hp", "gold", "team", "level")


@dataclass
class Unit:
    id: int
    pos: tuple
    facing: float = 0.0
    hp: int = 10
    gold: int = 0
    team: int = 0
    level: int = 1


contract = pineal.Contract()
contract.expose(Unit, "facing", *PROPS)
contract.expose("Tower", sight=15)


def run(quick):
    rng, count = np.random.default_rng(1), 500 if quick else 10_000
    pos = rng.uniform(0, 300, (count, 2))
    units = [Unit(row, tuple(at)) for row, at in enumerate(pos.tolist())]
    polled, marked, ready = worlds = [pineal.World(contract, strict=True) for _ in range(3)]
    marked.use_marks()
    ready.use_arrays(Unit, pos=pos, facing=np.zeros(count), **{n: np.full(count, getattr(units[0], n)) for n in PROPS})
    for world in worlds:
        for unit in units:
            world.add(unit)
        world.add({"id": "tower", "pos": units[0].pos}, pineal.Mind(contract), kind="Tower")
        world.step(0)
    times = [[], [], []]
    for _ in range(40):
        rows = rng.choice(count, count // 10, replace=False).tolist()
        pos[rows] += rng.uniform(-0.5, 0.5, (len(rows), 2))
        for row in rows:
            units[row].pos = tuple(pos[row].tolist())
        moved = [units[row] for row in rows]
        times[0].append(timed(lambda: polled.step(0.1))[0])
        times[1].append(timed(lambda moved=moved: marked.mark(*moved) or marked.step(0.1))[0])
        times[2].append(timed(lambda: ready.step(0.1))[0])
    first, *others = (world.view("tower").export() for world in worlds)
    check(first["others"] and others == [first, first], "what the tower believes")
    for name, own in zip(("dirty marks", "ready arrays"), times[1:], strict=True):
        yield Row(f"a step with {name}", median(own), median(times[0]), against="polling")
