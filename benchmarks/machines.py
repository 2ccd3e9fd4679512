"""Events through a state machine beside `transitions`. Both get the same events, and must make the same calls."""

import random
from statistics import median

from transitions import Machine as FlatMachine
from transitions.extensions import HierarchicalMachine

from benchmarks.harness import Row, alternate, at_most, check
from pineal.brains import Machine

# Each state has an enter and an exit, and each transition a guard.
FLAT = {"idle": [], "patrol": [], "chase": [], "attack": []}
NESTED = {"calm": ["idle", "patrol"], "roused": ["chase", "attack"]}
MOVES = [
    ("wake", "idle", "patrol"),
    ("spot", "patrol", "chase"),
    ("reach", "chase", "attack"),
    ("win", "attack", "idle"),
]
NESTED_MOVES = [MOVES[0], ("spot", "calm", "roused"), MOVES[2], ("win", "roused", "calm")]
CYCLES = 500


class Soldier:
    def __init__(self):
        self.ammo, self.entered, self.left = 1, 0, 0

    def is_armed(self):
        return self.ammo > 0

    def arrive(self):
        self.entered += 1

    def depart(self):
        self.left += 1


class Witness(Soldier):
    """Keeps the order of its calls."""

    def __init__(self):
        self.calls = []

    def __setattr__(self, name, value):
        vars(self)[name] = value
        if name in ("entered", "left"):
            self.calls.append(name)

    ammo, entered, left = 1, 0, 0


def our_side(soldier, states, moves, guard):
    machine = Machine("soldier")
    for name, inner in states.items():
        machine.state(name, enter=Soldier.arrive, exit=Soldier.depart)
        for each in inner:
            machine.state(each, inside=name, enter=Soldier.arrive, exit=Soldier.depart)
    for event, source, target in moves:
        machine.go(source, target, on=event, when=guard)
    run = machine.start(soldier)
    soldier.entered = 0  # `transitions` does not enter its first state.
    return run


def their_side(soldier, states, moves):
    """Unqueued, and with bound methods in place of names, as that is its fastest way."""
    hooks = {"on_enter": soldier.arrive, "on_exit": soldier.depart}
    full = {each: f"{name}_{each}" for name, inner in states.items() for each in inner}
    declared = [
        {"name": name, **hooks}
        | ({"children": [{"name": each, **hooks} for each in inner], "initial": inner[0]} if inner else {})
        for name, inner in states.items()
    ]
    transitions = [
        {"trigger": event, "source": full.get(a, a), "dest": full.get(b, b), "conditions": soldier.is_armed}
        for event, a, b in moves
    ]
    kind = HierarchicalMachine if full else FlatMachine
    kind(soldier, declared, next(iter(states)), transitions, auto_transitions=False, ignore_invalid_triggers=True)
    return soldier


def verify(states, moves, guard):
    """Events in any order, with a guard that sometimes refuses."""
    run, theirs, rng = our_side(Witness(), states, moves, guard), their_side(Witness(), states, moves), random.Random(1)
    run.me.calls.clear()
    for number in range(2000):
        event, run.me.ammo = rng.choice(moves)[0], rng.randrange(4)
        theirs.ammo = run.me.ammo
        same = run.send(event) == bool(theirs.trigger(event)) and "_".join(run.states) == theirs.state
        check(same and run.me.calls == theirs.calls, f"event {number}, {event}")
    check(theirs.left > 200, "too few transitions were taken to tell")


def race(states, moves, guard, rounds):
    """Each side's microseconds for an event."""
    verify(states, moves, guard)
    run, theirs = our_side(Soldier(), states, moves, guard), their_side(Soldier(), states, moves)

    def send():
        for _ in range(CYCLES):
            run.send("wake")
            run.send("spot")
            run.send("reach")
            run.send("win")

    def trigger():
        for _ in range(CYCLES):
            theirs.wake()
            theirs.spot()
            theirs.reach()
            theirs.win()

    times = alternate(rounds, send, trigger)
    check(run.me.entered == theirs.entered == run.me.left == theirs.left >= 4 * CYCLES * rounds, "the calls made")
    return [1000 * median(each) / (4 * CYCLES) for each in times]


def run(quick):
    rounds, terms = 3 if quick else 30, {"unit": "µs", "against": "transitions"}
    flat = race(FLAT, MOVES, Soldier.is_armed, rounds)
    yield at_most(1 / 25, "An event, with a guard, an exit and an enter", *flat, **terms)
    yield Row("The same, with the guard written as text", *race(FLAT, MOVES, "me.ammo > 0", rounds), **terms)
    nested = race(NESTED, NESTED_MOVES, Soldier.is_armed, rounds)
    yield Row("The same, among nested states", *nested, unit="µs", against="HierarchicalMachine")
