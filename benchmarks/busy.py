"""10,000 agents who walk among walls, see each other and call out, beside 1,000 at the same density."""

import math
import random
from dataclasses import dataclass, field
from statistics import mean

import numpy as np

import pineal
from benchmarks.apart import Apart
from benchmarks.harness import at_most, check, steps, timed, weigh

DT, ROOM = 0.1, 40  # Cells for each agent.
WARMING = 20  # Steps.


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


class Side:
    """A town whose agents are all under way."""

    def __init__(self, count, record=None):
        self.world, self.walkers = town(count, record=record)
        steps(self.world, WARMING, DT)

    def go_on(self, count):
        """A step's time. It is a mean, so that the pauses of Python's garbage collector count."""
        return timed(lambda: steps(self.world, count, DT))[0] / count

    def end(self):
        """Where each stands."""
        self.world.close()
        check(sum(w.errands for w in self.walkers) > len(self.walkers) / 2, "errands were run")
        check(not any(w.misses for w in self.walkers), "each errand ended where it should")
        return [walker.pos for walker in self.walkers]


def run(quick):
    sizes = (500, 50) if quick else (10_000, 1_000)
    weights = [weigh(lambda count=count: steps(town(count)[0], WARMING, DT))[0] / 2**20 for count in sizes]
    with Apart(Side, sizes[0]) as large, Apart(Side, sizes[1]) as small:
        times = [[side.call("go_on", 5) for side in (large, small)] for _ in range(2 if quick else 12)]
        for side in (large, small):
            side.call("end")
    yield at_most(12, "a step", *map(mean, zip(*times, strict=True)), against="1,000 agents")
    yield at_most(12, "memory", *weights, unit="MiB", against="1,000 agents")
