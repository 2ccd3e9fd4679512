"""Random trees beside a plain interpreter, which gives each character its own objects and takes no short cut."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pineal import brains

S, F, R = brains.SUCCESS, brains.FAILURE, brains.RUNNING
RECASTS = {"invert": {S: F, F: S}, "force_success": {F: S}, "force_failure": {S: F}}


class Character:
    """What a leaf comes to depends on the leaf and on the tick, and so not on who else was ticked."""

    def __init__(self, fates):
        self.fates, self.now, self.log = fates, 0, []

    def fate(self, leaf):
        self.log.append(("tick", leaf))
        return self.fates[(7 * leaf + self.now * (1 + leaf % 3)) % len(self.fates)]


class Plain:
    def __init__(self, shape, me, numbers):
        self.kind, self.setting, children = shape
        self.me, self.number, self.children = me, next(numbers), [Plain(each, me, numbers) for each in children]
        self.running, self.until, self.result = False, None, None
        self.reset()

    def reset(self):
        self.place, self.count, self.deadline, self.results = 0, 0, None, {}

    def halt(self):
        if self.running and self.kind == "leaf":
            self.me.log.append(("halt", self.number))
        for child in self.children:
            child.halt()
        self.running = False
        self.reset()

    def tick(self):
        status = getattr(self, "recast" if self.kind in RECASTS else self.kind)()
        self.running = status is R
        if not self.running:
            self.halt()
        return status

    def leaf(self):
        self.me.log += [("enter", self.number)] * (not self.running)
        status = self.me.fate(self.number)
        self.me.log += [("end", self.number)] * (status is not R)
        return status

    def check(self):
        return S if self.me.fate(self.number) is S else F

    def sequence(self, go_on=S):
        for place in range(0 if self.setting else self.place, len(self.children)):
            self.place = place
            if (status := self.children[self.place].tick()) is not go_on:
                for later in self.children[self.place + 1 :]:
                    later.halt()
                return status
        return go_on

    def selector(self):
        return self.sequence(F)

    def parallel(self):
        succeed, fail = (min(count, len(self.children)) for count in self.setting)
        for child in (child for child in self.children if self.results.get(child, R) is R):
            self.results[child] = child.tick()
            came = list(self.results.values())
            if came.count(S) >= succeed:
                return S
            if came.count(F) >= fail or len(self.children) - came.count(F) < succeed:
                return F
        return R

    def recast(self):
        return RECASTS[self.kind].get(status := self.children[0].tick(), status)

    def repeat(self, again=S):
        while self.count < self.setting:
            was_running = self.children[0].running
            if (status := self.children[0].tick()) is not again:
                return status
            self.count += 1
            if not was_running and self.count < self.setting:
                return R
        return again

    def retry(self):
        return self.repeat(F)

    def is_over(self):
        self.deadline = self.me.now + self.setting if self.deadline is None else self.deadline
        return self.me.now >= self.deadline

    def wait(self):
        return S if self.is_over() else R

    def delay(self):
        return self.children[0].tick() if self.is_over() else R

    def timeout(self):
        return F if self.is_over() and self.running else self.children[0].tick()

    def cooldown(self):
        if self.until is not None and self.me.now < self.until:
            return F
        if (status := self.children[0].tick()) is S:
            self.until = self.me.now + self.setting
        return status

    def once(self):
        if self.result in (None, R):
            self.result = self.children[0].tick()
        return self.result

    def subtree(self):
        return self.children[0].tick()


def declared(shape, numbers):
    kind, setting, children = shape
    number = next(numbers)
    children = [declared(child, numbers) for child in children]

    def leaf(me):
        me.log.append(("enter", number))
        try:
            while (status := me.fate(number)) is R:
                yield
        except GeneratorExit:
            me.log.append(("halt", number))
            raise
        me.log.append(("end", number))
        return status

    match kind:
        case "leaf":
            return leaf
        case "check":
            return brains.check(lambda me: me.fate(number) is S)
        case "sequence" | "selector":
            return getattr(brains, kind)(*children, reactive=setting)
        case "parallel":
            succeed, fail = (min(count, len(children)) for count in setting)
            return brains.parallel(*children, succeed=succeed, fail=fail)
        case "subtree":
            return brains.subtree(brains.Tree("inner", children[0]))
    return getattr(brains, kind)(*children, *[setting] * (setting is not None))


def above(shapes):
    one, some, small = st.tuples(shapes), st.lists(shapes, min_size=2, max_size=4), st.integers(0, 3)
    ordered = st.tuples(st.sampled_from(["sequence", "selector"]), st.booleans(), some)
    return st.one_of(
        ordered,
        ordered.map(tuple),
        st.tuples(st.just("parallel"), st.tuples(st.integers(1, 4), st.integers(1, 3)), some),
        st.tuples(st.sampled_from([*RECASTS, "once", "subtree"]), st.none(), one),
        st.tuples(st.sampled_from(["repeat", "retry", "delay", "timeout", "cooldown"]), small, one),
    )


LEAVES = st.sampled_from([("leaf", None, ())] * 4 + [("check", None, ()), ("wait", 2, ())])
SHAPES = above(st.recursive(LEAVES, above, max_leaves=8))
FATES = st.lists(st.sampled_from([R, S, F, R, S]), min_size=7, max_size=23)
ORDERS = st.lists(st.sampled_from(["tick"] * 9 + ["halt"]), min_size=10, max_size=25)


def count():
    return iter(range(10_000))


@pytest.mark.slow
@settings(max_examples=max(200, settings().max_examples))
@given(SHAPES, FATES, FATES, ORDERS)
def test_leaves_are_ticked_and_halted_as_by_a_plain_interpreter_and_every_enter_has_one_exit(shape, a, b, orders):
    tree = brains.Tree("random", declared(shape, count()))
    pairs = [(tree.start(Character(fates)), Plain(shape, Character(fates), count())) for fates in (a, b)]
    for order in [*orders, "halt"]:
        for run, plain in pairs:
            run.me.now = plain.me.now = run.me.now + (order == "tick")
            assert getattr(run, order)() is getattr(plain, order)()
            assert run.me.log == plain.me.log
            assert run.why().choices[0].picture
    for run, _ in pairs:
        for leaf in {leaf for _, leaf in run.me.log}:
            entries = [what == "enter" for what, each in run.me.log if each == leaf and what != "tick"]
            assert entries == [True, False] * (len(entries) // 2)


@given(SHAPES, FATES, st.integers(1, 8))
def test_a_loaded_tree_goes_on_where_it_stood(shape, fates, before):
    def ticks(run, times):
        run.me.log, came = [], []
        for _ in range(times):
            run.me.now += 1
            came.append(run.tick())
        return came, [entry for entry in run.me.log if entry[0] == "tick"]

    run = brains.Tree("random", declared(shape, count())).start(Character(fates))
    ticks(run, before)
    twin = Character(fates)
    twin.now = before
    loaded = brains.Tree("random", declared(shape, count())).load(twin, json.loads(json.dumps(run.save())))
    assert loaded.why() == run.why()
    assert ticks(loaded, 8) == ticks(run, 8)
