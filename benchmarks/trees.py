"""1,000 agents tick a tree of 21 nodes, beside py_trees. Both call the same functions on the same kind of object."""

import random
from statistics import median

import py_trees
from py_trees.common import Status as Theirs

from benchmarks.harness import Row, alternate, at_most, check, weigh
from pineal import brains

AGENTS = 1000


class Guard:
    """Its luck changes now and then, so that every branch is taken, and running leaves are pre-empted."""

    __slots__ = ("ammo", "done", "foe", "health", "hunger", "noise", "steps")

    def __init__(self):
        self.health, self.foe, self.ammo, self.noise, self.hunger, self.steps, self.done = 100, 99, 3, False, 0, 0, 0

    def upset(self, rng):
        self.health, self.foe = rng.choice([10, 60, 100, 100, 100]), rng.choice([1, 8, 99, 99, 99])
        self.noise, self.hunger = rng.random() < 0.2, rng.randrange(100)


def action(number, ticks=1):
    """It leaves its mark in `done`, and is true once it has finished."""

    def act(me):
        me.done = (me.done * 31 + number) % 1_000_003
        me.steps += 1
        return me.steps % ticks == 0

    return "act", act


def shoot(me):
    me.ammo -= 1
    return True


def reload(me):
    me.ammo = 3
    return True


def test(text):
    return "test", text


TESTS = {
    "me.health < 25": lambda me: me.health < 25,
    "me.foe < 10": lambda me: me.foe < 10,
    "me.foe < 2": lambda me: me.foe < 2,
    "me.ammo > 0": lambda me: me.ammo > 0,
    "me.noise": lambda me: me.noise,
    "me.hunger > 80": lambda me: me.hunger > 80,
}
FLEE = "sequence", test("me.health < 25"), action(1, 4)
STRIKE, SHOOT = ("sequence", test("me.foe < 2"), action(2)), ("sequence", test("me.ammo > 0"), ("act", shoot))
FIGHT = "sequence", test("me.foe < 10"), ("selector", STRIKE, SHOOT, ("act", reload))
SEARCH, EAT = ("sequence", test("me.noise"), action(3, 3)), ("sequence", test("me.hunger > 80"), action(4, 2))
TREE = "selector", FLEE, FIGHT, SEARCH, EAT, action(5, 5)


def size(node):
    return 1 + sum(size(child) for child in node[1:] if isinstance(child, tuple))


def ours(node, text=False):
    kind, *rest = node
    if kind == "test":
        return rest[0] if text else brains.check(TESTS[rest[0]])
    if kind == "act":
        success, running, act = brains.SUCCESS, brains.RUNNING, rest[0]
        return lambda me: success if act(me) else running
    return getattr(brains, kind)(*[ours(child, text) for child in rest], reactive=kind == "selector")


class Leaf(py_trees.behaviour.Behaviour):
    def __init__(self, me, function, otherwise):
        super().__init__("leaf")
        self.me, self.function, self.otherwise = me, function, otherwise

    def update(self):
        return Theirs.SUCCESS if self.function(self.me) else self.otherwise


def theirs(node, me):
    kind, *rest = node
    if kind in ("test", "act"):
        return Leaf(me, TESTS[rest[0]], Theirs.FAILURE) if kind == "test" else Leaf(me, rest[0], Theirs.RUNNING)
    composite = py_trees.composites.Sequence if kind == "sequence" else py_trees.composites.Selector
    return composite(kind, memory=kind == "sequence", children=[theirs(child, me) for child in rest])


def run(quick):
    check(size(TREE) == 21, "the tree's size")
    crowds = [[Guard() for _ in range(AGENTS)] for _ in range(3)]
    trees = [brains.Tree("guard", ours(TREE, text)) for text in (False, True)]
    for tree in trees:
        tree.start(Guard()).tick()
    our_bytes, runs = weigh(lambda: [run for run in map(trees[0].start, crowds[0]) if run.tick() is not None])
    their_bytes, roots = weigh(lambda: [r for r in (theirs(TREE, me) for me in crowds[1]) if r.tick_once() is None])
    text_runs = [run for run in map(trees[1].start, crowds[2]) if run.tick() is not None]

    def tick_ours(runs=runs):
        for _ in range(5):
            for run in runs:
                run.tick()

    def tick_theirs():
        for _ in range(5):
            for root in roots:
                root.tick_once()

    times = []
    for seed in range(2 if quick else 30):
        for crowd in crowds:
            rng = random.Random(seed)
            for me in crowd:
                me.upset(rng)
        times.append([own[0] / 5 for own in alternate(1, tick_ours, tick_theirs, lambda: tick_ours(text_runs))])
        marks = [[(me.done, me.ammo, me.steps) for me in crowd] for crowd in crowds]
        check(marks[0] == marks[1] == marks[2], "what the agents did")
    functions, peer, text = map(median, zip(*times, strict=True))
    beside = {"against": "py_trees"}
    yield at_most(1 / 20, "A tick of 1,000 agents", functions, peer, **beside)
    yield Row("The same, with conditions as text", text, peer, **beside)
    yield at_most(1 / 20, "An agent's memory", our_bytes / AGENTS, their_bytes / AGENTS, unit="B", **beside)
