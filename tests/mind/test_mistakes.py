"""Mistakes name their cause and their mend, and a crash fails one plan only."""

import asyncio
import contextlib
import gc
import re
import sys
import weakref

import pytest
from mind.cast import Lamp, Stage, forever

import pineal


def plain(me):
    pass


async def generator(me):
    yield


async def with_lamp(me, lamp: Lamp):
    pass


async def with_number(me, count: int):
    pass


@pytest.mark.parametrize(
    ("declare", "words"),
    [
        (lambda mind: mind.goal(plain), r"must be an async function; write `async def plain\(me, ...\)`"),
        (lambda mind: mind.goal(generator), "use `await`, not `yield`"),
        (lambda mind: mind.goal(forever).plan(plain), "must be an async function"),
        (lambda mind: mind.goal(with_lamp).plan(forever), r"must take \(me, lamp\), as its goal does"),
        (lambda mind: mind.goal(when="lamp.litt")(with_lamp), "with_lamp's when.*did you mean 'lit'"),
        (lambda mind: mind.goal(done="lmap.lit")(with_lamp), "did you mean 'lamp'"),
        (lambda mind: mind.goal("light {lmap}")(with_lamp), "did you mean 'lamp'"),
        (lambda mind: mind.goal(when=True)(with_number), "annotate 'count' so, or give it a default"),
        (lambda mind: mind.goal(best="me.level")(forever), "needs when= and an entity"),
        (lambda mind: mind.goal(include_missing=True)(with_number), "needs a parameter that is annotated"),
        (lambda mind: mind.agree("giev"), "did you mean 'give'"),
        (lambda mind: mind.agree("give", when="sender.mod"), "did you mean 'mood'"),
        (lambda mind: mind.answer("what")(forever), "use me.receive and me.reply"),
    ],
)
def test_a_mistake_in_a_declaration(stage, declare, words):
    with pytest.raises(pineal.ContractError, match=words):
        declare(stage.mind())


def written(stage, lines):
    """A plan with no source file, whose agent is called `it`, beside the goal `rest`."""
    names = {"rest": stage.mind().goal(forever)}
    exec(f"async def plan(it):\n    {lines}", names)
    return names["plan"]


@pytest.mark.parametrize(
    ("lines", "call"),
    [
        ("it.do('work')", "it.do"),
        ("it.do('work', len(it.id) if it.time else await it.sleep(1), timeout=3)", "it.do"),
        ("it.tell(\n*it.params,\n)", "it.tell"),
        ("while True: it.sleep(1)", "it.sleep"),
        ("x = lambda: it; it.until(x)", "it.until"),
        ("rest(it)", "rest"),
    ],
)
def test_a_forgotten_await_is_found_as_the_plan_is_declared(stage, lines, call):
    mind = stage.mind()
    for declare in (mind.goal, mind.goal(forever).plan):
        with pytest.raises(pineal.ContractError, match=rf"the plan plan calls .* at line 2 .*write `await {call}\("):
            declare(written(stage, lines))


@pytest.mark.parametrize(
    "lines",
    [
        "it = type('Radio', (), {'do': id})(); it.do('hail')",
        "await it.do('work'); await rest(it)",
        "it.start('work'); it.note('busy')",
        "step = it.sleep(1); await step",
        "it.sleep(1).close(); it.sleep.__repr__(); rest.__repr__()",
        "await it.once('nap', lambda: it.sleep(1))",
        "[].append(it.sleep); print(rest)",
    ],
)
def test_what_only_looks_like_a_forgotten_await_is_let_be(stage, lines):
    stage.person("ann", written(stage, lines))
    stage.run(0)
    assert stage.world.why("ann").failure is None


