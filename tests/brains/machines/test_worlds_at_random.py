"""Random nests of machines, rules and layers in a mind, with orders, stuns and saves."""

from brains.reloading import reloaded
from brains.yard import Log, Worker, contract, fill, saw, wave
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import pineal
from pineal.brains import Layers, Machine, Rules, do, find, sequence, wait

LEAVES = [wave, do("goto", (1.5, 1.5)), do("goto", "me.home"), "boast", sequence(wait(0.3), wave)]
LEAVES.append(sequence(find("log", Log, "not log.cut"), saw))
CONDITIONS = [True, "me.alarm", "not me.alarm", "me.waves % 2 == 0"]
CAUSES = [
    {"on": "done"},
    {"on": "failed"},
    {"on": "ping"},
    {"after": 0.35},
    {"chance": 0.5},
    {"on": "ping", "push": True},
]

leaves, conditions = st.integers(0, len(LEAVES) - 1), st.sampled_from(CONDITIONS)


def brains(inner):
    three = st.integers(0, 2)
    moves = st.lists(
        st.tuples(three | st.just("*"), three, conditions, st.sampled_from(CAUSES)), min_size=2, max_size=6
    )
    states = st.lists(st.tuples(st.none() | inner, st.none() | leaves), min_size=3, max_size=3)
    rules = st.lists(st.tuples(conditions, inner, st.sampled_from([0, 0.25])), min_size=2, max_size=3)
    return st.tuples(st.just(Machine), states, moves) | st.tuples(st.sampled_from([Rules, Layers]), rules, st.none())


def build(shape, log, name="b"):
    if not isinstance(shape, tuple):
        return shape if shape is None else LEAVES[shape]
    kind, parts, moves = shape
    if kind is not Machine:
        brain = kind(name)
        for n, (when, part, hold) in enumerate(parts):
            then = build(part, log, f"{name}{n}")
            brain.rule(when, then, hold=hold) if kind is Rules else brain.layer(str(n), then, when=when, hold=hold)
        return brain
    brain = Machine(name, every=0.25)
    brain.state("all", enter=lambda me: log.append((1, name)), exit=lambda me: log.append((-1, name)))
    for n, (part, enter) in enumerate(parts):
        brain.state(str(n), inside="all", enter=build(enter, log), do=build(part, log, f"{name}{n}"))
    for source, target, when, cause in moves:
        brain.go(str(source), str(target), when=when, **cause)
    brain.back("*", after=0.55)
    return brain


def play(shape, script, *, saving):
    log, seen = [], []
    mind = build(shape, log).mind(contract)
    world = pineal.World(contract, strict=True)
    ann, logs = fill(world, mind)
    boss = world.add(Worker("boss", (0.5, 9.5)))
    for step in script:
        ann.alarm ^= step == "alarm"
        if step == "ping":
            world.say(boss, "ping", to=ann)
        elif step == "stun":
            world.interrupt(ann, 0.2)
        for _ in range(2):
            world.step(0.1)
        seen.append((round(ann.pos[0], 6), round(ann.pos[1], 6), ann.waves, ann.carried, world.why(ann).choices))
        if saving:
            before = len(log)
            world = reloaded(world, contract, ann, mind, [*logs, boss])
            del log[before:]  # The exits of the world that was closed.
    world.step(0.1)
    world.close()
    return seen, log


@settings(max_examples=settings().max_examples // 6, phases=[Phase.generate])  # Shrinking would take minutes.
@given(
    brains(leaves | brains(leaves)),
    st.lists(st.sampled_from(["", "", "alarm", "ping", "stun"]), min_size=8, max_size=14),
)
def test_saves_change_nothing_and_every_enter_has_one_exit(shape, script):
    seen, log = play(shape, script, saving=False)
    for name in {name for _, name in log}:
        signs = [sign for sign, each in log if each == name]
        assert signs == [1, -1] * (len(signs) // 2)
    assert play(shape, script, saving=True) == (seen, log)
