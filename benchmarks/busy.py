"""10,000 agents who walk among walls, see each other and call out, beside 1,000 at the same density."""

import math
import random
from dataclasses import dataclass, field
from statistics import mean

import numpy as np

import pineal
from benchmarks.harness import alternate, at_most, check, steps, weigh

DT, ROOM = 0.1, 40  # Cells for each agent.


@dataclass
class Walker:
    id: int
    pos: tuple
    errands: int = 0
    misses: int = 0
    town: list = field(default_factory=list, repr=False)


contract = pineal.Contract()
contract.expose(Walker, sight=6, speed=3, voice=3)
mind = pineal.Mind(contract)


@contract.action
def arrive(me: Walker, x: float, y: float):
    me.errands += 1
    if (off := math.dist(me.pos, (x, y))) > 1e-6:
        # A walk may end beside its place only if another stood there, who has since had a step in which to leave.
        me.misses += off > 1.5 or not any(math.dist(w.pos, (x, y)) < 1 for w in me.town if w is not me)


@mind.goal(when=True, every=0)
async def wander(me):
    x, y = (min(max(part // 1 + me.rng.randint(-5, 5), 0), me.params["side"] - 1) + 0.5 for part in me.body.pos)
    await me.do("goto", (x, y))
    await me.do(arrive, x, y)
    if neighbours := me.beliefs.all(Walker):
        await me.tell(neighbours[0], "good day")


def town(count, **options):
    side, rng = round(math.sqrt(count * ROOM)), random.Random(1)
    walkable = np.ones((side, side), bool)
    walkable[::8, 1::8] = walkable[::8, 2::8] = walkable[::8, 3::8] = False
    world = pineal.World(contract, pineal.Level(walkable), strict=True, **options)
    cells = rng.sample(np.argwhere(walkable).tolist(), count)
    walkers = [world.add(Walker(n, (x + 0.5, y + 0.5)), mind, params={"side": side}) for n, (y, x) in enumerate(cells)]
    for walker in walkers:
        walker.town = walkers
    return world, walkers


def run(quick):
    sizes, warming = (500, 50) if quick else (10_000, 1_000), 20
    weights = [weigh(lambda count=count: steps(town(count)[0], warming, DT))[0] / 2**20 for count in sizes]
    (large, many), (small, few) = map(town, sizes)
    with steps(large, warming, DT), steps(small, warming, DT):
        # The mean, so that the pauses of Python's garbage collector count.
        times = alternate(10 if quick else 40, lambda: large.step(DT), lambda: small.step(DT))
    for walkers in (many, few):
        check(sum(w.errands for w in walkers) > len(walkers) / 2, "errands were run")
        check(not any(w.misses for w in walkers), "each errand ended where it should")
    yield at_most(12, "a step", *map(mean, times), against="1,000 agents")
    yield at_most(12, "memory", *weights, unit="MiB", against="1,000 agents")
