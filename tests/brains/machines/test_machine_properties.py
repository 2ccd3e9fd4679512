"""Random nested machines beside a plain interpreter of the rules in docs/machines.md."""

import json
from collections import Counter, deque
from dataclasses import dataclass, field

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pineal import ActionFailed
from pineal.brains import FAILURE, RUNNING, SUCCESS, Layers, Machine
from pineal.brains.machine.run import MachineRun

EVENTS = ("a", "b")
RESULTS = (RUNNING, SUCCESS, FAILURE)


@dataclass
class State:
    name: str
    inside: str | None
    history: object
    final: bool
    does: bool
    sends: str | None  # From its enter.


@dataclass
class Move:
    source: str
    kind: str
    target: str | None
    on: str | None
    flag: int | None
    after: int | None
    then: bool


@st.composite
def charts(draw, flat=False, deep=False):
    rarely = st.sampled_from([False] * (12 if flat else 4) + [True])
    parents = [None]
    for n in range(1, draw(st.integers(2, 3 if flat else 8))):
        parents.append(draw(st.sampled_from([None] * (6 if flat else 1) + [f"s{k}" for k in range(n)])))
    if deep:
        parents = [None, "s0", "s1", "s1", None, "s0", "s5", "s5"]
    states = []
    for n, parent in enumerate(parents):
        holds = f"s{n}" in parents
        final = not holds and n > 0 and draw(rarely)
        history = holds and draw(st.sampled_from([False, True, "deep"]))
        sends = draw(st.sampled_from(EVENTS)) if draw(rarely) else None
        states.append(State(f"s{n}", parent, history, final, not final and draw(st.booleans()), sends))
    moves = []
    if deep:  # Ways in, out and back, which chance alone seldom joins up.
        ways = [("s1", draw(st.sampled_from(["s3", "s7"])), "a"), ("s0", "s4", "b"), ("*", "s0", "b")]
        moves = [Move(source, "go", target, on, None, None, False) for source, target, on in ways]
    for _ in range(draw(st.integers(3, 6 if flat else 14))):
        on = draw(st.sampled_from([*EVENTS * (8 if flat else 3), None, None, "done", "failed"]))
        kind = draw(st.sampled_from(["push", "back", "stay" if on else "back"])) if draw(rarely) else "go"
        moves.append(
            Move(
                draw(st.sampled_from([*(state.name for state in states if not state.final), "*"])),
                kind,
                draw(st.sampled_from(states)).name if kind in ("go", "push") else None,
                on,
                draw(st.none() | st.integers(0, 2)),
                draw(st.integers(1, 3)) if draw(rarely) else None,
                draw(rarely),
            )
        )
    return states, moves


sends = st.tuples(st.just("send"), st.sampled_from(EVENTS))
steps = st.one_of(
    sends,
    st.tuples(st.just("send"), st.sampled_from(EVENTS[::-1])),
    st.tuples(st.just("tick"), st.integers(0, 2)),
    st.tuples(st.just("flip"), st.integers(0, 2)),
    st.tuples(st.sampled_from(["turn", "turn", "load", "load", "halt"]), st.none()),
)


@dataclass
class Puppet:
    log: list = field(default_factory=list)
    flags: list = field(default_factory=lambda: [True, True, False])
    turn: int = 0  # Decides what each `do` returns.
    breath: int = 0  # How many more events its enters may send.
    fault: object = None  # The kind of hook that raises, and what.
    send: object = None

    def note(self, kind, name, sends=None):
        self.log.append((kind, name))
        if sends and self.breath:
            self.breath -= 1
            self.send(sends)
        if self.fault and kind in self.fault[0]:
            raise self.fault[1](f"{kind} {name}")

    def work(self, name):
        self.log.append(("do", name))
        return RESULTS[(self.turn + int(name[1:])) % 3]

    def allows(self, flag):
        if self.fault and "guard" in self.fault[0]:
            raise self.fault[1]("guard")
        return self.flags[flag]