@pytest.mark.parametrize(
    ("step", "error", "words"),
    [
        (lambda me: me.sleep(me.body.levl), AttributeError, "exposes no property 'levl'; did you mean 'level'"),
        (lambda me: me.until("me.alarn"), pineal.ContractError, "did you mean 'alarm'"),
        (lambda me: me.find(Lamp, litt=True), pineal.ContractError, "did you mean 'lit'"),
        (lambda me: me.find("Lmap"), pineal.ContractError, "did you mean 'Lamp'"),
        (lambda me: me.sleep(-1), ValueError, "0 or more"),
        (lambda me: me.tell("bob", "hi", channel="vioce"), pineal.ContractError, "did you mean 'voice'"),
        (lambda me: me.tell("bob", object()), TypeError, "not plain data"),
        (lambda me: me.ask(me.beliefs.get("bob"), "mood"), TypeError, "me.beliefs.get gives None"),
        (lambda me: me.ask("ann", "mood"), ValueError, "with itself"),
        (lambda me: me.propose("work", "bob"), pineal.ContractError, "declare it with joint=True"),
        (lambda me: me.request("bob", "give"), pineal.ContractError, "use me.propose"),
    ],
)
def test_a_mistake_in_a_plan(stage, step, error, words):
    async def plan(me):
        await step(me)

    stage.person("ann", plan)
    with pytest.raises(error, match=words):
        stage.run(1)


def test_a_goal_is_not_an_action(stage):
    mind = stage.mind()

    @mind.goal(when=True)
    async def rest(me):
        await me.do(rest)

    stage.person("ann", mind)
    with pytest.raises(TypeError, match=r"write `await rest\(me, ...\)`"):
        stage.run(0)


async def use_asyncio(me, name):
    inner = me.sleep(1)
    with contextlib.closing(inner):
        match name:
            case "sleep(0)":
                await asyncio.sleep(0)
            case "sleep(1)":
                await asyncio.sleep(1)
            case "gather":
                await asyncio.gather(asyncio.Future())
            case "wait_for":
                await asyncio.wait_for(inner, 2)


@pytest.mark.parametrize("name", ["sleep(0)", "sleep(1)", "gather", "wait_for"])
@pytest.mark.parametrize("in_loop", [False, True])
def test_awaiting_asyncio_in_a_plan(stage, name, in_loop):
    async def plan(me):
        await use_asyncio(me, name)

    def play():
        with pytest.raises(RuntimeError, match=r"plans run on Pineal's scheduler.*me\.sleep"):
            stage.run(0)

    async def game():
        play()
        await asyncio.sleep(0)
        assert len(asyncio.all_tasks()) == 1

    stage.person("ann", plan)
    with asyncio.Runner() as runner:
        runner.run(game()) if in_loop else play()


def test_a_plan_that_keeps_awaiting_asyncio_hangs_nothing(stage):
    async def plan(me):
        while len(stage.log) < 10_000:
            try:
                await asyncio.sleep(0)
            except RuntimeError:
                stage.stamp()

    stage.person("ann", plan)
    stage.run(0.1)
    assert stage.log[-1] == 0.1


def test_me_works_only_in_its_own_plans(stage):
    async def lend(me):
        stage.log.append(me)

    async def borrow(me):
        await stage.log[0].sleep(1)

    stage.person("ann", lend)
    stage.run(0)
    stage.person("bob", borrow)
    with pytest.raises(RuntimeError, match="only a plan of ann's own"):
        stage.run(0)


@pytest.mark.parametrize("error", [ZeroDivisionError, asyncio.CancelledError, GeneratorExit, StopIteration])
def test_a_crash_fails_that_plan_only_and_is_logged_once(lenient, caplog, error):
    mind = lenient.mind()

    @mind.goal(when=True)
    async def fragile(me):
        raise error

    @fragile.plan
    async def spare(me):
        lenient.log.append(me.id)

    lenient.person("ann", mind)
    lenient.person("bob", mind)
    lenient.run(1)
    assert lenient.log == ["ann", "bob"] * 2
    (record,) = caplog.records
    assert record.getMessage().startswith("the plan fragile, run for ann, crashed")
    assert "raise error" in caplog.text


def test_a_strict_world_raises_the_crash_after_a_whole_step(stage):
    async def crash(me):
        raise KeyError("oops")

    async def fine(me):
        stage.stamp()

    stage.person("ann", crash)
    stage.person("bob", fine)
    with pytest.raises(KeyError, match="oops"):
        stage.run(0)
    assert stage.log == [0]


@pytest.mark.parametrize("part", ["when", "done", "drop", "best", "priority"])
def test_a_crash_in_a_callable_stops_nobody(lenient, caplog, part):
    async def tick(me):
        lenient.stamp()

    mind = lenient.mind(tick)
    mind.goal(**{"when": True, part: lambda: 1 / 0})(with_lamp)
    lenient.lamp()
    lenient.person("ann", mind)
    lenient.run(2)
    assert lenient.log == [0]
    assert [f"with_lamp's {part}" in record.getMessage() for record in caplog.records] == [True]


