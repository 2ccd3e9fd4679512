"""Proposing, preferring, selecting and applying, and looking ahead."""

import json
from dataclasses import dataclass, field

import pytest
from brains.yard import Log, contract, fill, saw, wave
from hypothesis import given
from hypothesis import strategies as st
from support import happenings, run

import pineal
from pineal.brains import FAILURE, RUNNING, SUCCESS, Operators, do, remember, wait


@dataclass
class Imp:
    id: str = "imp"
    danger: int = 0
    at: int = 0
    log: list = field(default_factory=list)


def lasting(name):
    def work(me):
        me.log.append(name)
        try:
            while True:
                yield
        finally:
            me.log.append(f"-{name}")

    work.__name__ = name
    return work


def chosen(run):
    return [choice.chosen for choice in run.why().choices]


def test_an_operator_stands_until_it_is_retracted_or_bettered():
    brain = Operators("imp")
    brain.elaborate(wary="me.danger > 0", scared="wary and me.danger > 5")
    brain.operator("watch", lasting("watch"), when="wary")
    brain.operator("doze", lasting("doze"), when="me.danger < 3")
    brain.operator("flee", lasting("flee"), when="scared", priority=1)
    run = brain.start(imp := Imp())
    for imp.danger in (0, 1, 4, 9, 0):
        assert run.tick() is RUNNING
    assert imp.log == ["doze", "-doze", "watch", "-watch", "flee", "-flee", "doze"]


def test_an_elaboration_is_retracted_when_what_it_reads_is_unknown():
    brain = Operators("imp")
    brain.elaborate(last="me.log[-1]")
    brain.operator("answer", lambda me: None, when="last == 'hello'")
    run = brain.start(Imp(log=["hello"]))
    assert run.tick() is RUNNING
    run.me.log.clear()
    assert (run.tick(), "last" in run.blackboard) == (FAILURE, False)


@pytest.mark.parametrize(("danger", "expected"), [(0, "eat 3"), (1, "hide"), (2, "eat 2"), (3, "eat 3")])
def test_preferences_come_before_priorities(danger, expected):
    brain = Operators("imp")
    brain.operator("eat {meal}", lasting("eat"), among={"meal": "[1, 3, 2]"}, priority="meal")
    brain.operator("hide", lasting("hide"))
    brain.prefer("hide", over="eat {meal}", when="me.danger in (1, 3)")
    brain.reject("eat {meal}", when="me.danger == 2 and meal == 3")
    brain.prefer("eat {meal}", over="hide", when="me.danger == 3")  # A ring, which settles nothing.
    run = brain.start(Imp(danger=danger))
    run.tick()
    assert chosen(run) == [expected]
    assert ('"hide" is preferred' in run.why().choices[0].picture) == (danger == 1)


def test_internal_operators_run_in_the_same_tick_and_disturb_no_action():
    brain = Operators("imp", blackboard={"noted": 0, "twice": 0})
    brain.operator("double", remember(twice="2 * noted"), when="twice != 2 * noted", priority=1)
    brain.operator("note", remember(noted="me.danger"), when="noted != me.danger", priority=2)
    brain.operator("hum", remember(noted="noted"), priority=3)  # It changes nothing, and must not spin.
    brain.operator("doze", lasting("doze"))
    run = brain.start(Imp())
    run.tick()
    run.me.danger = 4
    run.tick()
    assert (run.blackboard["twice"], run.me.log, chosen(run)) == (8, ["doze"], ["doze"])


def test_an_abstract_operator_is_a_sub_goal_that_goes_when_it_does():
    def step(me):
        me.at += 1

    walk = Operators("walk", until="me.at == goal")
    walk.operator("step", step, when="me.at < goal")
    brain = Operators("imp")
    brain.operator("go to {goal}", walk, among={"goal": "[me.danger]"}, priority=1)
    brain.operator("doze", lasting("doze"))
    run = brain.start(Imp(danger=2))
    run.tick()
    assert chosen(run) == ["go to 2", "step"]
    for _ in range(4):  # It goes on proposing the goal that it has reached, which must not halt the other each time.
        run.tick()
    assert (run.me.at, run.me.log) == (2, ["doze"])
    run.me.danger = 3
    run.tick()
    assert (run.me.at, run.me.log) == (3, ["doze", "-doze"])