def build(states, moves):
    def calling(method, *args):
        return lambda me: getattr(me, method)(*args)

    machine = Machine("random", blackboard={"cargo": 0})
    for s in states:
        hooks = {"enter": calling("note", "enter", s.name, s.sends), "exit": calling("note", "exit", s.name)}
        doing = calling("work", s.name) if s.does else None
        machine.state(s.name, inside=s.inside, history=s.history, final=s.final, do=doing, **hooks)
    for n, m in enumerate(moves):
        terms = {"on": m.on, "after": m.after, "then": calling("note", "then", n) if m.then else None}
        terms["when"] = True if m.flag is None else calling("allows", m.flag) if n % 2 else f"me.flags[{m.flag}]"
        if m.kind == "back":
            machine.back(m.source, **terms)
        else:
            machine.go(m.source, m.target, push=m.kind == "push", **terms)
    for event in set(EVENTS) - {m.on for m in moves}:
        machine.go("*", None, on=event, when=False)
    return machine


class Reference:
    def __init__(self, states, moves, me):
        self.by_name, self.moves, self.me = {state.name: state for state in states}, moves, me
        self.time, self.queue, self.ended, self.active = 0, deque(), None, []
        me.send = self.queue.append
        self.begin()
        self.drain()

    def path(self, name):
        return [] if name is None else [*self.path(self.by_name[name].inside), name]

    def children(self, name):
        return [state.name for state in self.by_name.values() if state.inside == name]

    def begin(self):
        self.stack, self.last, self.since, self.reported = [], {}, {}, set()
        self.enter(self.children(None)[0])

    def enter(self, target):
        wanted = []
        while children := self.children(target):
            if not wanted and self.by_name[target].history and target in self.last:
                wanted = self.last[target] if self.by_name[target].history == "deep" else self.last[target][:1]
            target = wanted[0] if wanted and not self.by_name[wanted[0]].final else children[0]
            wanted = wanted[1:]
        for name in self.path(target)[len(self.active) :]:
            self.active.append(name)
            self.since[name] = self.time
            self.me.note("enter", name, self.by_name[name].sends)

    def leave(self, keep):
        was = self.active.copy()
        while self.active and self.active[-1] not in keep:
            name = self.active.pop()
            self.last[name] = was[len(self.active) + 1 :]
            self.reported.discard(name)
            self.me.note("exit", name)

    def holds(self, move):
        since = self.since[self.active[-1] if move.source == "*" else move.source]
        ready = self.time >= since + (move.after or 0) and (move.kind != "back" or self.stack)
        return ready and (move.flag is None or self.me.flags[move.flag])

    def first(self, sources, event):
        if len(self.active) == 1 and self.by_name[self.active[0]].final:
            return False
        for source in sources:
            for n, move in enumerate(self.moves):
                if (move.source, move.on) != (source, event) or not self.holds(move):
                    continue
                if move.target in self.active and source in ["*", *self.path(move.target)[:-1]]:
                    if event is None and move.after is None:
                        break
                    continue
                self.take(n, move)
                return True
        return False

    def take(self, n, move):
        target = self.stack.pop() if move.kind == "back" else move.target
        if move.kind == "push":
            self.stack.append(self.active[-1])
        if target:
            self.leave(self.path(target)[:-1])
        if move.then:
            self.me.note("then", n)
        if target:
            self.enter(target)

    def hear(self, event):
        return bool(self.active) and self.first([*reversed(self.active), "*"], event)

    def drain(self):
        while self.queue:
            self.hear(self.queue.popleft())

    def send(self, event):
        taken = self.hear(event)
        self.drain()
        return taken

    def halt(self):
        self.leave([])
        self.ended = None

    def tick(self, dt):
        self.time += dt
        if not self.ended:
            if not self.active:
                self.begin()
            self.first(["*", *self.active], None)
            self.work()
            self.drain()
        return SUCCESS if self.ended else RUNNING

    def work(self):
        for state in [self.by_name[name] for name in self.active]:
            event, sources = None, []
            if state.final and state.inside is None:
                self.halt()
                self.ended = state.name
            elif state.final and state.name not in self.reported:
                self.reported.add(state.name)
                event, sources = "done", [state.inside, "*"]
            elif state.does:
                result = self.me.work(state.name)
                if result is FAILURE:
                    event, sources = "failed", [*reversed(self.path(state.name)), "*"]
                elif result is SUCCESS and not any(self.by_name[child].final for child in self.children(state.name)):
                    event, sources = "done", [state.name, "*"]
            if event and self.first(sources, event):
                return

    @property
    def states(self):
        return (self.ended,) if self.ended else tuple(self.active)


