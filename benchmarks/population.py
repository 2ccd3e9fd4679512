"""The town with 10,000 people and with 100,000, under a level of detail, for a whole day."""

import itertools
import multiprocessing
import resource
import sys
import time
from array import array
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

from benchmarks.harness import Row, at_most, check
from benchmarks.town import audit
from pineal.games.town import Town, land
from pineal.games.town.things import Villager

MOST_BYTES = 2e9
ROOM = MOST_BYTES / 100_000 / 1024
MOVED, SPOKE, HEARD = "moved", "said", "heard"

# The least share of the villagers that must have done each. Half talk each evening, and the last bells ring for night
# only as the day ends.
SHARES = {MOVED: 0.99, "toil": 0.99, "buy": 0.99, "eat": 0.99, SPOKE: 0.4, HEARD: 0.95, "slumber": 0.6}
_BITS = {deed: 1 << place for place, deed in enumerate(SHARES)}


class Witness:
    """A listener that notes what each villager has done. It takes a few bytes for each, which count against us."""

    def __init__(self):
        self.done, self.actions = {}, 0

    def __call__(self, happening):
        kind, who, data = happening.kind, happening.who, happening.data
        if kind == "added" and data["class"] == "Villager":
            self.done[who] = 0
        elif who in self.done:
            if kind == "ended" and data["state"] == "succeeded":
                kind, self.actions = data["action"], self.actions + 1
            elif kind == "changed" and "pos" in data["new"]:
                kind = MOVED
            self.done[who] |= _BITS.get(kind, 0)

    def shares(self):
        return {
            deed: sum(bool(done & bit) for done in self.done.values()) / len(self.done) for deed, bit in _BITS.items()
        }


@dataclass
class Day:
    people: int
    seconds: float  # Of CPU time, from the making of the game to the closing of its world.
    founding: float  # The part of that up to the end of the first step.
    worst: float  # Of the later steps.
    peak: int  # Bytes of resident memory.
    actions: int
    parts: dict  # Each part's share of the steps' time, by the wall clock.


def _peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _check_the_living(game, world, witness):
    villagers, stats = game.realm.all(Villager), world.stats
    check(len(villagers) == len(witness.done) == game.settings["people"] - 10, "some villagers are not in the world")
    check(stats.agents >= game.settings["people"], f"only {stats.agents} have minds")
    if not villagers:
        return
    check(0 < stats.distant < stats.agents, f"{stats.distant} of {stats.agents} are distant")
    for deed, share in witness.shares().items():
        check(share >= SHARES[deed], f"only {share:.1%} of the villagers have done {deed!r}")
    asked = [world.why(each.id) for each in villagers[:: max(len(villagers) // 1000, 1) | 1]]
    check(any(why.goal and why.action for why in asked), "no villager can say why it does what it does")


def live(people, seed=1):
    Town(seed, people=11).run(seconds=1)  # The kernels are loaded once, and are no cost of a town's size.
    witness, marks, parts = Witness(), array("d"), {}

    def watch(world):
        marks.append(time.process_time())
        if not world.time:
            world.listen(witness)
        elif world.time >= land.DAY:
            _check_the_living(game, world, witness)
            parts.update({name: part.mean / world.stats.step.mean for name, part in world.stats.parts.items()})

    began = time.process_time()
    game = Town(seed, people=people)
    result = game.run(seconds=land.DAY, strict=True, watch=watch)
    seconds, peak = time.process_time() - began, _peak()
    check(result.seconds == land.DAY and parts, f"it stopped after {result.seconds} s")
    audit(game.realm)
    worst = max(later - earlier for earlier, later in itertools.pairwise(marks[1:]))
    return Day(people, seconds, marks[1] - began, worst, peak, witness.actions, parts)


def afresh(people):
    """In a new process, since a peak of memory cannot be reset."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(live, people).result()


def _costs(day, bare):
    what, more = f"{day.people:,}", day.people - bare.people
    yield Row(f"{what}: CPU time for a day", day.seconds, land.DAY, "s", "real time")
    yield Row(f"{what}: of that, the founding", day.founding, day.seconds, "s", "the whole")
    yield Row(f"{what}: the worst later step", day.worst, Town.dt, "s", "game time")
    each = 1000 * (day.seconds - bare.seconds) / more
    yield Row(f"{what}: a day of {day.actions / more:.1f} actions, each", each, 1000 * land.DAY, "ms", "game time")
    yield Row(f"{what}: peak memory", day.peak / 1e9, bare.peak / 1e9, "GB", "the town of ten")
    yield Row(f"{what}: memory, each", (day.peak - bare.peak) / more / 1024, ROOM, "KiB", "2 GB / 100,000")
    for name, share in day.parts.items():
        yield Row(f"{what}: a step's {name}", 100 * share, 100, "%", "the step")


def run(quick):
    if quick:
        yield Row("a day of 400", live(400).seconds, land.DAY, "s", "game time")
        return
    bare, small = afresh(10), afresh(10_000)
    yield from _costs(small, bare)
    large = afresh(100_000)
    yield from _costs(large, bare)
    again = afresh(10_000)  # Before and after, since the machine's speed drifts.
    yield Row("10,000: CPU time for a day, afterwards", again.seconds, small.seconds, "s", "before")
    peak, most = large.peak / 1e9, MOST_BYTES / 1e9
    yield Row("peak memory of 100,000", peak, most, "GB", "the limit", "under 2 GB", peak < most)
    usual = (small.seconds + again.seconds) / 2
    yield at_most(12, "CPU time of 100,000", large.seconds, usual, unit="s", against="10,000")
