import asyncio
import collections
import gc
import random
import subprocess
import sys
import threading

import pytest
from mind.cast import Stage, forever
from support import ROOT, attempt

from pineal.hosts import thinking

PATIENCE = 30  # Seconds on the wall clock after which a test has failed. None waits this long when it passes.


@pytest.fixture
def stage():
    with Stage(lockstep=True) as stage:
        yield stage


@pytest.fixture
def gate():
    """Functions hang on this until the test is over."""
    yield (gate := threading.Event())
    let_finish(gate)


def let_finish(gate):
    gate.set()
    for thread in threading.enumerate():
        if thread.name == "pineal-think":
            thread.join(PATIENCE)


def thinker(stage, *args, id="ann", **options):
    async def plan(me):
        stage.log.append(await attempt(me.think(*args, **options)))

    return stage.person(id, plan)


async def double(number):
    await asyncio.sleep(0)
    return 2 * number


class Hang:
    """A coroutine that never returns, and tells when it has begun and when it has been cancelled."""

    def __init__(self):
        self.begun, self.cancelled = threading.Event(), threading.Event()

    async def run(self):
        self.begun.set()
        try:
            await asyncio.Event().wait()
        finally:
            self.cancelled.set()


@pytest.mark.parametrize(
    "call", [lambda: (abs, -8), lambda: (double, 4), lambda: (double(4),), lambda: (lambda: double(4),)]
)
def test_in_lock_step_the_result_comes_at_the_next_step(stage, call):
    thinker(stage, *call())
    stage.world.step(0)
    assert stage.log == []
    stage.world.step(0)
    assert stage.log == [8]


def test_the_game_goes_on_while_a_function_works(gate):
    with Stage() as stage:
        thinker(stage, gate.wait)
        stage.run(100, dt=1)
        assert (stage.log, stage.world.why("ann").waiting) == ([], "thinking with wait")
        let_finish(gate)
        stage.world.step(0)
        assert stage.log == [True]


def test_a_turn_in_lock_step_waits_for_the_choice(stage):
    async def plan(me):
        await me.do(await me.think(str, "work"), await me.think(double, 0.5))

    stage.person("ann", plan)
    assert stage.world.turn("ann").value == 1


@pytest.mark.parametrize("slow", ["hangs", "raises", "exits", "babbles"])
def test_a_function_that_goes_wrong_leads_to_the_next_plan(slow, gate):
    function = {"hangs": gate.wait, "raises": lambda: 1 / 0, "exits": sys.exit, "babbles": object}[slow]
    with Stage(lockstep=True, strict=False) as stage:
        mind = stage.mind()

        @mind.goal("pass the day", when=True, every=None)
        async def improvise(me):
            await me.do(await me.think(function, timeout=0.01 if slow == "hangs" else PATIENCE))

        @improvise.plan
        async def routine(me):
            await me.do("work")

        stage.person("ann", mind)
        stage.run(2)
        assert stage.deeds == [("ann", "work")]


def test_an_error_is_raised_in_the_plan(stage):
    async def fail():
        raise KeyError("quota")

    thinker(stage, fail)
    with pytest.raises(KeyError, match="quota"):
        stage.run(0.1)


def test_a_time_out_is_on_the_wall_clock_and_cancels_a_coroutine(stage):
    thinker(stage, (hang := Hang()).run, timeout=0.01)
    stage.world.step(0)
    stage.world.step(0)
    assert str(stage.log[0]) == "run did not return within 0.01 s on the wall clock"
    assert hang.cancelled.wait(PATIENCE)


@pytest.mark.parametrize("end", ["suspend", "remove", "close"])
def test_a_coroutine_is_cancelled_with_its_plan(end):
    with Stage() as stage:
        thinker(stage, (hang := Hang()).run)
        stage.world.step(0)
        assert hang.begun.wait(PATIENCE)
        if end == "close":
            stage.world.close()
        else:
            getattr(stage.world, end)("ann")
            stage.world.step(0)
        assert hang.cancelled.wait(PATIENCE)
        assert stage.log == []


def test_a_coroutine_given_by_a_cancelled_plan_is_closed(stage):
    async def plan(me):
        try:
            await forever(me)
        finally:
            await me.think(coroutine)

    coroutine = double(1)
    stage.person("ann", plan)
    stage.run(0)
    stage.world.close()
    assert coroutine.cr_frame is None


def test_close_ends_the_asyncio_thread():
    before = set(threading.enumerate())
    with Stage() as stage:
        thinker(stage, Hang().run)
        stage.run(0)
        (thread,) = (each for each in set(threading.enumerate()) - before if "asyncio" in each.name)
    thread.join(PATIENCE)
    gc.collect()  # A coroutine that was never awaited would warn now.
    assert not thread.is_alive()


Pair = collections.namedtuple("Pair", "lamp other")