class Player:
    """Does the steps to a brain, or to the reference."""

    def __init__(self, brain, run=None, **cargo):
        self.brain, self.me, self.cargo = brain, run.me if run else Puppet(), cargo
        self.run = run or brain.start(self.me)
        if not run:
            self.me.send = lambda event: self.run.send(event, **cargo)

    def do(self, step, value):
        self.me.breath = 3
        if step == "send":
            return self.run.send(value, **self.cargo)
        if step == "tick":
            return self.run.tick(value)
        if step == "halt":
            self.run.halt()
        elif step == "load" and self.brain:
            self.run = self.brain.load(self.me, json.loads(json.dumps(self.run.save())))
        elif step == "flip":
            self.me.flags[value] ^= True
        elif step == "turn":
            self.me.turn += 1
        elif step == "fault":
            self.me.fault = value
        return None

    def attempt(self, step, value):
        try:
            return self.do(step, value)
        except (KeyError, ActionFailed) as error:
            return repr(error), repr(error.__context__)


def check_pairs(log):
    """Each exit closes the latest enter that is still open, and none is left."""
    open_states = []
    for kind, name in log:
        if kind == "enter":
            assert name not in open_states
            open_states.append(name)
        elif kind == "exit":
            assert open_states.pop() == name
        elif kind == "do":
            assert name in open_states
    assert open_states == []


more = settings(max_examples=2 * settings().max_examples)


@pytest.mark.slow
@more
@given(charts() | charts(deep=True), st.lists(steps, min_size=15, max_size=40))
def test_a_machine_does_what_the_reference_does(chart, script):
    ours, theirs = Player(build(*chart)), Player(None, Reference(*chart, Puppet()))
    for step in [*script, ("halt", None)]:
        assert ours.do(*step) == theirs.do(*step)
        assert (ours.run.states, ours.me.log) == (theirs.run.states, theirs.me.log)
    check_pairs(ours.me.log)


faults = st.tuples(
    st.just("fault"),
    st.none()
    | st.tuples(
        st.sets(st.sampled_from(["guard", "exit", "then", "enter"])), st.sampled_from([KeyError, ActionFailed])
    ),
)


@given(charts(), st.lists(steps | faults, min_size=15, max_size=40))
def test_every_enter_has_one_exit_through_crashes_and_subsumption(chart, script):
    layers = Layers("layers")
    layers.layer("below", build(*chart))
    layers.layer("above", lambda me: None, when=lambda me: me.flags[2])
    player = Player(layers)
    for step in [*script, ("fault", None), ("halt", None)]:
        player.attempt(*step)
    check_pairs(player.me.log)


@pytest.mark.slow
def test_the_quick_way_to_take_an_event_agrees_with_the_general_one(monkeypatch):
    calls = Counter()

    def counted(name):
        original = getattr(MachineRun, name)

        def method(run, *args, **values):
            calls[name] += not (values or any(args[1:]))
            return original(run, *args, **values)

        monkeypatch.setattr(MachineRun, name, method)

    counted("send")
    counted("_send")

    @more
    @given(charts(flat=True), st.lists(st.tuples(sends, sends, steps | faults), min_size=10, max_size=20))
    def compare(chart, script):
        quick, general = Player(build(*chart)), Player(build(*chart), cargo=0)  # An event with values is queued.
        for step in (step for three in script for step in three):
            assert quick.attempt(*step) == general.attempt(*step)
            assert (quick.me.log, quick.run.save()) == (general.me.log, general.run.save())
        assert quick.run.why() == general.run.why()

    compare()
    assert calls["send"] - calls["_send"] > 200
