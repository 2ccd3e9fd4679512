"""1,000 observers among 10,000 movers, with range 20, a cone of 120 degrees and walls, beside cKDTree and numpy."""

from statistics import median

import numpy as np

import pineal
from benchmarks.crowd import CONE, MOVERS, OBSERVERS, RANGE, Crowd
from benchmarks.harness import Row, at_most, check, timed
from pineal.space.terrain import Terrain

DT = 1 / 60

contract = pineal.Contract()
contract.expose("Mover", "facing")
contract.expose("Observer", base="Mover", sight=RANGE, cone=CONE)
contract.expose("Wolf")
mind = pineal.Mind(contract)


@mind.goal(when=True)
async def keep_watch(me):
    await me.find("Wolf")


def pairs(who, whom):
    return {(a, b) for a, b in zip(who.tolist(), whom.tolist(), strict=True) if a != b}


def kernel(crowd, rounds):
    terrain, ours, theirs = Terrain(pineal.Level(~crowd.opaque)), [], []
    for _ in range(rounds):
        crowd.move(DT)
        targets = np.c_[crowd.pos, np.zeros(MOVERS)]
        half = np.full(OBSERVERS, np.cos(np.radians(CONE / 2)))
        eyes = np.c_[targets[:OBSERVERS], np.full(OBSERVERS, RANGE), crowd.ahead(OBSERVERS), half]
        took, expected = timed(crowd.baseline)
        theirs.append(took)
        took, (starts, found) = timed(lambda eyes=eyes, targets=targets: terrain.visible(eyes, targets))
        ours.append(took)
        check(pairs(np.repeat(np.arange(OBSERVERS), np.diff(starts)), found) == pairs(*expected), "the kernel's pairs")
    return at_most(1 / 8, f"the kernel, finding {len(found):,} pairs", median(ours), median(theirs))


def play(world, crowd, steps):
    ours, theirs = [], []
    for _ in range(steps):
        crowd.move(DT)
        theirs.append(timed(crowd.baseline)[0])
        ours.append(timed(lambda: world.step(DT))[0])
    return median(ours), median(theirs)


def run(quick):
    crowd, sample = Crowd(), 10 if quick else 300
    yield kernel(crowd, sample // 3)
    with pineal.World(contract, pineal.Level(~crowd.opaque), strict=True) as world:
        for kind in ("Mover", "Observer"):
            world.use_arrays(kind, pos=crowd.pos, facing=crowd.facing)
        for row in range(MOVERS):
            world.add(row, mind, kind="Observer") if row < OBSERVERS else world.add(row, kind="Mover")
        # A step costs more as observers come to remember more, since each place remembered may turn out to be empty.
        for second in (1,) if quick else (5, 60):
            while world.time < second:
                crowd.move(DT)
                world.step(DT)
            yield at_most(0.5, f"the whole step, {second} s into the game", *play(world, crowd, sample))
        took, seen = timed(lambda: {id: list(world.view(id)) for id in range(OBSERVERS)})
        check({(id, it.id) for id in seen for it in seen[id]} == pairs(*crowd.baseline()), "whom the minds see")
        check(all(it.pos == tuple(crowd.pos[it.id]) for its in seen.values() for it in its), "where they see them")
        yield Row("then reading all that one observer believes", took / OBSERVERS, timed(crowd.baseline)[0])