@pytest.mark.parametrize(
    ("wrap", "unwrap"),
    [
        (lambda lamp: lamp, lambda lamp: lamp),
        (lambda lamp: {"lamps": [lamp]}, lambda data: data["lamps"][0]),
        (lambda lamp: {lamp: 1}, lambda data: next(iter(data))),
        (lambda lamp: {lamp}, lambda data: next(iter(data))),
        (lambda lamp: Pair(lamp, 1), lambda data: data.lamp),
    ],
)
def test_beliefs_are_frozen_on_the_way_in_and_live_on_the_way_out(gate, wrap, unwrap):
    def later(data):
        gate.wait(PATIENCE)
        return unwrap(data).worth, data

    async def ponder(me):
        worth, data = await me.think(later, wrap(me.beliefs.get("lamp")))
        stage.log += [worth, unwrap(data).worth]

    with Stage() as stage:
        lamp = stage.lamp(worth=1)
        stage.person("ann", ponder)
        stage.run(0)
        lamp.worth = 2
        stage.run(0.1)
        let_finish(gate)
        stage.run(0.1)
        assert stage.log == [1, 2]


def test_a_result_that_holds_itself_does_not_stall_the_game(stage):
    async def plan(me):
        stage.log.append(await me.think(lambda _: knot, me.body))

    knot = []
    knot += [knot] * 100
    stage.person("ann", plan)
    stage.run(0.1)
    assert stage.log[0] is knot


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda me: me.think(print, me), TypeError, "`me` must stay with its plan"),
        (lambda me: me.think(print, {"beliefs": me.beliefs}), TypeError, "`me` must stay with its plan"),
        (lambda me: me.think(42), TypeError, "think takes a function"),
        (lambda me: me.think(print, timeout=-1), ValueError, "timeout must be"),
    ],
)
def test_a_mistake_names_its_cause(stage, call, error, words):
    async def plan(me):
        await call(me)

    stage.person("ann", plan)
    with pytest.raises(error, match=words):
        stage.run(0)


def test_functions_beyond_the_limit_queue_and_coroutines_do_not(gate):
    entered, awaited, before = threading.Semaphore(0), threading.Event(), set(threading.enumerate())

    def block():
        entered.release()
        gate.wait()

    async def prompt():
        awaited.set()

    with Stage(lockstep=True) as stage:
        for id in range(thinking.MOST_AT_ONCE + 3):
            thinker(stage, block, id=id)
        thinker(stage, prompt)
        stage.run(0)
        assert all(entered.acquire(timeout=PATIENCE) for _ in range(thinking.MOST_AT_ONCE))
        assert awaited.wait(PATIENCE)
        assert sum(t.name == "pineal-think" for t in set(threading.enumerate()) - before) == thinking.MOST_AT_ONCE
        gate.set()
        stage.world.step(0)
        assert stage.log == [None] * (thinking.MOST_AT_ONCE + 4)


def test_too_many_hung_functions_overload_it_until_they_return(stage, gate):
    async def plan(me):
        for _ in range(thinking.MOST_HUNG):
            await attempt(me.think(gate.wait, timeout=0))
        stage.log += [(await attempt(me.think(abs, -1))).code, await me.think(double, 1)]
        await me.until("me.alarm")
        stage.log.append(await me.think(abs, -1))

    ann = stage.person("ann", plan)
    stage.run(thinking.MOST_HUNG + 2, dt=1)
    let_finish(gate)
    ann.alarm = True
    stage.run(2, dt=1)
    assert stage.log == ["overloaded", 2, 1]


def test_lock_step_runs_repeat_in_whatever_order_the_functions_end():
    def story(order):
        done = {id: threading.Event() for id in order}

        def choose(id, seed):
            if index := order.index(id):
                done[order[index - 1]].wait(PATIENCE)
            done[id].set()
            return random.Random(seed).randint(1, 3)

        async def plan(me):
            seconds = await me.think(choose, me.id, me.rng.random())
            stage.log.append((me.id, me.time, seconds))
            await me.do("work", seconds)

        with Stage(lockstep=True, seed=3) as stage:
            stage.world.listen(lambda happening: stage.log.append((happening.time, str(happening))))
            for id in "abc":
                stage.person(id, plan)
            stage.run(4)
            assert len(stage.deeds) == 3
            return stage.log

    assert story("abc") == story("cba")


@pytest.mark.slow
@pytest.mark.parametrize("last", ["stage.world.close()", "pass"])
def test_what_hangs_does_not_keep_the_process_alive(last):
    program = f"""
import threading
from mind.cast import Stage
begun = threading.Barrier(3)
def hang():
    begun.wait()
    threading.Event().wait()
async def block():
    hang()
async def plan(me):
    await me.think(hang if me.id == "ann" else block)
stage = Stage()
stage.person("ann", plan), stage.person("bob", plan)
stage.run(1)
begun.wait()
{last}
"""
    argv = [sys.executable, "-c", program]
    ended = subprocess.run(argv, cwd=ROOT / "tests", capture_output=True, text=True, timeout=120, check=False)
    assert (ended.returncode, ended.stderr) == (0, "")