def test_an_error_while_waiting_to_find_belongs_to_the_plan(lenient, caplog):
    class Incomparable:
        def __eq__(self, other):
            raise ValueError("no comparing")

    async def seek(me):
        await me.find(Lamp, worth=Incomparable())

    lenient.person("ann", seek)
    lenient.run(1)
    lenient.lamp()
    lenient.run(0.1)
    assert "the plan seek, run for ann, crashed: no comparing" in caplog.text


def test_a_crash_in_finally_is_logged_and_the_new_goal_goes_on(lenient, caplog):
    async def messy(me):
        try:
            await forever(me)
        finally:
            raise ValueError("mess")

    mind = lenient.mind(messy)
    mind.goal("flee", when="me.alarm", priority=1)(forever)
    ann = lenient.person("ann", mind)
    lenient.run(1)
    ann.alarm = True
    lenient.run(0.1)
    assert "while being cancelled" in caplog.text
    assert lenient.world.why("ann").goal == "flee"


@pytest.mark.parametrize("step", [lambda me: me.sleep(1), lambda me: me.tell(None, "hi")], ids=["sleep", "tell"])
def test_a_plan_that_will_not_be_cancelled_hangs_nothing(stage, step):
    async def plan(me):
        while True:
            try:
                await step(me)
            except BaseException as error:
                if isinstance(error, GeneratorExit):  # Or Python would complain as it frees the plan.
                    raise

    stage.person("ann", plan)
    stage.run(0.5)
    with pytest.raises(RuntimeError, match="catch Exception, not BaseException"):
        stage.world.remove("ann")


def test_a_world_that_is_discarded_unclosed_makes_no_noise(monkeypatch):
    gc.collect()
    noise = []
    monkeypatch.setattr(sys, "unraisablehook", noise.append)
    stage = Stage()
    mind = stage.mind()

    @mind.goal
    async def polite(me):
        try:
            await me.ask("bob", "mood")
        finally:
            await me.tell(None, "goodbye")

    @mind.goal(when=True)
    async def main(me):
        try:
            await polite(me)
        finally:
            me.start("work")

    stage.person("ann", mind)
    stage.run(1)
    world = weakref.ref(stage.world)
    del stage
    gc.collect()
    assert (world(), noise) == (None, [])


@pytest.mark.parametrize(
    ("args", "expected"), [(("wrok",), "did you mean 'work'"), (("work", 1, 2), "work takes \\(seconds\\)")]
)
@pytest.mark.parametrize("awaited", [True, False])
def test_a_bad_choice_of_action_is_warned_of_once_and_is_no_crash(stage, caplog, args, expected, awaited):
    async def plan(me):
        handle = me.start(*args)
        await (handle if awaited else me.sleep(5))

    stage.person("ann", plan)
    stage.run(4)
    (record,) = caplog.records
    assert record.levelname == "WARNING"
    assert re.search(expected, record.getMessage())


def test_a_misspelt_request_is_a_mistake_of_the_one_who_asked(stage, caplog):
    async def plan(me):
        await me.request("bob", "wrok")

    stage.person("ann", plan)
    stage.person("bob", stage.mind())
    stage.run(1)
    assert "run for ann, failed: bob does not agree to wrok; did you mean 'work'" in caplog.text
    assert "?." not in str(stage.world.why("ann"))


@pytest.mark.parametrize("wait", [lambda: asyncio.Event().wait(), lambda: asyncio.Queue().get()])
def test_waiting_on_an_asyncio_primitive(stage, wait):
    async def plan(me):
        await wait()

    stage.person("ann", plan)
    with pytest.raises(RuntimeError, match=r"me\.sleep for asyncio\.sleep"):
        stage.run(1)


def test_mixing_up_the_agent_and_its_body(stage):
    mind = stage.mind()
    with pytest.raises(pineal.ContractError, match=r"leave out `\.body`"):
        mind.goal(when="me.body.alarm")(forever)
    mind.goal(when=lambda me: me.alarm)(forever)
    stage.person("ann", mind)
    with pytest.raises(AttributeError, match=r"write me\.body\.alarm"):
        stage.run(1)