def test_a_better_goal_with_nothing_to_do_disturbs_no_other_and_one_with_work_halts_that_first():
    inner = Operators("inner", until="goal > me.danger")
    inner.operator("toil", lasting("toil"), when="goal == 0")
    inner.operator("flee", lasting("flee"), when="goal == 1")
    brain = Operators("imp")
    brain.operator("pursue {goal}", inner, among={"goal": "[0, 1, 2]"}, priority="goal")
    brain.operator("doze", lasting("doze"), priority=-1)
    run = brain.start(imp := Imp())
    for imp.danger in (-1, -1, 0, 0, 0, 1, 2, 2):
        run.tick()
    assert imp.log == ["doze", "-doze", "toil", "-toil", "flee"]


def test_in_a_mind_an_outer_operator_hears_of_a_sub_goals_elaboration():
    inner = Operators("inner")
    inner.elaborate(afraid="me.courage < 0.2")
    inner.operator("idle", wait(99))
    brain = Operators("outer")
    brain.operator("wave", wave, when="afraid", priority=1)
    brain.operator("carry on", inner)
    with pineal.World(contract, strict=True) as world:
        ann, _ = fill(world, brain.mind(contract))
        run(world, 1)
        ann.courage = 0.1
        run(world, 1)
    assert ann.waves == 1


def test_an_elaborated_distance_follows_what_is_imagined_and_a_misspelt_gift_is_named():
    def first(gift):
        brain = Operators("imp", value="1 if near else 0", depth=1)
        brain.elaborate(near="distance(me, (9, 0)) < 5")
        brain.operator("stay", wait(1), gives={})
        brain.operator("go", wait(1), gives={gift: (8, 0)})
        run = brain.start(Log("imp", (0, 0)))
        run.tick()
        return chosen(run)

    assert first("me.pos") == ["go"]
    with pytest.raises(AttributeError, match="did you mean 'pos'"):
        first("me.poss")


def test_one_that_fails_rests_and_is_named_in_why():
    def pick(me, lock):
        me.log.append(lock)
        raise pineal.ActionFailed("it is rusty")

    brain = Operators("imp", rest=2, until="me.danger > 0")
    brain.operator("pick {lock}", pick, among={"lock": "['a', 'b']"})
    run = brain.start(Imp())
    assert [run.tick() for _ in range(3)] == [FAILURE] * 3
    assert run.me.log == ["a", "b", "a", "b"]
    assert '"pick b" had just failed (it is rusty)' in str(run.why())
    run.me.danger = 1
    assert run.tick() is SUCCESS


def walker(rewards, depth, **more):
    """It steps left or right along a row of rewards."""
    brain = Operators("walker", value="gain", depth=depth, blackboard={"rewards": rewards, "gain": 0}, **more)
    brain.operator(
        "step {way}",
        lambda me, way: me.log.append(way),
        among={"way": "[-1, 1]"},
        when="0 <= me.at + way < len(rewards)",
        gives="me.at == old(me.at) + way and gain == old(gain) + rewards[old(me.at) + way]",
    )
    return brain


@given(st.lists(st.integers(-9, 9), min_size=3, max_size=7), st.integers(1, 4), st.data())
def test_look_ahead_agrees_with_trying_every_way_and_changes_nothing_real(rewards, depth, data):
    def best(at, left):
        ways = [to for to in (at - 1, at + 1) if 0 <= to < len(rewards)]
        return rewards[at] + (max(best(to, left - 1) for to in ways) if left else 0)

    at = data.draw(st.integers(1, len(rewards) - 2))
    run = walker(rewards, depth).start(Imp(at=at))
    run.tick()
    assert run.me.log == [max((-1, 1), key=lambda way: best(at + way, depth - 1))]
    assert (run.me.at, run.blackboard["gain"], "on looking ahead" in str(run.why())) == (at, 0, True)


