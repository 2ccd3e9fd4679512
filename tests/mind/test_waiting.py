"""Sleeping, waiting on beliefs, handles and time-outs."""

import pytest
from mind.cast import Lamp, forever
from support import attempt, happenings

import pineal


def test_sleep_is_in_game_time_and_zero_is_one_step(stage):
    async def plan(me):
        for seconds in (0, 1, 0.25):
            await me.sleep(seconds)
            stage.stamp()

    stage.person("ann", plan)
    stage.run(2)
    assert stage.log == [0.1, 1.1, 1.4]


def test_waiting_for_what_already_holds_takes_no_time(stage):
    async def plan(me):
        await me.until("me.mood == 'calm'", timeout=0)
        await me.until(lambda me: me.body.mood == "calm")
        stage.log.append((await me.find(Lamp, timeout=0), me.time))

    stage.lamp()
    stage.person("ann", plan)
    stage.run(0)
    assert stage.log == [("lamp", 0)]


def test_until_wakes_on_the_change_and_takes_further_names(stage):
    async def plan(me):
        await me.until("it.worth > least", it=me.beliefs.get("lamp"), least=2)
        stage.stamp()

    lamp = stage.lamp()
    stage.person("ann", plan)
    for lamp.worth in (1, 2, 3):
        stage.run(1)
    assert stage.log == [2.1]


@pytest.mark.parametrize(
    "terms",
    [
        {"lit": True},
        {"where": "it.lit"},
        {"where": "lamp.lit"},
        {"where": lambda it: it.lit},
        {"where": lambda me, it: it.lit},
    ],
)
def test_find_waits_for_the_nearest_that_fits(stage, terms):
    async def plan(me):
        stage.log.append((await me.find(Lamp, **terms)).id)
        stage.stamp()

    stage.lamp("dark")
    far, near = stage.lamp("far", (5, 5)), stage.lamp("near", (3, 3))
    stage.person("ann", plan)
    stage.run(1)
    far.lit = near.lit = True
    stage.run(1)
    assert stage.log == ["near", 1.1]


@pytest.mark.parametrize(
    ("wait", "words"),
    [
        (lambda me: me.until("me.alarm", timeout=2), "me.alarm did not come true within 2 s"),
        (lambda me: me.find(Lamp, lit=True, timeout=2), "no Lamp with lit True was found within 2 s"),
        (lambda me: me.receive(timeout=2), "no message came within 2 s"),
        (lambda me: me.do("work", 3, timeout=2), "work 3 did not end within 2 s"),
    ],
)
def test_a_time_out_is_in_game_time_and_says_what_was_awaited(stage, wait, words):
    async def plan(me):
        stage.log.append(await attempt(wait(me)))
        stage.stamp()

    stage.person("ann", plan)
    stage.run(5)
    error, time = stage.log
    assert (type(error), str(error), time, stage.deeds) == (TimeoutError, words, 2, [])


def test_an_uncaught_time_out_is_a_failure_and_no_crash(stage):
    async def plan(me):
        stage.stamp()
        await me.receive(timeout=1)

    stage.person("ann", plan)
    stage.run(2)
    assert stage.log == [0, 1.5]


def test_start_lets_the_plan_think_on(stage):
    async def plan(me):
        handle = me.start("work", 1)
        stage.log.append((handle.state, handle.done, handle.code))
        stage.log.append((await handle, await handle, handle.state))
        refused = me.start("sing")
        await me.sleep(1)
        stage.log.append((refused.state, refused.code, refused.reason))

    stage.person("ann", plan)
    stage.run(3)
    assert stage.log == [
        ("pending", False, None),
        (1, 1, "succeeded"),
        ("refused", "needs", "needs me.mood == 'merry' (me.mood is 'calm')"),
    ]


def test_a_handle_can_be_cancelled_or_overtaken(stage):
    async def plan(me):
        first = me.start("work", 5)
        await me.sleep(1)
        second = me.start("work", 5)
        await me.sleep(1)
        second.cancel()
        stage.log.extend([(await attempt(first)).code, (await attempt(second)).code])

    stage.person("ann", plan)
    stage.run(10)
    assert (stage.log, stage.deeds) == (["preempted", "cancelled"], [])


@pytest.mark.parametrize(("fails", "state"), [(False, "succeeded"), (True, "cancelled")])
def test_a_started_action_outlives_a_plan_only_if_that_succeeds(stage, fails, state):
    mind = stage.mind()

    @mind.goal
    async def begin(me):
        me.start("work", 1)
        await me.sleep(0.5)
        if fails:
            raise pineal.ActionFailed

    @mind.goal(when=True)
    async def main(me):
        await attempt(begin(me))
        await forever(me)

    ended = happenings(stage.world, "ended")
    stage.person("ann", mind)
    stage.run(3)
    assert [each.data["state"] for each in ended] == [state]


def test_earliest_and_deadline(stage):
    async def plan(me):
        await me.do("work", 0, earliest=2)
        stage.stamp()
        stage.log.append((await attempt(me.do("work", 5, deadline=3))).code)

    stage.person("ann", plan)
    stage.run(4)
    assert stage.log == [2, "expired"]


@pytest.mark.parametrize("kind", ["until", "find", "done goal", "failing goal", "unknown entity", "ended handle"])
def test_a_plan_that_loops_on_ready_awaits_hangs_nothing(stage, kind):
    mind = stage.mind()
    finished = mind.goal("finished", done=True)(forever)

    @mind.goal
    async def failing(me, lamp: Lamp):
        raise pineal.ActionFailed

    @mind.goal(when=True)
    async def spin(me):
        handle = me.start("work", 0)
        waits = {
            "until": lambda: me.until(True),
            "find": lambda: me.find(Lamp),
            "done goal": lambda: finished(me),
            "failing goal": lambda: failing(me, "lamp"),
            "unknown entity": lambda: failing(me, "ghost"),
            "ended handle": lambda: handle,
        }
        while len(stage.log) < 10_000:
            await attempt(waits[kind]())
            stage.stamp()

    stage.lamp()
    stage.person("ann", mind)
    stage.run(0.2)
    assert stage.log[-1] == 0.2
    assert len(stage.log) <= 3000