def test_look_ahead_follows_a_sub_goal_to_its_end_and_counts_the_time():
    walk = Operators("walk")
    walk.operator("step", lasting("step"), when="far < goal", gives="me.at == old(me.at) + 1", takes=2)
    brain = Operators("imp", value="10 * far - elapsed * elapsed / 4", depth=1)
    brain.elaborate(far="me.at")
    brain.operator("go to {goal}", walk, among={"goal": "[2, 9, 5]"})
    run = brain.start(Imp())
    run.tick()
    assert [(each.label, each.note) for each in run.why().choices[0].options] == [
        ("go to 5", "looking ahead, 25"),
        ("go to 2", "looking ahead, 16"),
        ("go to 9", "looking ahead, 9"),
    ]


def test_a_save_keeps_the_operator_and_the_object_that_it_is_about():
    def chase(me, prey):
        me.log.append(prey.id)
        yield from range(9)

    mice = {id: Imp(id) for id in "ab"}
    brain = Operators("imp")
    brain.operator("chase {prey}", chase, among={"prey": lambda me: mice.values()}, when="prey.danger == 0")
    mice["a"].danger, first = 1, brain.start(Imp())
    first.tick()
    mice["a"].danger = 0
    second = brain.load(Imp(), json.loads(json.dumps(first.save())), objects=mice)
    second.tick()
    assert (second.me.log, chosen(second)) == (["b"], ["chase b"])


def woodcutter():
    brain = Operators("woodcutter", value="me.carried - elapsed / 100", depth=2)
    brain.elaborate(spare="me.carried < 2")
    brain.operator(
        "saw {log}",
        do(saw, "log"),
        among={"log": Log},
        when="spare and not log.cut",
        gives={"log.cut": True, "me.carried": "me.carried + 1", "me.pos": lambda me, log: log.pos},
        takes="distance(me, log) / 2",
    )
    brain.operator("wave", wave, when="me.alarm", priority=1)
    return brain


@pytest.mark.parametrize("host", ["inline", "process"])
def test_in_a_mind_it_looks_ahead_on_beliefs_and_asks_for_nothing_when_it_has_nothing_to_do(host):
    with pineal.World(contract, strict=True, host=host, lockstep=True) as world:
        ann, _ = fill(world, woodcutter().mind(contract), logs=0)
        # The nearest log is a dead end. The two to the right are nearer each other.
        logs = [world.add(Log(id, (x, 0.5))) for id, x in (("near", -2.5), ("left", 5.5), ("right", 6.5))]
        run(world, 0.5)
        why = world.why(ann)
        assert (why.action, why.choices[0].chosen, "ann's carried was 0" in str(why)) == ("saw", "saw left", True)
        run(world, 8)
        assert [log.cut for log in logs] == [False, True, True]
        requests = happenings(world, "requested")
        run(world, 3)
        ann.alarm = True
        run(world, 0.3)
        assert [each.data["action"] for each in requests] == ["wave"]


def declare(**terms):
    brain = Operators("imp")
    brain.operator(terms.pop("name", "act"), "wave", **terms)
    return brain


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: Operators("imp").start(Imp()), "is empty"),
        (lambda: declare(name="get {item.id}"), "braces hold a name"),
        (lambda: declare(name="get {itme}", among={"item": Log}).mind(contract), "did you mean 'item'"),
        (lambda: declare(among=Log), "among={name: class or formula}"),
        (lambda: declare(gives="me.carried > 1"), "does not say what to set"),
        (lambda: declare(gives={"a.b.c": 1}), "can set a name or a property"),
        (lambda: declare(gives="me.caried == 1").mind(contract), "did you mean 'carried'"),
        (lambda: declare(gives="tired").mind(contract), "reads 'tired', which nothing puts"),
        (lambda: declare().operator("act", "wave"), 'has the operator "act" already'),
        (lambda: declare().prefer("act", over="acts"), "did you mean 'act'"),
        (lambda: (brain := declare(), brain.elaborate(a="b", b="1"), brain.start(Imp())), "elaborated after it"),
        (lambda: (brain := declare(), brain.anticipate("foe", far=1), brain.start(Imp())), "reads 'foe'"),
    ],
)
def test_a_mistake_is_named(mistake, words):
    with pytest.raises(pineal.ContractError) as raised:
        mistake()
    assert words in str(raised.value)
